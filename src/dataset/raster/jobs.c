#include "dataset/raster/jobs.h"

#include "base/box.h"
#include "base/thread_pool.h"
#include "dataset/raster/reporter.h"

#include <SDL_cpuinfo.h>
#include <SDL_mutex.h>
#include <stdatomic.h>
#include <stdlib.h>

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

/// One call for each thread, which keeps its scratch from job to job.
static void take_jobs(void *user, int index) {
    (void)index;
    job_queue *queue = user;
    const jobs_desc *desc = queue->desc;
    void *scratch = calloc(1, desc->scratch_bytes + 1);
    if (!scratch) {
        return;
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
}

scarp_status jobs_run(const jobs_desc *desc, scarp_error *error) {
    job_queue queue = {.desc = desc, .lock = SDL_CreateMutex(), .advanced = SDL_CreateCond()};
    int count = (int)min_i64(desc->count, min_i64(SDL_GetCPUCount(), THREAD_POOL_LIMIT));
    thread_pool *pool = thread_pool_create(count - 1, take_jobs, &queue);
    if (pool && queue.lock && queue.advanced) {
        thread_pool_for(pool, count);
    }
    thread_pool_destroy(pool);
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
