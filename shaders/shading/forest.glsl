// The broad pattern of forest. biome_forest_score() in biome.c is its twin, which places the trees.

#include "gl/random.glsl"
#include "shading/climate.glsl"

vec4 wide_noise(vec2 world_m, float texel_m) {
    return noise4(world_m / FOREST_WIDE_M, texel_m / FOREST_WIDE_M) +
           noise4(turned(world_m) / FOREST_TURNED_M, texel_m * 5.0 / FOREST_TURNED_M);
}

vec4 middle_noise(vec2 world_m, float texel_m) {
    return noise4(world_m / FOREST_MIDDLE_M, texel_m / FOREST_MIDDLE_M);
}

// 1 in the glade. The x and z of `place_m` have the origin of `glade_m`.
float glade_share(vec3 place_m, vec4 glade_m) {
    vec2 off_glade_m = max(max(glade_m.xy - place_m.xz, place_m.xz - glade_m.zw), 0.0);
    return 1.0 - smoothstep(0.0, GLADE_EDGE_M, length(off_glade_m));
}

// Positive in a forest. `noise` is the sum of the first channels of the two above.
float forest_score(climate here, float noise, float height_m, float slope, float glade) {
    float penalty = smoothstep(FOREST_SLOPE_FROM, FOREST_SLOPE_TO, slope) +
                    smoothstep(FOREST_LINE_FROM_M, FOREST_LINE_TO_M, height_m - here.forest.y) +
                    smoothstep(FOREST_LINE_FROM_M, FOREST_LINE_TO_M, here.forest.x - height_m);
    return FOREST_WEIGHT * (noise - penalty) - GLADE_WEIGHT * glade + here.forest.z;
}

// The same where a map has woods, from -1 for none to 1.
float mapped_forest_score(float score, float woods, float glade, float slope) {
    float held = MAPPED_FOREST * sign(woods) - GLADE_WEIGHT * (glade + max(slope - MAPPED_FOREST_SLOPE, 0.0));
    return woods == 0.0 ? score : mix(clamp(score, -MAPPED_FOREST, MAPPED_FOREST), held, abs(woods));
}
