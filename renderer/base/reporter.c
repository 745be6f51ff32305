#include "base/reporter.h"

#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

void report_note(const scarp_reporter *reporter, const char *format, ...) {
    if (reporter->note) {
        char line[600];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(line, sizeof line, format, arguments);
        va_end(arguments);
        reporter->note(reporter->user, line);
    }
}

scarp_status report_progress(const scarp_reporter *reporter, const char *task, int64_t done,
                             int64_t total, scarp_error *error) {
    if (reporter->progress &&
        !reporter->progress(reporter->user, task, (double)done / (double)total)) {
        return fail(error, SCARP_CANCELLED, "stopped while %s", task);
    }
    return SCARP_OK;
}

scarp_status fail_memory(scarp_error *error, const char *path) {
    return fail(error, SCARP_NO_MEMORY, "%s: out of memory", path);
}
