// The data's own height under a pixel of the terrain, and its contour lines.

#include "gl/window.glsl"
#include "shading/lod.glsl"
#include "shading/scene_block.h"

uniform sampler2D u_heights, u_next_heights;
uniform vec2 u_contours; // lines per metre, or 0; and their width in pixels

const vec3 CONTOUR_INK = vec3(0.45, 0.27, 0.12);

float data_height_m() {
    float height_m = v_position.y + scarp_key.w;
    interpolate_height(u_heights, v_places.xy, height_m);
    if (lod_blends()) {
        float next_m = height_m;
        interpolate_height(u_next_heights, v_places.zw, next_m);
        height_m += (next_m - height_m) * next_share();
    }
    return height_m;
}

// Lines at whole values, which fade where they crowd and where the ground is flat.
float isoline(float value, float width) {
    float width_px = width * u_contours.y;
    float per_px = length(vec2(dFdx(value), dFdy(value)));
    float apart_px = abs(fract(value + 0.5) - 0.5) / max(per_px, 1e-6);
    return clamp(0.5 * width_px + 0.5 - apart_px, 0.0, 1.0) * step(2e-5, per_px) *
           (1.0 - smoothstep(0.18, 0.45, per_px * u_contours.y));
}

// How much of the pixel is ink. Every fifth line is heavier.
float contour_share(float height_m) {
    return max(0.55 * isoline(height_m * u_contours.x, 0.9),
               0.9 * isoline(0.2 * height_m * u_contours.x, 1.5));
}
