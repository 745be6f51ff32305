// Finds the triangles for one band of the screen, by walking the bisection from the eye outward and
// splitting only what can be seen.
//
// A sector covers its whole band without help, so sectors can be planned side by side. The few
// triangles that cross from one band to the next are found, and drawn, twice.
#pragma once

#include "mesh/roam/batches.h"
#include "mesh/roam/diamonds.h"

enum { FRUSTUM_SIDES = 4, TRIANGLES_PER_DIAMOND = 4 };

typedef struct sector_input {
    const projection *view;
    const surface *ground;
    const rings *heights, *imagery;
    bool keep_hidden;
    int band_count;
} sector_input;

typedef struct sector {
    vec3 *vertices;
    uint32_t vertex_count;
    batcher sorter; ///< Has the triangles.

    diamonds set;
    const surface *ground;
    horizon sky;
    vec3 sides[FRUSTUM_SIDES]; ///< Normals that point into the band.
    float edge_on_rad;
} sector;

/// Plans band `index`, counted from the left. Returns false if memory runs out.
bool sector_plan(sector *band, const sector_input *input, int index);
void sector_free(sector *band);
