// The detail texture, which detail_pack.frag lays out. Its scale is the power of two that suits the
// pixel's size, read from a float's exponent; the mantissa fades toward the next.

uniform sampler2DArray u_detail;

const float TURF_LAYER = 0.0, STONES_LAYER = 1.0, CLIFF_LAYER = 2.0, SLOPE_LAYER = 3.0;

struct detail_place {
    vec2 at;
    float coarse; // the share of the larger pattern
};

// Finds a point in the size of pattern whose texels are between a half and one `pixel_m` wide.
detail_place detail_find(vec2 whole_m, vec2 rest_m, float pixel_m) {
    int bits = floatBitsToInt(clamp(pixel_m, 0.002, 1000.0));
    float per_m = intBitsToFloat(0x7f000000 - (bits & 0x7f800000)) / 512.0;
    return detail_place(fract(whole_m * per_m) + rest_m * per_m,
                       float(bits & 0x007fffff) / 8388608.0);
}

// Two values from -0.5 to 0.5.
vec2 detail_read(detail_place place, float layer) {
    vec4 both = textureLod(u_detail, vec3(place.at, layer), 0.0);
    return mix(both.xy, both.zw, place.coarse) - 0.5;
}

// A cliff is seen from whichever side it faces more, so that its pattern is never stretched.
vec2 detail_plane(vec3 position, vec3 normal, bool is_cliff) {
    return is_cliff ? vec2(abs(normal.x) > abs(normal.z) ? position.z : position.x, position.y)
                    : position.xz;
}
