#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE
#define _FILE_OFFSET_BITS 64
#include "system/folders.h"

#include "base/status.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/// How deep tiles are looked for. It also ends a loop of links.
enum { FOLDER_DEPTH = 3 };

file_stamp path_stamp(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return (file_stamp){0};
    }
    // Unlike the time of modification, the time of change cannot be set back by a copy.
#ifdef __APPLE__
    struct timespec changed = facts.st_ctimespec;
#else
    struct timespec changed = facts.st_ctim;
#endif
    return (file_stamp){facts.st_size, changed.tv_sec, changed.tv_nsec, (int64_t)facts.st_ino};
}

bool path_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool path_is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool path_is_same(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool path_is_stream(const char *path) {
    struct stat facts;
    return (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)) ||
           path_is_same(path, "/dev/stdout") || path_is_same(path, "/dev/stderr");
}

const char *path_split(const char *path, char folder[PATH_LIMIT]) {
    const char *slash = strrchr(path, '/');
    snprintf(folder, PATH_LIMIT, "%.*s", slash ? (int)(slash - path) + 1 : 2, slash ? path : "./");
    return slash ? slash + 1 : path;
}

bool path_identify(const char *path, file_id *id) {
    char folder[PATH_LIMIT];
    const char *name = path_split(path, folder);
    struct stat facts;
    bool exists = stat(path, &facts) == 0;
    if (exists ? !S_ISREG(facts.st_mode) : stat(folder, &facts) != 0) {
        return false;
    }
    *id = (file_id){(uint64_t)facts.st_dev, facts.st_ino, exists ? "" : name};
    return true;
}

bool path_resolve(const char *path, char absolute[PATH_LIMIT]) {
    char *resolved = realpath(path, NULL);
    bool found = resolved && snprintf(absolute, PATH_LIMIT, "%s", resolved) < PATH_LIMIT;
    free(resolved);
    return found;
}

/// Where the extension's dot is, or the end.
static size_t stem_length(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
}

bool path_has_extension(const char *path, const char *extensions) {
    const char *dot = path + stem_length(path);
    for (const char *word = extensions; *dot && *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        if (strlen(dot + 1) == length && strncasecmp(dot + 1, word, length) == 0) {
            return true;
        }
        word += length;
    }
    return false;
}

bool path_find_sidecar(const char *path, const char *extension, char sidecar[PATH_LIMIT]) {
    for (int form = 0; form < 4; form++) {
        size_t stem = form < 2 ? stem_length(path) : strlen(path);
        if (snprintf(sidecar, PATH_LIMIT, "%.*s.%s", (int)stem, path, extension) >= PATH_LIMIT) {
            return false;
        }
        for (char *at = sidecar + stem; form % 2 && *at; at++) {
            *at = (char)toupper((unsigned char)*at);
        }
        if (path_stamp(sidecar).size_bytes > 0) {
            return true;
        }
    }
    return false;
}

bool path_list_add(path_list *list, const char *path) {
    if (list->count == list->capacity) {
        int capacity = 2 * list->capacity + 16;
        char **paths = realloc(list->paths, (size_t)capacity * sizeof *paths);
        if (!paths) {
            return false;
        }
        list->paths = paths;
        list->capacity = capacity;
    }
    char *copy = strdup(path);
    list->paths[list->count] = copy;
    list->count += copy != NULL;
    return copy != NULL;
}

void path_list_free(path_list *list) {
    for (int i = 0; i < list->count; i++) {
        free(list->paths[i]);
    }
    free(list->paths);
    *list = (path_list){0};
}

static scarp_status add_folder(path_list *list, const char *folder, const char *extensions,
                               int depth, scarp_error *error) {
    DIR *entries = opendir(folder);
    if (!entries) {
        return fail(error, SCARP_IO_FAILED, "%s: cannot open: %s", folder, strerror(errno));
    }
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    scarp_status status = SCARP_OK;
    for (struct dirent *entry; status == SCARP_OK && (entry = readdir(entries));) {
        char path[PATH_LIMIT];
        if (entry->d_name[0] == '.') {
            continue;
        }
        if (snprintf(path, sizeof path, "%s%s%s", folder, slash, entry->d_name) >= PATH_LIMIT) {
            status = fail(error, SCARP_BAD_INPUT, "%.400s: a path in it is too long", folder);
        } else if (path_is_folder(path)) {
            status = depth > 1 ? add_folder(list, path, extensions, depth - 1, error) : SCARP_OK;
        } else if ((!extensions || path_has_extension(path, extensions)) &&
                   !path_list_add(list, path)) {
            status = fail(error, SCARP_NO_MEMORY, "%s: out of memory", folder);
        }
    }
    closedir(entries);
    return status;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void path_list_sort(path_list *list, int first) {
    if (list->count > first) {
        qsort(list->paths + first, (size_t)(list->count - first), sizeof(char *), compare_paths);
    }
}

scarp_status path_list_add_folder(path_list *list, const char *folder, const char *extensions,
                                  scarp_error *error) {
    int first = list->count;
    scarp_status status = add_folder(list, folder, extensions, FOLDER_DEPTH, error);
    path_list_sort(list, first);
    return status;
}

bool cache_path(const char *name, bool to_write, char path[PATH_LIMIT]) {
    const char *cache = getenv("XDG_CACHE_HOME");
    bool given = cache && cache[0] == '/';
    const char *root = given ? cache : getenv("HOME");
    if (!root || !root[0] ||
        snprintf(path, PATH_LIMIT, "%s%s/scarp/%s", root, given ? "" : "/.cache", name) >=
            PATH_LIMIT) {
        return false;
    }
    for (char *slash = strchr(path + 1, '/'); to_write && slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, 0700);
        *slash = '/';
    }
    return true;
}
