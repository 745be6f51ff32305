// What covers a terrain's ground, for its queries and for renderers.
#include "base/box.h"
#include "world/edits/decal_file.h"
#include "world/edits/decal_raster.h"
#include "world/edits/polyline.h"
#include "world/height_boxes.h"
#include "world/terrain_internal.h"

#include <string.h>

/// Nothing grows on a lake's shore up to this height.
#define SHORE_M 0.3

static int flat_lake_count(const scarp_terrain *terrain) {
    return terrain->lakes ? terrain->lakes->count : 0;
}

bool terrain_has_cover(const scarp_terrain *terrain) {
    return terrain->cover_changes.revision > 0 || flat_lake_count(terrain) > 0;
}

/// Writes the texels of either the control map, or heights that are NaN in holes.
static void fill_blocks(scarp_terrain *terrain, int level, scarp_box box, control_texel *texels,
                        float *heights_m) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(&terrain->source, level);
    raster_grid grid = {.spacing_m = spacing_m, .filter_m = fmax(spacing_m.x, spacing_m.z)};
    for (int64_t z = box.min.z; z < box.max.z; z += RASTER_BLOCK) {
        for (int64_t x = box.min.x; x < box.max.x; x += RASTER_BLOCK) {
            cover_sample samples[RASTER_BLOCK * RASTER_BLOCK];
            grid.box =
                box_intersect(box, (scarp_box){{x, z}, {x + RASTER_BLOCK, z + RASTER_BLOCK}});
            pthread_mutex_lock(&terrain->tiles_lock);
            bool touched = raster_cover(&terrain->decals, &grid, samples);
            pthread_mutex_unlock(&terrain->tiles_lock);
            int64_t cols = box_width(grid.box);
            for (int64_t i = 0; touched && i < box_area(grid.box); i++) {
                ptrdiff_t at = index_in(box, x + i % cols, z + i / cols);
                if (texels) {
                    texels[at] = control_texel_of(&samples[i], grid.filter_m);
                } else if (samples[i].hole_m > 0) {
                    heights_m[at] = NAN;
                }
            }
        }
    }
}

static void fill_control(void *user, int level, scarp_box box, void *texels) {
    memset(texels, 0, (size_t)box_area(box) * sizeof(control_texel));
    fill_blocks(user, level, box, texels, NULL);
}

void terrain_cut_holes(scarp_terrain *terrain, int level, scarp_box box, float *heights_m) {
    if (terrain->has_holes) {
        fill_blocks(terrain, level, box, NULL, heights_m);
    }
}

static cover_sample sample_at(scarp_terrain *terrain, scarp_vec2 at_m) {
    cover_sample sample = UNTOUCHED_COVER;
    raster_grid grid = raster_point(at_m);
    pthread_mutex_lock(&terrain->tiles_lock);
    raster_cover(&terrain->decals, &grid, &sample);
    pthread_mutex_unlock(&terrain->tiles_lock);
    return sample;
}

double terrain_inside_hole_m(scarp_terrain *terrain, scarp_vec2 at_m) {
    return terrain->has_holes ? sample_at(terrain, at_m).hole_m : -INFINITY;
}

/// The level of the highest lake whose outline holds a point, or NaN. Sets `*removed` if `id` is
/// given, and was removed there.
static double lake_level_m(scarp_terrain *terrain, scarp_vec2 at_m, const uint64_t *id,
                           bool *removed) {
    double level_m = flat_lakes_level_m(terrain->lakes, at_m);
    raster_grid grid = raster_point(at_m);
    size_t next = 0;
    pthread_mutex_lock(&terrain->tiles_lock);
    for (const decal *own;
         (own = decals_next(&terrain->decals, (scarp_area){at_m, at_m}, &next));) {
        float inside_m = 0;
        if (own->kind == DECAL_LAKE) {
            raster_lake(&terrain->decals, next - 1, &grid, &inside_m);
            level_m = inside_m > 0 ? fmax(level_m, own->level_m) : level_m;
        } else if (own->kind == DECAL_REMOVAL && id && own->id == *id) {
            *removed = true;
        }
    }
    pthread_mutex_unlock(&terrain->tiles_lock);
    return level_m;
}

static double growth(void *user, scarp_vec3 foot_m, uint64_t id) {
    if (!terrain_has_cover(user)) {
        return 1;
    }
    bool removed = false;
    double level_m = lake_level_m(user, on_ground_plane(foot_m), &id, &removed);
    return removed || foot_m.y < level_m + SHORE_M
               ? 0
               : sample_at(user, on_ground_plane(foot_m)).growth;
}

scarp_cover terrain_cover_at(scarp_terrain *terrain, scarp_vec2 at_m, double ground_m) {
    scarp_cover found = {.growth = 1, .lake_m = NAN};
    if (!terrain_has_cover(terrain) || !isfinite(at_m.x + at_m.z)) {
        return found;
    }
    cover_sample sample = sample_at(terrain, at_m);
    for (int i = 0; i < PAINT_LAYERS; i++) {
        found.paint = sample.paint[i] > sample.paint[found.paint] ? i : found.paint;
    }
    found.paint_share = sample.paint[found.paint];
    found.hole = sample.hole_m > 0;
    double level_m = lake_level_m(terrain, at_m, NULL, NULL);

    if (sample.river > 0.45F && !(level_m > ground_m + sample.river_depth_m)) {
        level_m = ground_m + sample.river_depth_m;
        found.flow_m_s = (scarp_vec2){cosf(sample.flow_rad), sinf(sample.flow_rad)};
    }
    found.lake_m = ground_m >= level_m ? NAN : level_m;
    found.growth = ground_m < level_m + SHORE_M ? 0 : sample.growth;
    return found;
}

static int changed_areas(void *user, uint64_t *revision, scarp_area *areas_m, int capacity) {
    return change_log_read(&((scarp_terrain *)user)->cover_changes, revision, areas_m, capacity);
}

static bool changed(void *user, uint64_t *revision, scarp_area *area_m) {
    return changed_areas(user, revision, area_m, 1) > 0;
}

static bool find_holes(void *user, scarp_area *area_m) {
    scarp_terrain *terrain = user;
    if (!terrain->has_holes) {
        return false;
    }
    pthread_mutex_lock(&terrain->tiles_lock);
    *area_m = terrain->holes_m;
    pthread_mutex_unlock(&terrain->tiles_lock);
    return true;
}

static int list_lakes(void *user, lake_bounds lakes[LAKE_LIMIT]) {
    scarp_terrain *terrain = user;
    int count = 0;
    for (; count < flat_lake_count(terrain); count++) {
        const flat_lake *own = &terrain->lakes->items[count];
        lakes[count] = (lake_bounds){(size_t)count, own->area_m, own->level_m, true};
    }
    pthread_mutex_lock(&terrain->tiles_lock);
    for (size_t i = 0; i < terrain->decals.count && count < LAKE_LIMIT; i++) {
        const decal *own = &terrain->decals.items[i];
        if (own->kind == DECAL_LAKE) {
            lakes[count++] = (lake_bounds){i, own->area_m, own->level_m, false};
        }
    }
    pthread_mutex_unlock(&terrain->tiles_lock);
    return count;
}

static void fill_lake(void *user, const lake_bounds *lake, uint8_t *mask) {
    scarp_terrain *terrain = user;
    if (lake->is_flat) {
        memcpy(mask, terrain->lakes->items[lake->key].mask, sizeof terrain->lakes->items[0].mask);
        return;
    }
    scarp_area area_m = lake->area_m;
    scarp_vec2 step_m = {(area_m.max.x - area_m.min.x) / LAKE_MASK_SIZE,
                         (area_m.max.z - area_m.min.z) / LAKE_MASK_SIZE};
    raster_grid grid = {.origin_m = {area_m.min.x + step_m.x / 2, area_m.min.z + step_m.z / 2},
                        .spacing_m = step_m,
                        .filter_m = fmax(step_m.x, step_m.z)};
    memset(mask, 0, (size_t)LAKE_MASK_SIZE * LAKE_MASK_SIZE);
    pthread_mutex_lock(&terrain->tiles_lock);
    // Another thread may have undone the lake since it was listed.
    for (int z = 0; z < LAKE_MASK_SIZE && lake->key < terrain->decals.count; z++) {
        float inside_m[LAKE_MASK_SIZE];
        grid.box = (scarp_box){{0, z}, {LAKE_MASK_SIZE, z + 1}};
        raster_lake(&terrain->decals, lake->key, &grid, inside_m);
        for (int x = 0; x < LAKE_MASK_SIZE; x++) {
            mask[z * LAKE_MASK_SIZE + x] = edge_byte(inside_m[x], grid.filter_m);
        }
    }
    pthread_mutex_unlock(&terrain->tiles_lock);
}

static uint8_t *encode_shapes(void *user, size_t *size_bytes) {
    scarp_terrain *terrain = user;
    pthread_mutex_lock(&terrain->editing_lock);
    uint8_t *bytes = decals_encode(&terrain->decals, 0, size_bytes);
    pthread_mutex_unlock(&terrain->editing_lock);
    return bytes;
}

scarp_cover_source terrain_cover_source(scarp_terrain *terrain) {
    const scarp_source *heights = &terrain->source;
    scarp_source control = {.fill = fill_control,
                            .user = terrain,
                            .spacing_m = heights->spacing_m,
                            .cols = heights->cols,
                            .rows = heights->rows,
                            .finest_level = heights->finest_level,
                            .changed = changed,
                            .changed_areas = changed_areas};
    if (terrain_has_features(terrain)) {
        features_make_cover(&terrain->features, heights);
    }
    return (scarp_cover_source){control,
                                growth,
                                find_holes,
                                list_lakes,
                                fill_lake,
                                encode_shapes,
                                terrain_has_features(terrain) ? &terrain->features.cover : NULL};
}
