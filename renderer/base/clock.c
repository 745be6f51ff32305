#define _POSIX_C_SOURCE 200809L
#include "base/clock.h"

#include <time.h>

double clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

void cond_wait_ms(pthread_cond_t *cond, pthread_mutex_t *lock, double most_ms) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    long long ns = now.tv_nsec + (long long)(1e6 * (most_ms < 1e9 ? most_ms : 1e9));
    pthread_cond_timedwait(
        cond, lock, &(struct timespec){now.tv_sec + ns / 1000000000, (long)(ns % 1000000000)});
}
