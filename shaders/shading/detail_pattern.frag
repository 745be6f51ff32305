// The patterns from which the detail texture is packed. They tile, and each holds the same shapes
// at several sizes, so that it still matches itself when it is shown twice as large.
// Red: turf's brightness. Green: stony ground's. Blue: its height. Alpha: how far a cliff faces up.

#include "gl/random.glsl"

uniform float u_bedding; // 0 for blocky cliffs; 1 for layered ones, and ground dotted with scrub

in vec2 v_screen;
out vec4 o_pattern;

struct cell {
    vec4 random;    // of the nearest point
    vec2 offset;  // from it
    float border; // how much further the second nearest is
};

// Cellular noise (Worley 1996). It repeats after `period` cells.
cell nearest_cell(vec2 place, int period, int seed) {
    cell best = cell(vec4(0.0), vec2(9.0), 0.0);
    float second = 9.0;
    for (int i = 0; i < 9; i++) {
        ivec2 corner = ivec2(floor(place)) + ivec2(i % 3, i / 3) - 1;
        vec4 random = random4(corner & (period - 1), seed);
        vec2 offset = place - vec2(corner) - random.xy;
        second = min(second, max(length(offset), length(best.offset)));
        if (length(offset) < length(best.offset)) {
            best = cell(random, offset, 0.0);
        }
    }
    best.border = second - length(best.offset);
    return best;
}

// Lays a scatter of stones over `ground`, which is a brightness and a height.
vec2 lay_stones(vec2 ground, vec2 place, float count, float roughness) {
    place *= count;
    cell stone = nearest_cell(place + 0.9 * noise4(place / 8.0, 1.0 / 64.0).xy, 8, 1);
    float radius = 0.55 * stone.random.z * stone.random.z * stone.random.z;
    float inside = min(radius - length(stone.offset), 0.5 * stone.border - 0.03);
    float height = 6.5 / count * sqrt(max(inside * radius, 0.0));
    float tone = 0.55 * stone.random.w - 0.15 + 0.25 * roughness;
    float edge = count / 350.0;
    float shade = 0.2 * smoothstep(-0.45 * radius - 1e-3, 0.0, inside) * min(radius * 5.0, 1.0);
    float covered = smoothstep(-edge, edge, inside) * min(radius / edge, 1.0);
    return vec2(mix(ground.x - shade, tone, covered), ground.y + height);
}

// Blocks whose tops catch the light, with cracks between some. Layered rock has flatter blocks,
// which share ledges.
float blocks(vec2 place) {
    vec4 warp = noise4(place / 8.0, 1.0 / 64.0);
    vec2 bent =
        (place + warp.xy * vec2(0.9, 0.9 - 0.5 * u_bedding)) * vec2(1.0, 1.0 + ceil(u_bedding));
    cell block = nearest_cell(bent, 8, 2);
    float crack = (1.0 - smoothstep(0.02, 0.1, block.border)) * smoothstep(-0.08, 0.1, warp.z);
    float facet = block.random.z - 0.5 + 0.9 * block.offset.y * block.random.w - 1.2 * crack + 0.07;
    vec2 bed = random4(ivec2(0, int(floor(bent.y)) & 7), 3).xy;
    float ledge = (fract(bent.y) - 0.5) * bed.x * bed.x * 2.0 + 0.7 * (bed.y - 0.5);
    return mix(facet, 0.65 * facet + ledge * (0.8 + 3.0 * warp.w), u_bedding) + 0.4 * warp.w;
}

void main() {
    vec2 place = 0.5 + 0.5 * v_screen;
    vec4 broad = noise4(place, 1.0 / 256.0);
    vec4 fine = noise4(vec2(2.0 * place.x + place.y, 2.0 * place.y - place.x), 1.0 / 128.0);
    vec4 finest = noise4(turned(place) * 2.0, 1.0 / 32.0);
    float speck = random4(ivec2(gl_FragCoord.xy), 0).x - 0.5;
    float turf = 0.25 * broad.x + 0.45 * fine.x + 1.2 * finest.x + 0.36 * speck;
    cell bush = nearest_cell(64.0 * place + 9.0 * broad.zw, 64, 4);
    float radius = clamp(0.9 * bush.random.z - 0.3 + 2.0 * fine.w, 0.0, 0.55);
    turf = mix(turf + 0.045 * u_bedding, -0.42,
               u_bedding * clamp(5.0 * (radius - length(bush.offset)), 0.0, 1.15));

    vec2 stony = vec2(0.2 * broad.y + 0.25 * fine.y + 0.2 * speck,
                      0.1 * broad.z + 0.06 * fine.z + 0.016 * speck);
    float cliff = 0.16 * speck;
    for (float count = 64.0; count >= 8.0; count /= 2.0) {
        stony = lay_stones(stony, place, count, finest.y + speck);
        cliff += 0.78 * inversesqrt(count) * blocks(place * count);
    }
    o_pattern = vec4(turf, stony, cliff);
}
