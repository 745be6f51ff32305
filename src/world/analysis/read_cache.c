#include "world/analysis/read_cache.h"

#include "base/source_calls.h"
#include "world/height_boxes.h"

#include <stdlib.h>

enum { TILE_SIDE = 64 };

typedef struct read_tile {
    uint64_t generation;
    int level;
    scarp_box box;
    float heights_m[TILE_SIDE * TILE_SIDE];
} read_tile;

/// Copies a tile's part of `box`. Returns false for lack of memory.
static bool copy_tile(read_cache *cache, int level, scarp_texel tile, scarp_box box,
                      float *texels) {
    scarp_box own = box_shift((scarp_box){.max = {TILE_SIDE, TILE_SIDE}},
                              (scarp_texel){tile.x * TILE_SIDE, tile.z * TILE_SIDE});
    int64_t row = (int64_t)level * READ_CACHE_SIDE + floor_mod(tile.z, READ_CACHE_SIDE);
    read_tile **slot = &cache->slots[floor_mod(
        row * READ_CACHE_SIDE + floor_mod(tile.x, READ_CACHE_SIDE), READ_CACHE_SLOTS)];
    pthread_mutex_lock(&cache->lock);
    uint64_t generation = cache->generation;
    if (!*slot || (*slot)->generation != generation || (*slot)->level != level ||
        !box_equals((*slot)->box, own)) {
        pthread_mutex_unlock(&cache->lock);
        read_tile *made = malloc(sizeof *made);
        if (!made) {
            return false;
        }
        made->level = level;
        made->box = own;
        read_padded(cache->heights, level, own, made->heights_m);
        // What stands in for a failed download is not kept.
        scarp_box inside = box_intersect(own, scarp_source_extent(cache->heights, level));
        made->generation = source_request(cache->heights, level, inside, NULL) == SCARP_FAILED
                               ? generation - 1
                               : generation;
        pthread_mutex_lock(&cache->lock);
        free(*slot);
        *slot = made;
    }
    copy_heights(texels, box, (*slot)->heights_m, own);
    pthread_mutex_unlock(&cache->lock);
    return true;
}

static void fill(void *user, int level, scarp_box box, void *texels) {
    read_cache *cache = user;
    for (int64_t z = floor_div(box.min.z, TILE_SIDE); z * TILE_SIDE < box.max.z; z++) {
        for (int64_t x = floor_div(box.min.x, TILE_SIDE); x * TILE_SIDE < box.max.x; x++) {
            if (!copy_tile(cache, level, (scarp_texel){x, z}, box, texels)) {
                cache->heights->fill(cache->heights->user, level, box, texels);
                return;
            }
        }
    }
}

/// It only tells sight lines that the ground is remote.
static scarp_readiness request(void *user, int level, scarp_box box, scarp_error *error) {
    (void)user, (void)level, (void)box, (void)error;
    return SCARP_READY;
}

void read_cache_init(read_cache *cache, const scarp_source *heights) {
    cache->heights = heights;
    cache->source = (scarp_source){fill,
                                   cache,
                                   heights->spacing_m,
                                   .cols = heights->cols,
                                   .rows = heights->rows,
                                   .finest_level = heights->finest_level,
                                   .request = heights->request ? request : NULL};
    pthread_mutex_init(&cache->lock, NULL);
}

void read_cache_free(read_cache *cache) {
    for (int i = 0; i < READ_CACHE_SLOTS; i++) {
        free(cache->slots[i]);
    }
    pthread_mutex_destroy(&cache->lock);
}

void read_cache_clear(read_cache *cache) {
    pthread_mutex_lock(&cache->lock);
    cache->generation++;
    pthread_mutex_unlock(&cache->lock);
}
