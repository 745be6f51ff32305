// From map metres to drawn metres, both relative to the eye: see curvature_terms and
// curvature_to_drawn in renderer/base/curvature.h.

#include "gl/curvature_constants.h"

vec3 scarp_curve(vec4 terms[SCARP_CURVATURE_VEC4S], vec3 map_m) {
    float x = clamp(map_m.x, -terms[4].w, terms[4].w);
    float z = clamp(map_m.z, -terms[4].w, terms[4].w);
    vec2 shift_m = map_m.x * terms[0].xy + map_m.z * terms[0].zw +
                   x * x * (terms[1].xy + x * terms[2].zw + z * terms[3].xy) + x * z * terms[1].zw +
                   z * z * (terms[2].xy + x * terms[3].zw + z * terms[4].xy);
    vec2 ground_m = map_m.xz + shift_m;
    return vec3(ground_m.x, map_m.y - terms[4].z * dot(ground_m, ground_m), ground_m.y);
}
