// A rough terrain with a formula for its height, for testing the renderer against.
#pragma once

#include <scarp/globe.h>
#include <scarp/source.h>

typedef struct hills {
    double spacing_m;
    int64_t cols, rows; ///< 0 for endless. The ground repeats every HILLS_PERIOD texels.
    double height_m;    ///< Roughly from the valleys to the tops.
    bool filtered;      ///< Coarse levels leave out what they cannot hold, and so differ from fine.
    scarp_box missing;  ///< Texels of level 0 with no data.
} hills;

enum { HILLS_PERIOD = 4096 };

/// A small body under a map that is shrunk, sheared and bent by every term.
extern const scarp_globe DISTORTED_GLOBE;

/// The source keeps the pointer.
scarp_source hills_source(hills *ground);

/// The triangulated surface of level 0; NaN outside it.
double hills_surface_m(const hills *ground, double x_m, double z_m);
