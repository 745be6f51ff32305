// A cache of the clouds by direction. Only the tiles in view are baked, and for a long lens the
// texture is a wrapping window onto a finer panorama, as a clipmap level is onto the terrain.
#pragma once

#include "base/projection.h"
#include "gl/program_cache.h"

enum { PANORAMA_COLUMNS = 32, PANORAMA_ROWS = 8 };

/// All that a tile depends on.
typedef struct panorama_params {
    scarp_vec3 eye_km;  ///< Its height counts from the layer's base.
    double bearing_rad; ///< Of the first column, which the light comes from.
    double dip_sine;    ///< Of the horizon, which is the row at 0.
    scarp_vec2 zoom;    ///< The texture's widths in a turn, and heights from horizon to zenith.
} panorama_params;

typedef struct panorama_tile {
    int column, row;
    bool is_baked;
} panorama_tile;

typedef struct cloud_panorama {
    GLuint texture;
    int rows;
    panorama_params params;
    bool is_whole; ///< It holds every height above the horizon, as reflections need.
    panorama_tile tiles[PANORAMA_ROWS][PANORAMA_COLUMNS];
} cloud_panorama;

typedef struct panorama_request {
    const projection *view;
    panorama_params params;                   ///< Without the zoom, which is chosen for the view.
    double shown_bearing_rad, shown_dip_sine; ///< Where the first column and the horizon are drawn.
    int most_rows;
    GLuint weather;
} panorama_request;

/// Bakes what is missing, through the bound framebuffer. Start from all zeros.
bool cloud_panorama_update(cloud_panorama *self, program_cache *programs,
                           const panorama_request *wanted, scarp_error *error);
void cloud_panorama_free(cloud_panorama *self);
