#include "world/edits/decal_file.h"

#include "base/status.h"
#include "system/byte_cursor.h"
#include "world/edits/edit_tiles.h"

#include <stdlib.h>
#include <zlib.h>

enum {
    DECAL_BYTES = 44,
    POINT_BYTES = 16,
    CHECKSUM_BYTES = 4,
    MOST_BYTES = DECAL_LIMIT * DECAL_BYTES + DECAL_POINT_LIMIT * POINT_BYTES + CHECKSUM_BYTES,
};

/// Returns whether the fields are valid.
static bool move_decal(byte_cursor *cursor, decal *own) {
    CURSOR_FIELD(cursor, own->kind);
    CURSOR_FIELD(cursor, own->layer);
    CURSOR_FIELD(cursor, own->point_count);
    CURSOR_FIELD(cursor, own->radius_m);
    CURSOR_FIELD(cursor, own->strength);
    CURSOR_FIELD(cursor, own->level_m);
    CURSOR_FIELD(cursor, own->id);
    bool needs_radius = own->kind != DECAL_LAKE && own->kind != DECAL_REMOVAL;
    return own->kind < DECAL_KIND_COUNT && own->layer < PAINT_LAYERS && own->point_count > 0 &&
           own->point_count <= PATH_POINT_LIMIT && own->radius_m <= RADIUS_LIMIT_M &&
           (own->radius_m > 0 || (own->radius_m == 0 && !needs_radius)) && own->strength >= 0 &&
           own->strength <= 1 && fabs(own->level_m) <= EDIT_HEIGHT_LIMIT_M;
}

static bool move_points(byte_cursor *cursor, scarp_vec2 *points_m, uint32_t count) {
    bool valid = true;
    for (scarp_vec2 *at_m = points_m; at_m < points_m + count && valid; at_m++) {
        CURSOR_FIELD(cursor, at_m->x);
        CURSOR_FIELD(cursor, at_m->z);
        valid = !cursor->failed && fabs(at_m->x) <= DECAL_REACH_M && fabs(at_m->z) <= DECAL_REACH_M;
    }
    return valid;
}

uint8_t *decals_encode(const decal_list *decals, size_t first, size_t *size_bytes) {
    size_t size = first < decals->count ? CHECKSUM_BYTES : 0;
    for (size_t i = first; i < decals->count; i++) {
        size += DECAL_BYTES + decals->items[i].point_count * POINT_BYTES;
    }
    *size_bytes = size;
    uint8_t *bytes = malloc(size + 1);
    if (!bytes || size == 0) {
        return bytes;
    }
    byte_cursor cursor = cursor_to_write(bytes, size);
    for (decal *own = decals->items + first; own < decals->items + decals->count; own++) {
        move_decal(&cursor, own);
        move_points(&cursor, decals->points_m + own->first_point, own->point_count);
    }
    uint32_t checksum = (uint32_t)crc32(0, bytes, (unsigned)(size - CHECKSUM_BYTES));
    CURSOR_FIELD(&cursor, checksum);
    return bytes;
}

static scarp_status damaged(const char *path, scarp_error *error) {
    return fail(error, SCARP_BAD_INPUT, "%s: its paint, holes and lakes are damaged or cut short",
                path);
}

scarp_status decals_decode(const char *path, const uint8_t *bytes, size_t size, decal_list *decals,
                           scarp_error *error) {
    if (size < DECAL_BYTES) {
        return damaged(path, error);
    }
    size -= CHECKSUM_BYTES;
    byte_cursor cursor = cursor_to_read(bytes + size, CHECKSUM_BYTES);
    uint32_t checksum = 0;
    CURSOR_FIELD(&cursor, checksum);
    if (checksum != crc32(0, bytes, (unsigned)size)) {
        return damaged(path, error);
    }
    for (cursor = cursor_to_read(bytes, size); cursor.left > 0;) {
        decal own = {0};
        scarp_error cause;
        if (!move_decal(&cursor, &own)) {
            return damaged(path, error);
        }
        if (decals_reserve(decals, &own, &cause) != SCARP_OK) {
            return fail(error, cause.status, "%s: %s", path, cause.message);
        }
        if (!move_points(&cursor, decals_next_points(decals), own.point_count)) {
            return damaged(path, error);
        }
        decals_add(decals, own);
    }
    return SCARP_OK;
}

scarp_status decal_file_read(const input_file *file, int64_t offset, decal_list *decals,
                             scarp_error *error) {
    int64_t size = file->size_bytes - offset;
    if (size < DECAL_BYTES || size > MOST_BYTES) {
        return damaged(file->path, error);
    }
    uint8_t *bytes = malloc((size_t)size);
    if (!bytes) {
        return fail(error, SCARP_NO_MEMORY, "%s: out of memory", file->path);
    }
    scarp_status status = input_file_read(file, offset, bytes, (size_t)size, error);
    status =
        status == SCARP_OK ? decals_decode(file->path, bytes, (size_t)size, decals, error) : status;
    free(bytes);
    return status;
}
