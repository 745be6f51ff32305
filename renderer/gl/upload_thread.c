#include "gl/upload_thread.h"

#include "base/job_system.h"
#include "base/status.h"
#include "gl/driver.h"

#include <stdlib.h>

enum { MAX_WRITES = 256 };

typedef struct upload_step {
    enum { STEP_START, STEP_WRITE, STEP_FINISH, STEP_STOP } kind;
    wrap_texture texture;
    scarp_box rect;
    const void *texels;
} upload_step;

/// The job system orders every access to these fields. It has one thread, which has the context.
struct upload_thread {
    bool (*make_current)(void *context);
    void *context;
    bool has_context;
    job_system *jobs;
    job stepping;

    /// A batch of steps runs between two fences: one from each context, which the other waits for.
    GLsync fence;
    upload_step steps[MAX_WRITES + 1];
    int step_count, done_count;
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

static void take_step(void *user, int index) {
    (void)index;
    upload_thread *thread = user;
    const upload_step *step = &thread->steps[thread->done_count++];
    if (step->kind == STEP_WRITE) {
        if (step == thread->steps) {
            wait_fence_on_gpu(thread);
        }
        wrap_texture_write(&step->texture, step->rect, step->texels, &(GLuint){0});
    } else if (step->kind == STEP_FINISH) {
        // A binding here would keep a texture alive after the caller has deleted it.
        glBindTexture(GL_TEXTURE_2D, 0);
        glBindTexture(GL_TEXTURE_2D_ARRAY, 0);
        signal_fence(thread);
    } else if (step->kind == STEP_STOP) {
        thread->make_current(NULL);
    } else if ((thread->has_context = thread->make_current(thread->context))) {
        driver_reset_unpack(1);
    }
}

/// Any step but a write ends the batch, and is waited for.
static void push(upload_thread *thread, upload_step step) {
    thread->steps[thread->step_count++] = step;
    job_post(thread->jobs, &thread->stepping, 1);
    if (step.kind != STEP_WRITE) {
        job_wait(thread->jobs, &thread->stepping);
        thread->step_count = thread->done_count = 0;
    }
}

upload_thread *upload_thread_create(bool (*make_current)(void *context), void *context,
                                    scarp_error *error) {
    upload_thread *thread = calloc(1, sizeof *thread);
    if (!thread || !(thread->jobs = job_system_create(1, 1))) {
        free(thread);
        fail(error, SCARP_NO_MEMORY, "cannot start the upload thread");
        return NULL;
    }
    thread->make_current = make_current;
    thread->context = context;
    thread->stepping = (job){take_step, thread, .priority = JOB_URGENT};
    push(thread, (upload_step){.kind = STEP_START});
    if (!thread->has_context) {
        upload_thread_destroy(thread);
        fail(error, SCARP_UNSUPPORTED, "the upload thread cannot make its GL context current");
        return NULL;
    }
    return thread;
}

void upload_thread_destroy(upload_thread *thread) {
    if (thread && thread->has_context) {
        upload_thread_finish(thread);
        push(thread, (upload_step){.kind = STEP_STOP});
    }
    job_system_destroy(thread ? thread->jobs : NULL);
    free(thread);
}

void upload_thread_write(upload_thread *thread, const wrap_texture *texture, scarp_box rect,
                         const void *texels) {
    if (thread->step_count == MAX_WRITES) {
        upload_thread_finish(thread);
    }
    if (thread->step_count == 0) {
        signal_fence(thread);
    }
    push(thread, (upload_step){STEP_WRITE, *texture, rect, texels});
}

void upload_thread_finish(upload_thread *thread) {
    if (thread && thread->step_count > 0) {
        push(thread, (upload_step){.kind = STEP_FINISH});
        wait_fence_on_gpu(thread);
    }
}
