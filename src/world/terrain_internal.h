// The inside of a terrain. Heights flow from the base or the procedural land, through invented
// detail, which gives `ground`, and through the edits, which gives `source`.
#pragma once

#include "world/change_log.h"
#include "world/drainage/drainage.h"
#include "world/edits/edit_file.h"
#include "world/edits/history.h"
#include "world/flat_lakes.h"
#include "world/procedural/detail.h"
#include "world/procedural/land.h"
#include "world/queries/query_cache.h"

#include <scarp/terrain.h>

struct scarp_terrain {
    land world;
    drainage rivers; ///< Of world 2.
    feature_layer features;
    detail fine_detail;
    scarp_source ground, source;
    terrain_identity identity;

    /// Held through a whole dab, undo, save or load. It guards `history` and `saved_state`.
    pthread_mutex_t editing_lock;
    edit_history history;
    uint64_t saved_state;

    /// Held only briefly. Either lock is enough to read the edits, and it takes both to change
    /// them.
    pthread_mutex_t tiles_lock;
    edit_tiles tiles;
    decal_list decals;
    size_t baked_decal_count; ///< The first are the base's own.
    atomic_bool has_holes;    ///< Or once had.
    scarp_area holes_m;       ///< Encloses them.

    flat_lakes *lakes;    ///< Those of the base, or NULL. They never change.
    _Atomic double sea_m; ///< NaN for none.
    scarp_cover_source cover;
    change_log cover_changes;

    change_log changes;
    query_cache cache;
};

static inline bool terrain_has_features(const scarp_terrain *terrain) {
    return terrain->features.source.visit;
}

/// Adds the edits from `first_layer` up to a box of the ground's heights.
void terrain_add_edits(scarp_terrain *terrain, int first_layer, int level, scarp_box box,
                       float *heights_m);

/// The ground that a tile affects.
scarp_area terrain_footprint_m(const scarp_terrain *terrain, const edit_tile *tile);

/// Tells renderers that some decals have come or gone.
void terrain_log_decals(scarp_terrain *terrain, const decal_list *list, size_t from, size_t to);

/// Starts a new terrain with the paint, holes and lakes that its base has.
scarp_status terrain_load_baked_decals(scarp_terrain *terrain, scarp_error *error);

/// Call it once `source` has its grid.
scarp_cover_source terrain_cover_source(scarp_terrain *terrain);

/// Whether there are lakes, or edits other than of heights.
bool terrain_has_cover(const scarp_terrain *terrain);

/// `scarp_terrain_cover` without the sea or the map, and with a flow of unit length, where the
/// ground is at `ground_m`.
scarp_cover terrain_cover_at(scarp_terrain *terrain, scarp_vec2 at_m, double ground_m);

/// How far a point is inside a hole, or less; negative outside.
double terrain_inside_hole_m(scarp_terrain *terrain, scarp_vec2 at_m);

/// Sets the heights that are in holes to NaN.
void terrain_cut_holes(scarp_terrain *terrain, int level, scarp_box box, float *heights_m);

/// `scarp_terrain_cast_ray` without the skipping: the twin that tests and benchmarks compare with.
bool cast_ray_cell_by_cell(scarp_terrain *terrain, scarp_vec3 from_m, scarp_vec3 direction,
                           double reach_m, scarp_hit *hit);
