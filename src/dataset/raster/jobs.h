// Runs numbered jobs on all cores, and takes their results in order.
#pragma once

#include <scarp/dataset.h>

typedef struct jobs_desc {
    int64_t count;
    void *user;
    size_t scratch_bytes; ///< Each thread has this much of its own, which starts as zeros.
    /// Several at a time.
    scarp_status (*work)(void *user, int64_t job, void *scratch, scarp_error *error);
    /// Optional. One at a time and in order, each on the thread that did the job's work.
    scarp_status (*commit)(void *user, int64_t job, void *scratch, scarp_error *error);
    /// Optional. Frees what a thread's scratch has come to own.
    void (*release)(void *scratch);
    const scarp_reporter *reporter;
    const char *task;
} jobs_desc;

/// Stops at the first job that fails, and returns its failure.
scarp_status jobs_run(const jobs_desc *desc, scarp_error *error);
