// Worker threads that run jobs by priority. Threads start when they are first needed.
#pragma once

#include <stdbool.h>

typedef struct job_system job_system;

typedef enum job_priority {
    JOB_URGENT,     ///< Someone will soon wait for it, so it starts however busy the cores are.
    JOB_BACKGROUND, ///< Starts when a core is free. A call that blocks gives its core away.
} job_priority;

/// Set the first three. It must stay in place while any call of it is queued or running.
typedef struct job {
    void (*run)(void *user, int index); ///< `index` counts the calls since the job was last idle.
    void *user;
    job_priority priority;

    int queued, running, started;
    struct job *next;
} job;

/// A call that has run for this long is taken to be blocked, and not to use a core.
#define JOB_BLOCKED_MS 250.0

int job_core_count(void);

enum { JOB_THREAD_LIMIT = 48 };

/// `width` is how many calls of each priority may compute at once. More threads start, up to
/// `thread_limit`, only to stand in for calls that block. Returns NULL if memory runs out or no
/// thread can start.
job_system *job_system_create(int width, int thread_limit);

/// Every job must be idle.
void job_system_destroy(job_system *jobs);

/// Queues `count` more calls.
void job_post(job_system *jobs, job *work, int count);

/// Queues a call, unless one is queued.
void job_wake(job_system *jobs, job *work);

/// These return when the job is idle. The calls that have not started are left to the workers, or
/// shared with the calling thread, or dropped.
void job_wait(job_system *jobs, job *work);
void job_help(job_system *jobs, job *work);
void job_cancel(job_system *jobs, job *work);
