#include "gl/program_binary.h"

#include "base/hash.h"
#include "base/platform.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 64 << 20 };

/// The checksum also catches a file that two processes wrote at once.
typedef struct binary_header {
    uint64_t source_hash, checksum;
    GLenum format;
    GLsizei bytes;
} binary_header;

uint64_t program_binary_hash(const char *const *texts, int count) {
    uint64_t hash = HASH_START;
    for (int i = 0; i < count; i++) {
        hash = texts[i] ? hash_bytes(hash, texts[i], strlen(texts[i]) + 1) : hash;
    }
    return hash;
}

static FILE *open_slot(const char *folder, uint64_t slot, const char *mode) {
    GLint format_count = 0;
    glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &format_count);
    char path[PATH_LIMIT];
    int length = snprintf(path, sizeof path, "%s/%016" PRIx64 ".program", folder, slot);
    return format_count > 0 && length < PATH_LIMIT ? stream_open(path, mode) : NULL;
}

static uint64_t checksum_of(const binary_header *header, const void *binary) {
    return hash_bytes(HASH_START + header->format, binary, (size_t)header->bytes);
}

bool program_binary_load(GLuint program, const char *folder, uint64_t slot, uint64_t source_hash) {
    FILE *file = open_slot(folder, slot, "rb");
    if (!file) {
        return false;
    }
    binary_header header;
    bool is_current = fread(&header, sizeof header, 1, file) == 1 &&
                      header.source_hash == source_hash && header.bytes > 0 &&
                      header.bytes <= MOST_BYTES;
    void *binary = is_current ? malloc((size_t)header.bytes) : NULL;
    GLint linked = GL_FALSE;
    if (binary && fread(binary, (size_t)header.bytes, 1, file) == 1 &&
        checksum_of(&header, binary) == header.checksum) {
        glProgramBinary(program, header.format, binary, header.bytes);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
    }
    free(binary);
    fclose(file);
    return linked;
}

void program_binary_save(GLuint program, const char *folder, uint64_t slot, uint64_t source_hash) {
    binary_header header = {.source_hash = source_hash};
    glGetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &header.bytes);
    void *binary = header.bytes > 0 ? malloc((size_t)header.bytes) : NULL;
    FILE *file = binary ? open_slot(folder, slot, "wb") : NULL;
    if (file) {
        glGetProgramBinary(program, header.bytes, &header.bytes, &header.format, binary);
        header.checksum = checksum_of(&header, binary);
        fwrite(&header, sizeof header, 1, file);
        fwrite(binary, (size_t)header.bytes, 1, file);
        fclose(file);
    }
    free(binary);
}
