// From linear light to the screen.

uniform sampler2D u_light;

in vec2 v_uv;
out vec4 o_colour;

void main() {
    o_colour = vec4(scarp_display(texture(u_light, v_uv).rgb) + scarp_dither(gl_FragCoord.xy), 1.0);
}
