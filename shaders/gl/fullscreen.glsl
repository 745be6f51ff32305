// Places a vertex of one triangle over the whole viewport, and returns it in clip space. Draw three
// vertices, with no buffers.
vec2 fullscreen_vertex() {
    vec2 screen = vec2((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1);
    gl_Position = vec4(screen, 0.0, 1.0);
    return screen;
}
