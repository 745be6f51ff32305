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
#if !defined(SOFTWARE)
    vec2 across = vec2(-place.along.y, place.along.x) / (512.0 * length(place.along) + 1e-9);
    vec4 both = textureGrad(u_detail, vec3(place.at, layer), across, place.along);
#elif defined(FINE)
    vec4 both = vec4(0.0);
    for (float off = -0.45; off < 0.5; off += 0.3) {
        both += 0.25 * textureLod(u_detail, vec3(place.at + off * place.along, layer), 0.0);
    }
#else
    vec4 both = textureLod(u_detail, vec3(place.at, layer), 0.0);
#endif
    return mix(both.xy, both.zw, place.coarse) - 0.5;
}

// The level axis of an upright plane that faces about toward `side`, so that its pattern is not
// stretched. With a `margin` of 1 it is x or z; a larger one leaves room for the diagonals.
vec2 detail_axis(vec2 side, float margin) {
    vec2 size = abs(side);
    return size.x > margin * size.y    ? vec2(0.0, 1.0)
           : size.y >= margin * size.x ? vec2(1.0, 0.0)
                                       : vec2(0.75, side.x * side.y > 0.0 ? -0.75 : 0.75);
}

vec2 detail_plane(vec3 position, vec2 axis, bool is_from_side) {
    return is_from_side ? vec2(dot(position.xz, axis), position.y) : position.xz;
}
