// One quad for each shape of the overlay. Draw a strip of four vertices an instance.
#include "app/overlay.glsl"

layout(location = 0) in vec4 a_corners; // pixels from the top left; for a line, its two ends
layout(location = 1) in vec4 a_texture; // for a line, x and z are the depths of its ends
layout(location = 2) in vec2 a_kind_size;
layout(location = 3) in vec4 a_colour;

uniform vec4 u_tile_px; // the part of the picture that is drawn: its corner and its size

out vec4 v_local_uv;           // pixels from the shape's middle, then texture coordinates
flat out vec4 v_half_kind_size; // half the shape's width and height, its kind, and its size
flat out vec4 v_colour;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 span = a_corners.zw - a_corners.xy;
    vec2 half_px = span / 2.0;
    vec2 along = vec2(1.0, 0.0);
    float antialias_px = 0.0;
    float depth = 0.5;
    if (int(a_kind_size.x) == SHAPE_LINE) {
        // A line is a box with fully round ends, turned to lie along it.
        float length_px = length(span);
        along = length_px > 0.0 ? span / length_px : along;
        half_px = vec2(length_px / 2.0, 0.0) + a_kind_size.y;
        antialias_px = 1.0;
        depth = mix(a_texture.x, a_texture.z, corner.x);
    } else if (int(a_kind_size.x) == SHAPE_GLYPH) {
        along = vec2(cos(a_kind_size.y), sin(a_kind_size.y));
    }
    vec2 local = (corner * 2.0 - 1.0) * (half_px + antialias_px);
    vec2 pixel = a_corners.xy + span / 2.0 + along * local.x + vec2(-along.y, along.x) * local.y;
    v_local_uv = vec4(local, mix(a_texture.xy, a_texture.zw, corner));
    v_half_kind_size = vec4(half_px, a_kind_size);
    v_colour = a_colour;
    vec2 share = (pixel - u_tile_px.xy) / u_tile_px.zw;
    gl_Position = vec4(share * vec2(2.0, -2.0) + vec2(-1.0, 1.0), depth, 1.0);
}
