// A ring of sea around the eye. Draw a triangle strip of 2 * 49 vertices for each band of the ring,
// as instances, with no buffers.

#include "rings.glsl"
#include "water_relay.glsl"

uniform mat4 u_to_clip;
uniform vec3 u_ring; // its inner and outer radius in metres, and its number of bands
uniform vec2 u_sea;  // its height from the eye, and how much it is lifted for each metre away
uniform vec4 u_drawn_m;
uniform float u_sea_m;
uniform vec4 u_wind;
uniform vec4 u_wave_places; // of the eye

const float SHORT_TILE_M = 19.0, LONG_TILE_M = 230.0;

void main() {
    float outward = float(gl_InstanceID + (gl_VertexID & 1)) / u_ring.z;
    float least_m = max(u_ring.x, u_ring.y / 4096.0);
    float radius_m = outward == 0.0   ? u_ring.x
                     : outward > 0.999 ? u_ring.y
                                      : least_m * pow(u_ring.y / least_m, outward);
    float turn = float((gl_VertexID >> 1) % 48) * (6.2831853 / 48.0);
    // The lift clears the mesh's error, so that the heights alone decide where the shore is.
    float lift_m = u_sea.y * length(vec2(radius_m, u_sea.x));
    vec3 position_m = vec3(radius_m * cos(turn), u_sea.x + lift_m, radius_m * sin(turn));
    gl_Position = u_to_clip * vec4(position_m, 1.0);
    relay_rings(position_m, 1.0);
    vec2 downwind_m = mat2(u_wind.x, -u_wind.y, u_wind.y, u_wind.x) * position_m.xz;
    v_wave_places = u_wave_places + vec4(downwind_m / SHORT_TILE_M, downwind_m / LONG_TILE_M);
    v_inside_m = vec4(position_m.xz - u_drawn_m.xy, u_drawn_m.zw - position_m.xz);
    v_wind = u_wind;
    v_sea = vec4(u_sea_m, u_pixel, scarp_dust.zw);
}
