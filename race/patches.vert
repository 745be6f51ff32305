#version 410 core
// Places one vertex of one instanced patch.

layout(location = 0) in vec3 a_corner; // column, row, and 1 on the skirt
layout(location = 1) in vec4 a_patch;  // column, row, samples per cell, skirt depth

uniform sampler2D u_heights;
uniform vec3 u_eye, u_right, u_up, u_ahead;
uniform vec4 u_projection; // the x, y and z scales, and the z offset
uniform float u_spacing;

out vec2 v_uv;

void main() {
    vec2 cell = a_patch.xy + a_corner.xy * a_patch.z;
    float height = texelFetch(u_heights, ivec2(cell), 0).r - a_corner.z * a_patch.w;
    vec3 p = vec3(cell.x * u_spacing, height, cell.y * u_spacing) - u_eye;
    vec3 view = vec3(dot(p, u_right), dot(p, u_up), dot(p, u_ahead));
    v_uv = (cell + 0.5) / vec2(textureSize(u_heights, 0));
    gl_Position = vec4(view * u_projection.xyz + vec3(0, 0, u_projection.w), view.z);
}
