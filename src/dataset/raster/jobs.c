#include "dataset/raster/jobs.h"

#include "base/box.h"
#include "dataset/raster/reporter.h"

#include <SDL_cpuinfo.h>
#include <SDL_mutex.h>
#include <SDL_thread.h>
#include <stdatomic.h>
#include <stdlib.h>

/// Bounds the memory that scratch takes on a large machine.
enum { THREAD_LIMIT = 16 };

typedef struct job_queue {
    const jobs_desc *desc;
    atomic_int_fast64_t next;
    SDL_mutex *lock; ///< Guards what follows.
    SDL_cond *advanced;
    int64_t committed;
    scarp_error failure;
} job_queue;

/// Returns false once the work has failed.
static bool commit_in_turn(job_queue *queue, int64_t job, void *scratch, scarp_error *outcome) {
    const jobs_desc *desc = queue->desc;
    SDL_LockMutex(queue->lock);
    while (queue->committed != job && queue->failure.status == SCARP_OK) {
        SDL_CondWait(queue->advanced, queue->lock);
    }
    if (queue->failure.status == SCARP_OK) {
        if (outcome->status == SCARP_OK && desc->commit) {
            outcome->status = desc->commit(desc->user, job, scratch, outcome);
        }
        if (outcome->status == SCARP_OK) {
            report_progress(desc->reporter, desc->task, ++queue->committed, desc->count, outcome);
        }
        queue->failure = *outcome;
    }
    bool going = queue->failure.status == SCARP_OK;
    SDL_CondBroadcast(queue->advanced);
    SDL_UnlockMutex(queue->lock);
    return going;
}

static int take_jobs(void *argument) {
    job_queue *queue = argument;
    const jobs_desc *desc = queue->desc;
    void *scratch = calloc(1, desc->scratch_bytes + 1);
    if (!scratch) {
        return 0;
    }
    for (int64_t job; (job = atomic_fetch_add(&queue->next, 1)) < desc->count;) {
        scarp_error outcome = {0};
        outcome.status = desc->work(desc->user, job, scratch, &outcome);
        if (!commit_in_turn(queue, job, scratch, &outcome)) {
            break;
        }
    }
    if (desc->release) {
        desc->release(scratch);
    }
    free(scratch);
    return 0;
}

scarp_status jobs_run(const jobs_desc *desc, scarp_error *error) {
    job_queue queue = {.desc = desc, .lock = SDL_CreateMutex(), .advanced = SDL_CreateCond()};
    if (queue.lock && queue.advanced) {
        // A thread that cannot start only makes the work slower.
        SDL_Thread *threads[THREAD_LIMIT] = {0};
        int64_t count = min_i64(desc->count, min_i64(SDL_GetCPUCount(), THREAD_LIMIT));
        for (int64_t i = 1; i < count; i++) {
            threads[i] = SDL_CreateThread(take_jobs, "scarp job", &queue);
        }
        take_jobs(&queue);
        for (int64_t i = 1; i < count; i++) {
            SDL_WaitThread(threads[i], NULL);
        }
    }
    SDL_DestroyCond(queue.advanced);
    SDL_DestroyMutex(queue.lock);
    if (queue.failure.status == SCARP_OK && queue.committed < desc->count) {
        return fail_memory(error, desc->task);
    }
    if (error && queue.failure.status != SCARP_OK) {
        *error = queue.failure;
    }
    return queue.failure.status;
}
