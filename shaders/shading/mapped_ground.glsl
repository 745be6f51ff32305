// Lays what a map knows over the ground that the climate would give.

#include "shading/ground.glsl"
#include "shading/land_cover.glsl"

// A share with an edge that wanders. Wide texels keep it as it is.
float ragged(site at, float share) {
    float rough = edge(share - 0.5 + 1.3 * at.fine.y + 0.15 * at.speck.z, 0.12) * min(8.0 * share, 1.0);
    return mix(rough, share, smoothstep(4.0, 16.0, at.texel_m));
}

// Fields are cells of a turned grid, each with its crop.
ground farmland(site at, vec2 world_m) {
    vec2 plots = turned(world_m + 60.0 * at.middle.xy) / vec2(512.0, 1024.0);
    vec4 crop = random4(ivec2(floor(plots)) & 127, 3);
    vec3 colour = mix(vec3(0.065, 0.11, 0.028), vec3(0.13, 0.145, 0.045), crop.x);
    colour = mix(colour, vec3(0.23, 0.18, 0.075), step(0.75 - 0.6 * aridity(at), crop.y));
    colour = mix(colour, vec3(0.115, 0.125, 0.045), smoothstep(40.0, 120.0, at.texel_m));
    return ground(colour * (1.0 + 0.3 * at.fine.w), TURF, 0.04);
}

ground town(site at, ground lawn) {
    float paved = edge(0.4 * at.fine.x + at.middle.z + 0.03 * at.speck.y - 0.07, 0.02 + 0.02 * at.texel_m);
    vec3 paving = vec3(0.17, 0.15, 0.125) * (1.0 + 1.2 * at.speck.w * smoothstep(2.0, 8.0, at.texel_m));
    // From afar, where no building is drawn, it is speckled with roofs.
    float roofed = edge(at.speck.x, 0.2) * smoothstep(2.0, 8.0, at.texel_m);
    return overlay(lawn, ground(paving, 0.15, 0.03), max(paved, roofed));
}

// Crevasses open across the steep parts, where the ice shows through the snow.
ground glacier(site at) {
    float bare = edge(at.local.snow_line_m - at.height_m + 400.0 * at.middle.w, 150.0);
    float crevasse = edge(0.03 - abs(at.beds.x + 0.3 * at.fine.x), 0.03) *
                     smoothstep(0.15, 0.4, at.slope) / (1.0 + 0.1 * at.texel_m);
    vec3 ice = mix(vec3(0.64, 0.69, 0.75), vec3(0.42, 0.5, 0.55) * (1.0 + at.middle.y), bare);
    return ground(mix(ice, vec3(0.12, 0.24, 0.32), 0.7 * crevasse), SMOOTH, 0.06 + 0.1 * bare);
}

ground ground_of_class(site at, vec2 world_m, int kind) {
    ground grass = meadow(at, vec3(0.14, 0.108, 0.07));
    vec3 rock = bedrock(at);
    switch (kind) {
    case GROUND_TOWN: return town(at, grass);
    case GROUND_FARMLAND: return farmland(at, world_m);
    case GROUND_WETLAND: return ground(vec3(0.07, 0.08, 0.03) * (1.0 + 1.5 * at.fine.z), TURF, 0.1);
    case GROUND_SAND: return ground(vec3(0.4, 0.335, 0.225), SMOOTH, 0.03);
    case GROUND_ROCK:
        return overlay(ground(mix(rock, vec3(0.2, 0.185, 0.16), 0.5), STONES, 0.3),
                       ground(rock, ROCK, 0.4), edge(at.slope + at.middle.z - 0.65, 0.1));
    case GROUND_ICE: return glacier(at);
    default: return grass;
    }
}

// A stream leans the way that it flows, and is white where it falls. A detail of 0 marks water.
ground with_water(site at, ground made, land_cover land, inout vec2 rise) {
    bool is_stream = land.surface_class == SURFACE_STREAM;
    // From near, half a stream's share is its edge. Less is a bank of gravel, and more is depth.
    float near = is_stream ? 1.0 - smoothstep(1.0, 4.0, at.texel_m) : 0.0;
    float share = land.surface_share * (1.0 + 0.9 * at.fine.y + 0.25 * at.speck.z);
    float wet = mix(land.surface_share, edge(share - 0.5, 0.03 + 0.1 * at.texel_m), near);
    vec3 gravel = mix(vec3(0.2, 0.18, 0.15), vec3(0.08, 0.07, 0.055), edge(share - 0.42, 0.1));
    made = overlay(made, ground(gravel, STONES, 0.3), near * edge(share + at.fine.x - 0.25, 0.1) * min(9.0 * share, 1.0));

    vec2 downstream = vec2(cos(6.2831853 * land.flow_turns), sin(6.2831853 * land.flow_turns));
    float fall = is_stream ? clamp(-dot(rise, downstream), 0.0, 0.4) : 0.0;
    rise = mix(rise, -downstream * (is_stream ? 0.06 + fall : 0.0), wet);
    float foam = edge(1.5 * fall + 1.5 * at.fine.z + 0.4 * at.speck.x - 0.45, 0.2) * min(30.0 * fall, 1.0);
    vec3 body = is_stream ? vec3(0.012, 0.028, 0.027) : vec3(0.006, 0.021, 0.028);
    body = mix(body, vec3(0.06, 0.052, 0.03), near * (1.0 - smoothstep(0.5, 1.0, share)));
    return overlay(made, ground(mix(body, vec3(0.4, 0.44, 0.45), 0.6 * foam), 0.0, 0.0), wet);
}

ground way_of(site at, int kind) {
    float wear = 1.0 + 0.5 * at.fine.w + 0.1 * at.speck.w;
    return kind == SURFACE_ROAD    ? ground(vec3(0.11, 0.11, 0.113) * wear, SMOOTH, 0.0)
           : kind == SURFACE_TRACK ? ground(vec3(0.25, 0.215, 0.165) * wear, STONES, 0.03)
           : kind == SURFACE_PATH  ? ground(vec3(0.2, 0.155, 0.105) * wear, STONES, 0.05)
                                   : ground(vec3(0.17, 0.14, 0.13), SMOOTH, 0.0);
}

// `rise` is made that of any water, and `natural` the share that may have crags.
ground mapped_ground(inout site at, vec2 world_m, land_cover land, inout vec2 rise, out float natural) {
    natural = 1.0;
#ifdef LAND
    at.above_sea_m = land.is_dry ? max(at.above_sea_m, 12.0) : at.above_sea_m;
    at.forest = mapped_forest_score(at.forest, land.woods, at.glade, at.slope);
    ground made = natural_ground(at);
    float cliff = land.ground_class == GROUND_ROCK ? 0.0 : edge(at.slope + 0.3 * at.fine.z - 1.15, 0.1);
    float share = ragged(at, land.ground_share) * (1.0 - cliff);
    made = overlay(made, ground_of_class(at, world_m, land.ground_class), share);
    made = overlay(with_woods_and_snow(at, made), made, land.ground_class == GROUND_ICE ? share : 0.0);
    natural = 1.0 - max(land.surface_share, land.ground_class <= GROUND_FARMLAND ? share : 0.0);
    if (land.surface_class > SURFACE_SEA) {
        float snowed = land.surface_class < SURFACE_ROAD ? snow_share(at) : 0.0;
        return overlay(made, way_of(at, land.surface_class), land.surface_share * (1.0 - snowed));
    }
    return with_water(at, made, land, rise);
#else
    return with_woods_and_snow(at, natural_ground(at));
#endif
}
