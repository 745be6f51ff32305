#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

scarp_status fail(scarp_error *error, scarp_status status, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
        error->status = status;
    }
    return status;
}
