#include "app/output.h"

#include "base/status.h"

#include <errno.h>
#include <string.h>

bool output_close(FILE *file, const char *path, scarp_error *error) {
    bool written = file && !ferror(file);
    if ((file && fclose(file) != 0) || !written) {
        fail(error, SCARP_IO_FAILED, "%s: cannot write: %s", path, strerror(errno));
        return false;
    }
    return true;
}
