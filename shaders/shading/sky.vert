// A dome with a vertex at each texel of the sky table, so that pixels need not read it.
// Draw a triangle strip for each of 65 instances, from the top down, with no buffers. It goes round
// from the sun's bearing in 48 segments.

#include "shading/cloud_panorama.glsl"
#include "shading/lighting.glsl"

#define VARYING out
#include "shading/sky_varyings.glsl"

uniform mat4 u_to_clip;
uniform vec3 u_star_axes[3];
uniform sampler2D u_sky_table;
uniform vec4 u_disc;        // the light of the sun or moon at the eye; w: the angle of a pixel
uniform vec4 u_cloud_light; // and at the clouds; w: the stars' brightness
uniform vec3 u_cloud_mix;
uniform vec4 u_cloud_shift_km; // to the panorama's anchor, for reproject_ray()
uniform vec3 u_dome;        // the panorama's zoom, and the radius in metres, or 0 for behind all

void main() {
    float row = clamp((32.5 - float(gl_InstanceID + (gl_VertexID & 1))) / 32.0, -1.0, 1.0);
    float rise = row * abs(row);
    int column = gl_VertexID >> 1;
    float turn = float(column % 48) * (6.2831853 / 48.0);
    vec2 bearing = scarp_dust.zw * cos(turn) + scarp_dust.wz * vec2(-1.0, 1.0) * sin(turn);
    float sine = rise - scarp_horizon.x * (1.0 - abs(rise));
    vec3 direction = vec3(bearing * sqrt(max(1.0 - sine * sine, 0.0)), sine).xzy;
    vec4 clip = u_to_clip * vec4(direction, 0.0);
    gl_Position = u_dome.z > 0.0 ? u_dome.z * clip + u_to_clip[3] : vec4(clip.xy, 0.0, clip.w);

    vec3 sky = textureLod(u_sky_table, scarp_sky_place(direction, scarp_dust.zw), 0.0).rgb;
    float low = u_cloud_mix.y / max(u_cloud_mix.z, 1e-6);
    vec3 shade = (0.65 - 0.42 * low) * scarp_sky_light(vec3(0.0, 1.0, 0.0)) +
                 (0.3 - 0.1 * low) * sky + 0.03 * u_cloud_light.rgb;
    float forward = 0.07 / (1.08 - dot(direction, scarp_key.xyz));
    v_sky = scarp_display(sky);
    v_cloud_shade = scarp_display(shade);
    v_cloud_lit = scarp_display(shade + u_cloud_light.rgb * (0.8 - 0.35 * low + forward) *
                                            (1.0 - 0.7 * u_cloud_light.w));
    v_cloud_ray =
        reproject_ray(vec3(bearing * sqrt(1.0 - rise * rise), rise).xzy, u_cloud_shift_km);
    v_cloud_zoom = u_dome.xy;
    v_cloud_mix = u_cloud_mix;

    v_among_stars = direction * mat3(u_star_axes[0], u_star_axes[1], u_star_axes[2]);
    v_rise = rise;
    v_disc = vec4(scarp_display(6.0 * u_disc.rgb), u_disc.w);
    v_starlight = u_cloud_light.w;
}
