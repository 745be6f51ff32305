#include "app/viewer/log.h"

#include "base/status.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

bool log_open(log_file *opened, const char *path, scarp_error *error) {
    *opened = (log_file){.file = fopen(path, "w"), .path = path};
    if (!opened->file) {
        opened->failure = errno;
        log_close(opened, error);
        return false;
    }
    setvbuf(opened->file, NULL, _IOLBF, BUFSIZ);
    return true;
}

void log_print(log_file *into, const char *format, ...) {
    if (into->file && !into->failure) {
        va_list arguments;
        va_start(arguments, format);
        into->failure = vfprintf(into->file, format, arguments) < 0 ? errno : 0;
        va_end(arguments);
    }
}

bool log_close(log_file *opened, scarp_error *error) {
    log_file closed = *opened;
    *opened = (log_file){0};
    if (closed.file && fclose(closed.file) != 0 && !closed.failure) {
        closed.failure = errno;
    }
    if (closed.failure) {
        fail(error, SCARP_IO_FAILED, "%s: cannot write: %s", closed.path, strerror(closed.failure));
    }
    return !closed.failure;
}
