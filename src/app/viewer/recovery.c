#define _POSIX_C_SOURCE 200809L
#include "app/viewer/recovery.h"

#include <SDL_stdinc.h>
#include <string.h>
#include <unistd.h>

void recovery_begin(recovery *self, const invocation *call, uint64_t seed) {
    uint32_t key = call->operand_count ? 0 : SDL_crc32(0, &seed, sizeof seed);
    char path[PATH_LIMIT];
    for (int i = 0; i < call->operand_count; i++) {
        const char *name = path_resolve(call->operands[i], path) ? path : call->operands[i];
        key = SDL_crc32(key, name, strlen(name));
    }
    snprintf(path, sizeof path, "unfinished/%08x", (unsigned)key);
    if (!cache_path(path, true, self->link)) {
        self->link[0] = '\0';
    }
    if (!path_resolve(self->link, self->offered)) {
        self->offered[0] = '\0';
    }
}

void recovery_remember(const recovery *self, const char *edits_path) {
    char absolute[PATH_LIMIT];
    if (self->link[0] && path_resolve(edits_path, absolute)) {
        unlink(self->link);
        // Without the link the edits are still saved, and their name has been printed.
        (void)!symlink(absolute, self->link);
    }
}

void recovery_end(const recovery *self) {
    if (self->link[0]) {
        unlink(self->link);
    }
}
