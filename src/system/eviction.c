#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
#include "system/eviction.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct cached_file {
    const char *path;
    time_t used_s;
    int64_t disk_bytes;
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
        struct stat status;
        if (stat(found.paths[i], &status) == 0) {
            int64_t blocks_bytes = 512 * (int64_t)status.st_blocks;
            files[count] =
                (cached_file){found.paths[i], status.st_atime,
                              status.st_size > blocks_bytes ? status.st_size : blocks_bytes};
            total_bytes += files[count++].disk_bytes;
        }
    }
    if (count > 0) {
        qsort(files, count, sizeof *files, compare_use);
    }
    for (size_t i = 0; i < count && total_bytes > limit_bytes; i++) {
        if (strcmp(files[i].path, kept) != 0) {
            remove(files[i].path);
            total_bytes -= files[i].disk_bytes;
        }
    }
    free(files);
    path_list_free(&found);
}
