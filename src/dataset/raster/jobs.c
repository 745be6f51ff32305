#include "dataset/raster/jobs.h"

#include "base/box.h"
#include "base/job_system.h"
#include "base/reporter.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_THREADS = 16 };

typedef struct job_queue {
    const jobs_desc *desc;
    atomic_int_fast64_t next;
    pthread_mutex_t lock; ///< Guards what follows.
    pthread_cond_t advanced;
    int64_t committed;
    scarp_error failure;
} job_queue;

/// Returns false once the work has failed.
static bool commit_in_turn(job_queue *queue, int64_t index, void *scratch, scarp_error *outcome) {
    const jobs_desc *desc = queue->desc;
    pthread_mutex_lock(&queue->lock);
    while (queue->committed != index && queue->failure.status == SCARP_OK) {
        pthread_cond_wait(&queue->advanced, &queue->lock);
    }
    if (queue->failure.status == SCARP_OK) {
        if (outcome->status == SCARP_OK && desc->commit) {
            outcome->status = desc->commit(desc->user, index, scratch, outcome);
        }
        if (outcome->status == SCARP_OK) {
            report_progress(desc->reporter, desc->task, ++queue->committed, desc->count, outcome);
        }
        queue->failure = *outcome;
    }
    bool going = queue->failure.status == SCARP_OK;
    pthread_cond_broadcast(&queue->advanced);
    pthread_mutex_unlock(&queue->lock);
    return going;
}

/// One call for each thread, which keeps its scratch from index to job.
static void take_jobs(void *user, int call) {
    (void)call;
    job_queue *queue = user;
    const jobs_desc *desc = queue->desc;
    void *scratch = calloc(1, desc->scratch_bytes + 1);
    if (!scratch) {
        return;
    }
    for (int64_t index; (index = atomic_fetch_add(&queue->next, 1)) < desc->count;) {
        scarp_error outcome = {0};
        outcome.status = desc->work(desc->user, index, scratch, &outcome);
        if (!commit_in_turn(queue, index, scratch, &outcome)) {
            break;
        }
    }
    if (desc->release) {
        desc->release(scratch);
    }
    free(scratch);
}

scarp_status jobs_run(const jobs_desc *desc, scarp_error *error) {
    job_queue queue = {
        .desc = desc, .lock = PTHREAD_MUTEX_INITIALIZER, .advanced = PTHREAD_COND_INITIALIZER};
    int count = (int)min_i64(desc->count, min_i64(job_core_count(), MOST_THREADS));
    job_system *workers = job_system_create(count, count);
    if (workers) {
        job taking = {take_jobs, &queue, .priority = JOB_URGENT};
        job_post(workers, &taking, count);
        job_help(workers, &taking);
    }
    job_system_destroy(workers);
    pthread_cond_destroy(&queue.advanced);
    pthread_mutex_destroy(&queue.lock);
    if (queue.failure.status == SCARP_OK && queue.committed < desc->count) {
        return fail_memory(error, desc->task);
    }
    if (error && queue.failure.status != SCARP_OK) {
        *error = queue.failure;
    }
    return queue.failure.status;
}
