// The surface of the sea or of a lake: waves, what they reflect, and foam along the shore.

#include "gl/window.glsl"
#include "shading/cloud_panorama.glsl"

#include "shading/forward_light.glsl"
#include "shading/land_cover.glsl"
#include "shading/lod.glsl"
#include "shading/output.glsl"
#include "shading/water_surface.glsl"
#include "shading/water_varyings.glsl"

uniform sampler2D u_heights, u_ground, u_light, u_waves, u_panorama;
uniform vec3 u_cloud_mix; // these two as for the sky
uniform vec4 u_cloud_shift_km;
#ifdef LAKE
uniform sampler2D u_lake_mask; // above a half within the outline
uniform float u_lake_depth;    // scales its depth, for its colour
uniform vec4 u_lake_m;         // what the mask covers, like u_drawn_m; zeros for a map's lake
#endif

out vec4 o_colour;

// The slope of the waves.
vec2 waves() {
    mat2 to_wind = mat2(u_wind.x, -u_wind.y, u_wind.y, u_wind.x);
    vec2 sum = texture(u_waves, v_wave_places.xy, -1.6).xy +
               texture(u_waves, v_wave_places.zw, -0.7).xy * 0.6 +
               texture(u_waves, v_swell_place, -0.7).xy * 0.4 - 1.0039;
    return sum * to_wind * u_wind.z;
}

// What is seen along a reflected ray, which waves have turned from an elevation of `level_sine`.
vec3 reflection(vec3 ray, float level_sine, float blur, vec3 key) {
    float sine = ray.y = abs(ray.y);
    vec3 sky = max(v_sky + v_sky_rate * clamp(sine - level_sine, -0.1, 0.25), 0.0);
#ifdef CLOUDS
    if (u_cloud_mix.z > 0.0) {
        vec2 place = panorama_place(reproject_ray(ray, u_cloud_shift_km));
        float lit = dot(textureLod(u_panorama, place, 0.0).xy, u_cloud_mix.xy);
        sky += key * (lit * 0.33 * 0.0009 / (0.0009 + blur * blur));
    }
#endif
    // Some ripples within any pixel lean far enough to show the sky.
    float past = (sine - v_land.w) / blur;
    return mix(v_land.rgb, sky, 0.5 + 0.5 * past / (0.35 + abs(past)));
}

void main() {
    float distance_m = length(v_position.xyz);
    vec3 to_eye = -v_position.xyz / distance_m;
    float bed_m = u_sea.x;
    bool has_bed = interpolate_height(u_heights, v_places.xy, bed_m);
    float depth_m = u_sea.x - bed_m;
    vec4 body = textureLod(u_ground, v_places.xy, 0.0);
    float gust = 0.55 + 8.0 * min(body.a, 0.1);
    vec2 visibility = textureLod(u_light, v_places.xy, 0.0).zw;
    vec2 wave = gust * waves();
    float shore_m = fwidth(depth_m);
    float cover = clamp(1.0 + depth_m / (shore_m + 1e-3), 0.0, 1.0);
    float shallow = smoothstep(0.1, 0.3, body.r); // by its colour, as the heights may hold no bed
    land_cover land = land_cover_at(v_position.xz, u_places[2]);
#ifdef LAKE
    // The material cache holds a lake's bed as dry ground. A lake is clear at its edge, with no surf.
        bool is_mapped = u_lake_m.x == u_lake_m.z;
    // Far from the eye, the heights have no bed for a map's lake.
    float seen_m = depth_m + (is_mapped ? max(3.0 * distance_m * u_pixel - 1.0, 0.0) : 0.0);
    vec3 clear = exp(-max(seen_m, 0.0) * u_lake_depth * vec3(1.6, 0.9, 1.0));
    body.rgb = sqrt(mix(vec3(0.005, 0.019, 0.025), vec3(0.055, 0.05, 0.03), clear));
    visibility = scarp_terrain_visibility(v_position.xyz) * vec2(scarp_sun_shadow(v_position.xyz), 1.0);
    wave *= 0.5;
    shallow = 0.0;
    vec2 in_mask = (v_position.xz - u_lake_m.xy) / max(u_lake_m.zw - u_lake_m.xy, 1e-3);
    // Other water, further down, is no part of it.
    float mapped = land.surface_class == SURFACE_STILL_WATER && depth_m < 4.5 ? land.surface_share : 0.0;
    cover = smoothstep(0.0, 0.25, seen_m) *
            (is_mapped ? mapped : step(0.5, textureLod(u_lake_mask, in_mask, 0.0).x));
#else
    cover = land.is_dry ? 0.0 : cover;
#endif
    float near = 1.0 / (1.0 + distance_m * u_pixel);

    // From low down one sees mostly the sides of waves that lean this way.
    vec3 normal = normalize(vec3(-wave.x, 1.0, -wave.y) + to_eye * (0.06 * u_wind.z));
    vec3 reflected = reflect(-to_eye, normal);
    float fresnel = water_fresnel(dot(normal, to_eye)) *
                    smoothstep(-0.02, 0.25, depth_m + shore_m + 1.0 - shallow);
    incident light = light_at_pixel(v_position.xyz);
    vec3 image = reflection(reflected, to_eye.y, gust * u_wind.z * mix(0.3, 0.1, near), light.key);

    float crest = sin(u_wind.w + 9.0 * depth_m + 12.0 * wave.y) + 9.0 * wave.x + 5.0 * wave.y;
    float foam = smoothstep(0.5, 1.5, crest + 1.0 - 4.5 * depth_m) * near * shallow;
    surface level = plain_surface(body.rgb * body.rgb, vec3(0.0, 1.0, 0.0), visibility);
    vec3 lit = irradiance(level, v_position.xyz, light);
    float rough = gust * u_wind.z * u_wind.z * mix(0.2, 0.01, near);
    vec3 shine = light.key * visibility.x * specular(normal, to_eye, scarp_key.xyz, rough);
#ifdef FIRE
    if (scarp_fire_count > 0) {
        vec3 to_fire = normalize(scarp_fires[0].xyz - v_position.xyz);
        shine += SCARP_FIRE_COLOUR * scarp_light_of_fire(scarp_fires[0], v_position.xyz, to_fire) *
                 specular(normal, to_eye, to_fire, rough);
    }
#endif
    vec3 seen = mix(mix(level.albedo * lit, image, fresnel) + shine, 0.6 * lit, 0.7 * foam);
    o_colour = to_target(min(seen, 1e3) + light.glow, cover);
    if (cover <= 0.0 || !has_bed) {
        discard;
    }
}
