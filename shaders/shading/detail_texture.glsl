// The detail texture, which detail_pack.frag lays out. Its scale is the power of two that suits the
// pixel's size, read from a float's exponent; the mantissa fades toward the next.

#include "shading/detail_constants.h"

uniform sampler2DArray u_detail;

struct detail_place {
    vec2 at, along; // the pixel's middle, and its length
    float coarse; // the share of the larger pattern
};

// Finds a point in the size of pattern whose texels are between a half and one `pixel_m` wide.
detail_place detail_find(vec2 whole_m, vec2 rest_m, vec2 along_m, float pixel_m) {
    int bits = floatBitsToInt(clamp(pixel_m, 0.002, 1000.0));
    float per_m = intBitsToFloat(0x7f000000 - (bits & 0x7f800000)) / 512.0;
    return detail_place(fract(whole_m * per_m) + rest_m * per_m, along_m * per_m,
                       float(bits & 0x007fffff) / 8388608.0);
}

// Two values from -0.5 to 0.5.
vec2 detail_read(detail_place place, int layer) {
#ifdef FINE
    vec4 both = vec4(0.0);
    for (float off = -0.45; off < 0.5; off += 0.3) {
        both += 0.25 * textureLod(u_detail, vec3(place.at + off * place.along, layer), 0.0);
    }
#else
    vec4 both = textureLod(u_detail, vec3(place.at, layer), 0.0);
#endif
    return mix(both.xy, both.zw, place.coarse) - 0.5;
}

// A slope is seen along whichever axis is nearer to `side`, so that its pattern is never stretched.
vec2 detail_plane(vec3 position, vec3 side, bool is_from_side) {
    return is_from_side ? vec2(abs(side.x) > abs(side.z) ? position.z : position.x, position.y)
                        : position.xz;
}
