// Places, sways and colours one copy of a plant or a stone.

#include "scatter/instance.glsl"
#include "scatter/scatter_constants.h"
#include "scatter/scatter_varyings.glsl"

#include "shading/gbuffer.glsl"
#include "shading/irradiance.glsl"
#include "shading/look_block.h"

uniform float u_mesh_scale;
uniform vec2 u_wind_m_s;
uniform vec3 u_gusts; // the eye's x and z, and the clock, each within its period
uniform sampler2D u_ground, u_light; // see material_bake.frag
uniform vec4 u_ground_mapping;
#ifdef IMAGERY
uniform sampler2D u_image;
uniform vec4 u_image_mapping;
uniform vec4 u_held_image_m; // the least x and z that it has, and the greatest
#endif

out vec2 v_uv;

vec2 ground_place(vec2 foot_m) {
    return foot_m * u_ground_mapping.xy + u_ground_mapping.zw;
}

// The ground's albedo under an instance, and how well that ground suits it.
vec4 ground_under(int kind, vec2 foot_m) {
    vec4 ground = textureLod(u_ground, ground_place(foot_m), 0.0);
    vec3 albedo = ground.rgb * ground.rgb;
    float turf = clamp(min(12.5 * ground.a - 2.75, 3.33 - 5.55 * ground.a), 0.0, 1.0);
    float suits = kind == TUFT ? turf : 1.0;
#ifdef IMAGERY
    vec4 image = textureLod(u_image, foot_m * u_image_mapping.xy + u_image_mapping.zw, 0.0);
    bool is_held = all(greaterThan(vec4(foot_m, u_held_image_m.zw), vec4(u_held_image_m.xy, foot_m)));
    if (is_held && image.a > 0.7) {
        albedo = mix(albedo, 0.7 * image.rgb * image.rgb, 0.6);
    }
#endif
    return vec4(albedo, suits);
}

vec3 tint_of(instance own, vec3 ground) {
    int kind = own.kind;
    vec3 random = own.random;

    if (kind == TUFT) {
        return 4.0 * ground * (1.0 + 0.15 * random.x);
    }
    if (kind == STONE) {
        vec3 rock = mix(vec3(0.16, 0.152, 0.14), vec3(0.27, 0.17, 0.11), u_desert);
        return 4.0 * mix(rock, ground, 0.3) * (1.0 + 0.25 * random.x);
    }
    vec3 leaves = vec3(1.0 + 0.15 * random.y, 1.0, 1.0 - 0.1 * random.y) * (1.0 + 0.25 * random.x);
    float turned = kind == OAK ? clamp(3.0 * scarp_leaves_turned - 1.0 + random.y, 0.0, 1.0) : 0.0;
    vec3 autumn = is_bare(own) ? vec3(1.1, 0.5, 1.3) : vec3(2.9, 0.85 + 0.4 * random.z, 0.5);
    leaves = mix(leaves, autumn, is_bare(own) ? a_normal.w : turned * a_normal.w * min(0.2 + 3.0 * a_place.y, 1.0));
    float sage = u_desert * a_normal.w; // Only the foliage, as bark would turn purple.
    return 0.34 * leaves * mix(vec3(1.0), vec3(1.25, 0.95, 1.7), sage);
}

// How far the wind has moved a point, as a share of the height. Gusts run over the ground in waves.
vec3 sway(int kind, vec3 place, vec2 foot_m, vec3 random) {
    float speed_m_s = length(u_wind_m_s);
    vec2 push = u_wind_m_s / (6.0 + speed_m_s);
    vec2 at = (foot_m + u_gusts.xy) / 256.0;
    vec3 gusts = wave(vec3(dot(at, vec2(7, 4)), dot(at, vec2(-13, 23)), random.z) -
                      u_gusts.z * vec3(0.15625, 0.40625, kind == TUFT ? 1.25 : 0.3125));
    float give = kind == TUFT ? 0.8 : kind == STONE ? 0.0 : 0.07;
    vec2 bend = (push * (0.7 + 0.3 * gusts.x + 0.2 * gusts.y) + 0.2 * gusts.z * vec2(-push.y, push.x)) *
                (give * place.y * place.y);
    float flutter = wave(5.0 * place + random + 0.875 * u_gusts.z).x * a_normal.w * length(place.xz);
    return vec3(bend.x, 0.06 * length(push) * flutter - 0.5 * dot(bend, bend), bend.y);
}

// What is low shares the ground's own shade, with that of the trees.
vec2 visibility_of(instance own, vec3 at_m) {
    vec3 foot_m = own.foot_m;
    vec2 low = textureLod(u_light, ground_place(foot_m.xz), 0.0).zw;
    if (own.kind > BUSH) {
        return low;
    }
    vec2 high = scarp_terrain_visibility(vec3(foot_m.x, at_m.y + 0.3, foot_m.z));
    
    
    return mix(high, low, own.kind == BUSH ? clamp(1.5 - 0.023 * length(foot_m), 0.0, 0.8) : 0.0);
}

// An instance's width (x) and size (y) at its distance, each from 0 to 1. Mesh and impostor
// cross-fade by width: one is whole before the other narrows, so no gap shows.
vec2 fades(instance own, float distance_m) {
    float mesh = (1.0 - distance_m / (u_mesh_scale * MESH_REACH_M(own.height_m))) / CROSS_FADE_SHARE;
    mesh = own.kind < STONE ? clamp(mesh, 0.0, 1.0) : 1.0;
    float width = sqrt(min(2.0 * (own.is_impostor ? 1.0 - mesh : mesh), 1.0));
    return vec2(width, smoothstep(0.0, GROWTH_SHARE, 1.0 - distance_m / own.reach_m) * sign(width));
}

void main() {
    instance own = this_instance();
    vec4 ground = ground_under(own.kind, own.foot_m.xz);
    vec3 shown_m = own.foot_m * u_stretch;
    vec3 middle_m = shown_m + vec3(1e-3, 0.5 * own.height_m, 0.0);
    vec3 back = -normalize(middle_m);
    vec2 fade = fades(own, length(middle_m));
    float height_m = own.height_m * fade.y;
    vec3 normal;
    vec3 place = pose(own, fade.x, back, normal) + sway(own.kind, a_place.xyz, own.foot_m.xz, own.random);
    // Seen from straight above, a tuft would be seen to turn.
    float trodden = own.kind == TUFT ? clamp(5.0 * back.y - 3.75, 0.0, 1.0) : 0.0;
    vec3 off_m = place * (height_m * ground.w * (1.0 - trodden)) / u_stretch;
    gl_Position = u_to_clip * vec4(scarp_drawn(own.foot_m) + off_m, 1.0);
    v_uv = a_uv.xy;
    v_far_grass = own.kind == TUFT ? clamp(0.14 * length(middle_m) - 0.4, 0.0, 1.0) : 0.0;

    vec3 at_m = own.foot_m + off_m;
    vec3 albedo = tint_of(own, ground.rgb) * mix(a_place.w, sqrt(a_place.w), 0.4);
    surface plant = plain_surface(albedo, normal, visibility_of(own, at_m));
    plant.leafy = a_normal.w * (own.kind == TUFT ? 0.3 : 1.0);
    // A flat impostor cannot shade itself, and nor can a mesh that is lit at its vertices.
    float coarse = own.kind == TUFT ? 0.0 : own.kind < BUSH ? 0.4 : 1.5;
#ifdef SOFTWARE
    plant.clear_m = height_m * coarse;
    incident light = incident_at(at_m, scarp_air_before(at_m));
    v_gain = albedo * irradiance(plant, at_m, light);
    v_glow = light.glow;
#else
    plant.clear_m = 0.02 + height_m * coarse * (own.is_impostor ? 1.0 : 0.25);
    mat3x4 texels = encode_plant(plant);
    v_albedo = texels[0];
    v_normal = texels[1];
    v_facet = texels[2];
#endif
}
