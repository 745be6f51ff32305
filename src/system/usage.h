// What this process has used so far.
#pragma once

/// CPU time of all threads. Windows counts it in ticks of about 16 ms.
double usage_cpu_ms(void);

/// CPU time of the calling thread.
double usage_thread_cpu_ms(void);

/// The most memory that was resident at once.
double usage_peak_mib(void);

/// Asks the allocator to keep freed memory for the next frame. GL drivers allocate and free in
/// every frame, and by default glibc gives those pages back to the system and faults them in again.
void usage_keep_freed_memory(void);
