// Bakes the two textures of the material cache that the terrain's pixels read.

#include "shading/cloud_cover.glsl"
#include "shading/ground.glsl"
#include "shading/penumbra.glsl"

uniform vec2 u_corner_m;      // within the period of the noise
uniform ivec2 u_corner_texel; // the low bits
uniform float u_sea_flat_m;   // the depth of a flat that stands for the sea, or 0
uniform float u_bumps;        // 0 keeps the normals true to the heights

layout(location = 0) out vec4 o_ground; // the square root of the albedo, and the kind of detail
layout(location = 1) out vec4 o_light;  // the normal's x and z, and the share of sun and of sky

// The share of the ground that is painted, and how far its plants are thinned.
#ifdef COVER
uniform sampler2D u_control;
uniform ivec4 u_control_window;
uniform vec2 u_to_control;

vec2 cover_at(vec2 place) {
    vec2 texel = u_to_control + place;
    vec4 control = window_fetch(u_control, u_control_window, ivec2(texel));
    return vec2(control.g, float(int(control.b * 255.0 + 0.5) >> 4) / 15.0) *
           float(window_holds(u_control_window, texel));
}
#else
vec2 cover_at(vec2 place) {
    return vec2(0.0);
}
#endif

// Bump mapping: crags, ledges and treetops that the heights do not have.
vec2 bump_slopes(site at, ground made, vec2 rise) {
    vec2 crags = (0.8 * at.middle.yw + 0.9 * at.fine.xz) * min(0.3 + at.slope, 1.0) *
                 (0.15 + made.detail * made.detail) * min(3.0 * made.detail, 1.0);
    vec2 ledges = rise * (3.0 * at.beds.x * u_desert * smoothstep(0.15, 0.5, at.slope));
    return crags + ledges + made.bumps * at.speck.zw / (1.0 + 3.0 * dot(rise, rise));
}

void main() {
    vec2 place = target_place();
    vec4 shadow = shadow_at(place);
    float height_m = height_at(place, u_heights_m.x);
    vec4 around_m =
        vec4(height_at(place + vec2(1, 0), height_m), height_at(place + vec2(0, 1), height_m),
             height_at(place - vec2(1, 0), height_m), height_at(place - vec2(0, 1), height_m));
    vec2 rise = (around_m.xy - around_m.zw) / (2.0 * u_texel_m);
    vec2 world_m = u_corner_m + place * u_texel_m;

    site at;
    at.height_m = height_m;
    at.texel_m = u_texel_m.x;
    // Coarse texels smooth slopes away; without this, far cliffs would turn to grass.
    at.slope = length(rise) * (1.0 + 0.14 * max(log2(at.texel_m / 30.0), 0.0));
    at.shade = clamp(rise.y, -0.7, 0.7);
    at.hollow = shadow.w;
    at.crease = clamp((dot(around_m, vec4(0.25)) - height_m) / at.texel_m, -0.4, 0.4);
    vec4 wide = wide_noise(world_m, at.texel_m);
    at.wide = 0.7 * wide;
    at.middle = middle_noise(world_m, at.texel_m);
    at.forest = forest_score(wide.x + at.middle.x, vec3(place * u_texel_m, height_m).xzy, at.slope);
    vec2 cover = cover_at(place);
    at.forest = mix(at.forest, min(at.forest, -0.2), cover.y * cover.y);
    at.beds = noise4(vec2(height_m + 25.0 * at.wide.y + 5.0 * at.middle.y, 0.0) / 1500.0,
                     at.texel_m * (0.15 + 0.6 * at.slope) / 1500.0)
                  .xy;
    at.fine = noise4(turned(world_m) / 512.0, at.texel_m * 5.0 / 512.0);
    at.speck = random4((u_corner_texel + ivec2(place)) & 65535, 0) - 0.5;

    ground made = dry_ground(at);
    // Many files hold no sea bed, only a flat at sea level, which stands for deep water.
    float depth_m = u_heights_m.z - height_m;
    bool is_flat = all(lessThan(abs(around_m - height_m), vec4(1e-4))) && depth_m < 0.01;
    // Such water is given a shelf where land stands over it.
    float shelf_m = (0.3 + min(depth_m / max(u_sea_flat_m, 0.01), 1.0)) *
                    (6.0 + 30.0 * exp(-40.0 * max(at.hollow, 0.0)));
    depth_m = u_sea_flat_m > 0.0 ? shelf_m : is_flat ? 40.0 : depth_m;
    if (height_m <= u_heights_m.z) {
        // Under water, the kind of detail says where gusts roughen the sea.
        float gusts = edge(at.wide.z + 0.6 * at.middle.z, 0.2);
        made = ground(water_colour(depth_m), 0.1 * gusts, 0.0);
        rise = vec2(0.0);
    }
    o_ground = vec4(sqrt(max(made.albedo, 0.0)),
                    made.detail + 0.12 * at.speck.x * max(made.detail - 0.1, 0.0));

    rise = rise * u_exaggeration + u_bumps * (1.0 - cover.x) * bump_slopes(at, made, rise);
    vec3 normal = normalize(vec3(-rise.x, 1.0, -rise.y));
    vec2 tops_m = max(shadow.xy, max(tops_from(place, 1.5), tops_from(place, 3.0)));
    float blur_m = 0.12 * at.texel_m * (0.3 + min(at.slope, 2.0));
    float sun = scarp_penumbra(tops_m, max(height_m, u_heights_m.z) + blur_m, blur_m);
    // Levels that are seen from above all weather, where the clouds fade out, have none of it.
    sun *= mix(cloud_sunlight(vec3(place * u_texel_m, max(height_m, u_heights_m.z)).xzy), 1.0,
               smoothstep(150.0, 600.0, at.texel_m));
    float sky = shadow.z * (1.0 - 0.8 * max(at.crease, 0.0));
    // Near enough to see a forest's floor, it is dappled with the shade of the crowns.
    float canopy = forest_share(at, height_m - u_heights_m.z) *
                   (1.0 - smoothstep(0.7, 3.0, at.texel_m)) * (1.0 - u_desert);
    canopy *= smoothstep(-0.24, -0.1, at.hollow); // Trees leave hilltops bare.
    float gaps = noise4(world_m / 64.0, at.texel_m / 64.0).x + 0.08 * at.speck.y;
    sun *= 1.0 - 0.85 * canopy * edge(gaps + 0.03, 0.07);
    o_light = vec4(0.5 + 0.5 * normal.xz, sun, sky * (1.0 - 0.2 * canopy));
}
