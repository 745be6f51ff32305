#include "gl/upload_thread.h"

#include "base/status.h"
#include "gl/driver.h"

#include <SDL_error.h>
#include <SDL_mutex.h>
#include <SDL_thread.h>
#include <stdlib.h>

enum { MAX_JOBS = 256 };

typedef enum job_kind { JOB_WRITE, JOB_FINISH, JOB_STOP } job_kind;

typedef struct upload_job {
    job_kind kind;
    wrap_texture texture;
    scarp_box rect;
    const void *texels;
} upload_job;

/// The semaphores order every access to the other fields.
struct upload_thread {
    bool (*make_current)(void *context);
    void *context;
    bool has_context;
    SDL_Thread *handle;
    SDL_sem *queued, *finished;

    /// A batch of jobs runs between two fences: one from each context, which the other waits for.
    GLsync fence;
    upload_job jobs[MAX_JOBS + 1];
    int job_count;
};

/// Another context never sees a fence signalled unless it was flushed.
static void signal_fence(upload_thread *thread) {
    thread->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
}

static void wait_fence_on_gpu(upload_thread *thread) {
    glWaitSync(thread->fence, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(thread->fence);
}

/// Returns false when the thread is to stop.
static bool run_batch(upload_thread *thread) {
    const upload_job *job = thread->jobs;
    SDL_SemWait(thread->queued);
    if (job->kind == JOB_STOP) {
        return false;
    }
    wait_fence_on_gpu(thread);
    for (; job->kind == JOB_WRITE; job++) {
        wrap_texture_write(&job->texture, job->rect, job->texels, &(GLuint){0});
        SDL_SemWait(thread->queued);
    }
    // A binding here would keep a texture alive after the caller has deleted it.
    glBindTexture(GL_TEXTURE_2D, 0);
    glBindTexture(GL_TEXTURE_2D_ARRAY, 0);
    signal_fence(thread);
    return true;
}

static int run_thread(void *user) {
    upload_thread *thread = user;
    thread->has_context = thread->make_current(thread->context);
    if (!thread->has_context) {
        return SDL_SemPost(thread->finished);
    }
    driver_reset_unpack(1);
    do {
        SDL_SemPost(thread->finished);
    } while (run_batch(thread));
    return thread->make_current(NULL);
}

static void push(upload_thread *thread, upload_job job) {
    thread->jobs[thread->job_count++] = job;
    SDL_SemPost(thread->queued);
}

upload_thread *upload_thread_create(bool (*make_current)(void *context), void *context,
                                    scarp_error *error) {
    upload_thread *thread = calloc(1, sizeof *thread);
    if (!thread) {
        fail(error, SCARP_NO_MEMORY, "out of memory for the upload thread");
        return NULL;
    }
    thread->make_current = make_current;
    thread->context = context;
    thread->queued = SDL_CreateSemaphore(0);
    thread->finished = SDL_CreateSemaphore(0);
    if (thread->queued && thread->finished) {
        thread->handle = SDL_CreateThread(run_thread, "scarp upload", thread);
    }
    if (!thread->handle) {
        fail(error, SCARP_NO_MEMORY, "cannot start the upload thread: %s", SDL_GetError());
    } else if (SDL_SemWait(thread->finished) == 0 && thread->has_context) {
        return thread;
    } else {
        fail(error, SCARP_UNSUPPORTED, "the upload thread cannot make its GL context current");
    }
    upload_thread_destroy(thread);
    return NULL;
}

void upload_thread_destroy(upload_thread *thread) {
    if (!thread) {
        return;
    }
    if (thread->handle) {
        upload_thread_finish(thread);
        push(thread, (upload_job){.kind = JOB_STOP});
        SDL_WaitThread(thread->handle, NULL);
    }
    SDL_DestroySemaphore(thread->queued);
    SDL_DestroySemaphore(thread->finished);
    free(thread);
}

void upload_thread_write(upload_thread *thread, const wrap_texture *texture, scarp_box rect,
                         const void *texels) {
    if (thread->job_count == MAX_JOBS) {
        upload_thread_finish(thread);
    }
    if (thread->job_count == 0) {
        signal_fence(thread);
    }
    push(thread, (upload_job){JOB_WRITE, *texture, rect, texels});
}

void upload_thread_finish(upload_thread *thread) {
    if (thread && thread->job_count > 0) {
        push(thread, (upload_job){.kind = JOB_FINISH});
        SDL_SemWait(thread->finished);
        wait_fence_on_gpu(thread);
        thread->job_count = 0;
    }
}
