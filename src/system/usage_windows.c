#include "system/usage.h"

#include "system/handles_windows.h"

#include <psapi.h>

double usage_cpu_ms(void) {
    FILETIME unused, kernel, user;
    GetProcessTimes(GetCurrentProcess(), &unused, &unused, &kernel, &user);
    return (double)(ticks_of(kernel) + ticks_of(user)) / 1e4;
}

double usage_thread_cpu_ms(void) {
    FILETIME unused, kernel, user;
    GetThreadTimes(GetCurrentThread(), &unused, &unused, &kernel, &user);
    return (double)(ticks_of(kernel) + ticks_of(user)) / 1e4;
}

double usage_peak_mib(void) {
    PROCESS_MEMORY_COUNTERS memory = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
    return (double)memory.PeakWorkingSetSize / (1 << 20);
}

void usage_keep_freed_memory(void) {
}
