// Projects a point of the terrain or the sea, and clips it to the ground that there is.

#include "gl/curvature.glsl"

#include "gl/view_block.h"
#include "mesh/batch_block.h"

#ifndef CLIP_COUNT
#define CLIP_COUNT 4
#endif
out float gl_ClipDistance[CLIP_COUNT];

#ifdef COVER
centroid out vec4 v_control_places; // for control_map.glsl
#endif

// Batches use different programs, and must still meet without a crack.
invariant gl_Position;

// `position_m` is on the map, relative to the eye, and not exaggerated.
void clip_to_drawn(vec3 position_m) {
#ifdef ROUND
    gl_Position = u_to_clip * vec4(scarp_curve(u_curvature, position_m), 1.0);
#else
    gl_Position = u_to_clip * vec4(position_m, 1.0);
#endif
    gl_ClipDistance[0] = position_m.x - u_drawn_m.x;
    gl_ClipDistance[1] = position_m.z - u_drawn_m.y;
    gl_ClipDistance[2] = u_drawn_m.z - position_m.x;
    gl_ClipDistance[3] = u_drawn_m.w - position_m.z;
#ifdef COVER
    v_control_places = vec4(position_m.xz * u_control_mappings[0].xy + u_control_mappings[0].zw,
                            position_m.xz * u_control_mappings[1].xy + u_control_mappings[1].zw);
#endif
}
