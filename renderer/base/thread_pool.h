// Threads that all run one task. Streaming posts calls and moves on; mesh selection and packing
// use the pool as a parallel for.
#pragma once

typedef struct thread_pool thread_pool;

enum { THREAD_POOL_LIMIT = 16 };

/// `index` counts the calls of a `thread_pool_for` from 0. It means nothing in a posted call.
typedef void thread_pool_task(void *user, int index);

/// Starts up to THREAD_POOL_LIMIT threads, or none for a pool that only the caller works in.
/// Returns NULL if memory runs out or a thread cannot start.
thread_pool *thread_pool_create(int thread_count, thread_pool_task *task, void *user);

/// Waits for the calls that have started, and drops the others.
void thread_pool_destroy(thread_pool *pool);

/// Has one of the threads call the task once.
void thread_pool_post(thread_pool *pool);

/// Calls the task for each index below `count`, also on the calling thread, and returns when all
/// calls are done. Not for a pool that takes posted calls.
void thread_pool_for(thread_pool *pool, int count);
