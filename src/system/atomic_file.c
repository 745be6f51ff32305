#define _GNU_SOURCE // O_TMPFILE
#define _FILE_OFFSET_BITS 64
#include "system/atomic_file.h"

#include "base/status.h"
#include "system/folders.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAMELESS_PATH "/proc/self/fd/%d"

static scarp_status cannot_write(const char *path, scarp_error *error) {
    fail(error, SCARP_IO_FAILED, "%.400s: cannot write: %s", path, strerror(errno));
    return SCARP_IO_FAILED;
}

/// Links the nameless draft to a free name, or creates the draft there if it is not open yet.
bool atomic_file_name_draft(atomic_file *file) {
    if (file->draft_name) {
        return true;
    }
    char folder[PATH_LIMIT];
    char name[PATH_LIMIT + 256];
    char nameless[64];
    const char *final_name = path_split(file->target, folder);
    snprintf(nameless, sizeof nameless, NAMELESS_PATH, file->draft.descriptor);
    for (int attempt = 0; attempt < 1000; attempt++) {
        snprintf(name, sizeof name, "%s%.200s.%d.part", folder, final_name, attempt);
        bool made = false;
        if (file->draft.descriptor >= 0) {
            made = linkat(AT_FDCWD, nameless, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
        } else {
            file->draft.descriptor = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
            made = file->draft.descriptor >= 0;
        }
        if (made) {
            file->draft_name = strdup(name);
            if (!file->draft_name) {
                unlink(name);
            }
        }
        if (made || errno != EEXIST) {
            break;
        }
    }
    return file->draft_name != NULL;
}

static bool open_draft(atomic_file *file) {
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0) {
        char folder[PATH_LIMIT];
        path_split(file->target, folder);
        file->draft.descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    }
#endif
    return file->draft.descriptor >= 0 || atomic_file_name_draft(file);
}

scarp_status atomic_file_begin(atomic_file *file, const char *path, scarp_error *error) {
    *file = (atomic_file){0};
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode)) {
        fail(error, SCARP_IO_FAILED, "%.400s: cannot write: it is not a regular file", path);
        return SCARP_IO_FAILED;
    }
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT || !path[0]) {
        return cannot_write(path, error);
    }
    file->draft = (input_file){.path = strdup(path), .descriptor = -1};
    if (file->draft.path) {
        file->target = exists ? realpath(path, NULL) : strdup(path);
    }
    if (!file->target || !open_draft(file)) {
        scarp_status status = cannot_write(path, error);
        atomic_file_end(file, SCARP_CANCELLED, NULL);
        return status;
    }
    if (exists) {
        fchmod(file->draft.descriptor, earlier.st_mode & 0777);
    }
    return SCARP_OK;
}

scarp_status atomic_file_write_at(const atomic_file *file, int64_t offset, const void *bytes,
                                  size_t count, scarp_error *error) {
    for (size_t done = 0; done < count;) {
        ssize_t put = pwrite(file->draft.descriptor, (const char *)bytes + done, count - done,
                             offset + (int64_t)done);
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

bool atomic_file_draft_path(const atomic_file *file, char path[PATH_LIMIT]) {
    snprintf(path, PATH_LIMIT, NAMELESS_PATH, file->draft.descriptor);
    return !file->draft_name || path_resolve(file->draft_name, path);
}

static bool publish(atomic_file *file) {
    if (fsync(file->draft.descriptor) != 0 || !atomic_file_name_draft(file) ||
        rename(file->draft_name, file->target) != 0) {
        return false;
    }
    // The new name outlasts a power cut only once its folder is synced too.
    char folder[PATH_LIMIT];
    path_split(file->target, folder);
    int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
    return true;
}

scarp_status atomic_file_end(atomic_file *file, scarp_status status, scarp_error *error) {
    if (status == SCARP_OK && !publish(file)) {
        status = cannot_write(file->draft.path, error);
    }
    if (status != SCARP_OK && file->draft_name) {
        unlink(file->draft_name);
    }
    input_file_close(&file->draft);
    free(file->target);
    free(file->draft_name);
    *file = (atomic_file){0};
    return status;
}
