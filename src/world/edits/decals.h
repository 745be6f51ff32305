// Edits that change what covers the ground, as they are stored: a list of shapes, oldest first.
// They are rasterised for each level that asks, so an edge is as sharp as the level allows.
#pragma once

#include "base/cover_source.h"

enum { DECAL_LIMIT = 1 << 18, DECAL_POINT_LIMIT = 1 << 20, PATH_POINT_LIMIT = 4096 };

/// A decal's points are within this of the origin.
#define DECAL_REACH_M 1e15

/// Nothing grows this near to a hole.
#define HOLE_MARGIN_M 1.0

/// The edit file holds these numbers.
typedef enum decal_kind {
    DECAL_PAINT,
    DECAL_ROAD,
    DECAL_CLEAR,
    DECAL_HOLE,
    DECAL_LAKE,
    DECAL_ERASE,
    DECAL_REMOVAL,
    DECAL_RIVER,
    DECAL_KIND_COUNT,
} decal_kind;

/// The ground within `radius_m` of a point or a path.
typedef struct decal {
    uint32_t kind, layer, point_count;
    double radius_m, strength;
    double level_m; ///< Of a lake.
    uint64_t id;    ///< Of what a removal takes away.

    size_t first_point;
    int lake_count; ///< Up to and with this decal.
    scarp_area area_m;
    scarp_area run_m; ///< In the first of each run of decals: encloses them all.
} decal;

/// All zeros is empty. Undo lowers `count`; the decals beyond it stay until another is added.
typedef struct decal_list {
    decal *items;
    size_t count, capacity;
    scarp_vec2 *points_m;
    size_t point_capacity;
} decal_list;

/// Checks the limits and makes room, so that adding cannot fail.
scarp_status decals_reserve(decal_list *list, const decal *next, scarp_error *error);

/// Where the points of the next decal are to be written, before it is added.
scarp_vec2 *decals_next_points(const decal_list *list);

/// Takes the fields up to `id`, and works the others out.
const decal *decals_add(decal_list *list, decal added);

/// The first decal from index `*next` on that touches an area, or NULL. Advances `*next` past it.
const decal *decals_next(const decal_list *list, scarp_area area_m, size_t *next);

void decals_free(decal_list *list);
