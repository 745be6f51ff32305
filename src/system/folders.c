#define _POSIX_C_SOURCE 200809L // strdup
#include "system/folders.h"

#include "base/status.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

/// How deep tiles are looked for. It also ends a loop of links.
enum { FOLDER_DEPTH = 3 };

file_stamp path_stamp(const char *path) {
    file_facts facts = path_facts(path);
    return (file_stamp){facts.size_bytes, facts.changed_s, facts.changed_ns, (int64_t)facts.inode};
}

bool path_is_folder(const char *path) {
    return path_facts(path).kind == KIND_FOLDER;
}

static bool is_one_file(file_facts a, file_facts b) {
    return a.inode != 0 && a.device == b.device && a.inode == b.inode;
}

bool path_is_same(const char *a, const char *b) {
    return is_one_file(path_facts(a), path_facts(b));
}

bool path_is_stream(const char *path) {
    enum { STANDARD_OUTPUT = 1, STANDARD_ERROR = 2 };
    file_facts facts = path_facts(path);
    return (facts.kind != KIND_MISSING && facts.kind != KIND_REGULAR) ||
           is_one_file(facts, descriptor_facts(STANDARD_OUTPUT)) ||
           is_one_file(facts, descriptor_facts(STANDARD_ERROR));
}

const char *path_split(const char *path, char folder[PATH_LIMIT]) {
    const char *name = path_name(path);
    bool is_bare = name == path;
    snprintf(folder, PATH_LIMIT, "%.*s", is_bare ? 2 : (int)(name - path), is_bare ? "./" : path);
    return name;
}

bool path_identify(const char *path, file_id *id) {
    char folder[PATH_LIMIT];
    const char *name = path_split(path, folder);
    file_facts facts = path_facts(path);
    bool exists = facts.kind != KIND_MISSING;
    facts = exists ? facts : path_facts(folder);
    *id = (file_id){facts.device, facts.inode, exists ? "" : name};
    return facts.kind == (exists ? KIND_REGULAR : KIND_FOLDER);
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

bool path_has_extension(const char *path, const char *extensions) {
    const char *dot = path_extension(path);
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
        size_t stem = form < 2 ? (size_t)(path_extension(path) - path) : strlen(path);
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

typedef struct folder_search {
    path_list *list;
    const char *folder, *extensions;
    int depth;
    scarp_status status;
    scarp_error *error;
} folder_search;

static scarp_status add_folder(folder_search search);

static bool add_entry(void *user, const char *name) {
    folder_search *search = user;
    const char *folder = search->folder;
    char path[PATH_LIMIT];
    if (snprintf(path, sizeof path, "%s%s%s", folder, *path_name(folder) ? "/" : "", name) >=
        PATH_LIMIT) {
        search->status =
            fail(search->error, SCARP_BAD_INPUT, "%.400s: a path in it is too long", folder);
    } else if (path_is_folder(path)) {
        folder_search inner = *search;
        inner.folder = path;
        search->status = --inner.depth > 0 ? add_folder(inner) : SCARP_OK;
    } else if ((!search->extensions || path_has_extension(path, search->extensions)) &&
               !path_list_add(search->list, path)) {
        search->status = fail(search->error, SCARP_NO_MEMORY, "%s: out of memory", folder);
    }
    return search->status == SCARP_OK;
}

static scarp_status add_folder(folder_search search) {
    if (!folder_visit(search.folder, add_entry, &search)) {
        return fail(search.error, SCARP_IO_FAILED, "%s: cannot open: %s", search.folder,
                    file_error_text(errno));
    }
    return search.status;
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
    scarp_status status =
        add_folder((folder_search){list, folder, extensions, FOLDER_DEPTH, SCARP_OK, error});
    path_list_sort(list, first);
    return status;
}

bool cache_path(const char *name, bool to_write, char path[PATH_LIMIT]) {
    char root[PATH_LIMIT];
    if (!folder_for_cache(root) ||
        snprintf(path, PATH_LIMIT, "%s/scarp/%s", root, name) >= PATH_LIMIT) {
        return false;
    }
    for (char *slash = strchr(path + 1, '/'); to_write && slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        path_make_folder(path);
        *slash = '/';
    }
    return true;
}
