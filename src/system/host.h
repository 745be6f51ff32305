// Facts about the computer and this process.
#pragma once

#include <stddef.h>

/// The time since the system started this process, loading of libraries included. Linux counts the
/// start in ticks, so there it is up to 10 ms too long. Where the system cannot say, it is the CPU
/// time used so far.
double host_process_age_ms(void);

/// The memory that this process may still take, within its own limits and its container's.
double host_available_mib(void);

/// The CPU time that all processes have used since the computer started. NaN where the system
/// cannot say.
double host_busy_ms(void);

/// The processor's model, or else its architecture.
void host_cpu_name(char *name, size_t capacity);

/// The kernel's name and the architecture.
void host_system_name(char *name, size_t capacity);
