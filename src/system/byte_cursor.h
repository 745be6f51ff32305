// Moves little-endian fields between values and bytes. One function that lists a record's fields
// both writes and reads it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct byte_cursor {
    uint8_t *at;
    size_t left;
    bool writing;
    bool failed; ///< Stays set once something did not fit or was wrong.
} byte_cursor;

static inline byte_cursor cursor_to_write(uint8_t *bytes, size_t size) {
    return (byte_cursor){.at = bytes, .left = size, .writing = true};
}

static inline byte_cursor cursor_to_read(const uint8_t *bytes, size_t size) {
    return (byte_cursor){.at = (uint8_t *)bytes, .left = size};
}

/// Steps over `count` bytes and returns them, or NULL if there are too few.
static inline uint8_t *cursor_take(byte_cursor *cursor, size_t count) {
    cursor->failed |= count > cursor->left;
    if (cursor->failed) {
        return NULL;
    }
    cursor->at += count;
    cursor->left -= count;
    return cursor->at - count;
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "Stored numbers are copied as they are");

static inline void cursor_scalar(byte_cursor *cursor, void *value, size_t size) {
    uint8_t *stored = cursor_take(cursor, size);
    if (stored) {
        memcpy(cursor->writing ? stored : value, cursor->writing ? value : stored, size);
    }
}

/// Moves an integer or a floating-point number, at the size of its type.
#define CURSOR_FIELD(cursor, field) cursor_scalar((cursor), &(field), sizeof(field))

/// Reads an unsigned number of seven bits a byte, the lowest first.
static inline uint64_t cursor_varint(byte_cursor *cursor) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        uint8_t byte = 0;
        CURSOR_FIELD(cursor, byte);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return value;
        }
    }
    cursor->failed = true;
    return 0;
}
