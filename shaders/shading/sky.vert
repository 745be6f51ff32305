// A dome with a vertex at each texel of the sky table, so that pixels need not read it.
// Draw a triangle strip for each of 65 instances, from the top down, with no buffers. It goes round
// from the sun's bearing in 48 segments.

#include "gl/view_block.h"
#include "shading/cloud_panorama.glsl"
#include "shading/sky_table.glsl"
#include "shading/sky_varyings.glsl"

uniform vec3 u_star_axes[3];
uniform vec4 u_cloud_light;    // of the sun or moon, at the clouds; w: the gloom
uniform vec4 u_cloud_shift_km; // to the panorama's anchor, for reproject_ray()
uniform float u_radius_m;      // 0 for behind all

void main() {
    float row = clamp((32.5 - float(gl_InstanceID + (gl_VertexID & 1))) / 32.0, -1.0, 1.0);
    float rise = row * abs(row);
    int column = gl_VertexID >> 1;
    float turn = float(column % 48) * (6.2831853 / 48.0);
    vec2 bearing = scarp_dust.zw * cos(turn) + scarp_dust.wz * vec2(-1.0, 1.0) * sin(turn);
    float sine = rise - scarp_dip * (1.0 - abs(rise));
    vec3 direction = vec3(bearing * sqrt(max(1.0 - sine * sine, 0.0)), sine).xzy;
    vec4 clip = u_to_clip * vec4(direction / u_stretch, 0.0);
    gl_Position = u_radius_m > 0.0 ? u_radius_m * clip + u_to_clip[3] : vec4(clip.xy, 0.0, clip.w);

    vec3 sky = sky_toward(direction);
    float low = u_cloud_mix.y / max(u_cloud_mix.z, 1e-6);
    vec3 shade = (0.65 - 0.42 * low) * scarp_sky_light(vec3(0.0, 1.0, 0.0)) +
                 (0.3 - 0.1 * low) * sky + 0.03 * u_cloud_light.rgb;
    float forward = 0.07 / (1.08 - dot(direction, scarp_key.xyz));
    v_sky = sky;
    // Under a closed sky, light comes through the thin parts.
    v_cloud_shade = mix(shade, 0.5 * sky, u_cloud_light.w);
    // Light that is scattered many times saturates, so a low sun turns clouds gold and not red.
    vec3 lit = u_cloud_light.rgb * (0.8 - 0.35 * low + forward) * (1.0 - 0.7 * u_disc.w);
    v_cloud_lit = mix(shade, 1.5 * sky, u_cloud_light.w) + lit * (1.0 + 0.7 * low) / (1.0 + 0.7 * low * lit);
    float fog_depth = scarp_fog.x * exp(-max(scarp_fog.z * scarp_fog.y, 0.0)) / scarp_fog.y;
    float seen = exp(-(fog_depth + 900.0 * scarp_fog.w) / max(rise * sqrt(abs(rise)), 1e-3));
    v_cloud_shade = mix(sky, v_cloud_shade, seen);
    v_cloud_lit = mix(sky, v_cloud_lit, seen);
    v_cloud_ray =
        reproject_ray(vec3(bearing * sqrt(1.0 - rise * rise), rise).xzy, u_cloud_shift_km);

    v_among_stars = direction * mat3(u_star_axes[0], u_star_axes[1], u_star_axes[2]);
    v_rise = rise;
}
