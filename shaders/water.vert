// A ring of sea around the eye. Draw a triangle strip of 2 * 49 vertices for each band of the ring,
// as instances, with no buffers.

#include "lighting.glsl"

uniform mat4 u_to_clip;
uniform vec3 u_ring; // its inner and outer radius in metres, and its number of bands
uniform vec2 u_sea;  // its height from the eye, and how much it is lifted for each metre away

out vec3 v_position;
out vec3 v_glow, v_clarity;

void main() {
    float outward = float(gl_InstanceID + (gl_VertexID & 1)) / u_ring.z;
    float least_m = max(u_ring.x, u_ring.y / 4096.0);
    float radius_m = outward == 0.0   ? u_ring.x
                     : outward > 0.999 ? u_ring.y
                                      : least_m * pow(u_ring.y / least_m, outward);
    float turn = float((gl_VertexID >> 1) % 48) * (6.2831853 / 48.0);
    // The lift clears the mesh's error, so that the heights alone decide where the shore is.
    float lift_m = u_sea.y * length(vec2(radius_m, u_sea.x));
    v_position = vec3(radius_m * cos(turn), u_sea.x + lift_m, radius_m * sin(turn));
    scarp_air air = scarp_air_before(v_position);
    v_glow = air.glow;
    v_clarity = air.clarity;
    gl_Position = u_to_clip * vec4(v_position, 1.0);
}
