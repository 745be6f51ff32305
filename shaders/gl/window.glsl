// Reading a level's wrapping texture by whole texels, without straying from the valid ones.
//
// A window is an ivec4: xy is where the first valid texel is stored, and zw is the last valid
// texel, counted from the first.

// Which texel, counted from the first valid one, is stored at `stored`.
ivec2 window_texel(sampler2D level, ivec4 window, ivec2 stored) {
    return (stored - window.xy) & (textureSize(level, 0) - 1);
}

vec4 window_fetch(sampler2D level, ivec4 window, ivec2 texel) {
    ivec2 stored = (clamp(texel, ivec2(0), window.zw) + window.xy) & (textureSize(level, 0) - 1);
    return texelFetch(level, stored, 0);
}

// By its bits, since a compiler may assume that no float is NaN.
bvec4 are_no_data(vec4 heights_m) {
    return equal(floatBitsToUint(heights_m) & 0x7f800000u, uvec4(0x7f800000u));
}
