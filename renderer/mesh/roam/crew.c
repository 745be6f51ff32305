#include "mesh/roam/crew.h"

#include <SDL_mutex.h>
#include <SDL_thread.h>
#include <stdbool.h>
#include <stdlib.h>

enum { MAX_THREADS = 7 };

struct crew {
    SDL_Thread *threads[MAX_THREADS];
    SDL_mutex *lock; ///< Guards all that follows.
    SDL_cond *work_waits, *all_done;
    void (*task)(void *user, int index);
    void *user;
    int count, started, finished;
    bool stopping;
};

/// Called with the lock held.
static void take_tasks(crew *hands) {
    while (hands->started < hands->count) {
        int index = hands->started++;
        SDL_UnlockMutex(hands->lock);
        hands->task(hands->user, index);
        SDL_LockMutex(hands->lock);
        if (++hands->finished == hands->count) {
            SDL_CondSignal(hands->all_done);
        }
    }
}

static int work(void *user) {
    crew *hands = user;
    SDL_LockMutex(hands->lock);
    for (take_tasks(hands); !hands->stopping; take_tasks(hands)) {
        SDL_CondWait(hands->work_waits, hands->lock);
    }
    SDL_UnlockMutex(hands->lock);
    return 0;
}

crew *crew_create(int size) {
    crew *hands = calloc(1, sizeof *hands);
    if (hands) {
        hands->lock = SDL_CreateMutex();
        hands->work_waits = SDL_CreateCond();
        hands->all_done = SDL_CreateCond();
    }
    if (!hands || !hands->lock || !hands->work_waits || !hands->all_done) {
        crew_destroy(hands);
        return NULL;
    }
    for (int i = 0; i < size - 1 && i < MAX_THREADS; i++) {
        hands->threads[i] = SDL_CreateThread(work, "scarp planner", hands);
    }
    return hands;
}

void crew_destroy(crew *hands) {
    if (!hands) {
        return;
    }
    SDL_LockMutex(hands->lock);
    hands->stopping = true;
    SDL_CondBroadcast(hands->work_waits);
    SDL_UnlockMutex(hands->lock);
    for (int i = 0; i < MAX_THREADS; i++) {
        SDL_WaitThread(hands->threads[i], NULL);
    }
    SDL_DestroyCond(hands->all_done);
    SDL_DestroyCond(hands->work_waits);
    SDL_DestroyMutex(hands->lock);
    free(hands);
}

void crew_run(crew *hands, int count, void (*task)(void *user, int index), void *user) {
    SDL_LockMutex(hands->lock);
    hands->task = task;
    hands->user = user;
    hands->count = count;
    hands->started = hands->finished = 0;
    SDL_CondBroadcast(hands->work_waits);
    take_tasks(hands);
    while (hands->finished < count) {
        SDL_CondWait(hands->all_done, hands->lock);
    }
    SDL_UnlockMutex(hands->lock);
}
