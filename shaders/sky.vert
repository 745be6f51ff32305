// A dome with a vertex at each texel of the sky table, so that pixels need not read it.
// Draw a triangle strip of 2 * 49 vertices for each of 65 instances, with no buffers.

#define RELAYED out
#include "sky_relay.glsl"

uniform mat4 u_to_clip;
uniform sampler2D u_sky_table;
uniform mat3 u_heavens;
uniform vec4 u_disc, u_cloud_place, u_cloud_light;

void main() {
    float row = clamp((float(gl_InstanceID + (gl_VertexID & 1)) - 32.5) / 32.0, -1.0, 1.0);
    float rise = row * abs(row);
    float turn = float((gl_VertexID >> 1) % 48) * (6.2831853 / 48.0);
    vec2 bearing = scarp_dust.zw * cos(turn) + scarp_dust.wz * vec2(-1.0, 1.0) * sin(turn);
    v_direction = vec3(bearing * sqrt(1.0 - rise * rise), rise).xzy;
    v_sky = textureLod(u_sky_table, scarp_sky_place(v_direction, scarp_dust.zw), 0.0).rgb;
    v_among_stars = u_heavens * v_direction;
    v_disc = u_disc;
    v_cloud_place = u_cloud_place;
    v_cloud_light = u_cloud_light;
    RELAY_LIGHT();
    vec4 clip = u_to_clip * vec4(v_direction, 0.0);
    gl_Position = vec4(clip.xy, 0.0, clip.w);
}
