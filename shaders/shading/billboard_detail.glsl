// Grass and pebbles on near ground. They stand up, whereas a flat texture smears at a low angle.
// So each cell of a grid that is fixed to the world shows them on a billboard through its middle.

#include "gl/random.glsl"
#include "gl/view_block.h"
#include "shading/detail_texture.glsl"
#include "shading/look_block.h"
#include "shading/surface.glsl"

// `cell_m` is a power of two, up to 64.
vec2 billboard_read(vec3 ray_m, float cell_m, float pixel_m) {
    vec2 cell = floor((u_eye_rest_m.xz + ray_m.xz) / cell_m);
    vec2 middle_m = (cell + 0.5) * cell_m - u_eye_rest_m.xz;
    float square = dot(middle_m, middle_m) + 1e-6;
    vec3 met_m = ray_m * (square / max(dot(ray_m.xz, middle_m), 0.1 * square));
    float across_m = dot(met_m.xz, vec2(-middle_m.y, middle_m.x)) * inversesqrt(square);
    ivec2 number = (ivec2(cell) + ivec2(u_eye_whole_m.xz / cell_m)) & 8191;
    vec2 shift_m = 64.0 * random4(number, floatBitsToInt(cell_m)).xy;
    float squash = clamp(0.5 * cell_m, 1.0, 2.0); // or far blades would be as tall as reeds
    detail_place place =
        detail_find(shift_m + vec2(0.0, squash * u_eye_whole_m.y),
                    vec2(across_m, squash * (met_m.y + u_eye_rest_m.y)), vec2(0.0), pixel_m);
    vec4 both = textureLod(u_detail, vec3(place.at, BILLBOARD_LAYER), 0.0);
    return mix(both.xy, both.zw, place.coarse) - 0.5;
}

// Returns the share of the flat detail that still shows.
float add_billboard_detail(inout surface own, vec3 position_m, float amount) {
    float distance_m = length(position_m);
    float pixel_m = distance_m * u_pixel;
    float sine = max(-dot(own.normal, position_m) / distance_m, 0.04);
    // Two sizes of cell, of which the smaller is 7 to 14 pixels deep.
    float octave = log2(clamp(14.0 * pixel_m / sine, 0.07, 30.0));
    float cell_m = exp2(floor(octave));
    vec2 weights = normalize(vec2(1.0 - fract(octave), fract(octave)));
    float texel_m = 0.85 * pixel_m + 0.003;
    vec2 found = weights.x * billboard_read(position_m, cell_m, texel_m) +
                 weights.y * billboard_read(position_m, 2.0 * cell_m, texel_m);

    float blades = found.x * (0.4 + 0.6 / (1.0 + 0.01 * distance_m * distance_m));
    float share = (1.0 - smoothstep(0.6, 0.9, sine)) * smoothstep(0.12, 0.3, own.kind) *
                  smoothstep(0.65, 0.8, own.normal.y) * amount *
                  (1.0 - smoothstep(0.55, 1.0, distance_m / BILLBOARD_TO_M));
    vec3 change =
        mix(blades * vec3(2.4, 2.0, 1.5), vec3(2.8 * found.y), smoothstep(0.42, 0.58, own.kind));
    own.albedo *= max(1.0 + share * change, 0.1);
    return 1.0 - share * (0.55 - 0.6 * sine);
}
