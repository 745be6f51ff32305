// What the ground is made of, from its height, slope and hollowness.

#include "shading/forest.glsl"

struct site {
    climate local;
    float height_m, above_sea_m;
    float slope;  // rise over run
    float shade;  // positive where the slope faces away from the noon sun
    float hollow; // over hundreds of metres
    float crease; // over one texel
    float texel_m;
    float coarse_m; // the texel that `slope` was measured over
    float afar;   // 0 where trees are drawn, and 1 where the ground stands for them
    float forest, glade; // see forest.glsl
    vec4 wide, middle, fine; // noise with features of up to 16 km, 250 m and 13 m
    vec2 beds;               // noise by height
    vec4 speck;              // noise with features of a texel or two
};

// Leaves `hollow`, `crease`, `afar` and `speck` to the caller. The x and z of `place_m` have the
// origin of `glade_m`.
site site_at(vec3 place_m, vec2 world_m, vec2 rise, float texel_m, float coarse_m, vec4 glade_m) {
    site at;
    at.local = climate_at(world_m);
    at.height_m = place_m.y;
    at.above_sea_m = place_m.y - u_lines_m.x;
    at.texel_m = texel_m;
    at.coarse_m = coarse_m;
    // Coarse texels smooth slopes away; without this, far cliffs would turn to grass.
    at.slope = length(rise) * (1.0 + 0.14 * max(log2(coarse_m / 30.0), 0.0));
    at.shade = clamp(rise.y, -0.7, 0.7);
    vec4 wide = wide_noise(world_m, texel_m);
    at.wide = 0.7 * wide;
    at.middle = middle_noise(world_m, texel_m);
    at.glade = glade_share(place_m, glade_m);
    at.forest = forest_score(at.local, wide.x + at.middle.x, place_m.y, at.slope, at.glade);
    at.beds = noise4(vec2(place_m.y + 25.0 * at.wide.y + 5.0 * at.middle.y, 0.0) / 1500.0,
                     texel_m * (0.15 + 0.6 * at.slope) / 1500.0)
                  .xy;
    at.fine = noise4(turned(world_m) / 512.0, texel_m * 5.0 / 512.0);
    return at;
}

// By a texel of the control map.
void thin_forest(inout site at, vec4 control) {
    float thinned = float(int(control.b * 255.0 + 0.5) >> 4) / 15.0;
    at.forest = mix(at.forest, min(at.forest, -0.2), thinned * thinned);
    at.glade = max(at.glade, thinned * thinned);
}

// `detail` picks the detail texture. Between two kinds it blends them.
const float SMOOTH = 0.1, CROWNS = 0.22, TURF = 1.0 / 3.0, STONES = 2.0 / 3.0, ROCK = 1.0;

struct ground {
    vec3 albedo;
    float detail;
    float bumps; // how rough it is at the size of a texel
};

ground overlay(ground under, ground over, float share) {
    return ground(mix(under.albedo, over.albedo, share), mix(under.detail, over.detail, share),
                  mix(under.bumps, over.bumps, share));
}

float edge(float value, float softness) {
    return smoothstep(-softness, softness, value);
}

// From 0 in green country to 1 in dry.
float aridity(site at) {
    return smoothstep(0.3, 0.55, at.local.dryness);
}

vec3 bedrock(site at) {
    vec3 grey = mix(vec3(0.085, 0.088, 0.09), vec3(0.17, 0.152, 0.125),
                    edge(at.wide.z + 0.6 * at.middle.z, 0.25));
    grey *= mix(vec3(1.0), vec3(1.2, 1.03, 0.78), aridity(at) * step(at.local.dryness, 2.0));
    float bed = (at.height_m - u_rock_m.x) / (u_rock_m.y - u_rock_m.x) + 0.03 * at.wide.z;
    vec3 red = mix(vec3(0.12, 0.085, 0.07), vec3(0.225, 0.15, 0.09), edge(bed - 0.17, 0.04));
    red = mix(vec3(0.33, 0.22, 0.12), red, edge(bed + 0.02, 0.04));
    red = mix(red, vec3(0.29, 0.135, 0.07), edge(bed - 0.33, 0.04));
    red = mix(red, vec3(0.24, 0.095, 0.052), edge(bed - 0.48, 0.03));
    red = mix(red, vec3(0.35, 0.235, 0.135), edge(bed - 0.6, 0.025));
    red = mix(red, vec3(0.27, 0.185, 0.115), edge(bed - 0.68, 0.03));
    red *= 0.85 + at.beds.y * vec3(1.35, 1.9, 2.15);
    return mix(grey * (1.0 + 0.55 * at.beds.y), red, at.local.desert);
}

ground meadow(site at, vec3 soil) {
    float dry = at.local.dryness - (0.9 - 0.35 * at.local.desert) * at.hollow - 0.3 * at.shade + 0.8 * at.wide.y +
                0.7 * at.middle.y + 0.55 * at.fine.y +
                0.4 * smoothstep(-300.0, 600.0, at.height_m - at.local.forest.y);
    vec3 grass = mix(vec3(0.06, 0.095, 0.027), vec3(0.135, 0.14, 0.042), edge(dry - 0.15, 0.35));
    // What is green in dry country is scrub.
    vec3 scrub = mix(vec3(0.042, 0.056, 0.026), vec3(0.095, 0.09, 0.045), edge(dry - 0.3, 0.3));
    grass = mix(grass, scrub, 0.85 * aridity(at));
    grass = mix(grass, vec3(0.19, 0.15, 0.075), edge(dry - 0.7, 0.3));
    // Tundra has the rust and grey of moss and lichen.
    vec3 tundra = mix(vec3(0.115, 0.078, 0.04), vec3(0.12, 0.125, 0.08), edge(at.fine.x + at.middle.z, 0.2));
    grass = mix(grass, tundra, 0.85 * smoothstep(0.3, 0.75, -at.local.warmth));
    float bare = dry + 0.5 * at.slope + 0.9 * at.fine.z + 0.3 * at.speck.z - 1.0 + 0.2 * at.local.desert;
    return overlay(ground(grass, TURF, 0.12), ground(soil, STONES, 0.2), edge(bare, 0.22));
}

float forest_share(site at, float above_sea_m) {
    float score = at.forest + 0.12 * at.hollow + 0.1 * at.fine.x + 0.1 * at.speck.x;
    return edge(score, 0.015 + 0.05 * at.local.desert) *
           smoothstep(FOREST_SHORE_FROM_M, FOREST_SHORE_TO_M, above_sea_m);
}

// From afar a forest is its crowns, and from within, its floor.
ground forest(site at) {
    vec3 broad = mix(vec3(0.05, 0.07, 0.024), vec3(0.13, 0.07, 0.018), u_ground_weather.z);
    vec3 crowns = mix(vec3(0.021, 0.04, 0.02), mix(broad, vec3(0.06, 0.048, 0.036), u_ground_weather.w),

                      edge(at.middle.w + at.wide.w + at.fine.w + 0.6 * at.local.warmth, 0.4));
    crowns = mix(crowns, vec3(0.06, 0.068, 0.034), at.local.desert);
    // Finer texels leave most of this to the canopy.
    float crown_sized =
        at.afar * (0.25 + 0.5 * smoothstep(3.0, 9.0, at.texel_m)) / (1.0 + at.texel_m / 14.0);
    vec3 litter = mix(vec3(0.045, 0.07, 0.022), vec3(0.075, 0.072, 0.032), edge(at.fine.z, 0.2));
    litter = mix(litter, vec3(0.11, 0.065, 0.025), 0.6 * max(u_ground_weather.z, u_ground_weather.w));
    return ground(mix(litter, crowns * (1.0 + 2.4 * crown_sized * at.speck.y), at.afar),
                  mix(TURF, CROWNS, min(3.0 * at.afar, 1.0)),
                  0.1 + 2.0 * crown_sized);
}

float snow_share(site at) {
    float above_m = at.height_m - at.local.snow_line_m + 900.0 * at.hollow + 260.0 * at.shade +
                    300.0 * at.wide.w + 260.0 * at.middle.w + 90.0 * at.fine.w;
    above_m = max(above_m, 150.0 * (3.0 * u_ground_weather.y - 1.2 + at.fine.w + 0.3 * at.speck.x) - 1e4 * step(u_ground_weather.y, 0.0));
    // Wide texels hide the steep steps from which snow slides.
    float cling =
        (0.3 - 0.17 * smoothstep(8.0, 30.0, at.coarse_m)) * smoothstep(0.0, 900.0, above_m);
    float holds = 0.8 + cling + 1.1 * at.hollow + 0.9 * at.crease +
                  0.5 * at.middle.y + 0.3 * at.fine.y + 0.6 * at.beds.x + 0.16 * at.speck.y;
    return edge(above_m, 14.0 + 0.3 * at.texel_m) * edge(holds - at.slope, 0.045);
}

// A low coast would have a beach that is far too wide, if it went by height alone.
float up_the_shore_m(site at) {
    return at.above_sea_m * (1.0 + 0.2 / (at.slope + 0.002)) + 5.0 * at.middle.y + at.fine.y;
}

// Grass, scree and rock.
ground natural_ground(site at) {
    vec3 rock = bedrock(at);
    vec3 soil = mix(vec3(0.14, 0.108, 0.07), 0.65 * rock + vec3(0.075, 0.052, 0.03), at.local.desert);
    ground made = meadow(at, soil);

    float barren = smoothstep(-500.0, 0.0, at.height_m - at.local.rock_line_m);
    float steep = at.slope + 0.35 * at.middle.z + 0.3 * at.fine.z +
                  at.local.desert * (0.2 + at.beds.x * at.slope * 2.5);
    vec3 scree = mix(rock, vec3(0.2, 0.185, 0.16), 0.5 - 0.2 * at.local.desert);
    made = overlay(made, ground(scree, STONES, 0.3), edge(steep + 0.7 * barren - 0.72, 0.1));
    float outcrop = steep + 0.2 * barren - 0.7 * at.hollow - 0.6 * at.crease;
    made = overlay(made, ground(rock * (1.0 - 0.9 * at.crease), ROCK, 0.4),
                   edge(outcrop - 0.86, 0.08));

    // Dry country is dotted with bushes.
    float bushes = edge(at.speck.x + at.middle.w + 0.5 * at.hollow - 0.3 * at.slope - 0.3, 0.1);
    bushes *= smoothstep(0.4, 0.8, at.local.dryness) * step(at.local.dryness, 2.0);
    made.albedo =
        mix(made.albedo, vec3(0.055, 0.06, 0.033),
            bushes * smoothstep(0.5, 2.0, at.texel_m) / (1.3 + at.texel_m / 12.0));
    return made;
}

ground with_woods_and_snow(site at, ground made) {
    float shore_m = up_the_shore_m(at);
    float wooded = forest_share(at, shore_m);
    made = overlay(made, forest(at), wooded);
    float beach =
        edge(1.6 - shore_m, 0.5) * edge(0.45 - at.slope, 0.15) / (1.0 + at.texel_m / 30.0);
    made = overlay(made, ground(vec3(0.4, 0.335, 0.225), SMOOTH, 0.03), beach);
    made.albedo *=
        1.0 + 0.35 * at.middle.z + 0.4 * at.fine.w + 0.2 * at.speck.w / (1.0 + 3.0 * at.slope);
    made.albedo *= 0.6 + 0.4 * smoothstep(0.05, 0.4, at.above_sea_m);
    // From afar, crowns hide most of the snow under them.
    float hidden = 0.9 * wooded * at.afar;
    return overlay(made, ground(vec3(0.64, 0.69, 0.75) * (1.0 + 0.3 * at.fine.w), SMOOTH, 0.06),
                   snow_share(at) * (1.0 - hidden));
}

// Rain darkens all but snow, and stands in puddles on level ground.
ground with_rain(site at, ground made) {
    float wet = u_ground_weather.x * step(made.albedo.b, 0.4) * step(0.05, made.detail);
    made.albedo *= 1.0 - 0.35 * wet;
    float puddle = edge(0.25 * wet - 0.3 - at.fine.x - 3.0 * at.slope, 0.02) * min(4.0 * wet, 1.0);
    return overlay(made, ground(0.5 * made.albedo, 0.0, 0.0), puddle * (1.0 - at.afar));
}

// Bump mapping: crags, ledges and treetops that the heights do not have.
vec2 bump_slopes(site at, ground made, vec2 rise) {
    vec2 crags = (0.8 * at.middle.yw + 0.9 * at.fine.xz) * min(0.3 + at.slope, 1.0) *
                 (0.15 + made.detail * made.detail) * min(3.0 * made.detail, 1.0);
    vec2 ledges = rise * (3.0 * at.beds.x * at.local.desert * smoothstep(0.15, 0.5, at.slope));
    return crags + ledges + made.bumps * at.speck.zw / (1.0 + 3.0 * dot(rise, rise));
}

// The colour of water, seen from above: its bed, fading into the deep.
vec3 water_colour(float depth_m) {
    vec3 clear = exp(-depth_m * vec3(0.75, 0.33, 0.32));
    return mix(vec3(0.005, 0.019, 0.028), vec3(0.25, 0.215, 0.145), clear);
}
