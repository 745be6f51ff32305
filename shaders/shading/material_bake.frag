// Bakes the two textures of the material cache that the terrain's pixels read.


#include "shading/mapped_ground.glsl"
#include "shading/material_bake.glsl"
#include "shading/penumbra.glsl"

layout(location = 0) out vec4 o_ground; // the square root of the albedo, and the kind of detail
layout(location = 1) out vec4 o_light;  // the normal's x and z, and the share of sun and of sky

uniform sampler2D u_control;

vec4 control_at(vec2 place) {
#ifdef COVER
    vec2 texel = texel_at(u_to_control, place);
    return window_holds(u_control_window, texel)
               ? window_fetch(u_control, u_control_window, ivec2(texel))
               : vec4(0.0);
#else
    return vec4(0.0);
#endif
}

#ifdef LAND
uniform sampler2D u_next_land;
#endif

land_cover land_at(vec2 place) {
#ifdef LAND
    vec2 own = texel_at(u_to_land[0], place), next = texel_at(u_to_land[1], place);
    return decode_land(window_holds(u_land_windows[0], own)
                           ? window_fetch(u_land, u_land_windows[0], ivec2(own))
                       : window_holds(u_land_windows[1], next)
                           ? window_fetch(u_next_land, u_land_windows[1], ivec2(next))
                           : vec4(0.0));
#else
    return UNMAPPED;
#endif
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

    site at = site_at(vec3(place * u_texel_m, height_m).xzy, world_m, rise, u_texel_m.x,
                      u_texel_m.x, u_corner_glade_m);
    at.hollow = shadow.w;
    at.crease = clamp((dot(around_m, vec4(0.25)) - height_m) / at.texel_m, -0.4, 0.4);
    at.afar = smoothstep(0.3, 2.5, at.texel_m);
    vec4 control = control_at(place);
    thin_forest(at, control);
    at.speck = random4((u_corner_texel + ivec2(place)) & 65535, 0) - 0.5;

    land_cover land = land_at(place);
    add_river(land, control);
    float natural;
    ground made = with_rain(at, mapped_ground(at, world_m, land, rise, natural));
    // Many files hold no sea bed, only a flat at sea level, which stands for deep water.
    float depth_m = u_heights_m.y - height_m;
    bool is_flat = all(lessThan(abs(around_m - height_m), vec4(1e-4))) && depth_m < 0.01;
    // Such water is given a shelf where land stands over it.
    float shelf_m = (0.3 + min(depth_m / max(u_sea_flat_m, 0.01), 1.0)) *
                    (6.0 + 30.0 * exp(-40.0 * max(at.hollow, 0.0)));
    depth_m = u_sea_flat_m > 0.0 ? shelf_m : is_flat ? 40.0 : depth_m;
    float top_m = land.is_dry ? height_m : max(height_m, u_heights_m.y);
    if (height_m <= u_heights_m.y && !land.is_dry) {
        // Under water, the kind of detail says where gusts roughen the sea.
        float gusts = edge(at.wide.z + 0.6 * at.middle.z, 0.2);
        made = ground(water_colour(depth_m), 0.1 * gusts, 0.0);
        rise = vec2(0.0);
    }
    o_ground = vec4(sqrt(max(made.albedo, 0.0)),
                    made.detail + 0.12 * at.speck.x * max(made.detail - 0.1, 0.0));

    rise = rise * u_exaggeration + u_bumps * natural * (1.0 - control.g) * bump_slopes(at, made, rise);
    vec3 normal = normalize(vec3(-rise.x, 1.0, -rise.y));
    vec2 tops_m = max(shadow.xy, max(tops_from(place, 1.5), tops_from(place, 3.0)));
    float blur_m = 0.12 * at.texel_m * (0.3 + min(at.slope, 2.0));
    float sun = scarp_penumbra(tops_m, top_m + blur_m, blur_m);
    float sky = shadow.z * (1.0 - 0.8 * max(at.crease, 0.0));
    // Near enough to see a forest's floor, it is dappled with the shade of the crowns.
    float canopy = forest_share(at, at.above_sea_m) * (0.4 + 0.6 * natural) *
                   (1.0 - smoothstep(0.7, 3.0, at.texel_m)) * (1.0 - at.local.desert);
    canopy *= smoothstep(-0.24, -0.1, at.hollow); // Trees leave hilltops bare.
    float gaps = noise4(world_m / 64.0, at.texel_m / 64.0).x + 0.08 * at.speck.y;
    sun *= 1.0 - 0.85 * canopy * edge(gaps + 0.03, 0.07);
    o_light = vec4(0.5 + 0.5 * normal.xz, sun, sky * (1.0 - 0.2 * canopy));
}
