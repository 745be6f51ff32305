// Fills every slice of the aerial-perspective volume along one ray.

#include "shading/aerial_constants.h"
#include "shading/lighting.glsl"

in vec3 v_ray;
in vec2 v_map_ray;
layout(location = 0) out vec4 o_slices[AERIAL_SLICES];

void main() {
    for (int i = 0; i < AERIAL_SLICES; i++) {
        float depth_m = AERIAL_FIRST_M * exp2(AERIAL_OCTAVES * float(i)) / length(v_ray);
        vec3 drawn_m = depth_m * v_ray;
        float y_m = drawn_m.y + scarp_curvature[4].z * dot(drawn_m.xz, drawn_m.xz);
        o_slices[i] = vec4(scarp_haze(vec3(depth_m * v_map_ray, y_m).xzy, drawn_m), 1.0);
    }
}
