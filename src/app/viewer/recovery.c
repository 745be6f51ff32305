#include "app/viewer/recovery.h"

#include "system/atomic_file.h"

#include <SDL_stdinc.h>
#include <string.h>

void recovery_begin(recovery *self, const invocation *call, uint64_t seed) {
    uint32_t key = call->operand_count ? 0 : SDL_crc32(0, &seed, sizeof seed);
    char path[PATH_LIMIT];
    for (int i = 0; i < call->operand_count; i++) {
        const char *name = path_resolve(call->operands[i], path) ? path : call->operands[i];
        key = SDL_crc32(key, name, strlen(name));
    }
    snprintf(path, sizeof path, "unfinished/%08x.path", (unsigned)key);
    if (!cache_path(path, true, self->record)) {
        self->record[0] = '\0';
    }
    input_file file;
    memset(path, 0, sizeof path);
    if (input_file_open(&file, self->record, NULL) == SCARP_OK && file.size_bytes < PATH_LIMIT) {
        input_file_read(&file, 0, path, (size_t)file.size_bytes, NULL);
    }
    input_file_close(&file);
    if (!path_resolve(path, self->offered)) {
        self->offered[0] = '\0';
    }
}

void recovery_remember(const recovery *self, const char *edits_path) {
    char absolute[PATH_LIMIT];
    atomic_file file;
    // Without the record the edits are still saved, and their name has been printed.
    if (path_resolve(edits_path, absolute) &&
        atomic_file_begin(&file, self->record, NULL) == SCARP_OK) {
        atomic_file_end(&file, atomic_file_append(&file, absolute, strlen(absolute), NULL), NULL);
    }
}

void recovery_end(const recovery *self) {
    if (self->record[0]) {
        path_remove(self->record);
    }
}
