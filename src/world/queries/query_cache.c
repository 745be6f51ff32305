#include "world/queries/query_cache.h"

#include "base/clock.h"
#include "base/source_calls.h"
#include "base/source_limits.h"
#include "world/height_boxes.h"

#include <stdlib.h>

enum { DEFAULT_SET_COUNT = 1024 };

/// How long a stand-in is used before the source is asked again.
#define STAND_IN_MS 100.0

static const scarp_range UNBOUNDED = {-INFINITY, INFINITY, INFINITY};
static const scarp_range NO_DATA = {INFINITY, -INFINITY, 0};

bool query_cache_init(query_cache *cache, const scarp_source *source, size_t size_bytes) {
    size_t set_bytes = QUERY_TILE_WAYS * (sizeof(query_slot) + sizeof(query_tile));
    cache->source = source;
    cache->waits = true;
    cache->set_count = size_bytes == 0
                           ? DEFAULT_SET_COUNT
                           : (size_t)clamp_i64((int64_t)(size_bytes / set_bytes), 1, INT32_MAX);
    pthread_mutex_init(&cache->lock, NULL);
    cache->slots = calloc(cache->set_count * QUERY_TILE_WAYS, sizeof *cache->slots);
    cache->tiles = calloc(cache->set_count * QUERY_TILE_WAYS, sizeof *cache->tiles);
    return cache->slots && cache->tiles;
}

void query_cache_free(query_cache *cache) {
    pthread_mutex_destroy(&cache->lock);
    free(cache->slots);
    free(cache->tiles);
}

query_key query_key_of(int level, scarp_texel cell) {
    return (query_key){level, floor_div(cell.x, QUERY_TILE_CELLS),
                       floor_div(cell.z, QUERY_TILE_CELLS)};
}

static scarp_box box_of(query_key key) {
    scarp_texel min = {key.x * QUERY_TILE_CELLS, key.z * QUERY_TILE_CELLS};
    return (scarp_box){min, {min.x + QUERY_TILE_SIZE, min.z + QUERY_TILE_SIZE}};
}

static void invalidate_changed(query_cache *cache) {
    scarp_area areas_m[CHANGED_AREAS];
    int count = source_changed_areas(cache->source, &cache->revision, areas_m, CHANGED_AREAS);
    for (size_t i = 0; count > 0 && i < cache->set_count * QUERY_TILE_WAYS; i++) {
        query_slot *slot = &cache->slots[i];
        if (slot->last_use == 0) {
            continue;
        }
        scarp_area held_m = area_of_box(box_grow(box_of(slot->key), 3),
                                        scarp_source_spacing_m(cache->source, slot->key.level));
        for (int j = 0; j < count; j++) {
            slot->last_use = areas_touch(held_m, areas_m[j]) ? 0 : slot->last_use;
        }
    }
}

static bool slot_holds(const query_slot *slot, query_key key) {
    return slot->last_use && slot->key.level == key.level && slot->key.x == key.x &&
           slot->key.z == key.z;
}

/// The slot that holds `key`, or else the one that it should take.
static size_t find_slot(const query_cache *cache, query_key key) {
    uint64_t hash =
        ((uint64_t)key.x * 0x9e3779b1U + (uint64_t)key.z * 0x85ebca77U + (uint64_t)key.level) *
        UINT64_C(0x9e3779b97f4a7c15);
    size_t first = (size_t)((hash >> 32) * cache->set_count >> 32) * QUERY_TILE_WAYS;
    size_t oldest = first;
    for (size_t i = first; i < first + QUERY_TILE_WAYS; i++) {
        if (slot_holds(&cache->slots[i], key)) {
            return i;
        }
        oldest = cache->slots[i].last_use < cache->slots[oldest].last_use ? i : oldest;
    }
    return oldest;
}

static scarp_box inside_of(const scarp_source *source, query_key key) {
    return box_intersect(box_of(key), scarp_source_extent(source, key.level));
}

static void clear_heights(query_tile *tile) {
    for (int i = 0; i < QUERY_TILE_SIZE * QUERY_TILE_SIZE; i++) {
        tile->heights_m[i] = NAN;
    }
}

static void make_tile(const scarp_source *source, query_key key, query_tile *tile) {
    scarp_box inside = inside_of(source, key);
    bool finest = key.level == source->finest_level;
    bool bounded =
        !finest && source->range && source->range(source->user, key.level, inside, &tile->range);
    if (!bounded) {
        tile->range = UNBOUNDED;
    }
    if (finest || bounded) {
        read_padded(source, key.level, box_of(key), tile->heights_m);
        return;
    }
    clear_heights(tile);
}

/// The finest level, from the key's own up, that is ready; or one past the coarsest. Asking sets
/// each level on its way, so the ground sharpens step by step.
static int ready_level(const scarp_source *source, query_key key) {
    scarp_box inside = inside_of(source, key);
    int level = key.level;
    while (level <= COARSEST_LEVEL && !box_is_empty(inside) &&
           source_request(source, level, source_coarser_box(source, key.level, inside, level),
                          NULL) != SCARP_READY) {
        level++;
    }
    return level;
}

/// The coarse level's range holds for the finer one too.
static void make_stand_in(const scarp_source *source, query_key key, int coarse_level,
                          query_tile *tile) {
    clear_heights(tile);
    if (coarse_level > COARSEST_LEVEL) {
        tile->range = NO_DATA;
        return;
    }
    scarp_box inside = inside_of(source, key);
    if (key.level == source->finest_level || !source->range ||
        !source->range(source->user, coarse_level,
                       source_coarser_box(source, key.level, inside, coarse_level), &tile->range)) {
        tile->range = UNBOUNDED;
    }
    float heights_m[QUERY_TILE_SIZE * QUERY_TILE_SIZE];
    source_fill_stand_in(source, true, key.level, inside, coarse_level, heights_m);
    copy_heights(tile->heights_m, box_of(key), heights_m, inside);
}

void query_cache_read(query_cache *cache, query_key key, query_tile *tile) {
    bool waits = cache->waits;
    pthread_mutex_lock(&cache->lock);
    invalidate_changed(cache);
    size_t slot = find_slot(cache, key);
    double expires_ms = cache->slots[slot].expires_ms;
    bool held = slot_holds(&cache->slots[slot], key) &&
                (expires_ms == 0 || (!waits && clock_ms() < expires_ms));
    if (held) {
        *tile = cache->tiles[slot];
        cache->slots[slot].last_use = ++cache->use_count;
    }
    uint64_t revision = cache->revision;
    pthread_mutex_unlock(&cache->lock);
    if (held) {
        return;
    }

    int level = waits ? key.level : ready_level(cache->source, key);
    if (level == key.level) {
        make_tile(cache->source, key, tile);
    } else {
        make_stand_in(cache->source, key, level, tile);
    }
    pthread_mutex_lock(&cache->lock);
    // If another thread has handled a change meanwhile, this tile may be stale, and is not kept.
    if (cache->revision == revision) {
        slot = find_slot(cache, key);
        cache->slots[slot] = (query_slot){key, ++cache->use_count,
                                          level == key.level ? 0 : clock_ms() + STAND_IN_MS};
        cache->tiles[slot] = *tile;
    }
    pthread_mutex_unlock(&cache->lock);
}
