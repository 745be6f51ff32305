// A cache of the clouds by direction. Only the tiles in view are baked, and for a long lens the
// texture is a wrapping window onto a finer panorama, as a clipmap level is onto the terrain.
//
// From under the layer, it is laid out around an anchor and reprojected as the eye moves, which is
// exact for the layer's middle. Each tile is baked again when the rest has drifted too far.
#pragma once

#include "base/projection.h"
#include "gl/state.h"

enum { PANORAMA_COLUMNS = 32, PANORAMA_ROWS = 8 };

/// What a tile shows.
typedef struct cloud_view {
    scarp_vec3 eye_km;  ///< Its height counts from the layer's base.
    double bearing_rad; ///< Of the sun.
    double growth;      ///< As in `cloud_layer`.

} cloud_view;

/// Where the tiles lie.
typedef struct panorama_layout {
    scarp_vec3 anchor_km;
    double dip_sine; ///< Of the horizon, which is the row at 0.
    scarp_vec2 zoom; ///< The texture's widths in a turn, and heights from horizon to zenith.
    bool is_whole;   ///< It has room for every height above the horizon, as reflections need.
} panorama_layout;

typedef struct panorama_tile {
    int column, row;
    bool is_baked;
    cloud_view shown;
} panorama_tile;

typedef struct cloud_panorama {
    GLuint texture, framebuffer;
    int rows;
    panorama_layout layout;
    cloud_view latest;
    panorama_tile tiles[PANORAMA_ROWS][PANORAMA_COLUMNS];
} cloud_panorama;

typedef struct panorama_request {
    const projection *view;
    cloud_view clouds;
    double dip_sine, shown_dip_sine; ///< Where the horizon is baked, and where it is drawn.
    double error_px;                 ///< How far parts of a cloud may drift before a bake.
    bool is_reflected;
    int most_rows;
    GLuint weather;
} panorama_request;

extern const program_desc CLOUDS_PROGRAM;

/// Bakes what is missing. Start from all zeros.
void cloud_panorama_update(cloud_panorama *self, gl_state *gl, const panorama_request *wanted);

/// Sets `u_cloud_shift_km` in the current program, and binds the texture.
void cloud_panorama_bind(const cloud_panorama *self, gl_state *gl);

void cloud_panorama_free(cloud_panorama *self, gl_state *gl);
