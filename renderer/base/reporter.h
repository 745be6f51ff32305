// Talks to a `scarp_reporter`.
#pragma once

#include "base/status.h"

/// Sends a formatted note to a reporter.
PRINTF_LIKE(2, 3) void report_note(const scarp_reporter *reporter, const char *format, ...);

/// Returns `SCARP_CANCELLED` if the caller wants the task stopped.
scarp_status report_progress(const scarp_reporter *reporter, const char *task, int64_t done,
                             int64_t total, scarp_error *error);

/// Fails with `SCARP_NO_MEMORY`, naming the file that was being worked on.
scarp_status fail_memory(scarp_error *error, const char *path);
