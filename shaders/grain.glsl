// Detail for each pixel, at any distance, from textures that grain_pack.frag lays out.

uniform sampler2D u_tones, u_slopes, u_cliffs;

struct grain_size {
    float per_m; // texture widths; a power of two
    float coarse; // the share of the larger pattern
};

grain_size grain_for(float pixel_m) {
    int bits = floatBitsToInt(clamp(pixel_m, 0.002, 1000.0));
    float texel_m = intBitsToFloat(bits & 0x7f800000);
    return grain_size(1.0 / (1024.0 * texel_m), float(bits & 0x007fffff) / 8388608.0);
}

vec2 grain_place(grain_size size, vec2 whole_m, vec2 rest_m) {
    return fract(whole_m * size.per_m) + rest_m * size.per_m;
}

vec2 grain_read(sampler2D pattern, grain_size size, vec2 place) {
    vec4 both = textureLod(pattern, place, 0.0);
    return mix(both.xy, both.zw, size.coarse) - 0.5;
}

// A cliff's brightness and upward tilt, seen from whichever side it faces more, so that it is
// never stretched.
vec2 cliff_grain(vec3 position_m, vec3 normal, float pixel_m) {
    grain_size size = grain_for(pixel_m);
    vec3 rest_m = position_m + v_eye_rest_m.xyz;
    bool faces_x = abs(normal.x) > abs(normal.z);
    return grain_read(u_cliffs, size,
                      faces_x ? grain_place(size, v_eye_whole_m.zy, rest_m.zy)
                              : grain_place(size, v_eye_whole_m.xy, rest_m.xy));
}
