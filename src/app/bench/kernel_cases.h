// The CPU kernels that `bench kernels` times, each beside its plain twin.
#pragma once

#include <stdbool.h>

enum { KERNEL_MAX_VALUES = 256 * 256 };

/// One run of one twin.
typedef struct kernel_run {
    float *values; ///< Room for KERNEL_MAX_VALUES results, which the twins must agree on.
    int value_count;
    double items, elapsed_ms;
} kernel_run;

typedef struct kernel {
    const char *name;
    const char *item; ///< What the times are for one of.
    const char *plain, *fast;
    bool needs_vectors;
    float tolerance;
    /// Sets up, and then times the work alone. Returns false if there is no memory.
    bool (*run)(bool fast, kernel_run *result);
} kernel;

extern const kernel KERNELS[];
extern const int KERNEL_COUNT;
