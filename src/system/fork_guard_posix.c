#define _POSIX_C_SOURCE 200809L
#include "system/fork_guard.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

/// A thread that stays longer is blocked: on the network, or on a lock that the fork itself holds.
enum { MOST_WAIT_MS = 3000 };

static pthread_mutex_t entry = PTHREAD_MUTEX_INITIALIZER;
static atomic_int threads_inside;
static _Thread_local int depth;

static void before_fork(void) {
    pthread_mutex_lock(&entry);
    for (int ms = 0; ms < MOST_WAIT_MS && threads_inside > (depth > 0); ms++) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

static void after_fork(void) {
    pthread_mutex_unlock(&entry);
}

static void add_fork_handlers(void) {
    pthread_atfork(before_fork, after_fork, after_fork);
}

void fork_guard_enter(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (depth++ == 0) {
        pthread_once(&once, add_fork_handlers);
        pthread_mutex_lock(&entry);
        threads_inside++;
        pthread_mutex_unlock(&entry);
    }
}

void fork_guard_leave(void) {
    if (--depth == 0) {
        threads_inside--;
    }
}
