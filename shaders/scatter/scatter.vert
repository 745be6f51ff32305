// Places, sways and lights one copy of a plant or a stone. See renderer/scatter/draw_list.h.

#include "shading/lighting.glsl"
#include "shading/cloud_cover.glsl"
#include "mesh/shape.glsl"
#include "gl/object_transform.glsl"
#include "scatter/scatter_constants.h"

const int OAK = 2, BUSH = 3, STONE = 4, TUFT = 5;

uniform samplerBuffer u_instances;
uniform vec3 u_list_eye_m; // where their positions count from
uniform float u_mesh_scale;
uniform ivec2 u_run; // the first instance, and the copies in the mesh
uniform int u_kind;
uniform vec2 u_impostor; // 1 for an impostor, and its radius
uniform vec2 u_wind_m_s;
uniform vec3 u_gusts; // the eye's x and z, and the clock, each within its period
uniform float u_desert;
uniform float u_least_alpha; // 0 where alpha becomes the coverage of samples, or else 1
uniform sampler2D u_ground, u_light; // see material_bake.frag
uniform vec4 u_ground_mapping;
#ifdef IMAGERY
uniform sampler2D u_image;
uniform vec4 u_image_mapping;
uniform vec4 u_image_m; // the least x and z that it has, and the greatest
#endif

out vec2 v_uv;
out vec4 v_gain;
flat out vec4 v_black;

vec2 ground_place(vec2 foot_m) {
    return foot_m * u_ground_mapping.xy + u_ground_mapping.zw;
}

// The ground's albedo under an instance, and how well that ground suits it.
vec4 ground_under(vec2 foot_m) {
    vec4 ground = textureLod(u_ground, ground_place(foot_m), 0.0);
    vec3 albedo = ground.rgb * ground.rgb;
    float turf = smoothstep(0.22, 0.3, ground.a) * (1.0 - smoothstep(0.42, 0.6, ground.a));
    float suits = u_kind == TUFT ? turf : 1.0;
#ifdef IMAGERY
    vec4 image = textureLod(u_image, foot_m * u_image_mapping.xy + u_image_mapping.zw, 0.0);
    bool is_held = all(greaterThan(vec4(foot_m, u_image_m.zw), vec4(u_image_m.xy, foot_m)));
    if (is_held && image.a > 0.7) {
        albedo = mix(albedo, 0.7 * image.rgb * image.rgb, 0.6);
    }
#endif
    return vec4(albedo, suits);
}

vec3 tint_of(vec3 ground, vec3 random) {
    if (u_kind == TUFT) {
        return 4.0 * ground * (1.0 + 0.15 * random.x);
    }
    if (u_kind == STONE) {
        vec3 rock = mix(vec3(0.16, 0.152, 0.14), vec3(0.27, 0.17, 0.11), u_desert);
        return 4.0 * mix(rock, ground, 0.3) * (1.0 + 0.25 * random.x);
    }
    vec3 leaves = vec3(1.0 + 0.15 * random.y, 1.0, 1.0 - 0.1 * random.y) * (1.0 + 0.25 * random.x);
    float sage = u_desert * a_normal.w; // Only the foliage, as bark would turn purple.
    return 0.34 * leaves * mix(vec3(1.0), vec3(1.25, 0.95, 1.7), sage);
}

// How far the wind has moved a point, as a share of the height. Gusts run over the ground in waves.
vec3 sway(vec3 place, vec2 foot_m, vec3 random) {
    float speed_m_s = length(u_wind_m_s);
    vec2 push = u_wind_m_s / (6.0 + speed_m_s);
    vec2 at = (foot_m + u_gusts.xy) / 256.0;
    vec3 gusts = wave(vec3(dot(at, vec2(7, 4)), dot(at, vec2(-13, 23)), random.z) -
                      u_gusts.z * vec3(0.15625, 0.40625, u_kind == TUFT ? 1.25 : 0.3125));
    float give = u_kind == TUFT ? 0.8 : u_kind == STONE ? 0.0 : 0.07;
    vec2 bend = (push * (0.7 + 0.3 * gusts.x + 0.2 * gusts.y) + 0.2 * gusts.z * vec2(-push.y, push.x)) *
                (give * place.y * place.y);
    float flutter = wave(5.0 * place + random + 0.875 * u_gusts.z).x * a_normal.w * length(place.xz);
    return vec3(bend.x, 0.06 * length(push) * flutter - 0.5 * dot(bend, bend), bend.y);
}

// A mesh is turned on the spot. A tuft or an impostor faces the eye, and lies back seen from above.
mat3 axes_of(vec3 foot_m, float turn, float height_m, out mat3 for_normals) {
    vec2 bearing = normalize(wave(vec3(turn, turn + 0.25, 0.0)).xy);
    for_normals = mat3(bearing.y, 0.0, bearing.x, 0.0, 1.0, 0.0, -bearing.x, 0.0, bearing.y);
    if (u_impostor.x == 0.0 && u_kind != TUFT) {
        return for_normals;
    }
#ifdef CASTER
    vec3 back = normalize(scarp_key.xyz + vec3(1e-3, 0.0, 0.0));
#else
    vec3 back = -normalize(foot_m + vec3(1e-3, 0.5 * height_m, 0.0));
#endif
    vec3 right = normalize(vec3(back.z, 0.0, -back.x));
    vec3 up = cross(back, right);
    if (u_kind == TUFT) {
        return mat3(right * sign(bearing.x), normalize(up + vec3(0.0, 1.0, 0.0)), back);
    }
    for_normals = mat3(right, normalize(up + vec3(0.0, 1.0, 0.0)), back);
    float fill = max(1.5 * u_impostor.y * abs(back.y) - 0.6 * up.y, 0.0);
    return mat3(right, vec3(0.0, 1.0, 0.0) + up * fill, back);
}

// Shadow maps are read `clear_m` nearer to the light, as vertices are too sparse to show an
// instance's shadow on itself.
vec3 light_on(vec3 at_m, vec3 normal, vec3 foot_m, float clear_m) {
    vec2 visibility = scarp_terrain_visibility(vec3(foot_m.x, at_m.y + 0.3, foot_m.z));
    visibility.x *= cloud_sunlight(foot_m);
    // What is low shares the ground's own shade, with that of the trees.
    vec2 low = textureLod(u_light, ground_place(foot_m.xz), 0.0).zw;
    float lowness = u_kind == BUSH ? 0.8 - smoothstep(30.0, 75.0, length(foot_m)) : float(u_kind > BUSH);
    visibility = mix(visibility, low, max(lowness, 0.0));
#ifdef SUN_SHADOW
    visibility.x *= mix(scarp_sun_shadow(at_m + scarp_key.xyz / u_stretch * clear_m), 1.0, 0.25 * float(u_kind < BUSH));
#endif
    float fire = 1.0;
#ifdef FIRE_SHADOW
    vec3 from_fire_m = scarp_from_cube(at_m);
    fire = scarp_cube_shadow(from_fire_m * max(1.0 - clear_m / length(from_fire_m), 0.01), scarp_cube.w);
#endif
    float facing = dot(normal, scarp_key.xyz);
    // Light passes between leaves and through them, so a crown has no sharp terminator.
    float leafy = a_normal.w * (u_kind == TUFT ? 0.3 : 1.0);
    float sun = mix(max(facing, 0.0), max(0.32 + 0.6 * facing, 0.16), leafy);
    return scarp_key_light(at_m) * (sun * visibility.x + scarp_bounce(visibility.y, scarp_key.y)) +
           scarp_sky_light(normal) * visibility.y * (1.0 + 0.6 * leafy) +
           scarp_light_of_fires(at_m, normal, fire);
}

// An instance's width (x) and size (y) at its distance, each from 0 to 1. Mesh and impostor
// cross-fade by width: one is whole before the other narrows, so no gap shows.
vec2 fades(vec3 foot_m, float height_m, float reach_m) {
    float distance_m = length(foot_m + vec3(0.0, 0.5 * height_m, 0.0));
    float mesh = (1.0 - distance_m / (u_mesh_scale * MESH_REACH_M(height_m))) / CROSS_FADE_SHARE;
    mesh = u_kind < STONE ? clamp(mesh, 0.0, 1.0) : 1.0;
    float width = sqrt(min(2.0 * mix(mesh, 1.0 - mesh, u_impostor.x), 1.0));
    return vec2(width, smoothstep(0.0, GROWTH_SHARE, 1.0 - distance_m / reach_m) * sign(width));
}

void main() {
    int index = 2 * (u_run.x + gl_InstanceID * u_run.y + int(a_uv.z));
    vec4 foot = texelFetch(u_instances, index) + vec4(u_list_eye_m, 0.0);
    vec4 stance = texelFetch(u_instances, index + 1);
    vec3 random = 2.0 * fract(stance.x * vec3(37.0, 151.0, 613.0)) - 1.0;
    vec4 ground = ground_under(foot.xz);

    mat3 for_normals;
    vec3 shown_m = foot.xyz * u_stretch;
    vec3 place = a_place.xyz;
    place.xz *= 1.0 + random.zz * (u_kind == STONE ? vec2(0.35, -0.2) : vec2(0.15));
#ifndef CASTER // Shadow maps are kept while the eye moves and the wind blows.
    vec2 fade = fades(shown_m, foot.w, stance.y);
    place.xz *= fade.x;
    foot.w *= fade.y;
#endif
    place = axes_of(shown_m, stance.x, foot.w, for_normals) * place;
#ifndef CASTER
    place += sway(a_place.xyz, foot.xz, random);
#endif
    vec2 rise = stance.zw * u_stretch.y;
    place.y += dot(place.xz, rise);
    vec3 normal = for_normals * a_normal.xyz;
    normal = normalize(normal - vec3(rise.x, 0.0, rise.y) * normal.y);
    // Seen from straight above, a tuft would be seen to turn.
    float trodden = smoothstep(0.75, 0.95, -normalize(shown_m).y) * float(u_kind == TUFT);
    shown_m += place * (foot.w * ground.w * (1.0 - trodden));
#ifdef CASTER // Shadow maps lie on the map.
    gl_Position = shown_to_clip(shown_m);
#else
    gl_Position = shown_to_clip(shown_m + (scarp_drawn(foot.xyz) - foot.xyz) * u_stretch);
#endif

    vec3 at_m = shown_m / u_stretch;
    scarp_air air = scarp_air_before(at_m);
    float clear_m = foot.w * (u_kind == TUFT ? 0.0 : u_kind < BUSH ? 0.4 : 1.5);
    vec3 light = tint_of(ground.rgb, random) * light_on(at_m, normal, foot.xyz, clear_m);
    // The tone curve, as the line that is right for a black texel and for a middling one.
    v_black = vec4(scarp_display(air.glow), u_least_alpha);
    v_gain.w = u_kind == TUFT ? smoothstep(3.0, 10.0, length(foot.xyz)) : 0.0;
    vec3 middling = mix(vec3(0.6), vec3(0.5, 0.62, 0.33), a_normal.w * float(u_kind != TUFT));
    vec3 shown = scarp_display(scarp_through(air, middling * middling * light));
    v_gain.rgb = sqrt(a_place.w) * (shown - v_black.rgb) / middling;
    v_uv = a_uv.xy;
}
