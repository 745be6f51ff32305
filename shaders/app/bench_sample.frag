// Samples all over a texture, so that a driver cannot put off its uploads.

uniform sampler2D u_level;

in vec2 v_screen;
out vec4 colour;

void main() {
    colour = texture(u_level, v_screen * 0.5 + 0.5);
}
