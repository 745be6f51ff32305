// A steady clock, and waiting with a limit.
#pragma once

#include <pthread.h>

double clock_ms(void);

/// Like `pthread_cond_wait`, for at most this long, which may be infinite.
void cond_wait_ms(pthread_cond_t *cond, pthread_mutex_t *lock, double most_ms);
