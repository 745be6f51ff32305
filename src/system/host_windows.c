#include "system/host.h"

#include "system/handles_windows.h"

#include <math.h>
#include <stdio.h>

double host_process_age_ms(void) {
    FILETIME started, unused, now;
    GetProcessTimes(GetCurrentProcess(), &started, &unused, &unused, &unused);
    GetSystemTimePreciseAsFileTime(&now);
    return (double)(ticks_of(now) - ticks_of(started)) / 1e4;
}

double host_available_mib(void) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    return fmin((double)memory.ullAvailPageFile, (double)memory.ullTotalPhys) / (1 << 20);
}

double host_busy_ms(void) {
    FILETIME idle;
    FILETIME kernel; // The idle time is part of it.
    FILETIME user;
    return GetSystemTimes(&idle, &kernel, &user)
               ? (double)(ticks_of(kernel) + ticks_of(user) - ticks_of(idle)) / 1e4
               : NAN;
}

void host_cpu_name(char *name, size_t capacity) {
    if (RegGetValueA(HKEY_LOCAL_MACHINE, "HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                     "ProcessorNameString", RRF_RT_REG_SZ, NULL, name,
                     &(DWORD){(DWORD)capacity}) != ERROR_SUCCESS) {
        snprintf(name, capacity, "x86_64");
    }
}

void host_system_name(char *name, size_t capacity) {
    snprintf(name, capacity, "Windows x86_64");
}
