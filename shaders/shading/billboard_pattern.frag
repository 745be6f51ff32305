// Bakes the layer of the detail texture that is seen from the side: the brightness of blades of
// grass and of pebbles, at two sizes, as detail_pack.frag lays them out.

#include "gl/random.glsl"

in vec2 v_screen;
out vec4 o_detail;

// A cell holds one blade, which may reach into the cells beside it and the two above. The pattern
// repeats after `cells`.
float blades(vec2 place, ivec2 cells) {
    float tone = -0.3;
    for (int i = 0; i < 9; i++) {
        ivec2 cell = ivec2(floor(place)) + ivec2(i % 3 - 1, -(i / 3));
        vec4 random = random4(cell & (cells - 1), 7);
        vec2 off = place - vec2(cell) - random.xy;
        float up = off.y / (0.9 + 1.1 * random.z);
        float side = off.x - (2.0 * random.w - 1.0) * up * up;
        float covered = smoothstep(-0.15, 0.15, 0.45 * (1.0 - up * up) - abs(side)) *
                        smoothstep(0.0, 0.4, up) * step(up, 1.0);
        tone = mix(tone, 0.42 * up + 0.4 * fract(9.0 * random.w) - 0.36, covered);
    }
    return tone + 0.11;
}

float pebbles(vec2 place, int cells, float under) {
    vec4 random = random4(ivec2(floor(place)) & (cells - 1), 8);
    float radius = 0.08 + 0.28 * random.z * random.z;
    vec2 off = (fract(place) - 0.5 - (random.xy - 0.5) * (1.0 - 2.7 * radius)) / radius;
    off.x += (random.w - 0.5) * off.y;
    float blur = float(cells) / (256.0 * radius);
    float shade =
        0.42 - 0.42 * smoothstep(0.4, 1.0, length((off + vec2(0.0, 0.45)) * vec2(0.75, 2.4)));
    float covered = smoothstep(-blur, blur, 1.0 - length(off * vec2(1.0, 1.3))) *
                    smoothstep(-0.45 - blur, -0.45 + blur, off.y);
    return mix(under - shade, 0.3 * off.y + 0.3 * fract(9.0 * random.w) - 0.1 + 0.4 * under,
               covered);
}

vec2 values(vec2 place) {
    vec4 fine = noise4(place, 1.0 / 512.0) - noise4(place, 1.0 / 64.0);
    float stony = 1.3 * fine.x;
    for (int cells = 64; cells >= 16; cells /= 2) {
        stony = pebbles(place * float(cells), cells, stony);
    }
    vec2 tossed = noise4(place * vec2(2.0, 1.0), 1.0 / 64.0).xy;
    return vec2(blades(place * vec2(128.0, 32.0) + tossed * vec2(7.0, 3.0), ivec2(128, 32)) +
                    0.5 * fine.y,
                stony);
}

void main() {
    vec2 place = 0.5 + 0.5 * v_screen;
    o_detail = 0.5 + vec4(values(2.0 * place), values(place));
}
