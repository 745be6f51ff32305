// The editing calls of scarp/terrain.h: their locking, and the order that makes each all or
// nothing.
#include "base/box.h"
#include "base/status.h"
#include "world/edits/brush.h"
#include "world/edits/compositing.h"
#include "world/height_boxes.h"
#include "world/terrain_internal.h"

#include <limits.h>
#include <stdlib.h>

/// Adds the tiles that the dab needs on its own layer. They are blank, so nothing changes yet.
static bool add_tiles(edit_tiles *tiles, const dab *stamp) {
    scarp_box keys = edit_keys_of(stamp->box);
    for (int64_t z = keys.min.z; z < keys.max.z; z++) {
        for (int64_t x = keys.min.x; x < keys.max.x; x++) {
            if (!edit_tiles_get(tiles, (edit_key){stamp->layer, x, z})) {
                return false;
            }
        }
    }
    return true;
}

/// Lists the tiles that the dab changes, and returns their count.
static size_t list_tiles(const edit_tiles *tiles, const dab *stamp, edit_tile **list) {
    size_t count = 0;
    int below = dab_reads_heights(stamp) ? INT_MIN : stamp->layer - 1;
    for (int layer = edit_tiles_next_layer(tiles, below); layer <= stamp->layer;
         layer = edit_tiles_next_layer(tiles, layer)) {
        edit_iterator iterator =
            edit_iterator_begin(tiles, layer, box_on_level(stamp->box, stamp->layer, layer));
        for (edit_tile *tile; (tile = edit_iterator_next(&iterator));) {
            list[count++] = tile;
        }
    }
    return count;
}

static bool change_tiles(scarp_terrain *terrain, const dab *stamp, const float *offsets_m) {
    scarp_area area_m = composite_footprint_m(&terrain->ground, stamp->layer, stamp->box);
    SDL_LockMutex(terrain->tiles_lock);
    edit_tile **list = add_tiles(&terrain->tiles, stamp)
                           ? malloc(terrain->tiles.count * sizeof(edit_tile *))
                           : NULL;
    size_t count = list ? list_tiles(&terrain->tiles, stamp, list) : 0;
    bool recorded = list && edit_history_record(&terrain->history, list, count, area_m);
    for (size_t i = 0; recorded && i < count; i++) {
        dab_apply(stamp, offsets_m, list[i]);
    }
    SDL_UnlockMutex(terrain->tiles_lock);
    free(list);
    if (recorded) {
        change_log_add(&terrain->changes, area_m);
    }
    return recorded;
}

/// Returns false if memory runs out.
static bool apply(scarp_terrain *terrain, const dab *stamp) {
    if (!dab_reads_heights(stamp)) {
        return change_tiles(terrain, stamp, NULL);
    }
    size_t texels = (size_t)(box_width(stamp->padded_box) * box_height(stamp->padded_box));
    float *heights_m = malloc(2 * texels * sizeof *heights_m);
    if (!heights_m) {
        return false;
    }
    read_padded(&terrain->ground, stamp->layer, stamp->padded_box, heights_m);
    terrain_add_edits(terrain, stamp->layer, stamp->layer, stamp->padded_box, heights_m);
    dab_find_offsets(stamp, heights_m, heights_m + texels);
    bool applied = change_tiles(terrain, stamp, heights_m);
    free(heights_m);
    return applied;
}

scarp_status scarp_terrain_edit(scarp_terrain *terrain, const scarp_brush *brush,
                                scarp_error *error) {
    dab stamp;
    scarp_status status = dab_init(&stamp, brush, &terrain->ground, error);
    if (status != SCARP_OK || box_is_empty(stamp.box)) {
        return status;
    }
    SDL_LockMutex(terrain->editing_lock);
    if (terrain->tiles.count + (size_t)box_area(edit_keys_of(stamp.box)) > EDIT_TILE_LIMIT) {
        status = fail(error, SCARP_NO_MEMORY,
                      "the edits have reached their limit of 256 MiB; bake them into a pack");
    } else if (!apply(terrain, &stamp)) {
        status = fail(error, SCARP_NO_MEMORY, "out of memory for an edit");
    }
    SDL_UnlockMutex(terrain->editing_lock);
    return status;
}

void scarp_terrain_end_stroke(scarp_terrain *terrain) {
    SDL_LockMutex(terrain->editing_lock);
    terrain->history.open = false;
    SDL_UnlockMutex(terrain->editing_lock);
}

static bool step_history(scarp_terrain *terrain, const edit_stroke *(*step)(edit_history *)) {
    SDL_LockMutex(terrain->editing_lock);
    SDL_LockMutex(terrain->tiles_lock);
    const edit_stroke *stroke = step(&terrain->history);
    SDL_UnlockMutex(terrain->tiles_lock);
    if (stroke) {
        change_log_add(&terrain->changes, stroke->area_m);
    }
    SDL_UnlockMutex(terrain->editing_lock);
    return stroke != NULL;
}

bool scarp_terrain_undo(scarp_terrain *terrain) {
    return step_history(terrain, edit_history_undo);
}

bool scarp_terrain_redo(scarp_terrain *terrain) {
    return step_history(terrain, edit_history_redo);
}

bool scarp_terrain_has_unsaved_edits(scarp_terrain *terrain) {
    SDL_LockMutex(terrain->editing_lock);
    bool unsaved = terrain->history.state != terrain->saved_state;
    SDL_UnlockMutex(terrain->editing_lock);
    return unsaved;
}

scarp_status scarp_terrain_save_edits(scarp_terrain *terrain, const char *path,
                                      scarp_error *error) {
    if (!path) {
        return fail(error, SCARP_BAD_ARGUMENT, "the path for edits is NULL");
    }
    SDL_LockMutex(terrain->editing_lock);
    scarp_status status = edit_file_write(path, &terrain->identity, &terrain->tiles, error);
    if (status == SCARP_OK) {
        terrain->saved_state = terrain->history.state;
    }
    SDL_UnlockMutex(terrain->editing_lock);
    return status;
}

static void log_tiles(scarp_terrain *terrain, const edit_tiles *tiles) {
    for (size_t i = 0; i < tiles->count; i++) {
        const edit_tile *tile = tiles->items[i];
        change_log_add(&terrain->changes, composite_footprint_m(&terrain->ground, tile->key.layer,
                                                                edit_tile_box(tile)));
    }
}

scarp_status scarp_terrain_load_edits(scarp_terrain *terrain, const char *path,
                                      scarp_error *error) {
    if (!path) {
        return fail(error, SCARP_BAD_ARGUMENT, "the path for edits is NULL");
    }
    edit_tiles loaded = {0};
    scarp_status status = edit_file_read(path, &terrain->identity, &loaded, error);
    if (status != SCARP_OK) {
        return status;
    }
    SDL_LockMutex(terrain->editing_lock);
    SDL_LockMutex(terrain->tiles_lock);
    edit_tiles replaced = terrain->tiles;
    terrain->tiles = loaded;
    SDL_UnlockMutex(terrain->tiles_lock);
    log_tiles(terrain, &replaced);
    log_tiles(terrain, &loaded);
    edit_history_free(&terrain->history);
    edit_tiles_free(&replaced);
    terrain->saved_state = terrain->history.state;
    SDL_UnlockMutex(terrain->editing_lock);
    return SCARP_OK;
}
