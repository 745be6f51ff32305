// The clouds over the terrain, for an eye that is among or above them.

#include "shading/cloud_panorama.glsl"
#include "shading/output.glsl"

#define VARYING in
#include "shading/sky_varyings.glsl"

uniform sampler2D u_panorama;

out vec4 o_colour;

void main() {
    vec3 cloud =
        textureLod(u_panorama, panorama_place(v_cloud_ray) * v_cloud_zoom, 0.0).rgb * v_cloud_mix;
    vec3 colour = mix(v_cloud_shade, v_cloud_lit, (cloud.x + cloud.y) / max(cloud.z, 1e-3));
    o_colour = vec4(to_output(colour), cloud.z);
}
