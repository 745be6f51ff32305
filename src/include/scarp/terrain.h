/// A terrain: a file, the procedural world or your own source, with invented detail and edits on
/// top. It needs no GL, and every call but `destroy` is safe from any thread, several at a time.
#ifndef SCARP_TERRAIN_H
#define SCARP_TERRAIN_H

#include <scarp/dataset.h>

typedef struct scarp_terrain scarp_terrain;

typedef struct scarp_terrain_desc {
    /// The ground, such as `scarp_dataset_heights`. Copied; its `user` must outlive the terrain.
    /// NULL gives the endless procedural world.
    const scarp_source *base;
    uint64_t seed; ///< Of the procedural world and of invented detail.
    double detail; ///< Relief invented below the base's resolution: 0 for none, 1 for natural.
    /// The size of the queries' cache. Default 5 MiB; give 5 KiB for each place in steady use.
    size_t query_cache_bytes;
    /// Makes water of the largest wide flats that lie in hollows, as lakes do in surveyed heights.
    /// It reads up to 2 million texels, and is ignored for a base that is endless or has `request`.
    bool find_lakes;
    /// Optional, such as `scarp_dataset_features`. They decide what covers the ground, and shape
    /// the invented detail into lake beds and roads. Copied, like the base.
    const scarp_feature_source *features;
    /// Which procedural world. Default 1; 2 adds rivers, lakes and regions of climate to the same
    /// land.
    int world;
} scarp_terrain_desc;

/// Returns NULL on failure.
SCARP_API scarp_terrain *scarp_terrain_create(const scarp_terrain_desc *desc, scarp_error *error);
SCARP_API void scarp_terrain_destroy(scarp_terrain *terrain);

/// The source to give a renderer. It lives as long as the terrain.
SCARP_API const scarp_source *scarp_terrain_source(const scarp_terrain *terrain);

/// Its map, or the streams and lakes of world 2; NULL if it has neither.
SCARP_API const scarp_feature_source *scarp_terrain_features(const scarp_terrain *terrain);

/// Queries wait for a base that has `request`, and so are exact, until this turns that off. Then
/// heights, normals, slopes, rays and the player use the finest level that is ready, and see no
/// ground where none is. `scarp_terrain_read` and edits always wait.
SCARP_API void scarp_terrain_set_queries_wait(scarp_terrain *terrain, bool wait);

/// The height of the finest surface, which is the one drawn near the eye. NaN where there is none,
/// as in a hole.
SCARP_API double scarp_terrain_height_m(scarp_terrain *terrain, scarp_vec2 at_m);

/// The unit normal of that surface; straight up where there is none.
SCARP_API scarp_vec3 scarp_terrain_normal(scarp_terrain *terrain, scarp_vec2 at_m);

/// That surface's angle from level; NaN where there is none.
SCARP_API double scarp_terrain_slope_deg(scarp_terrain *terrain, scarp_vec2 at_m);

/// Writes the texels of `box` on `level` of the terrain's source, north row first, with NaN outside
/// its extent and in holes: a height field for a physics engine.
SCARP_API scarp_status scarp_terrain_read(scarp_terrain *terrain, int level, scarp_box box,
                                          float *heights_m, scarp_error *error);

/// Tells the queries and the player of the sea that you draw; NaN for none. The procedural world
/// starts with one at 0 m, and any other terrain with none.
SCARP_API void scarp_terrain_set_sea(scarp_terrain *terrain, double level_m);

/// What is on the ground at a point.
typedef struct scarp_cover {
    int paint;          ///< The layer that covers most.
    double paint_share; ///< How much it covers; 0 where there is no paint.
    double growth;      ///< The share of plants and stones that are left, from 0 to 1.
    double lake_m;      ///< NaN unless a lake or a river is over the ground.
    bool hole;
    double water_m;      ///< The surface of any water; NaN where the ground is dry.
    scarp_vec2 flow_m_s; ///< Of that water.
    bool is_inland;      ///< A map's coastline keeps the sea out, however low the ground.
} scarp_cover;

SCARP_API scarp_cover scarp_terrain_cover(scarp_terrain *terrain, scarp_vec2 at_m);

typedef struct scarp_hit {
    scarp_vec3 at_m, normal;
    double distance_m;
} scarp_hit;

/// Finds where a ray is first on or under the finest surface, within `reach_m`, which is capped at
/// 1,000 km. `direction` may have any length, and `hit` may be NULL.
SCARP_API bool scarp_terrain_cast_ray(scarp_terrain *terrain, scarp_vec3 from_m,
                                      scarp_vec3 direction, double reach_m, scarp_hit *hit);

/// The same for a ray from the eye of a view that is drawn on `globe`. The direction and the
/// distances are as drawn, and the point that is hit is on the map.
SCARP_API bool scarp_terrain_pick(scarp_terrain *terrain, const scarp_globe *globe,
                                  scarp_vec3 eye_m, scarp_vec3 direction, double reach_m,
                                  scarp_hit *hit);

/// Whether the line between two points clears the ground. Either may lie on the surface.
SCARP_API bool scarp_terrain_line_of_sight(scarp_terrain *terrain, scarp_vec3 from_m,
                                           scarp_vec3 to_m);

typedef enum scarp_brush_kind {
    SCARP_BRUSH_RAISE,
    SCARP_BRUSH_LOWER,
    SCARP_BRUSH_SMOOTH,
    SCARP_BRUSH_FLATTEN,
    SCARP_BRUSH_PAINT, ///< Lays `paint` over the ground.
    SCARP_BRUSH_ROAD,  ///< Flattens, paints out to half the radius, and clears the banks.
    SCARP_BRUSH_CLEAR, ///< Takes a share of the plants and stones away.
    SCARP_BRUSH_HOLE,  ///< Cuts the ground away, out to the rim.
    SCARP_BRUSH_LAKE,  ///< Puts water at `target_m` over any lower ground, out to the rim.
    SCARP_BRUSH_ERASE, ///< Takes paint, clearings, holes and water away. Heights stay.
    /// Fills the hollow around `centre_m` with a lake, up to `target_m` or to its outlet if that is
    /// lower. It is refused unless ground within `radius_m` holds the water.
    SCARP_BRUSH_FILL,
    /// Cuts a bed along a path, as wide as the radius, in which water runs from the higher end and
    /// never uphill. The path's own heights are not used.
    SCARP_BRUSH_RIVER,
} scarp_brush_kind;

/// One dab of a round brush. It has its full effect out to half its radius, and none at the rim.
typedef struct scarp_brush {
    scarp_brush_kind kind;
    scarp_vec2 centre_m;
    double radius_m; ///< Required, but for a lake with a path; at most 100 km.
    /// Raise and lower: metres. The others: the share of the way, up to 1. Default 1.
    double strength;
    double target_m; ///< The height that flattening moves toward, or a lake's level.

    /// Up to 4,096 points to follow in place of `centre_m`; not for smoothing. Flattening and roads
    /// take their heights in place of `target_m`. For a lake they are a closed outline.
    const scarp_vec3 *path_m;
    int path_count;
    int paint; ///< The layer, from 0 to 7, of paint or of a road.
} scarp_brush;

/// Applies a dab, as part of the open stroke. A dab that fails changes nothing.
SCARP_API scarp_status scarp_terrain_edit(scarp_terrain *terrain, const scarp_brush *brush,
                                          scarp_error *error);

/// Removes the one plant or stone that has this id and foot, as part of the open stroke.
SCARP_API scarp_status scarp_terrain_remove_scatter(scarp_terrain *terrain, uint64_t id,
                                                    scarp_vec2 foot_m, scarp_error *error);

/// Closes the open stroke, so that its dabs are undone as one.
SCARP_API void scarp_terrain_end_stroke(scarp_terrain *terrain);

/// Each closes the open stroke first, and returns false if there is nothing to undo or redo.
SCARP_API bool scarp_terrain_undo(scarp_terrain *terrain);
SCARP_API bool scarp_terrain_redo(scarp_terrain *terrain);

/// Whether there are edits since the last save or load.
SCARP_API bool scarp_terrain_has_unsaved_edits(scarp_terrain *terrain);

/// Writes all edits to `path`. On failure, an earlier file there is left as it was.
SCARP_API scarp_status scarp_terrain_save_edits(scarp_terrain *terrain, const char *path,
                                                scarp_error *error);

/// Replaces all edits, and the undo history, with those in `path`. On failure nothing changes.
/// Edits of georeferenced ground go to their own place, on any terrain whose samples line up with
/// theirs. A file is refused if it was made for other ground, or is already baked into this.
SCARP_API scarp_status scarp_terrain_load_edits(scarp_terrain *terrain, const char *path,
                                                scarp_error *error);

typedef struct scarp_edits_info {
    bool has_place; ///< The file says where on the globe it was made.
    /// Of the endless tiles that it was made on. Opened there, they invent the same detail.
    bool has_start;
    scarp_degrees start;
    int world; ///< The procedural world that it was made in, or 0.
} scarp_edits_info;

/// All zeros if the file cannot be read.
SCARP_API scarp_edits_info scarp_edits_describe(const char *path);

#endif
