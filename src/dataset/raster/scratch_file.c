#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
#include "dataset/raster/scratch_file.h"

#include "system/folders.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>

/// Room for the other scratch files of the same work, and for those of unknown size.
static const double SPARE_BYTES = 1 << 30;

scarp_status scratch_file_begin(atomic_file *file, int64_t size_bytes, scarp_error *error) {
    char path[PATH_LIMIT];
    struct statvfs disk;
    if (cache_path("scratch", true, path) && atomic_file_begin(file, path, NULL) == SCARP_OK) {
        if (fstatvfs(file->draft.descriptor, &disk) == 0 &&
            (double)disk.f_bavail * (double)disk.f_frsize > (double)size_bytes + SPARE_BYTES) {
            return SCARP_OK;
        }
        atomic_file_end(file, SCARP_CANCELLED, NULL);
    }
    return temporary_file_begin(file, error);
}

scarp_status temporary_file_begin(atomic_file *file, scarp_error *error) {
    char path[PATH_LIMIT];
    const char *folder = getenv("TMPDIR");
    snprintf(path, sizeof path, "%s/scarp-scratch", folder && folder[0] ? folder : "/tmp");
    return atomic_file_begin(file, path, error);
}
