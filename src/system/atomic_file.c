#define _POSIX_C_SOURCE 200809L // strdup
#include "system/atomic_file.h"

#include "base/status.h"

#include <stdlib.h>

static scarp_status cannot_write(const char *path, scarp_error *error) {
    fail(error, SCARP_IO_FAILED, "%.400s: cannot write: %s", path, file_error_text(errno));
    return SCARP_IO_FAILED;
}

scarp_status atomic_file_begin(atomic_file *file, const char *path, scarp_error *error) {
    *file = (atomic_file){0};
    char target[PATH_LIMIT];
    file_kind earlier = path_facts(path).kind;
    bool exists = earlier != KIND_MISSING;
    if (exists && earlier != KIND_REGULAR) {
        fail(error, SCARP_IO_FAILED, "%.400s: cannot write: it is not a regular file", path);
        return SCARP_IO_FAILED;
    }
    if (exists ? !path_is_writable(path) || !path_resolve(path, target)
               : errno != ENOENT || !path[0]) {
        return cannot_write(path, error);
    }
    file->draft = (input_file){.path = strdup(path), .descriptor = -1};
    file->names.target = strdup(exists ? target : path);
    if (!file->draft.path || !file->names.target ||
        (file->draft.descriptor = draft_open(&file->names)) < 0) {
        scarp_status status = cannot_write(path, error);
        atomic_file_end(file, SCARP_CANCELLED, NULL);
        return status;
    }
    return SCARP_OK;
}

scarp_status atomic_file_write_at(const atomic_file *file, int64_t offset, const void *bytes,
                                  size_t count, scarp_error *error) {
    for (size_t done = 0; done < count;) {
        int64_t put = descriptor_write_at(file->draft.descriptor, offset + (int64_t)done,
                                          (const char *)bytes + done, count - done);
        if (put > 0) {
            done += (size_t)put;
        } else if (put == 0 || errno != EINTR) {
            return cannot_write(file->draft.path, error);
        }
    }
    return SCARP_OK;
}

scarp_status atomic_file_append(atomic_file *file, const void *bytes, size_t count,
                                scarp_error *error) {
    int64_t offset = file->draft.size_bytes;
    file->draft.size_bytes += (int64_t)count;
    return atomic_file_write_at(file, offset, bytes, count, error);
}

bool atomic_file_name_draft(atomic_file *file) {
    return draft_keep(&file->names, file->draft.descriptor);
}

bool atomic_file_draft_path(atomic_file *file, char path[PATH_LIMIT]) {
    return draft_path(&file->names, file->draft.descriptor, path);
}

scarp_status atomic_file_end(atomic_file *file, scarp_status status, scarp_error *error) {
    if (status == SCARP_OK && !draft_publish(&file->names, file->draft.descriptor)) {
        status = cannot_write(file->draft.path, error);
    }
    if (status != SCARP_OK) {
        draft_drop(&file->names);
    }
    input_file_close(&file->draft);
    free(file->names.target);
    free(file->names.own);
    *file = (atomic_file){0};
    return status;
}
