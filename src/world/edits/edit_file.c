#include "world/edits/edit_file.h"

#include "base/box.h"
#include "system/atomic_file.h"
#include "system/byte_cursor.h"
#include "world/edits/decal_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define MAGIC "SCARPEDT"

enum {
    VERSION = 3,
    MAGIC_BYTES = 8,
    HEADER_BYTES = 64,
    SITE_BYTES = 20 + 56 * PROBE_LIMIT + 4,
    TILE_BYTES = 20 + 4 * EDIT_TILE_TEXELS + 4,
    HIGHEST_LAYER = 31,
};

typedef struct edit_header {
    uint32_t version, tile_count;
    terrain_identity identity;
} edit_header;

/// The header, the site and each tile end with the CRC-32 of their other bytes. Returns whether it
/// matches.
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

static bool move_site(byte_cursor cursor, edit_site *site) {
    CURSOR_FIELD(&cursor, site->start);
    CURSOR_FIELD(&cursor, site->probe_count);
    bool valid = site->probe_count <= PROBE_LIMIT;
    for (edit_probe *probe = site->probes; probe < site->probes + PROBE_LIMIT; probe++) {
        CURSOR_FIELD(&cursor, probe->sample);
        CURSOR_FIELD(&cursor, probe->degrees);
        CURSOR_FIELD(&cursor, probe->ground_m);
        CURSOR_FIELD(&cursor, probe->offset_m);
        valid &= box_holds(box_grow((scarp_box){0}, TEXEL_LIMIT), probe->sample.x, probe->sample.z);
    }
    return move_checksum(&cursor, SITE_BYTES) && valid;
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

scarp_status edit_file_write(const char *path, edit_site site, const edit_tiles *tiles,
                             const decal_list *decals, size_t first_decal, scarp_error *error) {
    edit_header header = {VERSION, .identity = site.identity};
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
    move_site(cursor_to_write(record + HEADER_BYTES, SITE_BYTES), &site);
    status = atomic_file_append(&file, record, HEADER_BYTES + SITE_BYTES, error);
    for (size_t i = 0; i < tiles->count && status == SCARP_OK; i++) {
        if (!edit_tile_is_blank(tiles->items[i])) {
            move_tile(cursor_to_write(record, TILE_BYTES), tiles->items[i]);
            status = atomic_file_append(&file, record, TILE_BYTES, error);
        }
    }
    size_t size = 0;
    uint8_t *shapes = decals_encode(decals, first_decal, &size);
    if (status == SCARP_OK) {
        status =
            shapes ? atomic_file_append(&file, shapes, size, error) : edit_status(false, error);
    }
    free(shapes);
    return atomic_file_end(&file, status, error);
}

static int64_t tile_offset(const edit_header *header, int64_t index) {
    return HEADER_BYTES + (header->version >= 3 ? SITE_BYTES : 0) + index * TILE_BYTES;
}

static scarp_status read_header(const input_file *file, edit_header *header, edit_site *site,
                                scarp_error *error) {
    uint8_t record[HEADER_BYTES + SITE_BYTES] = {0};
    size_t size = (size_t)min_i64(file->size_bytes, sizeof record);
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
    scarp_vec2 spacing_m = header->identity.spacing_m;
    if (header->version == 0 || size < HEADER_BYTES || !intact ||
        !(spacing_m.x > 1e-9 && spacing_m.z > 1e-9 && spacing_m.x + spacing_m.z < 1e12) ||
        header->tile_count > EDIT_TILE_LIMIT) {
        return fail(error, SCARP_BAD_INPUT, "%s: the header is damaged", file->path);
    }
    int64_t size_bytes = tile_offset(header, header->tile_count);
    if (file->size_bytes < size_bytes || (header->version == 1 && file->size_bytes > size_bytes)) {
        return fail(error, SCARP_BAD_INPUT, "%s: %s: it has %lld bytes of %lld", file->path,
                    file->size_bytes < size_bytes ? "cut short" : "too long",
                    (long long)file->size_bytes, (long long)size_bytes);
    }
    *site = (edit_site){header->identity, .start = {NAN, NAN}};
    return header->version < 3 || move_site(cursor_to_read(record + HEADER_BYTES, SITE_BYTES), site)
               ? SCARP_OK
               : fail(error, SCARP_BAD_INPUT, "%s: the record of its place is damaged", file->path);
}

static bool key_is_valid(edit_key key, const edit_tiles *before) {
    return key.layer >= DATA_LAYER && key.layer <= HIGHEST_LAYER && key.x >= -EDIT_KEY_LIMIT &&
           key.x < EDIT_KEY_LIMIT && key.z >= -EDIT_KEY_LIMIT && key.z < EDIT_KEY_LIMIT &&
           (before->count == 0 || edit_key_compare(before->items[before->count - 1]->key, key) < 0);
}

static scarp_status read_tile(const input_file *file, const edit_header *header, int64_t index,
                              edit_tiles *tiles, scarp_error *error) {
    uint8_t record[TILE_BYTES];
    scarp_status status =
        input_file_read(file, tile_offset(header, index), record, sizeof record, error);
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

scarp_status edit_file_read(const char *path, edit_site *site, edit_tiles *tiles,
                            decal_list *decals, scarp_error *error) {
    input_file file = {0};
    scarp_status status = input_file_open(&file, path, error);
    if (status != SCARP_OK) {
        return status;
    }
    edit_header header = {0};
    status = read_header(&file, &header, site, error);
    for (int64_t i = 0; tiles && i < header.tile_count && status == SCARP_OK; i++) {
        status = read_tile(&file, &header, i, tiles, error);
    }
    int64_t end = tile_offset(&header, header.tile_count);
    if (decals && status == SCARP_OK && (header.version == 2 || file.size_bytes > end)) {
        status = decal_file_read(&file, end, decals, error);
    }
    input_file_close(&file);
    return status;
}
