#define _POSIX_C_SOURCE 200809L
#include "system/usage.h"

#include <sys/resource.h>
#include <time.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

static double read_clock_ms(clockid_t clock) {
    struct timespec used = {0};
    clock_gettime(clock, &used);
    return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

double usage_cpu_ms(void) {
    return read_clock_ms(CLOCK_PROCESS_CPUTIME_ID);
}

double usage_thread_cpu_ms(void) {
    return read_clock_ms(CLOCK_THREAD_CPUTIME_ID);
}

double usage_peak_mib(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (double)usage.ru_maxrss / (1024 * 1024);
#else
    return (double)usage.ru_maxrss / 1024;
#endif
}

void usage_keep_freed_memory(void) {
#ifdef __GLIBC__
    // Both are the most that glibc would raise them to by itself.
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
}
