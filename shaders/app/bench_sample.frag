// Samples all over a texture, so that a driver cannot put off its uploads.

#ifdef ARRAY
uniform sampler2DArray u_level;
#else
uniform sampler2D u_level;
#endif
uniform float u_layer;

in vec2 v_screen;
out vec4 colour;

void main() {
#ifdef ARRAY
    colour = texture(u_level, vec3(v_screen * 0.5 + 0.5, u_layer));
#else
    colour = texture(u_level, v_screen * 0.5 + 0.5);
#endif
}
