// Keeps the GPU busy with arithmetic that no compiler can fold, in place of a game's frame.

uniform int u_iterations;

in vec2 v_screen;
out vec4 colour;

void main() {
    colour = v_screen.xyxy * vec4(0.1, 0.2, 0.3, 0.4) + 0.5;
    for (int i = 0; i < u_iterations; i++) {
        colour = 3.9 * colour.yzwx * (1.0 - colour.yzwx);
    }
}
