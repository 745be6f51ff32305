#include "dataset/raster/scratch_file.h"

#include "system/folders.h"
#include "system/text_buffer.h"

/// Room for the other scratch files of the same work, and for those of unknown size.
static const double SPARE_BYTES = 1 << 30;

scarp_status scratch_file_begin(atomic_file *file, int64_t size_bytes, scarp_error *error) {
    char path[PATH_LIMIT];
    if (cache_path("", true, path) && folder_free_bytes(path) > (double)size_bytes + SPARE_BYTES &&
        cache_path("scratch", false, path) && atomic_file_begin(file, path, NULL) == SCARP_OK) {
        return SCARP_OK;
    }
    return temporary_file_begin(file, error);
}

scarp_status temporary_file_begin(atomic_file *file, scarp_error *error) {
    char path[PATH_LIMIT] = ".";
    folder_for_temporary_files(path);
    text_append(path, "/scarp-scratch", sizeof path);
    return atomic_file_begin(file, path, error);
}
