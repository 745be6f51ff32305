#include "system/eviction.h"

#include "base/box.h"

#include <stdlib.h>

typedef struct cached_file {
    const char *path;
    int64_t used_s, disk_bytes;
} cached_file;

static int compare_use(const void *first, const void *second) {
    const cached_file *a = first;
    const cached_file *b = second;
    return (a->used_s > b->used_s) - (a->used_s < b->used_s);
}

void evict_beside(const char *kept, const char *extension, int64_t limit_bytes) {
    char folder[PATH_LIMIT];
    path_list found = {0};
    path_split(kept, folder);
    path_list_add_folder(&found, folder, extension, NULL);
    cached_file *files = calloc((size_t)found.count + 1, sizeof *files);
    size_t count = 0;
    int64_t total_bytes = 0;
    for (int i = 0; files && i < found.count; i++) {
        file_facts facts = path_facts(found.paths[i]);
        files[count] = (cached_file){found.paths[i], facts.accessed_s,
                                     max_i64(facts.size_bytes, facts.disk_bytes)};
        total_bytes += files[count++].disk_bytes;
    }
    if (count > 0) {
        qsort(files, count, sizeof *files, compare_use);
    }
    for (size_t i = 0; i < count && total_bytes > limit_bytes; i++) {
        if (strcmp(files[i].path, kept) != 0) {
            path_remove(files[i].path);
            total_bytes -= files[i].disk_bytes;
        }
    }
    free(files);
    path_list_free(&found);
}
