#include "clipmap/clipmap.h"

#include "base/box.h"

enum {
    PIECE_TEXELS = 32 * 1024,
    SMALLEST_EXTENT_TEXELS = 12, ///< No level is kept beyond the first that is this small.
    PREFETCH_TEXELS = 96,
};

scarp_status clipmap_init(clipmap *map, const scarp_source *source, clipmap_sink sink,
                          int worker_count, size_t budget_bytes, scarp_error *error) {
    *map = (clipmap){.source = *source, .sink = sink};
    map->piece_texels = budget_bytes / TEXEL_BYTES < PIECE_TEXELS
                            ? (int64_t)(budget_bytes / TEXEL_BYTES)
                            : PIECE_TEXELS;
    for (int number = source->finest_level; number <= COARSEST_LEVEL; number++) {
        level *lv = &map->levels[map->level_count++];
        *lv = level_make(source, number);
        if (number >= 0 &&
            max_i64(box_width(lv->extent), box_height(lv->extent)) <= SMALLEST_EXTENT_TEXELS) {
            break;
        }
    }
    map->workers = stream_workers_create(source, worker_count, map->piece_texels, error);
    return map->workers ? SCARP_OK : SCARP_NO_MEMORY;
}

void clipmap_free(clipmap *map) {
    stream_workers_destroy(map->workers);
    map->workers = NULL;
}

void clipmap_begin(clipmap *map) {
    scarp_area area_m = {0};
    bool edited =
        map->source.changed && map->source.changed(map->source.user, &map->revision, &area_m);
    for (int i = 0; i < map->level_count; i++) {
        level *lv = &map->levels[i];
        lv->arrived = (scarp_strips){0};
        lv->fresh_count = 0;
        if (edited) {
            level_mark_edited(lv, area_m);
        }
    }
}

/// Hints at the ground beyond each new strip, which is where the eye is heading.
static void prefetch_ahead(clipmap *map, const level *lv) {
    const scarp_strips *strips = &lv->pending.strips;
    scarp_box kept = strips->untouched;
    for (int i = 0; i < strips->count && !box_is_empty(kept); i++) {
        scarp_box strip = strips->boxes[i];
        scarp_box ahead = strip;
        if (strip.min.z >= kept.max.z) {
            ahead.min.z = strip.max.z;
            ahead.max.z += PREFETCH_TEXELS;
        } else if (strip.max.z <= kept.min.z) {
            ahead.max.z = strip.min.z;
            ahead.min.z -= PREFETCH_TEXELS;
        } else if (strip.min.x >= kept.max.x) {
            ahead.min.x = strip.max.x;
            ahead.max.x += PREFETCH_TEXELS;
        } else {
            ahead.max.x = strip.min.x;
            ahead.min.x -= PREFETCH_TEXELS;
        }
        stream_workers_prefetch(map->workers, lv->number, box_intersect(ahead, lv->extent));
    }
}

static void hand_out(clipmap *map, level *lv) {
    for (;;) {
        scarp_box box = level_next_piece(lv, map->piece_texels);
        if (box_is_empty(box) ||
            !stream_workers_submit(map->workers, lv->number, scarp_bounds_wrap(&lv->bounds, box))) {
            return;
        }
        level_hand_out(lv, box);
    }
}

scarp_status clipmap_follow(clipmap *map, scarp_vec2 eye_m, const int *size_texels,
                            scarp_error *error) {
    for (int i = map->level_count - 1; i >= 0; i--) {
        level *lv = &map->levels[i];
        if (lv->active && lv->bounds.size_texels < size_texels[i] && !level_is_busy(lv)) {
            scarp_status status = map->sink.allocate(map->sink.user, i, size_texels[i], error);
            if (status != SCARP_OK) {
                *lv = level_make(&map->source, lv->number);
                return status;
            }
            level_resize(lv, size_texels[i]);
        }
        bool started = lv->active && level_follow(lv, eye_m);
        hand_out(map, lv);
        if (started) {
            prefetch_ahead(map, lv);
        }
    }
    return SCARP_OK;
}

static size_t piece_bytes(const piece *filled) {
    int64_t texels = 0;
    for (int i = 0; i < filled->wrapped.count; i++) {
        texels += box_area(filled->wrapped.regions[i].world);
    }
    return (size_t)texels * TEXEL_BYTES;
}

size_t clipmap_collect(clipmap *map, size_t budget_bytes) {
    size_t sent_bytes = 0;
    for (;;) {
        const piece *filled = stream_workers_peek(map->workers);
        if (!filled || piece_bytes(filled) > budget_bytes - sent_bytes) {
            return sent_bytes;
        }
        int index = filled->level - map->source.finest_level;
        level *lv = &map->levels[index];
        const unsigned char *texels = filled->texels;
        for (int i = 0; i < filled->wrapped.count && !lv->pending.abandoned; i++) {
            scarp_region region = filled->wrapped.regions[i];
            size_t bytes = (size_t)box_area(region.world) * TEXEL_BYTES;
            map->sink.write(map->sink.user, index, region, texels);
            texels += bytes;
            sent_bytes += bytes;
        }
        level_piece_arrived(lv, filled->error_m);
        stream_workers_release(map->workers, filled);
    }
}

bool clipmap_is_busy(const clipmap *map) {
    for (int i = 0; i < map->level_count; i++) {
        if (level_is_busy(&map->levels[i])) {
            return true;
        }
    }
    return false;
}

bool clipmap_is_loaded(const clipmap *map) {
    for (int i = 0; i < map->level_count; i++) {
        const level *lv = &map->levels[i];
        if (!lv->active) {
            continue;
        }
        int64_t slack =
            (int64_t)(LEVEL_SLACK * lv->bounds.size_texels) + lv->bounds.multiple_texels;
        scarp_box needed =
            box_intersect(box_grow(scarp_bounds_window(&lv->bounds), -slack), lv->extent);
        if (box_is_empty(lv->valid) || !box_equals(box_intersect(needed, lv->valid), needed)) {
            return false;
        }
    }
    return true;
}
