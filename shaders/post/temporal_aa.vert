// One triangle over the viewport, with where its pixels were in the last frame.

#include "gl/fullscreen.glsl"

uniform vec3 u_to_last[3]; // from (x, y, 1) in clip space to v_last
uniform vec2 u_size;

out vec3 v_last;
out vec2 v_pixel;

void main() {
    vec2 screen = fullscreen_vertex();
    v_last = mat3(u_to_last[0], u_to_last[1], u_to_last[2]) * vec3(screen, 1.0);
    v_pixel = (0.5 + 0.5 * screen) * u_size;
}
