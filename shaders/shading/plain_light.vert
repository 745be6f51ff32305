// One triangle over the viewport, which passes the level's uniforms on as flat inputs.

uniform ivec4 u_window;
uniform vec2 u_texels_per_m;

flat out ivec4 v_window;
flat out vec2 v_texels_per_m;

void main() {
    v_window = u_window;
    v_texels_per_m = u_texels_per_m;
    gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0.0, 1.0);
}
