// A clipmap whose levels live in wrapping textures: heights, other values, or colours.
#pragma once

#include "gl/terrain_mesh.h"
#include "gl/upload.h"

typedef struct layer {
    clipmap map;
    wrap_texture textures[MAX_LEVELS]; ///< Beside `map.levels`; zero while a level has no storage.
    terrain_mesh *mesh; ///< Hears of every height that arrives. NULL for other layers.
    bool has_floats;    ///< Rather than colours.
    uploader *uploads;
    job_system *jobs;
} layer;

/// Set the fields from `mesh` on first. Free it even on failure; that frees the mesh too.
scarp_status layer_init(layer *self, const scarp_source *source, const scarp_renderer_desc *desc,
                        scarp_error *error);
void layer_free(layer *self);

/// For a point `p` relative to `eye_m`, a level's texture coordinates are `p.xz * out.xy + out.zw`.
void level_mapping(const level *lv, scarp_vec3 eye_m, float out[4]);
