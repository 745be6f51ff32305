// Repeatable randomness for the look's baked textures.

uniform sampler2D u_noise; // the table of noise_table.h, with mipmaps

// Four numbers from 0 to 1. The hash is pcg4d (Jarzynski and Olano 2020).
vec4 random4(ivec2 cell, int seed) {
    uvec4 v = uvec4(cell, seed, cell.x ^ cell.y) * 1664525u + 1013904223u;
    v += v.yzxy * v.wxyz;
    v ^= v >> 16u;
    v += v.yzxy * v.wxyz;
    return vec4(ivec4(v >> 8u)) / 16777216.0;
}

// Four channels from -0.5 to 0.5, without features finer than `blur` of the table's width.
vec4 noise4(vec2 place, float blur) {
    return textureLod(u_noise, place, log2(blur * 512.0)) - 0.5;
}

// Turns by 53 degrees and scales by 5, which keeps a whole period whole.
vec2 turned(vec2 place) {
    return vec2(3.0 * place.x + 4.0 * place.y, 3.0 * place.y - 4.0 * place.x);
}
