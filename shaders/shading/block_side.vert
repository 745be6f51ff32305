// A quad of a block's cut side, from the floor up to the ground or the sea. Draw a strip of four
// vertices for each instance.

#include "gl/view_block.h"
#include "shading/lighting.glsl"

layout(location = 0) in vec4 a_ends_m;
layout(location = 1) in vec4 a_tops_m_normal;

uniform vec3 u_eye_m;
uniform vec4 u_block_m; // the floor, the highest ground, the sea, and the mesh's error a metre away

out vec3 v_heights; // above the floor, under the ground and under the sea, in the block's heights
out vec3 v_light;

void main() {
    bool is_second = (gl_VertexID & 1) == 1;
    vec2 at_m = is_second ? a_ends_m.zw : a_ends_m.xy;
    float ground_m = is_second ? a_tops_m_normal.y : a_tops_m_normal.x;
    // The top overlaps the mesh, so that no gap shows.
    float overlap_m = 0.7 * u_block_m.w * distance(vec3(at_m, ground_m).xzy, u_eye_m);
    float height_m = gl_VertexID < 2 ? u_block_m.x : max(ground_m, u_block_m.z) + overlap_m;
    vec3 position_m = vec3(at_m, height_m).xzy - u_eye_m;
    gl_Position = u_to_clip * vec4(position_m, 1.0);

    v_heights = vec3(height_m - u_block_m.x, ground_m - height_m, u_block_m.z - height_m) /
                (u_block_m.y - u_block_m.x);
    vec3 normal = normalize(vec3(a_tops_m_normal.zw, 0.0).xzy);
    // The pale floor throws light back on the side that is in shade.
    vec3 fill = scarp_daylight(position_m, vec3(0.0, 1.0, 0.0), vec2(1.0));
    v_light = scarp_daylight(position_m, normal, vec2(0.7, 0.6)) + 0.3 * fill;
}
