#define _POSIX_C_SOURCE 200809L // strdup
#include "system/input_file.h"

#include "base/status.h"

#include <stdlib.h>

scarp_status input_file_open(input_file *file, const char *path, scarp_error *error) {
    *file = (input_file){0};
    if (strlen(path) >= PATH_LIMIT) {
        return fail(error, SCARP_BAD_ARGUMENT, "%.60s...: a path may have at most %d bytes", path,
                    PATH_LIMIT - 1);
    }
    int descriptor = descriptor_open(path);
    if (descriptor < 0) {
        return fail(error, SCARP_IO_FAILED, "%.400s: cannot open: %s", path,
                    file_error_text(errno));
    }
    file_facts facts = descriptor_facts(descriptor);
    if (facts.kind != KIND_REGULAR) {
        descriptor_close(descriptor);
        return fail(error, SCARP_IO_FAILED, "%.400s: %s", path,
                    facts.kind == KIND_FOLDER ? "is a folder, not a file"
                                              : "is not a regular file");
    }
    *file = (input_file){strdup(path), descriptor, facts.size_bytes};
    if (!file->path) {
        descriptor_close(descriptor);
        return fail(error, SCARP_NO_MEMORY, "%s: out of memory", path);
    }
    return SCARP_OK;
}

scarp_status input_file_share(input_file *copy, const input_file *file, scarp_error *error) {
    *copy = (input_file){strdup(file->path), -1, file->size_bytes};
    if (!copy->path || (copy->descriptor = descriptor_duplicate(file->descriptor)) < 0) {
        int cause = errno;
        input_file_close(copy);
        return fail(error, SCARP_IO_FAILED, "%s: cannot open: %s", file->path,
                    file_error_text(cause));
    }
    return SCARP_OK;
}

void input_file_close(input_file *file) {
    if (file->path) {
        descriptor_close(file->descriptor);
        free(file->path);
    }
    *file = (input_file){0};
}

scarp_status input_file_read(const input_file *file, int64_t offset, void *bytes, size_t count,
                             scarp_error *error) {
    for (size_t done = 0; done < count;) {
        int64_t got = descriptor_read_at(file->descriptor, offset + (int64_t)done,
                                         (char *)bytes + done, count - done);
        if (got > 0) {
            done += (size_t)got;
        } else if (got == 0) {
            return fail(error, SCARP_BAD_INPUT, "%s: the file is cut short", file->path);
        } else if (errno != EINTR) {
            return fail(error, SCARP_IO_FAILED, "%s: cannot read: %s", file->path,
                        file_error_text(errno));
        }
    }
    return SCARP_OK;
}

scarp_status input_file_load(const input_file *file, uint8_t **bytes, scarp_error *error) {
    size_t size = (size_t)file->size_bytes;
    *bytes = malloc(size + 1);
    if (!*bytes) {
        return fail(error, SCARP_NO_MEMORY, "%s: out of memory", file->path);
    }
    (*bytes)[size] = 0;
    scarp_status status = input_file_read(file, 0, *bytes, size, error);
    if (status != SCARP_OK) {
        free(*bytes);
        *bytes = NULL;
    }
    return status;
}
