// The map styles: a legend's colours under a cartographer's light from the north-west.

#include "gl/target.glsl"
#include "gl/window.glsl"
#include "mesh/control_map.glsl"
#include "shading/land_cover.glsl"
#include "shading/lod.glsl"
#include "shading/look_block.h"
#include "shading/scene_block.h"
#include "shading/surface.glsl"
#include "shading/terrain_varyings.glsl"

uniform sampler2D u_heights, u_next_heights, u_light, u_next_light;
uniform sampler2D u_slope, u_next_slope; // in degrees
uniform vec4 u_land_mapping;
uniform vec3 u_colours[8];
uniform vec2 u_scale;        // the place in the legend: x times a height or a slope, plus y
uniform vec2 u_slopes;       // whether the colours are of slopes, and whether those have arrived
uniform float u_hillshade;   // the strength of the hillshade
uniform float u_per_contour; // lines per metre, or 0
uniform float u_line_px;

out vec4 o_colour;

vec3 legend_colour(float place) {
    vec3 colour = u_colours[0];
    for (int i = 1; i < 8; i++) {
        colour = mix(colour, u_colours[i], clamp(7.0 * place - float(i - 1), 0.0, 1.0));
    }
    return colour;
}

// Lines at whole values, which fade where they crowd and where the ground is flat.
float contour(float value, float width) {
    float width_px = width * u_line_px;
    float per_px = length(vec2(dFdx(value), dFdy(value)));
    float apart_px = abs(fract(value + 0.5) - 0.5) / max(per_px, 1e-6);
    return clamp(0.5 * width_px + 0.5 - apart_px, 0.0, 1.0) * step(2e-5, per_px) *
           (1.0 - smoothstep(0.18, 0.45, per_px * u_line_px));
}

// Grey where the slope is not known.
vec3 slope_colour() {
    float slope_deg = 0.0;
    if (u_slopes.y == 0.0 ||
        !interpolate_height(u_slope, v_position.xz * u_places[2].xy + u_places[2].zw, slope_deg)) {
        return vec3(0.6);
    }
    if (lod_blends()) {
        float next_deg = slope_deg;
        interpolate_height(u_next_slope, v_position.xz * u_places[3].xy + u_places[3].zw, next_deg);
        slope_deg += (next_deg - slope_deg) * next_share();
    }
    return legend_colour(u_scale.x * slope_deg + u_scale.y);
}

void main() {
    float height_m = v_position.y + scarp_key.w;
    interpolate_height(u_heights, v_places.xy, height_m);
    if (lod_blends()) {
        float next_m = height_m;
        interpolate_height(u_next_heights, v_places.zw, next_m);
        height_m += (next_m - height_m) * next_share();
    }
    vec4 light = lod_sample(u_light, u_next_light, v_places);
    vec3 normal = unpack_normal(light.xy);

    vec3 colour = u_slopes.x > 0.0 ? slope_colour() : legend_colour(u_scale.x * height_m + u_scale.y);
    // Level ground keeps the legend's colour exactly. Slopes are steepened, so that gentle ones
    // show.
    float lit =
        (0.2 + max(dot(normalize(normal * vec3(1.8, 1.0, 1.8)), vec3(-0.5, 0.7071, -0.5)), 0.0)) /
        0.9071;
    colour *= mix(1.0, min(lit, 0.8 + 0.2 * lit) * (0.6 + 0.4 * light.w), u_hillshade);
    float line = max(0.55 * contour(height_m * u_per_contour, 0.9),
                     0.9 * contour(0.2 * height_m * u_per_contour, 1.5));
    colour = mix(colour, vec3(0.45, 0.27, 0.12), line);
    land_cover land = land_cover_at(v_position.xz, u_land_mapping);
    const vec3 WATER = vec3(0.62, 0.78, 0.88);
    vec3 ink = land.surface_class > SURFACE_SEA ? vec3(0.22) : land.surface_class == SURFACE_STREAM ? 0.6 * WATER : WATER;
    colour = mix(colour, ink, sqrt(land.surface_share));
    colour = height_m <= u_lines_m.x && !land.is_dry ? WATER : colour;
    o_colour = vec4(colour_to_target(colour), 1.0) * v_covered;
    cut_holes();
}
