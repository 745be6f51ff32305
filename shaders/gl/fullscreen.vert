#include "gl/fullscreen.glsl"

out vec2 v_screen; // -1 to 1 across the viewport

void main() {
    v_screen = fullscreen_vertex();
}
