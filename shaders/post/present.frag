// Copies a frame and its depth to the caller's framebuffer. With TONE_MAP it is linear light, and
// gets the tone curve.

#include "gl/depth.glsl"
#include "post/display.glsl"

uniform sampler2D u_frame;
uniform float u_dither;

in vec2 v_screen;
out vec4 o_colour;

void main() {
    vec2 place = 0.5 + 0.5 * v_screen;
    ivec2 pixel = ivec2(place * vec2(textureSize(u_frame, 0)));
    vec3 colour = texelFetch(u_frame, pixel, 0).rgb;
#ifdef TONE_MAP
    colour = scarp_display(colour);
#endif
    o_colour = vec4(colour + u_dither * scarp_dither(vec2(pixel)), 1.0);
    gl_FragDepth = texelFetch(u_depth, pixel, 0).x;
}
