// The patterns from which the ground's grain is packed. They tile, and each holds the same shapes
// at several sizes, so that it still matches itself when it is shown twice as large.
// Red: turf's brightness. Green: stony ground's. Blue: its height. Alpha: a cliff's relief.

#include "random.glsl"

uniform float u_bedding; // 0 for blocky cliffs, 1 for layered ones

in vec2 v_screen;
out vec4 o_pattern;

struct cell {
    vec4 dice;    // of the nearest point
    vec2 offset;  // from it
    float border; // how much further the second nearest is
};

cell nearest_cell(vec2 place, ivec2 count, int seed) {
    place *= vec2(count);
    cell best = cell(vec4(0.0), vec2(9.0), 0.0);
    float second = 9.0;
    for (int i = 0; i < 9; i++) {
        ivec2 corner = ivec2(floor(place)) + ivec2(i % 3, i / 3) - 1;
        vec4 dice = random4(corner & (count - 1), seed);
        vec2 offset = place - vec2(corner) - dice.xy;
        second = min(second, max(length(offset), length(best.offset)));
        if (length(offset) < length(best.offset)) {
            best = cell(dice, offset, 0.0);
        }
    }
    best.border = second - length(best.offset);
    return best;
}

// Lays a scatter of stones over `ground`, which is a brightness and a height.
vec2 lay_stones(vec2 ground, vec2 place, int count, float roughness) {
    cell stone = nearest_cell(place, ivec2(count), 1);
    float radius = 0.62 * stone.dice.z * stone.dice.z * stone.dice.z;
    float inside = min(radius - length(stone.offset), 0.5 * stone.border - 0.02);
    float height = 9.0 / float(count) * sqrt(max(inside * radius, 0.0));
    float tone = 0.5 * stone.dice.w - 0.08 + 0.3 * roughness;
    float edge = float(count) / 512.0;
    float shade = 0.16 * smoothstep(-0.3 * radius - 1e-3, 0.0, inside) * min(radius * 5.0, 1.0);
    float covered = smoothstep(-edge, edge, inside) * min(radius / edge, 1.0);
    return vec2(mix(ground.x - shade, tone, covered), ground.y + height);
}

float cliff(vec2 place, vec4 warp) {
    float relief = 0.0;
    float weight = 0.2;
    for (int count = 8; count <= 128; count *= 2) {
        vec2 bent = place + (warp.xy * 0.9) / float(count);
        cell block = nearest_cell(bent, ivec2(count, count / 2), 2);
        float facet = block.dice.z - 0.5 + dot(block.offset, block.dice.xw - 0.5);
        vec2 along = vec2(place.x * float(count / 8), place.y * float(count) * 2.0);
        along.y += 0.5 * noise4(vec2(along.x, along.y / 16.0), 1.0 / 128.0).x;
        float layer = mix(random4(ivec2(0, int(floor(along.y)) & (2 * count - 1)), 3).x,
                          random4(ivec2(0, int(floor(along.y) + 1.0) & (2 * count - 1)), 3).x,
                          smoothstep(0.2, 0.8, fract(along.y)));
        relief += weight * mix(facet, 0.45 * facet + 1.2 * (layer - 0.5), u_bedding);
        weight *= 0.85;
    }
    return relief;
}

void main() {
    vec2 place = 0.5 + 0.5 * v_screen;
    vec4 broad = noise4(place * 2.0, 1.0 / 256.0);
    vec4 fine = noise4(turned(place), 1.0 / 128.0);
    vec4 finest = noise4(turned(place) * 3.0, 1.0 / 32.0);
    float speck = random4(ivec2(gl_FragCoord.xy), 0).x - 0.5;
    float turf = 0.4 * broad.x + 0.55 * fine.x + 0.8 * finest.x + 0.25 * speck;

    vec2 stony = vec2(0.25 * broad.y + 0.25 * fine.y + 0.13 * speck,
                      0.2 * broad.z + 0.08 * fine.z + 0.012 * speck);
    for (int count = 128; count >= 16; count /= 2) {
        stony = lay_stones(stony, place + 0.55 * fine.zw / float(count), count, finest.y + speck);
    }
    o_pattern = vec4(turf, stony, cliff(place, broad) + 0.15 * fine.w);
}
