// What a terrain tells a renderer besides its heights: paint, holes, lakes and where plants may
// grow. Every callback is safe from any thread, and reads no heights.
#pragma once

#include "base/land_cover.h"

enum { PAINT_LAYERS = 8, LAKE_LIMIT = 256, LAKE_MASK_SIZE = 128 };

/// A signed distance is stored from this many texels outside an edge, as 0, to as many inside.
#define EDGE_RANGE_TEXELS 2.0

/// A texel of the control map; shaders/shading/paint.glsl reads it. All zeros is untouched ground.
/// A layer from 8 up is a river, and the other seven bits are the bearing of its flow.
typedef struct control_texel {
    uint8_t layers;  ///< The strongest paint layer, and 16 times the next.
    uint8_t painted; ///< The share of the ground under paint.
    uint8_t shares;  ///< In 15ths: the next layer's share of the paint, and 16 times the thinning.
    uint8_t hole;    ///< The signed distance to a hole's edge.
} control_texel;

typedef struct lake_bounds {
    size_t key; ///< For `fill_lake`. It holds until the control map changes within the area.
    scarp_area area_m;
    double level_m;
    bool is_flat; ///< The heights hold its surface and not its bed, so it counts as deep.
} lake_bounds;

typedef struct scarp_cover_source {
    /// Has the grid of the heights. Its `changed` reports every edit that is not one of heights,
    /// and so is false until there is one. Its `user` goes to the callbacks below.
    scarp_source control;

    /// The chance, from 0 to 1, that the plant or stone `id` is left standing at `foot_m`.
    double (*growth)(void *user, scarp_vec3 foot_m, uint64_t id);

    /// Returns whether there has ever been a hole. If so, `area_m` encloses them all.
    bool (*find_holes)(void *user, scarp_area *area_m);

    /// Returns how many there are.
    int (*list_lakes)(void *user, lake_bounds lakes[LAKE_LIMIT]);

    /// Writes the signed distance to the outline, at the centres of a square grid over the area.
    void (*fill_lake)(void *user, const lake_bounds *lake, uint8_t *mask);

    /// Returns all shapes as `scarp_provenance` has them, to be freed; NULL if memory runs out.
    uint8_t *(*encode_shapes)(void *user, size_t *size_bytes);

    const land_cover_source *land; ///< NULL if the terrain has no map features.
} scarp_cover_source;

static inline uint64_t source_world_key(const scarp_source *heights) {
    return heights->cover && heights->cover->land ? heights->cover->land->world_key : 0;
}
