#include "support/served_map.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MIDDLE_COL = 8547, MIDDLE_ROW = 5829, EXTENT = 4096, MARGIN = 64 };

atomic_int map_requests;
char last_search[256];

scarp_degrees map_place(double x, double z) {
    double half_turn = acos(-1);
    return (scarp_degrees){atan(sinh(half_turn * (1 - (MIDDLE_ROW + z) / 8192))) * 180 / half_turn,
                           (MIDDLE_COL + x) / 16384 * 360 - 180};
}

scarp_vec2 map_at_m(const scarp_dataset *dataset, double x, double z) {
    scarp_vec2 at_m;
    assert_true(scarp_dataset_from_degrees(dataset, map_place(x, z), &at_m));
    return at_m;
}

typedef struct message {
    uint8_t bytes[4096];
    size_t size;
} message;

static void put_varint(message *out, uint64_t value) {
    do {
        out->bytes[out->size++] = (uint8_t)(value | (value > 127 ? 128 : 0));
    } while (value >>= 7);
}

static void put_bytes(message *out, unsigned field, const void *bytes, size_t size) {
    put_varint(out, field << 3 | 2);
    put_varint(out, size);
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static void put_tag(message *layer, const char *key, const char *text) {
    message value = {0};
    put_bytes(&value, 1, text, strlen(text));
    put_bytes(layer, 3, key, strlen(key));
    put_bytes(layer, 4, value.bytes, value.size);
}

typedef struct map_shape {
    const char *layer, *class, *key, *value;
    unsigned type; ///< 1 for a point, 2 for a line and 3 for a rectangle.
    scarp_area area;
} map_shape;

static const map_shape SHAPES[] = {
    {"water", "lake", "a", "", 3, {{-0.15, -0.15}, {0.15, 0.15}}},
    {"water", "ocean", "a", "", 3, {{-9000, -9000}, {-0.6, 9000}}},
    {"landcover", "wood", "a", "", 3, {{0.2, 0.2}, {0.5, 0.5}}},
    {"landcover", "sand", "a", "", 3, {{0.2, -0.1}, {0.5, 0.15}}},
    {"transportation", "primary", "a", "", 2, {{-0.5, -0.3}, {0.5, -0.3}}},
    {"transportation", "primary", "brunnel", "tunnel", 2, {{-0.5, -0.35}, {0.5, -0.35}}},
    {"waterway", "river", "a", "", 2, {{-0.3, -0.2}, {-0.3, 0.5}}},
    {"building", "", "render_height", "20", 3, {{0.3, -0.2}, {0.32, -0.18}}},
    {"mountain_peak", "peak", "name:latin", "Pic d'Été", 1, {{0.25, -0.45}, {0.25, -0.45}}},
    {"mountain_peak", "peak", "name", "Pic\nPetit", 1, {{0.4, -0.5}, {0.4, -0.5}}},
};

static int64_t in_tile(double offset, int middle, int zoom, int tile) {
    return llround(
        fmin(fmax((ldexp(middle + offset, zoom - 14) - tile) * EXTENT, -MARGIN), EXTENT + MARGIN));
}

static void put_shape(message *tile, const map_shape *shape, int zoom, int col, int row) {
    int64_t xs[] = {in_tile(shape->area.min.x, MIDDLE_COL, zoom, col),
                    in_tile(shape->area.max.x, MIDDLE_COL, zoom, col)};
    int64_t zs[] = {in_tile(shape->area.min.z, MIDDLE_ROW, zoom, row),
                    in_tile(shape->area.max.z, MIDDLE_ROW, zoom, row)};
    if (xs[1] < 0 || zs[1] < 0 || xs[0] > EXTENT || zs[0] > EXTENT) {
        return;
    }
    int64_t width = xs[1] - xs[0];
    int64_t height = zs[1] - zs[0];
    const int64_t steps[] = {xs[0], zs[0],  width,  shape->type == 2 ? height : 0,
                             0,     height, -width, 0};
    message path = {0};
    for (int i = 0; i < 1 << shape->type; i++) {
        if (i == 0 || i == 2) {
            put_varint(&path, i == 0 ? 1 << 3 | 1 : (shape->type == 2 ? 1U : 3U) << 3 | 2);
        }
        put_varint(&path, (uint64_t)(steps[i] < 0 ? -2 * steps[i] - 1 : 2 * steps[i]));
    }
    if (shape->type == 3) {
        put_varint(&path, 1 << 3 | 7);
    }
    message feature = {{3 << 3, (uint8_t)shape->type}, 2};
    put_bytes(&feature, 2, (uint8_t[]){0, 0, 1, 1}, 4);
    put_bytes(&feature, 4, path.bytes, path.size);
    message layer = {0};
    put_bytes(&layer, 1, shape->layer, strlen(shape->layer));
    put_bytes(&layer, 2, feature.bytes, feature.size);
    put_tag(&layer, "class", shape->class);
    put_tag(&layer, shape->key, shape->value);
    put_bytes(tile, 3, layer.bytes, layer.size);
}

uint8_t *served_map(const char *target, int *size) {
    message tile = {0};
    if (strncmp(target, "search", 6) == 0) {
        snprintf(last_search, sizeof last_search, "%s", target);
        tile.size = (size_t)sprintf((char *)tile.bytes, "%s",
                                    !strstr(target, "q=Atlantis")
                                        ? "[]"
                                        : "[{\"lat\": \"45.98\", \"lon\": \"7.81\", "
                                          "\"display_name\": \"Atlantis, Valais\"},"
                                          " {\"lat\": \"-33.5\", \"lon\": \"18.5\", "
                                          "\"display_name\": \"Atlantis, Cape Town\"}]");
    } else if (strncmp(target, "map/", 4) == 0) {
        char *next = NULL;
        int zoom = (int)strtol(target + 4, &next, 10);
        int col = (int)strtol(next + 1, &next, 10);
        int row = (int)strtol(next + 1, NULL, 10);
        for (size_t i = 0; i < sizeof SHAPES / sizeof *SHAPES; i++) {
            put_shape(&tile, &SHAPES[i], zoom, col, row);
        }
        map_requests++;
    }
    *size = (int)tile.size;
    uint8_t *bytes = tile.size > 0 ? malloc(tile.size) : NULL;
    return bytes ? memcpy(bytes, tile.bytes, tile.size) : NULL;
}

scarp_dataset *open_with_map(const char *features_path, listener *heard) {
    server.content = served_map;
    return open_terrain(
        "earth",
        (scarp_dataset_desc){.has_start = true, map_place(0, 0), .features_path = features_path},
        heard);
}
