// A plant or a stone in a shadow map, which lies on the flat map. It neither fades nor sways, so
// that the map can be kept while the eye moves and the wind blows.

#include "scatter/instance.glsl"
#include "shading/scene_block.h"

out vec2 v_uv;

void main() {
    instance own = this_instance();
    vec3 normal;
    vec3 place = pose(own, 1.0, normalize(scarp_key.xyz + vec3(1e-3, 0.0, 0.0)), normal);
    gl_Position = shown_to_clip(own.foot_m * u_stretch + place * own.height_m);
    v_uv = a_uv.xy;
}
