#version 410 core
// One colour, lit per pixel by one sun.

uniform sampler2D u_normals;

in vec2 v_uv;
out vec4 colour;

void main() {
    vec3 normal = texture(u_normals, v_uv).xyz * 2.0 - 1.0;
    colour = vec4(vec3(0.2 + max(dot(normal, vec3(-0.6, 0.6, 0.5)), 0.0)), 1.0);
}
