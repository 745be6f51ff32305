// The light that falls on everything in the scene, the air in front of it, and the tone curve.
//
// Positions are map metres from the eye; project scarp_drawn(position) to follow a round world.
// Light is linear and already exposed. A surface shows as
//
//     scarp_display(scarp_through(air, albedo * (scarp_daylight(...) + scarp_firelight(...))))
//
// Only scarp_display needs to run for each pixel: the rest may run in the vertex shader.

#include "gl/curvature.glsl"

#include "post/display.glsl"

uniform sampler2D scarp_haze_table;
uniform sampler2D scarp_near_shadow;
uniform sampler2D scarp_far_shadow;
uniform sampler2D scarp_cloud_map;

const vec3 SCARP_FIRE_COLOUR = vec3(1.0, 0.36, 0.11);

#include "shading/penumbra.glsl"
#include "shading/shadow_maps.glsl"

// Where a point is drawn. On a flat world that is where it is.
vec3 scarp_drawn(vec3 position_m) {
    return scarp_curve(scarp_curvature, position_m);
}

// Where a unit direction lies in the sky and haze tables, which are finest near the horizon.
vec2 scarp_sky_place(vec3 direction, vec2 sun_bearing) {
    float facing =
        dot(direction.xz, sun_bearing) * inversesqrt(max(dot(direction.xz, direction.xz), 1e-12));
    float rise = direction.y + scarp_dip;
    float side = rise < 0.0 ? -1.0 : 1.0;
    vec2 place = sqrt(abs(vec2(0.5 - 0.5 * facing, rise / (1.0 + side * scarp_dip))));
    return vec2(place.x, 0.5 + 0.5 * side * place.y);
}

vec3 scarp_sky_light(vec3 normal) {
    vec4 plane = vec4(normal, 1.0);
    return vec3(dot(scarp_ambient[0], plane), dot(scarp_ambient[1], plane),
                dot(scarp_ambient[2], plane));
}

struct scarp_air {
    vec3 glow;    // in-scattering: the light that the air adds
    vec3 clarity; // transmittance: the share of the surface's light that gets through
};

// The mean density of an exponential layer between two heights, given in scale heights.
vec3 scarp_mean_density(vec3 from, vec3 to) {
    vec3 rise = max(abs(to - from), 1e-3);
    return exp(-max(min(from, to), 0.0)) * (1.0 - exp(-rise)) / rise;
}

// How much of the air on the way to a point is out of the terrain's shadow.
float scarp_lit_air(vec3 position_m) {
    vec2 far = position_m.xz * scarp_shadow_maps[1].zw;
    float reach = min(0.42 / max(max(abs(far.x), abs(far.y)), 1e-6), 1.0);
    float blur_m = 20.0 + 0.04 * reach * length(position_m);
    float shaded = 0.0;
    for (float along = 0.2; along < 1.0; along += 0.3) {
        vec2 place = scarp_shadow_maps[1].xy + far * (along * reach);
        float top_m = textureLod(scarp_far_shadow, place, 0.0).x;
        vec2 off_centre = abs(far * (along * reach) - scarp_shadow_centres.yw);
        shaded += smoothstep(-blur_m, blur_m, top_m - scarp_key.w - position_m.y * along * reach) *
                  (1.0 - smoothstep(0.42, 0.48, max(off_centre.x, off_centre.y)));
    }
    return 1.0 - shaded * reach / 3.0;
}

// The transmittance between the eye and a point, which is drawn at `drawn_m`.
vec3 scarp_clarity(vec3 position_m, vec3 drawn_m) {
    vec3 per_m = vec3(scarp_gas.w, scarp_dust.y, scarp_fog.y);
    vec3 eye_m = vec3(vec2(scarp_key.w - scarp_key_low.w), scarp_fog.z);
    // A ray that grazes a round world stays longer in low air, as if its upper end were lower.
    float sag_m = 0.6 * min(position_m.y - drawn_m.y, abs(position_m.y));
    vec3 density = scarp_mean_density((eye_m + min(position_m.y, 0.0)) * per_m,
                                      (eye_m + max(position_m.y, 0.0) - sag_m) * per_m);
    float grey = scarp_dust.x * density.y + scarp_fog.x * density.z + scarp_fog.w;
    return exp(-length(drawn_m) * (scarp_gas.rgb * density.x + grey));
}

// What that air would show if it hid the point.
vec3 scarp_haze(vec3 position_m, vec3 drawn_m) {
    vec2 place = scarp_sky_place(drawn_m / max(length(drawn_m), 1e-3), scarp_dust.zw);
    vec3 haze = scarp_exposure * textureLod(scarp_haze_table, place, 0.0).rgb;
    // Air in shadow still has the sky's light.
    return mix(min(haze, scarp_sky_light(vec3(0.0, 0.5, 0.0))), haze, scarp_lit_air(position_m));
}

scarp_air scarp_air_before(vec3 position_m) {
    vec3 drawn_m = scarp_drawn(position_m);
    vec3 clarity = scarp_clarity(position_m, drawn_m);
    return scarp_air(scarp_haze(position_m, drawn_m) * (1.0 - clarity), clarity);
}

vec3 scarp_through(scarp_air air, vec3 light) {
    return light * air.clarity + air.glow;
}

// How much of the sun (x) and of the sky (y) the terrain leaves to a point, each from 0 to 1.
vec2 scarp_terrain_visibility(vec3 position_m) {
    vec2 near = position_m.xz * scarp_shadow_maps[0].zw;
    vec2 far = position_m.xz * scarp_shadow_maps[1].zw;
    vec4 off_centre = abs(vec4(near, far).xzyw - scarp_shadow_centres);
    vec2 outward = max(off_centre.xy, off_centre.zw);
    float outside = smoothstep(0.35, 0.45, outward.x);
    vec3 found = mix(textureLod(scarp_near_shadow, scarp_shadow_maps[0].xy + near, 0.0).xyz,
                     textureLod(scarp_far_shadow, scarp_shadow_maps[1].xy + far, 0.0).xyz, outside);
    float sun = scarp_penumbra(found.xy, position_m.y + scarp_key.w, 0.3);
    return mix(vec2(sun, found.z), vec2(1.0), smoothstep(0.4, 0.48, outward.y));
}

vec3 scarp_along_key(vec3 position_m) {
    return position_m * mat3(scarp_key_axes[0].xyz, scarp_key_axes[1].xyz, scarp_key_axes[2].xyz);
}

float scarp_sun_shadow(vec3 position_m) {
    return scarp_cascade_shadow(scarp_along_key(position_m), scarp_cascades[0], scarp_cascades[1],
                                scarp_cascades[2]);
}

// The place in the clouds' map that shades a point, the shadow's depth, and the value at which cloud
// begins. See cloud_layer_shadow().
vec4 scarp_cloud_over(vec3 position_m) {
    return vec4(scarp_cloud_shadow[0].xy + position_m.xz * scarp_cloud_shadow[1].x -
                    position_m.y * scarp_cloud_shadow[0].zw,
                scarp_cloud_shadow[1].yz);
}

// The share of the sun that it leaves.
float scarp_cloud_sunlight(vec4 over) {
    return 1.0 - over.z * smoothstep(0.0, 0.04, textureLod(scarp_cloud_map, over.xy, 0.0).x - over.w);
}

// What scarp_terrain_visibility gives, less what clouds, plants, stones and the caller's meshes hide
// of the sun.
vec2 scarp_visibility(vec3 position_m) {
    return scarp_terrain_visibility(position_m) *
           vec2(scarp_sun_shadow(position_m) * scarp_cloud_sunlight(scarp_cloud_over(position_m)), 1.0);
}

// The sun's or moon's light on a surface that faces it. Peaks keep the sun after it has set below.
vec3 scarp_key_light(vec3 position_m) {
    float rise = (position_m.y + scarp_key.w - scarp_key_low.w) * scarp_key_high.w;
    return mix(scarp_key_low.rgb, scarp_key_high.rgb, clamp(rise, 0.0, 1.0));
}

// The share of the key's light that comes back from the slopes which hide the sky.
vec3 scarp_bounce(float open_sky, float key_sine) {
    return vec3(0.2, 0.16, 0.12) * ((1.0 - open_sky) * key_sine);
}

vec3 scarp_daylight(vec3 position_m, vec3 normal, vec2 visibility) {
    float direct = max(dot(normal, scarp_key.xyz), 0.0) * visibility.x;
    return scarp_key_light(position_m) * (direct + scarp_bounce(visibility.y, scarp_key.y)) +
           scarp_sky_light(normal) * visibility.y;
}

// The light of one fire, which falls off with the square of the distance outside the flame.
float scarp_light_of_fire(vec4 fire, vec3 position_m, vec3 normal) {
    vec3 toward = fire.xyz - position_m;
    float nearness = inversesqrt(dot(toward, toward) + 0.15);
    // A flame is tall and the ground throws light back, so some reaches past the terminator.
    float facing = max(0.85 * dot(normal, toward) * nearness + 0.15, 0.0);
    return fire.w * facing * nearness * nearness;
}

vec3 scarp_from_cube(vec3 position_m) {
    return position_m * vec3(1.0, scarp_key_axes[1].w, 1.0) - scarp_cube.xyz;
}

// `first` is the share of the first fire's light that arrives.
vec3 scarp_light_of_fires(vec3 position_m, vec3 normal, float first) {
    float sum = 0.0;
    for (int i = 0; i < scarp_fire_count; i++, first = 1.0) {
        sum += first * scarp_light_of_fire(scarp_fires[i], position_m, normal);
    }
    return SCARP_FIRE_COLOUR * sum;
}

vec3 scarp_firelight(vec3 position_m, vec3 normal) {
    return scarp_light_of_fires(position_m, normal,
                                scarp_cube_shadow(scarp_from_cube(position_m), scarp_cube.w));
}

