// Reads the aerial-perspective volume (Hillaire 2020), which lies over the whole picture. It holds
// the haze's colour. Transmittance has a closed form, and would band if it were interpolated.

#include "gl/view_block.h"
#include "shading/aerial_constants.h"
#include "shading/lighting.glsl"

uniform sampler3D u_volume;

vec2 place_in_picture(vec2 clip) {
    return clip * u_to_picture.xy + u_to_picture.zw;
}

scarp_air air_in_volume(vec3 position_m, vec3 drawn_m, vec2 in_picture) {
    float slice = 0.5 * log2(dot(drawn_m, drawn_m) / (AERIAL_FIRST_M * AERIAL_FIRST_M)) / AERIAL_OCTAVES;
    vec3 haze = textureLod(u_volume, vec3(in_picture, (slice + 0.5) / float(AERIAL_SLICES)), 0.0).rgb;
    vec3 clarity = scarp_clarity(position_m, drawn_m);
    return scarp_air(haze * (1.0 - clarity), clarity);
}
