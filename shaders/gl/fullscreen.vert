// One triangle over the whole viewport. Draw three vertices, with no buffers.

out vec2 v_screen; // -1 to 1 across the viewport

void main() {
    v_screen = vec2((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1);
    gl_Position = vec4(v_screen, 0.0, 1.0);
}
