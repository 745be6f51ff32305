#include "world/analysis/read_cache.h"

#include "world/height_boxes.h"

#include <stdlib.h>

enum { TILE_SIDE = 64 };

typedef struct read_tile {
    int level;
    scarp_box box;
    float heights_m[TILE_SIDE * TILE_SIDE];
} read_tile;

/// By linear probing. NULL if there is no room for it.
static const read_tile *find_tile(read_cache *cache, int level, scarp_box box) {
    uint64_t slot = (uint64_t)(box.min.x / TILE_SIDE) * 31 + (uint64_t)(box.min.z / TILE_SIDE) +
                    (uint64_t)level * 397;
    for (; cache->slots[slot % READ_CACHE_SLOTS]; slot++) {
        const read_tile *tile = cache->slots[slot % READ_CACHE_SLOTS];
        if (tile->level == level && box_equals(tile->box, box)) {
            return tile;
        }
    }
    read_tile *tile = 4 * cache->count < 3 * READ_CACHE_SLOTS ? malloc(sizeof *tile) : NULL;
    if (tile) {
        tile->level = level;
        tile->box = box;
        read_padded(cache->source, level, box, tile->heights_m);
        cache->slots[slot % READ_CACHE_SLOTS] = tile;
        cache->count++;
    }
    return tile;
}

static void fill(void *user, int level, scarp_box box, void *texels) {
    read_cache *cache = user;
    for (int64_t z = box.min.z - floor_mod(box.min.z, TILE_SIDE); z < box.max.z; z += TILE_SIDE) {
        for (int64_t x = box.min.x - floor_mod(box.min.x, TILE_SIDE); x < box.max.x;
             x += TILE_SIDE) {
            const read_tile *tile =
                find_tile(cache, level, (scarp_box){{x, z}, {x + TILE_SIDE, z + TILE_SIDE}});
            if (!tile) {
                cache->source->fill(cache->source->user, level, box, texels);
                return;
            }
            copy_heights(texels, box, tile->heights_m, tile->box);
        }
    }
}

scarp_source read_cache_source(read_cache *cache) {
    const scarp_source *source = cache->source;
    return (scarp_source){fill,
                          cache,
                          source->spacing_m,
                          .cols = source->cols,
                          .rows = source->rows,
                          .finest_level = source->finest_level};
}

void read_cache_free(read_cache *cache) {
    for (int i = 0; i < READ_CACHE_SLOTS; i++) {
        free(cache->slots[i]);
    }
}
