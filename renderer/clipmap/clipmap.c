#include "clipmap/clipmap.h"

#include "base/source_calls.h"

#include <stdlib.h>
#include <string.h>

enum {
    PIECE_TEXELS = 32 * 1024,
    SMALLEST_EXTENT_TEXELS = 12, ///< No level is kept beyond the first that is this small.
    PREFETCH_TEXELS = 96,
    IDLE_UPDATES = 600, ///< Storage that is not needed is kept for this long, in case it soon is.
};

scarp_status clipmap_init(clipmap *map, stream_desc stream, clipmap_sink sink, scarp_error *error) {
    const scarp_source *source = stream.source;
    stream.piece_texels = min_i64(stream.piece_texels, PIECE_TEXELS);
    *map = (clipmap){.source = *source, .sink = sink, .piece_texels = stream.piece_texels};
    for (int number = source->finest_level; number <= COARSEST_LEVEL; number++) {
        level *lv = &map->levels[map->level_count++];
        *lv = level_make(source, number);
        if (number >= 0 &&
            max_i64(box_width(lv->extent), box_height(lv->extent)) <= SMALLEST_EXTENT_TEXELS) {
            break;
        }
    }
    stream.coarsest_level = map->levels[map->level_count - 1].number;
    map->workers = stream_workers_create(&stream, error);
    return map->workers ? SCARP_OK : SCARP_NO_MEMORY;
}

void clipmap_free(clipmap *map) {
    stream_workers_destroy(map->workers);
    map->workers = NULL;
}

void clipmap_begin(clipmap *map) {
    scarp_area areas_m[CHANGED_AREAS];
    int area_count = source_changed_areas(&map->source, &map->revision, areas_m, CHANGED_AREAS);
    for (int i = 0; i < map->level_count; i++) {
        level *lv = &map->levels[i];
        lv->arrived = (scarp_strips){0};
        lv->fresh_count = 0;
        int needed_texels = lv->active ? lv->wanted.size_texels : 0;
        lv->idle_updates = lv->bounds.size_texels > needed_texels ? lv->idle_updates + 1 : 0;
        for (int j = 0; j < area_count; j++) {
            level_mark_edited(lv, areas_m[j]);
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
            !stream_workers_submit(map->workers, lv->number, &lv->bounds, box)) {
            return;
        }
        level_hand_out(lv, box);
    }
}

/// The level keeps what it holds, so that a resize leaves no frame without it.
static scarp_status resize(clipmap *map, int index, int size_texels, scarp_error *error) {
    level *lv = &map->levels[index];
    toroidal_grid old = lv->heights;
    float *kept = old.texels ? malloc((size_t)box_area(lv->valid) * TEXEL_BYTES + 1) : NULL;
    if (old.texels && !kept) {
        lv->valid = (scarp_box){0};
    }
    level_resize(lv, size_texels);
    scarp_regions wrapped = kept ? scarp_bounds_wrap(&lv->bounds, lv->valid) : (scarp_regions){0};
    float *next = kept;
    for (int i = 0; i < wrapped.count; i++) {
        scarp_box box = wrapped.regions[i].world;
        for (int64_t z = box.min.z; z < box.max.z; z++) {
            for (int64_t x = box.min.x; x < box.max.x; x++) {
                memcpy(next++, toroidal_grid_at(&old, x, z), TEXEL_BYTES);
            }
        }
    }
    scarp_status status = map->sink.allocate(map->sink.user, index, error);
    next = kept;
    for (int i = 0; i < wrapped.count && status == SCARP_OK; i++) {
        map->sink.write(map->sink.user, index, wrapped.regions[i], next);
        next += box_area(wrapped.regions[i].world);
    }
    if (status != SCARP_OK) {
        *lv = level_make(&map->source, lv->number);
    }
    free(kept);
    return status;
}

/// Whether what a level holds and waits for is of no more use.
static bool is_obsolete(const clipmap *map, const level *lv) {
    return lv->bounds.size_texels > 0 &&
           (((lv->active || level_is_busy(lv)) && level_has_jumped(lv)) ||
            (!lv->active && stream_workers_is_late(map->workers, lv->number)));
}

scarp_status clipmap_follow(clipmap *map, bool wait, scarp_error *error) {
    // First, so that their buffers are free for the coarsest level.
    for (level *lv = map->levels; lv < map->levels + map->level_count; lv++) {
        if (is_obsolete(map, lv)) {
            level_abandon(lv, stream_workers_cancel(map->workers, lv->number));
        }
    }
    bool may_carry = true;
    for (int i = map->level_count - 1; i >= 0; i--) {
        level *lv = &map->levels[i];
        int size = lv->active ? lv->wanted.size_texels : 0;
        bool is_empty = box_is_empty(lv->valid);
        bool is_due = size > lv->bounds.size_texels || lv->idle_updates > IDLE_UPDATES ||
                      (lv->active && is_empty && size != lv->bounds.size_texels);
        if (is_due && !level_is_busy(lv) && (may_carry || is_empty)) {
            may_carry = may_carry && (wait || is_empty);
            scarp_status status = resize(map, i, size, error);
            if (status != SCARP_OK) {
                return status;
            }
        }
        bool started = lv->active && !level_is_busy(lv) && level_follow(lv);
        hand_out(map, lv);
        if (started) {
            stream_workers_trim(map->workers, lv->number, scarp_bounds_window(&lv->bounds));
            prefetch_ahead(map, lv);
        }
    }
    stream_workers_run(map->workers, wait);
    return SCARP_OK;
}

size_t clipmap_collect(clipmap *map, size_t budget_bytes) {
    int number = 0;
    for (scarp_box box; stream_workers_take_improved(map->workers, &number, &box);) {
        level_mark_stale(&map->levels[number - map->source.finest_level], box);
    }
    size_t sent_bytes = 0;
    for (;;) {
        const piece *filled = stream_workers_peek(map->workers);
        if (!filled || piece_bytes(&filled->wrapped) > budget_bytes - sent_bytes) {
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

int clipmap_coarsest(const clipmap *map) {
    int index = map->level_count - 1;
    while (index >= 0 && !level_is_drawable(&map->levels[index])) {
        index--;
    }
    return index;
}

bool clipmap_is_loaded(const clipmap *map) {
    for (int i = 0; i < map->level_count; i++) {
        const level *lv = &map->levels[i];
        if (lv->active &&
            (!level_is_loaded(lv) || stream_workers_is_late(map->workers, lv->number))) {
            return false;
        }
    }
    return true;
}

scarp_status clipmap_check_coarsest(const clipmap *map, scarp_error *error) {
    int index = map->level_count - 1;
    while (index > 0 && !map->levels[index].active) {
        index--;
    }
    const level *top = &map->levels[index];
    return level_is_busy(top) && !level_is_loaded(top) ? stream_workers_failure(map->workers, error)
                                                       : SCARP_OK;
}
