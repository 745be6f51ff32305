// What is resident of a terrain's cover: the control map, whose levels follow those of the heights,
// the paints' textures and the lakes' outlines. It holds nothing until the cover is first edited.
#pragma once

#include "base/cover_source.h"
#include "gl/follower.h"
#include "gl/paint_textures.h"

typedef struct lake_texture {
    lake_bounds bounds;
    GLuint mask;
} lake_texture;

/// Encloses all of some kind of cover that there ever was.
typedef struct cover_bounds {
    scarp_area area_m;
    double near_m, far_m; ///< From the eye to the ground there, as shown.
} cover_bounds;

typedef struct cover_layer {
    const scarp_cover_source *source; ///< NULL if the heights have none.
    scarp_renderer_desc streaming;    ///< Only its numbers are used.
    uint64_t revision;
    cover_bounds edited, holes;
    bool has_holes;

    layer control;
    GLuint blank; ///< Stands in while no level has arrived.
    paint_textures paints;
    lake_texture lakes[LAKE_LIMIT];
    bool has_listed;
    int lake_count;
} cover_layer;

/// The descriptor has its defaults filled in. Free it even on failure.
scarp_status cover_layer_init(cover_layer *self, const scarp_renderer_desc *desc, uploader *uploads,
                              scarp_error *error);
void cover_layer_free(cover_layer *self);

static inline bool cover_layer_is_used(const cover_layer *self) {
    return self->control.map.workers;
}

/// Asks the source what has changed. Call it outside the uploader's frame.
scarp_status cover_layer_refresh(cover_layer *self, scarp_error *error);

/// Finds the distances to the cover, once the heights have been updated.
void cover_layer_measure(cover_layer *self, const clipmap *heights, const projection *view);

/// What a program needs to draw the cover on ground between two distances. Discarding pixels turns
/// early depth tests off, so only ground that may have a hole does it.
unsigned cover_layer_features(const cover_layer *self, double near_m, double far_m);

/// The texels of a level that the cover may have touched.
scarp_box cover_layer_box(const cover_layer *self, int index);

/// Sets what shaders/mesh/control_map.glsl reads, in the current program.
void cover_layer_bind(const cover_layer *self, const clipmap *heights, lod_stage levels,
                      scarp_vec3 eye_m, gl_state *gl, struct batch_block *block);
