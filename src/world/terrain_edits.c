// The editing calls of scarp/terrain.h: their locking, and the order that makes each all or
// nothing.
#include "base/box.h"
#include "base/status.h"
#include "world/brush_offsets.h"
#include "world/edits/brush.h"
#include "world/edits/compositing.h"
#include "world/edits/polyline.h"
#include "world/terrain_internal.h"
#include "world/water_brushes.h"

#include <stdlib.h>

static scarp_status check_room(const scarp_terrain *terrain, size_t tile_count,
                               scarp_error *error) {
    return terrain->tiles.count + tile_count <= EDIT_TILE_LIMIT
               ? SCARP_OK
               : fail(error, SCARP_NO_MEMORY,
                      "the edits have reached their limit of 256 MiB; bake them into a pack");
}

scarp_area terrain_footprint_m(const scarp_terrain *terrain, const edit_tile *tile) {
    return composite_footprint_m(&terrain->ground, tile->key.layer, edit_tile_box(tile));
}

/// Where adding the tile changes the ground.
static scarp_area changed_area_m(const scarp_terrain *terrain, const edit_tile *tile) {
    scarp_box held = edit_tile_box(tile);
    scarp_box box = {held.max, held.min};
    for (int i = 0; i < EDIT_TILE_TEXELS; i++) {
        scarp_texel at = {held.min.x + i % EDIT_TILE_SIZE, held.min.z + i / EDIT_TILE_SIZE};
        if (tile->offsets_m[i] != 0) {
            box = (scarp_box){{min_i64(box.min.x, at.x), min_i64(box.min.z, at.z)},
                              {max_i64(box.max.x, at.x + 1), max_i64(box.max.z, at.z + 1)}};
        }
    }
    return box_is_empty(box) ? NO_AREA
                             : composite_footprint_m(&terrain->ground, tile->key.layer, box);
}

/// Adds each of `offsets` to the tile with its key. Returns false if memory runs out.
static bool add_offsets(scarp_terrain *terrain, const edit_tiles *offsets) {
    edit_tile **list = malloc(offsets->count * sizeof(edit_tile *));
    bool ready = list != NULL;
    scarp_area area_m = NO_AREA;
    pthread_mutex_lock(&terrain->tiles_lock);
    for (size_t i = 0; ready && i < offsets->count; i++) {
        list[i] = edit_tiles_get(&terrain->tiles, offsets->items[i]->key);
        ready = list[i] != NULL;
        area_m = area_enclose(area_m, changed_area_m(terrain, offsets->items[i]));
    }
    ready = ready && edit_history_record(&terrain->history, list, offsets->count, area_m);
    for (size_t i = 0; ready && i < offsets->count; i++) {
        for (int j = 0; j < EDIT_TILE_TEXELS; j++) {
            list[i]->offsets_m[j] =
                limited_offset_m(list[i]->offsets_m[j] + offsets->items[i]->offsets_m[j]);
        }
        edit_tile_update_range(list[i]);
    }
    pthread_mutex_unlock(&terrain->tiles_lock);
    free(list);
    if (ready && area_m.min.x <= area_m.max.x) {
        change_log_add(&terrain->changes, area_m);
    }
    return ready;
}

static scarp_status edit_heights(scarp_terrain *terrain, const scarp_brush *brush,
                                 scarp_error *error) {
    edit_tiles offsets = {0};
    scarp_status status = find_offsets(terrain, brush, &offsets, error);
    status = status == SCARP_OK ? check_room(terrain, offsets.count, error) : status;
    if (status == SCARP_OK && offsets.count > 0) {
        status = edit_status(add_offsets(terrain, &offsets), error);
    }
    edit_tiles_free(&offsets);
    return status;
}

static void log_decal(scarp_terrain *terrain, const decal *own) {
    if (own->kind == DECAL_HOLE) {
        pthread_mutex_lock(&terrain->tiles_lock);
        terrain->holes_m =
            area_enclose(terrain->has_holes ? terrain->holes_m : NO_AREA, own->area_m);
        terrain->has_holes = true;
        pthread_mutex_unlock(&terrain->tiles_lock);
    }
    change_log_add(&terrain->cover_changes, own->area_m);
}

/// The brush has a path. A road's heights change after room is made for its decal, and open the
/// stroke, so nothing can fail after them.
static scarp_status add_decal(scarp_terrain *terrain, const decal *added, const scarp_brush *brush,
                              scarp_error *error) {
    pthread_mutex_lock(&terrain->tiles_lock);
    scarp_status status = decals_reserve(&terrain->decals, added, error);
    pthread_mutex_unlock(&terrain->tiles_lock);
    if (status == SCARP_OK && (added->kind == DECAL_ROAD || added->kind == DECAL_RIVER)) {
        status = edit_heights(terrain, brush, error);
    }
    if (status == SCARP_OK) {
        status = edit_status(edit_history_record(&terrain->history, NULL, 0, NO_AREA), error);
    }
    if (status != SCARP_OK) {
        return status;
    }
    pthread_mutex_lock(&terrain->tiles_lock);
    scarp_vec2 *points_m = decals_next_points(&terrain->decals);
    for (int i = 0; i < brush->path_count; i++) {
        points_m[i] = on_ground_plane(brush->path_m[i]);
    }
    added = decals_add(&terrain->decals, *added);
    pthread_mutex_unlock(&terrain->tiles_lock);
    terrain->history.decal_count++;
    log_decal(terrain, added);
    return SCARP_OK;
}

static scarp_status edit_cover(scarp_terrain *terrain, scarp_brush brush, scarp_error *error) {
    static const decal_kind kinds[] = {
        [SCARP_BRUSH_PAINT] = DECAL_PAINT, [SCARP_BRUSH_ROAD] = DECAL_ROAD,
        [SCARP_BRUSH_CLEAR] = DECAL_CLEAR, [SCARP_BRUSH_HOLE] = DECAL_HOLE,
        [SCARP_BRUSH_LAKE] = DECAL_LAKE,   [SCARP_BRUSH_ERASE] = DECAL_ERASE,
        [SCARP_BRUSH_RIVER] = DECAL_RIVER};
    scarp_vec3 centre_m = {brush.centre_m.x, brush.target_m, brush.centre_m.z};
    if (brush.path_count == 0) {
        brush.path_m = &centre_m;
        brush.path_count = 1;
    }
    decal added = {kinds[brush.kind], (uint32_t)brush.paint, (uint32_t)brush.path_count,
                   brush.radius_m,    brush.strength,        .level_m = brush.target_m};
    return add_decal(terrain, &added, &brush, error);
}

scarp_status scarp_terrain_edit(scarp_terrain *terrain, const scarp_brush *brush,
                                scarp_error *error) {
    scarp_status status = brush_check(brush, &terrain->ground, error);
    if (status != SCARP_OK) {
        return status;
    }
    scarp_brush full = brush_with_defaults(brush);
    scarp_vec3 *path_m = NULL;
    if (full.kind >= SCARP_BRUSH_FILL) {
        path_m = malloc(PATH_POINT_LIMIT * sizeof *path_m);
        status =
            path_m ? fit_water_brush(terrain, &full, path_m, error) : edit_status(false, error);
    }
    if (status == SCARP_OK) {
        pthread_mutex_lock(&terrain->editing_lock);
        status = full.kind > SCARP_BRUSH_FLATTEN ? edit_cover(terrain, full, error)
                                                 : edit_heights(terrain, &full, error);
        pthread_mutex_unlock(&terrain->editing_lock);
    }
    free(path_m);
    return status;
}

scarp_status scarp_terrain_remove_scatter(scarp_terrain *terrain, uint64_t id, scarp_vec2 foot_m,
                                          scarp_error *error) {
    if (!(fabs(foot_m.x) <= DECAL_REACH_M && fabs(foot_m.z) <= DECAL_REACH_M)) {
        return fail(error, SCARP_BAD_ARGUMENT, "foot_m is not finite, or too far from the origin");
    }
    scarp_brush at = {.path_m = &(scarp_vec3){foot_m.x, 0, foot_m.z}, .path_count = 1};
    pthread_mutex_lock(&terrain->editing_lock);
    scarp_status status =
        add_decal(terrain, &(decal){DECAL_REMOVAL, .point_count = 1, .id = id}, &at, error);
    pthread_mutex_unlock(&terrain->editing_lock);
    return status;
}

void terrain_log_decals(scarp_terrain *terrain, const decal_list *list, size_t from, size_t to) {
    for (size_t i = from; i < to; i++) {
        log_decal(terrain, &list->items[i]);
    }
}

void scarp_terrain_end_stroke(scarp_terrain *terrain) {
    pthread_mutex_lock(&terrain->editing_lock);
    terrain->history.open = false;
    pthread_mutex_unlock(&terrain->editing_lock);
}

static bool step_history(scarp_terrain *terrain, const edit_stroke *(*step)(edit_history *)) {
    pthread_mutex_lock(&terrain->editing_lock);
    pthread_mutex_lock(&terrain->tiles_lock);
    const edit_stroke *stroke = step(&terrain->history);
    size_t before = terrain->decals.count;
    size_t after = terrain->decals.count = terrain->history.decal_count;
    pthread_mutex_unlock(&terrain->tiles_lock);
    terrain_log_decals(terrain, &terrain->decals, before < after ? before : after,
                       before < after ? after : before);
    if (stroke && stroke->copies) {
        change_log_add(&terrain->changes, stroke->area_m);
    }
    pthread_mutex_unlock(&terrain->editing_lock);
    return stroke != NULL;
}

bool scarp_terrain_undo(scarp_terrain *terrain) {
    return step_history(terrain, edit_history_undo);
}

bool scarp_terrain_redo(scarp_terrain *terrain) {
    return step_history(terrain, edit_history_redo);
}

bool scarp_terrain_has_unsaved_edits(scarp_terrain *terrain) {
    pthread_mutex_lock(&terrain->editing_lock);
    bool unsaved = terrain->history.state != terrain->saved_state;
    pthread_mutex_unlock(&terrain->editing_lock);
    return unsaved;
}
