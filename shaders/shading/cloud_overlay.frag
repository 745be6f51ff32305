// The clouds over the terrain, for an eye that is among or above them.

#include "shading/cloud_panorama.glsl"
#include "shading/output.glsl"
#include "shading/sky_varyings.glsl"

out vec4 o_colour;

void main() {
    vec4 clouds = clouds_in_sight();
    o_colour = to_target(clouds.rgb, clouds.a);
}
