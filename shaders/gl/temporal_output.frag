// Copies the history to the framebuffer. Blending has averaged the frames' dither away.

uniform sampler2D u_history;
uniform float u_dither;

in vec2 v_screen;
out vec4 o_colour;

void main() {
    vec2 pixel = floor((0.5 + 0.5 * v_screen) * vec2(textureSize(u_history, 0)));
    // It stays under half a step, so that a still picture is left as it is.
    float noise = 0.7 * (fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5);
    o_colour = vec4(texelFetch(u_history, ivec2(pixel), 0).rgb + u_dither * noise, 1.0);
}
