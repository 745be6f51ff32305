// Runs code that follows references in untrusted files where it cannot reach the network.
#pragma once

typedef enum sandbox_outcome {
    SANDBOX_RAN,
    SANDBOX_UNSUPPORTED, ///< It needs Linux's seccomp.
    SANDBOX_NO_MEMORY,
} sandbox_outcome;

/// Calls `task` on a thread that the kernel bars from opening sockets and starting programs, and
/// waits for it. Other threads are not affected.
sandbox_outcome sandbox_run(void (*task)(void *user), void *user);
