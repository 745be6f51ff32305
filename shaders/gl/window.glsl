// Toroidal addressing: reads a wrapping texture without straying from its valid texels.
//
// A window is an ivec4: xy is where the first valid texel is stored, and zw is the last valid
// texel, counted from the first. So are all texels here.

// `value` modulo `size`, for a value from 0 up to twice the size.
ivec2 wrap_once(ivec2 value, ivec2 size) {
    return ivec2(min(uvec2(value), uvec2(value - size)));
}

// Which texel is stored at `stored`.
ivec2 window_texel(ivec4 window, int size, ivec2 stored) {
    return wrap_once(stored - window.xy + size, ivec2(size));
}

bool window_holds(ivec4 window, vec2 texel) {
    return all(greaterThanEqual(vec4(texel, window.zw), vec4(0.0, 0.0, texel)));
}

vec4 window_fetch(sampler2D level, ivec4 window, ivec2 texel) {
    ivec2 stored = wrap_once(clamp(texel, ivec2(0), window.zw) + window.xy, textureSize(level, 0));
    return texelFetch(level, stored, 0);
}

// Where a texel is, in texture coordinates. GL_REPEAT does the wrapping.
vec2 window_place(ivec4 window, float per_size, vec2 texel) {
    return (min(max(texel, 0.0), vec2(window.zw)) + vec2(window.xy) + 0.5) * per_size;
}

// By its bits, since a compiler may assume that no float is NaN.
bvec4 are_no_data(vec4 heights_m) {
    return equal(floatBitsToUint(heights_m) & 0x7f800000u, uvec4(0x7f800000u));
}

bool is_no_data(float height_m) {
    return are_no_data(vec4(height_m)).x;
}

// Bilinear interpolation at full precision. A GPU filters with 8-bit weights, so the derivative of
// a filtered height is a staircase, and it need not keep a NaN. Leaves `height_m` and returns false
// where there is no data.
bool interpolate_height(sampler2D level, vec2 place, inout float height_m) {
    vec2 size = vec2(textureSize(level, 0));
    vec2 texel = place * size - 0.5;
    vec2 cell = floor(texel);
    vec4 corners_m = textureGather(level, (cell + 1.0) / size);
    vec2 rows_m = corners_m.wx + (corners_m.zy - corners_m.wx) * (texel.x - cell.x);
    bool has_data = !any(are_no_data(corners_m));
    height_m = has_data ? rows_m.x + (rows_m.y - rows_m.x) * (texel.y - cell.y) : height_m;
    return has_data;
}
