#include "app/cli/overwrite_check.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

typedef struct file_use {
    file_id id;
    const char *path;
    bool written;
} file_use;

static int compare_ids(file_id a, file_id b) {
    return a.device != b.device ? (a.device < b.device ? -1 : 1)
           : a.inode != b.inode ? (a.inode < b.inode ? -1 : 1)
                                : strcmp(a.new_name, b.new_name);
}

/// Among the uses of one file, reads come first.
static int compare_uses(const void *first, const void *second) {
    const file_use *a = first;
    const file_use *b = second;
    int order = compare_ids(a->id, b->id);
    return order ? order : a->written - b->written;
}

static size_t add_uses(file_use *uses, size_t count, const path_list *files, bool written) {
    for (int i = 0; i < files->count; i++) {
        uses[count] = (file_use){.path = files->paths[i], .written = written};
        count += path_identify(files->paths[i], &uses[count].id);
    }
    return count;
}

static bool check_uses(file_use *uses, size_t count, scarp_error *error) {
    qsort(uses, count, sizeof *uses, compare_uses);
    for (size_t i = 1; i < count; i++) {
        if (uses[i].written && compare_ids(uses[i - 1].id, uses[i].id) == 0) {
            return failed(error, SCARP_BAD_ARGUMENT, "%s is %s; write to another file",
                          uses[i].path,
                          uses[i - 1].written ? "the name of two outputs" : "an input");
        }
    }
    return true;
}

static bool differ_only_in_numbers(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "-0123456789");
        b += strspn(b, "-0123456789");
        if (*a != *b || !*a) {
            return *a == *b;
        }
    }
}

/// With a pattern after -o, the shell makes the first tile the output, and the rest the terrain.
static bool is_first_tile(const char *output, const scarp_dataset_desc *terrain) {
    return terrain->path_count >= 2 && strcmp(output, terrain->paths[0]) < 0 &&
           differ_only_in_numbers(output, terrain->paths[0]);
}

static bool add_path(void *list, const char *path) {
    return path_list_add(list, path);
}

bool overwrite_check(const invocation *call, const path_list *outputs, scarp_error *error) {
    bool replaces = false;
    for (int i = 0; i < outputs->count; i++) {
        const char *path = outputs->paths[i];
        bool exists = path_exists(path);
        if (exists && is_first_tile(path, &call->terrain)) {
            return failed(
                error, SCARP_BAD_ARGUMENT,
                "%s is named like one of the tiles, so it is not replaced; write to another file",
                path);
        }
        replaces |= exists;
    }
    // Listing opens every tile, so it is done only if something could be lost.
    path_list terrain = {0};
    bool listed = !replaces || call->terrain.path_count == 0 ||
                  scarp_dataset_list_files(&call->terrain, add_path, &terrain, NULL) == SCARP_OK;
    size_t most = (size_t)call->inputs.count + (size_t)terrain.count + (size_t)outputs->count;
    file_use *uses = listed ? calloc(most + 1, sizeof *uses) : NULL;
    bool safe = uses != NULL;
    if (uses) {
        size_t count = add_uses(uses, 0, &call->inputs, false);
        count = add_uses(uses, count, &terrain, false);
        safe = check_uses(uses, add_uses(uses, count, outputs, true), error);
    } else {
        fail(error, SCARP_NO_MEMORY, "out of memory");
    }
    free(uses);
    path_list_free(&terrain);
    return safe;
}
