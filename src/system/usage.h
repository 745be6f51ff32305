// What this process has used so far.
#pragma once

/// CPU time of all threads.
double usage_cpu_ms(void);

/// The most memory that was resident at once.
double usage_peak_mib(void);
