#include "world/edits/edit_file.h"

#include "base/status.h"
#include "system/atomic_file.h"
#include "system/byte_cursor.h"
#include "world/edits/decal_file.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

#define MAGIC "SCARPEDT"

enum {
    VERSION = 2, ///< A file with no decals is written as version 1.
    MAGIC_BYTES = 8,
    HEADER_BYTES = 64,
    TILE_BYTES = 20 + 4 * EDIT_TILE_TEXELS + 4,
    LOWEST_LAYER = -20,
    HIGHEST_LAYER = 31,
};

typedef struct edit_header {
    uint32_t version, tile_count;
    terrain_identity identity;
} edit_header;

/// The header and each tile end with the CRC-32 of their other bytes. Returns whether it matches.
static bool move_checksum(byte_cursor *cursor, unsigned size) {
    uint32_t expected = (uint32_t)crc32(0, cursor->at - (size - 4), size - 4);
    uint32_t stored = expected;
    CURSOR_FIELD(cursor, stored);
    return stored == expected;
}

static bool move_header(byte_cursor cursor, edit_header *header) {
    cursor_take(&cursor, MAGIC_BYTES);
    CURSOR_FIELD(&cursor, header->version);
    CURSOR_FIELD(&cursor, header->tile_count);
    CURSOR_FIELD(&cursor, header->identity.cols);
    CURSOR_FIELD(&cursor, header->identity.rows);
    CURSOR_FIELD(&cursor, header->identity.spacing_m.x);
    CURSOR_FIELD(&cursor, header->identity.spacing_m.z);
    CURSOR_FIELD(&cursor, header->identity.world_seed);
    CURSOR_FIELD(&cursor, header->identity.world_version);
    return move_checksum(&cursor, HEADER_BYTES);
}

static bool move_tile(byte_cursor cursor, edit_tile *tile) {
    CURSOR_FIELD(&cursor, tile->key.layer);
    CURSOR_FIELD(&cursor, tile->key.x);
    CURSOR_FIELD(&cursor, tile->key.z);
    for (int i = 0; i < EDIT_TILE_TEXELS; i++) {
        CURSOR_FIELD(&cursor, tile->offsets_m[i]);
    }
    return move_checksum(&cursor, TILE_BYTES);
}

scarp_status edit_file_write(const char *path, const terrain_identity *identity,
                             const edit_tiles *tiles, const decal_list *decals,
                             scarp_error *error) {
    edit_header header = {decals->count > 0 ? VERSION : 1, .identity = *identity};
    for (size_t i = 0; i < tiles->count; i++) {
        header.tile_count += !edit_tile_is_blank(tiles->items[i]);
    }
    atomic_file file = {0};
    scarp_status status = atomic_file_begin(&file, path, error);
    if (status != SCARP_OK) {
        return status;
    }
    uint8_t record[TILE_BYTES] = MAGIC;
    move_header(cursor_to_write(record, HEADER_BYTES), &header);
    status = atomic_file_append(&file, record, HEADER_BYTES, error);
    for (size_t i = 0; i < tiles->count && status == SCARP_OK; i++) {
        if (!edit_tile_is_blank(tiles->items[i])) {
            move_tile(cursor_to_write(record, TILE_BYTES), tiles->items[i]);
            status = atomic_file_append(&file, record, TILE_BYTES, error);
        }
    }
    if (status == SCARP_OK && decals->count > 0) {
        status = decal_file_write(&file, decals, error);
    }
    return atomic_file_end(&file, status, error);
}

/// A spacing may have been through a file format that rounds it.
static bool spacing_matches(double stored_m, double spacing_m) {
    return fabs(stored_m - spacing_m) <= 1e-6 * spacing_m;
}

static scarp_status check_identity(const char *path, terrain_identity stored,
                                   const terrain_identity *identity, scarp_error *error) {
    const char *other = NULL;
    if (stored.world_version != identity->world_version) {
        other = stored.world_version == 0      ? "a terrain other than the procedural world"
                : identity->world_version == 0 ? "the procedural world"
                                               : "another version of the procedural world";
    } else if (stored.world_seed != identity->world_seed) {
        return fail(error, SCARP_BAD_INPUT, "%s: these edits were made on the world of seed %llu",
                    path, (unsigned long long)stored.world_seed);
    } else if (stored.cols != identity->cols || stored.rows != identity->rows) {
        return fail(
            error, SCARP_BAD_INPUT,
            "%s: these edits were made on a terrain of %lld x %lld samples, not %lld x %lld", path,
            (long long)stored.cols, (long long)stored.rows, (long long)identity->cols,
            (long long)identity->rows);
    } else if (!spacing_matches(stored.spacing_m.x, identity->spacing_m.x) ||
               !spacing_matches(stored.spacing_m.z, identity->spacing_m.z)) {
        other = "a terrain with another spacing";
    }
    return other ? fail(error, SCARP_BAD_INPUT, "%s: these edits were made on %s", path, other)
                 : SCARP_OK;
}

static scarp_status read_header(const input_file *file, const terrain_identity *identity,
                                edit_header *header, scarp_error *error) {
    uint8_t record[HEADER_BYTES] = {0};
    size_t size = file->size_bytes < HEADER_BYTES ? (size_t)file->size_bytes : HEADER_BYTES;
    scarp_status status = input_file_read(file, 0, record, size, error);
    if (status != SCARP_OK) {
        return status;
    }
    if (memcmp(record, MAGIC, MAGIC_BYTES) != 0) {
        return fail(error, SCARP_BAD_INPUT, "%s: not a Scarp edit file", file->path);
    }
    bool intact = move_header(cursor_to_read(record, HEADER_BYTES), header);
    if (header->version > VERSION) {
        return fail(error, SCARP_UNSUPPORTED, "%s: edit format %u needs a newer Scarp", file->path,
                    header->version);
    }
    if (header->version == 0 || size < HEADER_BYTES || !intact ||
        header->tile_count > EDIT_TILE_LIMIT) {
        return fail(error, SCARP_BAD_INPUT, "%s: the header is damaged", file->path);
    }
    int64_t size_bytes = HEADER_BYTES + (int64_t)header->tile_count * TILE_BYTES;
    if (file->size_bytes < size_bytes || (header->version == 1 && file->size_bytes > size_bytes)) {
        return fail(error, SCARP_BAD_INPUT, "%s: %s: it has %lld bytes of %lld", file->path,
                    file->size_bytes < size_bytes ? "cut short" : "too long",
                    (long long)file->size_bytes, (long long)size_bytes);
    }
    return check_identity(file->path, header->identity, identity, error);
}

static bool key_is_valid(edit_key key, const edit_tiles *before) {
    return key.layer >= LOWEST_LAYER && key.layer <= HIGHEST_LAYER && key.x >= -EDIT_KEY_LIMIT &&
           key.x < EDIT_KEY_LIMIT && key.z >= -EDIT_KEY_LIMIT && key.z < EDIT_KEY_LIMIT &&
           (before->count == 0 || edit_key_compare(before->items[before->count - 1]->key, key) < 0);
}

static scarp_status read_tile(const input_file *file, int64_t index, edit_tiles *tiles,
                              scarp_error *error) {
    uint8_t record[TILE_BYTES];
    scarp_status status =
        input_file_read(file, HEADER_BYTES + index * TILE_BYTES, record, sizeof record, error);
    if (status != SCARP_OK) {
        return status;
    }
    edit_tile stored = {0};
    bool valid =
        move_tile(cursor_to_read(record, TILE_BYTES), &stored) && key_is_valid(stored.key, tiles);
    for (int i = 0; i < EDIT_TILE_TEXELS && valid; i++) {
        valid = fabsf(stored.offsets_m[i]) <= EDIT_HEIGHT_LIMIT_M;
    }
    if (!valid) {
        return fail(error, SCARP_BAD_INPUT, "%s: tile %lld is damaged", file->path,
                    (long long)index + 1);
    }
    edit_tile *tile = edit_tiles_get(tiles, stored.key);
    if (!tile) {
        return fail(error, SCARP_NO_MEMORY, "%s: out of memory", file->path);
    }
    *tile = stored;
    edit_tile_update_range(tile);
    return SCARP_OK;
}

scarp_status edit_file_read(const char *path, const terrain_identity *identity, edit_tiles *tiles,
                            decal_list *decals, scarp_error *error) {
    input_file file = {0};
    scarp_status status = input_file_open(&file, path, error);
    if (status != SCARP_OK) {
        return status;
    }
    edit_header header = {0};
    status = read_header(&file, identity, &header, error);
    for (int64_t i = 0; i < header.tile_count && status == SCARP_OK; i++) {
        status = read_tile(&file, i, tiles, error);
    }
    if (status == SCARP_OK && header.version > 1) {
        status = decal_file_read(&file, HEADER_BYTES + (int64_t)header.tile_count * TILE_BYTES,
                                 decals, error);
    }
    input_file_close(&file);
    if (status != SCARP_OK) {
        edit_tiles_free(tiles);
        decals_free(decals);
    }
    return status;
}
