/// The bookkeeping of one clipmap level: a square window onto an endless grid, stored so that
/// texel `t` lives at `t mod size`. A plain value, with no allocation and no GL.
#ifndef SCARP_BOUNDS_H
#define SCARP_BOUNDS_H

#include <scarp/base.h>

typedef struct scarp_bounds_desc {
    int32_t size_texels;     ///< Default 1024.
    scarp_texel centre;      ///< Kept if it is a multiple; else reached from 0 as by a move.
    int32_t multiple_texels; ///< The step by which the window moves. 0 acts as 1.
    double metres_per_texel; ///< Default 1.
} scarp_bounds_desc;

/// The window is [centre - size / 2, centre + size / 2). Read the fields; change them by moving.
typedef struct scarp_bounds {
    scarp_texel centre;
    int32_t size_texels, multiple_texels;
    double metres_per_texel;
} scarp_bounds;

/// What a move brought in: exactly the new window less the old one.
typedef struct scarp_strips {
    int count; ///< 0 to 2. A jump of a whole window or more gives one strip, the whole window.
    scarp_box boxes[2];
    scarp_box untouched; ///< What the old and new windows share; all zeros if nothing.
} scarp_strips;

/// A box that crosses no seam, and where it lives in the texture.
typedef struct scarp_region {
    scarp_box world, texture;
} scarp_region;

typedef struct scarp_regions {
    int count; ///< 0 to 4.
    scarp_region regions[4];
} scarp_regions;

/// The default settings: 1024 texels of 1 m, centred on (0, 0), moving in steps of 4.
SCARP_API scarp_bounds_desc scarp_bounds_defaults(void);

/// Makes a window. NULL gives the default settings.
SCARP_API scarp_bounds scarp_bounds_make(const scarp_bounds_desc *desc);

/// Moves the window toward `wanted` and returns what came into it. On each axis the centre stays
/// while `-multiple <= wanted - centre < multiple`, and else takes the fewest steps that make it
/// so. Coordinates are clamped to 2^60 texels either side of zero.
SCARP_API scarp_strips scarp_bounds_move(scarp_bounds *bounds, scarp_texel wanted);

/// The same toward the texel nearest to `wanted_m`. A NaN leaves the window where it is.
SCARP_API scarp_strips scarp_bounds_move_m(scarp_bounds *bounds, scarp_vec2 wanted_m);

/// Clamps `box` to the window and cuts it at the texture's seams.
SCARP_API scarp_regions scarp_bounds_wrap(const scarp_bounds *bounds, scarp_box box);

/// The same for an area, rounded outward to whole texels.
SCARP_API scarp_regions scarp_bounds_wrap_m(const scarp_bounds *bounds, scarp_area area_m);

/// The window in texels.
SCARP_API scarp_box scarp_bounds_window(const scarp_bounds *bounds);

/// The window in metres.
SCARP_API scarp_area scarp_bounds_window_m(const scarp_bounds *bounds);

/// How far from the last wanted point, along either axis, the window is sure to reach.
SCARP_API double scarp_bounds_safe_distance_m(const scarp_bounds *bounds);

#endif
