#include "world/queries/query_cache.h"

#include "world/height_boxes.h"

query_key query_key_of(int level, scarp_texel cell) {
    return (query_key){level, floor_div(cell.x, QUERY_TILE_CELLS),
                       floor_div(cell.z, QUERY_TILE_CELLS)};
}

static scarp_box box_of(query_key key) {
    scarp_texel min = {key.x * QUERY_TILE_CELLS, key.z * QUERY_TILE_CELLS};
    return (scarp_box){min, {min.x + QUERY_TILE_SIZE, min.z + QUERY_TILE_SIZE}};
}

static void invalidate_changed(query_cache *cache) {
    scarp_area changed_m;
    if (!cache->source->changed(cache->source->user, &cache->revision, &changed_m)) {
        return;
    }
    for (int i = 0; i < QUERY_TILE_SETS * QUERY_TILE_WAYS; i++) {
        query_slot *slot = &cache->slots[i];
        if (slot->last_use == 0) {
            continue;
        }
        scarp_area held_m = area_of_box(box_grow(box_of(slot->key), 3),
                                        scarp_source_spacing_m(cache->source, slot->key.level));
        if (held_m.min.x <= changed_m.max.x && held_m.max.x >= changed_m.min.x &&
            held_m.min.z <= changed_m.max.z && held_m.max.z >= changed_m.min.z) {
            slot->last_use = 0;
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
    size_t first = (size_t)(hash >> 40) % QUERY_TILE_SETS * QUERY_TILE_WAYS;
    size_t oldest = first;
    for (size_t i = first; i < first + QUERY_TILE_WAYS; i++) {
        if (slot_holds(&cache->slots[i], key)) {
            return i;
        }
        oldest = cache->slots[i].last_use < cache->slots[oldest].last_use ? i : oldest;
    }
    return oldest;
}

static void make_tile(const scarp_source *source, query_key key, query_tile *tile) {
    scarp_box inside = box_intersect(box_of(key), scarp_source_extent(source, key.level));
    bool finest = key.level == source->finest_level;
    bool bounded =
        !finest && source->range && source->range(source->user, key.level, inside, &tile->range);
    if (!bounded) {
        tile->range = (scarp_range){-INFINITY, INFINITY, INFINITY};
    }
    if (finest || bounded) {
        read_padded(source, key.level, box_of(key), tile->heights_m);
        return;
    }
    for (int i = 0; i < QUERY_TILE_SIZE * QUERY_TILE_SIZE; i++) {
        tile->heights_m[i] = NAN;
    }
}

void query_cache_read(query_cache *cache, query_key key, query_tile *tile) {
    SDL_LockMutex(cache->lock);
    invalidate_changed(cache);
    size_t slot = find_slot(cache, key);
    bool held = slot_holds(&cache->slots[slot], key);
    if (held) {
        *tile = cache->tiles[slot];
        cache->slots[slot].last_use = ++cache->use_count;
    }
    uint64_t revision = cache->revision;
    SDL_UnlockMutex(cache->lock);
    if (held) {
        return;
    }

    make_tile(cache->source, key, tile);
    SDL_LockMutex(cache->lock);
    // If another thread has handled a change meanwhile, this tile may be stale, and is not kept.
    if (cache->revision == revision) {
        slot = find_slot(cache, key);
        cache->slots[slot] = (query_slot){key, ++cache->use_count};
        cache->tiles[slot] = *tile;
    }
    SDL_UnlockMutex(cache->lock);
}
