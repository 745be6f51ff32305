// The scattered things that are in view, by the mesh that draws them. Calls no GL.
#pragma once

#include "base/projection.h"
#include "scatter/cells.h"

/// Two texels of a buffer texture: see shaders/scatter/scatter.vert.
typedef struct instance {
    vec3 foot_m; ///< From the eye.
    float height_m;
    float turn;
    float nearness; ///< 1 for the near form alone, and 0 for the far one.
    vec2 rise;
} instance;

/// Each form has a list, and then each far form. Together they fit the smallest buffer texture
/// that a driver may have.
enum { LIST_COUNT = FORM_COUNT + FAR_FORM_COUNT, MOST_INSTANCES = 32768 };

typedef struct roster {
    instance lists[LIST_COUNT][MOST_INSTANCES]; ///< Roughly nearest first.
    int counts[LIST_COUNT], total;
} roster;

void roster_clear(roster *seen);

/// Adds what is in view within `reach_m`. `near_scale` scales how far near forms are drawn.
void roster_add(roster *seen, const plots *field, const projection *view, float reach_m,
                float near_scale);
