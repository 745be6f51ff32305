// Rectangles of a target, with six vertices for each and no buffers.

#include "gl/bake_constants.h"
#include "gl/quad.glsl"

uniform vec4 u_rects[BAKE_RECTS]; // two corners, in clip space

void main() {
    vec4 rect = u_rects[gl_VertexID / 6];
    gl_Position = vec4(mix(rect.xy, rect.zw, greaterThan(quad_corner(gl_VertexID), vec2(0.0))), 0.0, 1.0);
}
