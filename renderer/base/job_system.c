#include "base/job_system.h"

#include "base/clock.h"
#include "base/platform.h"

#include <math.h>
#include <stdlib.h>

/// macOS gives a thread 512 KiB, and a program from MSVC gives it 1 MiB.
enum { LEAST_STACK_BYTES = 2 << 20 };

typedef struct worker {
    job_system *jobs;
    pthread_t thread;
    const job *current;
    double since_ms;
} worker;

struct job_system {
    int width, thread_limit;
    pthread_mutex_t lock; ///< Guards all that follows, and the counts of every job.
    pthread_cond_t has_work, has_finished;
    job *queue; ///< The jobs that have queued calls. Each goes to the back when one starts.
    worker workers[JOB_THREAD_LIMIT];
    int thread_count, busy_count;
    bool stopping;
};

int job_core_count(void) {
    int count = platform_core_count();
    return count > 1 ? count : 1;
}

static job **link_to(job_system *jobs, const job *work) {
    job **link = &jobs->queue;
    while (*link != work) {
        link = &(*link)->next;
    }
    return link;
}

static void set_queued(job_system *jobs, job *work, int count) {
    if (work->queued > 0) {
        *link_to(jobs, work) = work->next;
    }
    work->queued = count;
    work->next = NULL;
    if (count > 0) {
        *link_to(jobs, NULL) = work;
    }
}

static job *next_job(const job_system *jobs) {
    int computing[JOB_BACKGROUND + 1] = {0};
    double now_ms = clock_ms();
    for (const worker *each = jobs->workers; each < jobs->workers + jobs->thread_count; each++) {
        if (each->current && now_ms - each->since_ms < JOB_BLOCKED_MS) {
            computing[each->current->priority]++;
        }
    }
    job *best = NULL;
    for (job *each = jobs->queue; each; each = each->next) {
        if (computing[each->priority] < jobs->width && (!best || each->priority < best->priority)) {
            best = each;
        }
    }
    return best;
}

static void *work_until_stopped(void *user);

static void start_thread(job_system *jobs) {
    worker *added = &jobs->workers[jobs->thread_count];
    *added = (worker){.jobs = jobs};
    pthread_attr_t setup;
    size_t stack_bytes = 0;
    pthread_attr_init(&setup);
    pthread_attr_getstacksize(&setup, &stack_bytes);
    if (stack_bytes < LEAST_STACK_BYTES) {
        pthread_attr_setstacksize(&setup, LEAST_STACK_BYTES);
    }
    jobs->thread_count += pthread_create(&added->thread, &setup, work_until_stopped, added) == 0;
    pthread_attr_destroy(&setup);
}

// While calls are queued, one thread is kept free, to start them if the others block.
static void wake_worker(job_system *jobs) {
    if (!jobs->queue) {
        return;
    }
    if (jobs->busy_count == jobs->thread_count && jobs->thread_count < jobs->thread_limit) {
        start_thread(jobs);
    }
    pthread_cond_signal(&jobs->has_work);
}

static void run_call(job_system *jobs, job *work) {
    int index = work->started++;
    work->running++;
    set_queued(jobs, work, work->queued - 1);
    wake_worker(jobs);
    pthread_mutex_unlock(&jobs->lock);
    work->run(work->user, index);
    pthread_mutex_lock(&jobs->lock);
    if (--work->running == 0) {
        pthread_cond_broadcast(&jobs->has_finished);
    }
}

static void *work_until_stopped(void *user) {
    worker *own = user;
    job_system *jobs = own->jobs;
    pthread_mutex_lock(&jobs->lock);
    while (!jobs->stopping) {
        job *work = next_job(jobs);
        if (!work) {
            cond_wait_ms(&jobs->has_work, &jobs->lock, jobs->queue ? JOB_BLOCKED_MS : INFINITY);
            continue;
        }
        own->current = work;
        own->since_ms = clock_ms();
        jobs->busy_count++;
        run_call(jobs, work);
        jobs->busy_count--;
        own->current = NULL;
    }
    pthread_mutex_unlock(&jobs->lock);
    return NULL;
}

job_system *job_system_create(int width, int thread_limit) {
    job_system *jobs = malloc(sizeof *jobs);
    if (!jobs) {
        return NULL;
    }
    *jobs = (job_system){width, thread_limit, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                         .has_finished = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&jobs->lock);
    start_thread(jobs);
    pthread_mutex_unlock(&jobs->lock);
    if (jobs->thread_count == 0) {
        free(jobs);
        return NULL;
    }
    return jobs;
}

void job_system_destroy(job_system *jobs) {
    if (jobs) {
        pthread_mutex_lock(&jobs->lock);
        jobs->stopping = true;
        pthread_cond_broadcast(&jobs->has_work);
        pthread_mutex_unlock(&jobs->lock);
        for (int i = 0; i < jobs->thread_count; i++) {
            pthread_join(jobs->workers[i].thread, NULL);
        }
        free(jobs);
    }
}

static void post(job_system *jobs, job *work, int count, bool if_none) {
    pthread_mutex_lock(&jobs->lock);
    work->started = work->queued + work->running > 0 ? work->started : 0;
    if (!if_none || work->queued == 0) {
        set_queued(jobs, work, work->queued + count);
        wake_worker(jobs);
    }
    pthread_mutex_unlock(&jobs->lock);
}

void job_post(job_system *jobs, job *work, int count) {
    post(jobs, work, count, false);
}

void job_wake(job_system *jobs, job *work) {
    post(jobs, work, 1, true);
}

static void finish(job_system *jobs, job *work, bool helps, bool drops) {
    pthread_mutex_lock(&jobs->lock);
    while (work->queued + work->running > 0) {
        if (work->queued > 0 && drops) {
            set_queued(jobs, work, 0);
        } else if (work->queued > 0 && helps) {
            run_call(jobs, work);
        } else {
            pthread_cond_wait(&jobs->has_finished, &jobs->lock);
        }
    }
    pthread_mutex_unlock(&jobs->lock);
}

void job_wait(job_system *jobs, job *work) {
    finish(jobs, work, false, false);
}

void job_help(job_system *jobs, job *work) {
    finish(jobs, work, true, false);
}

void job_cancel(job_system *jobs, job *work) {
    finish(jobs, work, false, true);
}
