#define _POSIX_C_SOURCE 200809L
#include "system/host.h"

#include "system/usage.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <sys/sysctl.h>
#include <sys/time.h>

static double ask_age_ms(void) {
    int question[] = {CTL_KERN, KERN_PROC, KERN_PROC_PID, getpid()};
    struct kinfo_proc process;
    size_t bytes = sizeof process;
    struct timeval now;
    if (sysctl(question, 4, &process, &bytes, NULL, 0) != 0 || gettimeofday(&now, NULL) != 0) {
        return 0;
    }
    struct timeval start = process.kp_proc.p_starttime;
    return (double)(now.tv_sec - start.tv_sec) * 1e3 + (double)(now.tv_usec - start.tv_usec) / 1e3;
}

static bool ask_cpu_name(char *name, size_t capacity) {
    return sysctlbyname("machdep.cpu.brand_string", name, &capacity, NULL, 0) == 0;
}

static double ask_available_bytes(void) {
    return INFINITY;
}

double host_busy_ms(void) {
    return NAN;
}
#else
/// Reads the first line of a file that starts with `prefix`.
static bool read_line(const char *path, const char *prefix, char *line, int capacity) {
    FILE *file = fopen(path, "r");
    if (!file) {
        return false;
    }
    bool found = false;
    while (!found && fgets(line, capacity, file)) {
        found = strncmp(line, prefix, strlen(prefix)) == 0;
    }
    fclose(file);
    return found;
}

static double ask_age_ms(void) {
#ifdef CLOCK_BOOTTIME
    enum { NAME_FIELD = 2, START_FIELD = 22 };
    struct timespec now;
    char line[1024];
    if (clock_gettime(CLOCK_BOOTTIME, &now) != 0 ||
        !read_line("/proc/self/stat", "", line, sizeof line)) {
        return 0;
    }
    // The program's name may hold spaces, so fields are counted from its closing bracket.
    const char *field = strrchr(line, ')');
    for (int i = NAME_FIELD; field && i < START_FIELD; i++) {
        field = strchr(field + 1, ' ');
    }
    double start_ticks = field ? (double)strtoull(field, NULL, 10) : 0;
    if (start_ticks > 0) {
        double start_ms = start_ticks * 1e3 / (double)sysconf(_SC_CLK_TCK);
        return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6 - start_ms;
    }
#endif
    return 0;
}

static bool ask_cpu_name(char *name, size_t capacity) {
    char line[256];
    const char *colon =
        read_line("/proc/cpuinfo", "model name", line, sizeof line) ? strstr(line, ": ") : NULL;
    if (colon) {
        snprintf(name, capacity, "%.*s", (int)strcspn(colon + 2, "\n"), colon + 2);
    }
    return colon != NULL;
}

/// The number after `prefix`, or infinity if there is none.
static double read_number(const char *path, const char *prefix) {
    char line[256];
    char *end = NULL;
    const char *start = line + strlen(prefix);
    double number = read_line(path, prefix, line, sizeof line) ? strtod(start, &end) : 0;
    return end && end != start ? number : INFINITY;
}

static double ask_available_bytes(void) {
    double free_kib =
        read_number("/proc/meminfo", "MemAvailable:") + read_number("/proc/meminfo", "SwapFree:");
    return fmin(1024 * free_kib,
                fmin(read_number("/sys/fs/cgroup/memory.max", ""),
                     read_number("/sys/fs/cgroup/memory/memory.limit_in_bytes", "")));
}

double host_busy_ms(void) {
    enum { IDLE_FIELD = 3, IO_WAIT_FIELD = 4, FIELD_COUNT = 8 };
    char line[256];
    if (!read_line("/proc/stat", "cpu ", line, sizeof line)) {
        return NAN;
    }
    char *field = line + strlen("cpu ");
    double busy_ticks = 0;
    for (int i = 0; i < FIELD_COUNT; i++) {
        double ticks = strtod(field, &field);
        busy_ticks += i == IDLE_FIELD || i == IO_WAIT_FIELD ? 0 : ticks;
    }
    return busy_ticks * 1e3 / (double)sysconf(_SC_CLK_TCK);
}
#endif

double host_process_age_ms(void) {
    double age_ms = ask_age_ms();
    return age_ms > 0 ? age_ms : usage_cpu_ms();
}

double host_available_mib(void) {
    double bytes = ask_available_bytes();
    const int resources[] = {RLIMIT_AS, RLIMIT_DATA};
    for (int i = 0; i < 2; i++) {
        struct rlimit limit;
        bytes = getrlimit(resources[i], &limit) == 0 ? fmin(bytes, (double)limit.rlim_cur) : bytes;
    }
    return fmin(bytes / (1 << 20),
                (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / (1 << 20));
}

void host_cpu_name(char *name, size_t capacity) {
    struct utsname names;
    if (!ask_cpu_name(name, capacity)) {
        snprintf(name, capacity, "%s", uname(&names) < 0 ? "unknown" : names.machine);
    }
}

void host_system_name(char *name, size_t capacity) {
    struct utsname names;
    if (uname(&names) < 0) {
        snprintf(name, capacity, "unknown");
    } else {
        snprintf(name, capacity, "%s %s", names.sysname, names.machine);
    }
}
