#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
#include "system/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

const char PATH_SEPARATORS[] = "/";

static file_facts facts_of(const struct stat *status) {
#ifdef __APPLE__
    struct timespec changed = status->st_ctimespec;
#else
    struct timespec changed = status->st_ctim;
#endif
    return (file_facts){
        .kind = S_ISREG(status->st_mode)   ? KIND_REGULAR
                : S_ISDIR(status->st_mode) ? KIND_FOLDER
                                           : KIND_SPECIAL,
        .size_bytes = status->st_size,
        .disk_bytes = 512 * (int64_t)status->st_blocks,
        .accessed_s = status->st_atime,
        .modified_s = status->st_mtime,
        .changed_s = changed.tv_sec,
        .changed_ns = changed.tv_nsec,
        .device = (uint64_t)status->st_dev,
        .inode = status->st_ino,
    };
}

int descriptor_open(const char *path) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

int descriptor_duplicate(int descriptor) {
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

void descriptor_close(int descriptor) {
    close(descriptor);
}

file_facts descriptor_facts(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 ? facts_of(&status) : (file_facts){0};
}

FILE *descriptor_stream(int descriptor) {
    int copy = descriptor_duplicate(descriptor);
    FILE *stream = copy >= 0 ? fdopen(copy, "wb") : NULL;
    if (!stream && copy >= 0) {
        close(copy);
    }
    return stream;
}

int64_t descriptor_read_at(int descriptor, int64_t offset, void *bytes, size_t count) {
    return pread(descriptor, bytes, count, offset);
}

int64_t descriptor_write_at(int descriptor, int64_t offset, const void *bytes, size_t count) {
    return pwrite(descriptor, bytes, count, offset);
}

void descriptor_touch(int descriptor, int64_t modified_s) {
    struct timespec times[2] = {{.tv_nsec = UTIME_NOW}, {modified_s, modified_s ? 0 : UTIME_OMIT}};
    futimens(descriptor, times);
}

file_facts path_facts(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? facts_of(&status) : (file_facts){0};
}

bool path_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool path_is_writable(const char *path) {
    return access(path, W_OK) == 0;
}

bool path_remove(const char *path) {
    return unlink(path) == 0;
}

bool path_make_folder(const char *path) {
    return mkdir(path, 0700) == 0;
}

static bool join(char path[PATH_LIMIT], const char *start, const char *middle, const char *end) {
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_LIMIT, "%s%s%s", start, middle, end) < PATH_LIMIT;
}

bool path_resolve(const char *path, char absolute[PATH_LIMIT]) {
    char *resolved = realpath(path, NULL);
    bool found = resolved && join(absolute, resolved, "", "");
    free(resolved);
    return found;
}

bool path_absolute(const char *path, char absolute[PATH_LIMIT]) {
    char here[PATH_LIMIT];
    return path[0] == '/' ? join(absolute, "", "", path)
                          : getcwd(here, sizeof here) && join(absolute, here, "/", path);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

double folder_free_bytes(const char *folder) {
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 ? (double)disk.f_bavail * (double)disk.f_frsize : 0;
}

bool folder_visit(const char *folder, bool (*visit)(void *user, const char *name), void *user) {
    DIR *entries = opendir(folder);
    if (!entries) {
        return false;
    }
    for (struct dirent *entry;
         (entry = readdir(entries)) && (entry->d_name[0] == '.' || visit(user, entry->d_name));) {
    }
    closedir(entries);
    return true;
}

bool folder_for_cache(char folder[PATH_LIMIT]) {
    const char *given = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    return given && given[0] == '/' ? join(folder, given, "", "")
                                    : home && home[0] && join(folder, home, "/", ".cache");
}

bool folder_for_temporary_files(char folder[PATH_LIMIT]) {
    const char *given = getenv("TMPDIR");
    return join(folder, given && given[0] ? given : "/tmp", "", "");
}
