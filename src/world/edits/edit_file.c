#include "world/edits/edit_file.h"

#include "base/status.h"
#include "system/atomic_file.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

#define MAGIC "SCARPEDT"

enum {
    VERSION = 1,
    MAGIC_BYTES = 8,
    HEADER_BYTES = 64,
    TILE_BYTES = 20 + 4 * EDIT_TILE_TEXELS + 4,
    LOWEST_LAYER = -20,
    HIGHEST_LAYER = 31,
};

/// `put_le` and `get_le` move `*at` past a little-endian number.
static void put_le(uint8_t **at, uint64_t value, int bytes) {
    for (int i = 0; i < bytes; i++) {
        *(*at)++ = (uint8_t)(value >> (8 * i));
    }
}

static uint64_t get_le(const uint8_t **at, int bytes) {
    uint64_t value = 0;
    for (int i = 0; i < bytes; i++) {
        value |= (uint64_t) * (*at)++ << (8 * i);
    }
    return value;
}

typedef union float_bits {
    float value;
    uint32_t bits;
} float_bits;

typedef union double_bits {
    double value;
    uint64_t bits;
} double_bits;

/// The header and each tile end with the CRC-32 of their other bytes.
static scarp_status write_record(atomic_file *file, uint8_t *record, unsigned size,
                                 scarp_error *error) {
    uint8_t *at = record + size - 4;
    put_le(&at, crc32(0, record, size - 4), 4);
    return atomic_file_append(file, record, size, error);
}

static bool checksum_holds(const uint8_t *record, unsigned size) {
    const uint8_t *at = record + size - 4;
    return get_le(&at, 4) == crc32(0, record, size - 4);
}

static scarp_status write_header(atomic_file *file, const terrain_identity *identity,
                                 size_t tile_count, scarp_error *error) {
    uint8_t record[HEADER_BYTES] = MAGIC;
    uint8_t *at = record + MAGIC_BYTES;
    put_le(&at, VERSION, 4);
    put_le(&at, tile_count, 4);
    put_le(&at, (uint64_t)identity->cols, 8);
    put_le(&at, (uint64_t)identity->rows, 8);
    put_le(&at, (double_bits){identity->spacing_m.x}.bits, 8);
    put_le(&at, (double_bits){identity->spacing_m.z}.bits, 8);
    put_le(&at, identity->world_seed, 8);
    put_le(&at, identity->world_version, 4);
    return write_record(file, record, sizeof record, error);
}

static scarp_status write_tile(atomic_file *file, const edit_tile *tile, scarp_error *error) {
    uint8_t record[TILE_BYTES];
    uint8_t *at = record;
    put_le(&at, (uint64_t)tile->key.layer, 4);
    put_le(&at, (uint64_t)tile->key.x, 8);
    put_le(&at, (uint64_t)tile->key.z, 8);
    for (int i = 0; i < EDIT_TILE_TEXELS; i++) {
        put_le(&at, (float_bits){tile->offsets_m[i]}.bits, 4);
    }
    return write_record(file, record, sizeof record, error);
}

scarp_status edit_file_write(const char *path, const terrain_identity *identity,
                             const edit_tiles *tiles, scarp_error *error) {
    size_t tile_count = 0;
    for (size_t i = 0; i < tiles->count; i++) {
        tile_count += !edit_tile_is_blank(tiles->items[i]);
    }
    atomic_file file = {0};
    scarp_status status = atomic_file_begin(&file, path, error);
    if (status != SCARP_OK) {
        return status;
    }
    status = write_header(&file, identity, tile_count, error);
    for (size_t i = 0; i < tiles->count && status == SCARP_OK; i++) {
        if (!edit_tile_is_blank(tiles->items[i])) {
            status = write_tile(&file, tiles->items[i], error);
        }
    }
    return atomic_file_end(&file, status, error);
}

/// A spacing may have been through a file format that rounds it.
static bool spacing_matches(double stored_m, double spacing_m) {
    return fabs(stored_m - spacing_m) <= 1e-6 * spacing_m;
}

static scarp_status check_identity(const char *path, const uint8_t *at,
                                   const terrain_identity *identity, scarp_error *error) {
    terrain_identity stored;
    stored.cols = (int64_t)get_le(&at, 8);
    stored.rows = (int64_t)get_le(&at, 8);
    stored.spacing_m.x = (double_bits){.bits = get_le(&at, 8)}.value;
    stored.spacing_m.z = (double_bits){.bits = get_le(&at, 8)}.value;
    stored.world_seed = get_le(&at, 8);
    stored.world_version = (uint32_t)get_le(&at, 4);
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
                                int64_t *tile_count, scarp_error *error) {
    uint8_t record[HEADER_BYTES] = {0};
    size_t size = file->size_bytes < HEADER_BYTES ? (size_t)file->size_bytes : HEADER_BYTES;
    scarp_status status = input_file_read(file, 0, record, size, error);
    if (status != SCARP_OK) {
        return status;
    }
    if (memcmp(record, MAGIC, MAGIC_BYTES) != 0) {
        return fail(error, SCARP_BAD_INPUT, "%s: not a Scarp edit file", file->path);
    }
    const uint8_t *at = record + MAGIC_BYTES;
    unsigned version = (unsigned)get_le(&at, 4);
    *tile_count = (int64_t)get_le(&at, 4);
    if (version > VERSION) {
        return fail(error, SCARP_UNSUPPORTED, "%s: edit format %u needs a newer Scarp", file->path,
                    version);
    }
    if (version == 0 || size < HEADER_BYTES || !checksum_holds(record, HEADER_BYTES) ||
        *tile_count > EDIT_TILE_LIMIT) {
        return fail(error, SCARP_BAD_INPUT, "%s: the header is damaged", file->path);
    }
    int64_t size_bytes = HEADER_BYTES + *tile_count * TILE_BYTES;
    if (file->size_bytes != size_bytes) {
        return fail(error, SCARP_BAD_INPUT, "%s: %s: it has %lld bytes of %lld", file->path,
                    file->size_bytes < size_bytes ? "cut short" : "too long",
                    (long long)file->size_bytes, (long long)size_bytes);
    }
    return check_identity(file->path, at, identity, error);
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
    const uint8_t *at = record;
    edit_key key;
    key.layer = (int32_t)get_le(&at, 4);
    key.x = (int64_t)get_le(&at, 8);
    key.z = (int64_t)get_le(&at, 8);
    bool valid = checksum_holds(record, TILE_BYTES) && key_is_valid(key, tiles);
    if (valid) {
        edit_tile *tile = edit_tiles_get(tiles, key);
        if (!tile) {
            return fail(error, SCARP_NO_MEMORY, "%s: out of memory", file->path);
        }
        for (int i = 0; i < EDIT_TILE_TEXELS && valid; i++) {
            tile->offsets_m[i] = (float_bits){.bits = (uint32_t)get_le(&at, 4)}.value;
            valid = fabsf(tile->offsets_m[i]) <= EDIT_HEIGHT_LIMIT_M;
        }
        edit_tile_update_range(tile);
    }
    return valid ? SCARP_OK
                 : fail(error, SCARP_BAD_INPUT, "%s: tile %lld is damaged", file->path,
                        (long long)index + 1);
}

scarp_status edit_file_read(const char *path, const terrain_identity *identity, edit_tiles *tiles,
                            scarp_error *error) {
    input_file file = {0};
    scarp_status status = input_file_open(&file, path, error);
    if (status != SCARP_OK) {
        return status;
    }
    int64_t tile_count = 0;
    status = read_header(&file, identity, &tile_count, error);
    for (int64_t i = 0; i < tile_count && status == SCARP_OK; i++) {
        status = read_tile(&file, i, tiles, error);
    }
    input_file_close(&file);
    if (status != SCARP_OK) {
        edit_tiles_free(tiles);
    }
    return status;
}
