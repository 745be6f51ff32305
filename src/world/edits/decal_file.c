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

scarp_status decal_file_write(atomic_file *file, const decal_list *decals, scarp_error *error) {
    size_t point_count = (size_t)(decals_next_points(decals) - decals->points_m);
    size_t size = decals->count * DECAL_BYTES + point_count * POINT_BYTES + CHECKSUM_BYTES;
    uint8_t *bytes = malloc(size);
    if (!bytes) {
        return fail(error, SCARP_NO_MEMORY, "out of memory for saving the edits");
    }
    byte_cursor cursor = cursor_to_write(bytes, size);
    for (decal *own = decals->items; own < decals->items + decals->count; own++) {
        move_decal(&cursor, own);
        move_points(&cursor, decals->points_m + own->first_point, own->point_count);
    }
    uint32_t checksum = (uint32_t)crc32(0, bytes, (unsigned)(size - CHECKSUM_BYTES));
    CURSOR_FIELD(&cursor, checksum);
    scarp_status status = atomic_file_append(file, bytes, size, error);
    free(bytes);
    return status;
}

static scarp_status damaged(const input_file *file, scarp_error *error) {
    return fail(error, SCARP_BAD_INPUT, "%s: its paint, holes and lakes are damaged or cut short",
                file->path);
}

static scarp_status decode(const input_file *file, const uint8_t *bytes, size_t size,
                           decal_list *decals, scarp_error *error) {
    size -= CHECKSUM_BYTES;
    byte_cursor cursor = cursor_to_read(bytes + size, CHECKSUM_BYTES);
    uint32_t checksum = 0;
    CURSOR_FIELD(&cursor, checksum);
    if (checksum != crc32(0, bytes, (unsigned)size)) {
        return damaged(file, error);
    }
    for (cursor = cursor_to_read(bytes, size); cursor.left > 0;) {
        decal own = {0};
        scarp_error cause;
        if (!move_decal(&cursor, &own)) {
            return damaged(file, error);
        }
        if (decals_reserve(decals, &own, &cause) != SCARP_OK) {
            return fail(error, cause.status, "%s: %s", file->path, cause.message);
        }
        if (!move_points(&cursor, decals_next_points(decals), own.point_count)) {
            return damaged(file, error);
        }
        decals_add(decals, own);
    }
    return SCARP_OK;
}

scarp_status decal_file_read(const input_file *file, int64_t offset, decal_list *decals,
                             scarp_error *error) {
    int64_t size = file->size_bytes - offset;
    if (size < DECAL_BYTES || size > MOST_BYTES) {
        return damaged(file, error);
    }
    uint8_t *bytes = malloc((size_t)size);
    if (!bytes) {
        return fail(error, SCARP_NO_MEMORY, "%s: out of memory", file->path);
    }
    scarp_status status = input_file_read(file, offset, bytes, (size_t)size, error);
    status = status == SCARP_OK ? decode(file, bytes, (size_t)size, decals, error) : status;
    free(bytes);
    return status;
}
