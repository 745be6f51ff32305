// Packs two values of a detail pattern at two sizes: red and green at half the size of blue and
// alpha. One fetch can then fade from any power of two to the next, at any distance.
// For turf, stones and cliff they are the brightness, and how far it faces the light. The slope
// layer has the stones' slope in x and z.

#include "shading/detail_constants.h"

uniform sampler2D u_pattern;
uniform int u_layer;
uniform vec2 u_toward; // the light's bearing

in vec2 v_screen;
out vec4 o_detail;

vec2 values(vec2 place) {
    vec4 here = texture(u_pattern, place);
    vec4 east = textureOffset(u_pattern, place, ivec2(1, 0)) - here;
    vec4 south = textureOffset(u_pattern, place, ivec2(0, 1)) - here;
    vec4 facing = -u_toward.x * east - u_toward.y * south;
    return u_layer == TURF_LAYER     ? vec2(here.x, 0.45 * facing.x)
           : u_layer == STONES_LAYER ? vec2(here.y, 7.0 * facing.z)
           : u_layer == CLIFF_LAYER
               ? vec2(0.7 * here.w + 0.15 * here.x, 0.9 * here.w + 0.6 * facing.w)
               : 7.0 * vec2(east.z, south.z);
}

void main() {
    vec2 place = 0.5 + 0.5 * v_screen;
    o_detail = 0.5 + vec4(values(2.0 * place), values(place));
}
