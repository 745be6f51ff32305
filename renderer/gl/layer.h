// A clipmap whose levels live in wrapping textures.
#pragma once

#include "base/projection.h"
#include "clipmap/clipmap.h"
#include "gl/upload.h"
#include "mesh/roam/error_pyramid.h"

typedef struct layer {
    clipmap map;
    wrap_texture textures[MAX_LEVELS]; ///< Beside `map.levels`; zero until a level is needed.
    relief reliefs[MAX_LEVELS];        ///< Only heights have them.
    texel_format format;
    uploader *uploads;
} layer;

/// `format` is TEXEL_R32F for heights and TEXEL_RGBA8 for imagery. Free it even on failure.
scarp_status layer_init(layer *self, const scarp_source *source, texel_format format,
                        uploader *uploads, const scarp_renderer_desc *desc, scarp_error *error);
void layer_free(layer *self);

/// How far the nearest resident ground is from the eye, as judged from a grid of samples that
/// reaches `reach_m` to each side. NaN if no level is resident there.
double layer_clearance_m(const layer *heights, const projection *view, double reach_m);

/// For a point `p` relative to `eye_m`, a level's texture coordinates are `p.xz * out.xy + out.zw`.
void level_mapping(const level *lv, scarp_vec3 eye_m, float out[4]);
