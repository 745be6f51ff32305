#include "base/thread_pool.h"

#include <SDL_mutex.h>
#include <SDL_thread.h>
#include <stdbool.h>
#include <stdlib.h>

struct thread_pool {
    SDL_Thread *threads[THREAD_POOL_LIMIT];
    thread_pool_task *task;
    void *user;

    SDL_mutex *lock; ///< Guards all that follows.
    SDL_cond *has_work, *is_idle;
    int count, queued, running;
    bool stopping;
};

/// Called with the lock held.
static void run_queued(thread_pool *pool) {
    while (pool->queued > 0 && !pool->stopping) {
        int index = pool->count - pool->queued--;
        pool->running++;
        SDL_UnlockMutex(pool->lock);
        pool->task(pool->user, index);
        SDL_LockMutex(pool->lock);
        if (--pool->running == 0) {
            SDL_CondSignal(pool->is_idle);
        }
    }
}

static int thread_main(void *user) {
    thread_pool *pool = user;
    SDL_LockMutex(pool->lock);
    for (run_queued(pool); !pool->stopping; run_queued(pool)) {
        SDL_CondWait(pool->has_work, pool->lock);
    }
    SDL_UnlockMutex(pool->lock);
    return 0;
}

thread_pool *thread_pool_create(int thread_count, thread_pool_task *task, void *user) {
    thread_pool *pool = malloc(sizeof *pool);
    if (!pool) {
        return NULL;
    }
    *pool = (thread_pool){.task = task,
                          .user = user,
                          .lock = SDL_CreateMutex(),
                          .has_work = SDL_CreateCond(),
                          .is_idle = SDL_CreateCond()};
    bool made = pool->lock && pool->has_work && pool->is_idle;
    for (int i = 0; made && i < thread_count && i < THREAD_POOL_LIMIT; i++) {
        pool->threads[i] = SDL_CreateThread(thread_main, "scarp worker", pool);
        made = pool->threads[i] != NULL;
    }
    if (!made) {
        thread_pool_destroy(pool);
        return NULL;
    }
    return pool;
}

void thread_pool_destroy(thread_pool *pool) {
    if (!pool) {
        return;
    }
    if (pool->threads[0]) {
        SDL_LockMutex(pool->lock);
        pool->stopping = true;
        SDL_CondBroadcast(pool->has_work);
        SDL_UnlockMutex(pool->lock);
    }
    for (int i = 0; i < THREAD_POOL_LIMIT; i++) {
        SDL_WaitThread(pool->threads[i], NULL);
    }
    SDL_DestroyCond(pool->is_idle);
    SDL_DestroyCond(pool->has_work);
    SDL_DestroyMutex(pool->lock);
    free(pool);
}

void thread_pool_post(thread_pool *pool) {
    SDL_LockMutex(pool->lock);
    pool->queued++;
    SDL_CondSignal(pool->has_work);
    SDL_UnlockMutex(pool->lock);
}

void thread_pool_for(thread_pool *pool, int count) {
    SDL_LockMutex(pool->lock);
    pool->count = pool->queued = count;
    SDL_CondBroadcast(pool->has_work);
    run_queued(pool);
    while (pool->running > 0) {
        SDL_CondWait(pool->is_idle, pool->lock);
    }
    SDL_UnlockMutex(pool->lock);
}
