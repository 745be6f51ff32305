// Finds the triangles for one upright slice of the screen, by walking the bisection from the eye
// outward and splitting only what can be seen.
//
// Slices share nothing, so each can have a thread. The few triangles that cross from one slice to
// the next are found, and drawn, twice.
#pragma once

#include "mesh/batcher.h"
#include "mesh/frustum.h"
#include "software/diamonds.h"

enum { TRIANGLES_PER_DIAMOND = 4 };

typedef struct screen_slice_input {
    const projection *view;
    const resident_surface *ground;
    bool keep_hidden;
    bool has_holes;
    scarp_area holes_m; ///< Relative to the eye.
    int slice_count;
} screen_slice_input;

typedef struct slice_triangle {
    uint32_t corners[3];
    batch_id batch;
} slice_triangle;

typedef struct screen_slice {
    vec3 *vertices;
    slice_triangle *triangles;
    uint32_t vertex_count, triangle_count;
    batcher sorting;

    diamonds set;
    const resident_surface *ground;
    horizon skyline;
    frustum limits;
    float edge_on_rad;
} screen_slice;

/// For slice `index`, counted from the left. Returns false if memory runs out.
bool screen_slice_select(screen_slice *slice, const screen_slice_input *input, int index);
void screen_slice_free(screen_slice *slice);
