// The map styles: a legend's colours under a cartographer's light from the north-west.

#include "gl/target.glsl"
#include "mesh/control_map.glsl"
#include "shading/contours.glsl"
#include "shading/land_cover.glsl"
#include "shading/look_block.h"
#include "shading/surface.glsl"
#include "shading/terrain_varyings.glsl"

uniform sampler2D u_light, u_next_light;
uniform sampler2D u_slope, u_next_slope; // in degrees
uniform vec4 u_land_mapping;
uniform vec3 u_colours[8];
uniform vec2 u_scale;        // the place in the legend: x times a height or a slope, plus y
uniform vec2 u_slopes;       // whether the colours are of slopes, and whether those have arrived
uniform float u_hillshade;   // the strength of the hillshade

out vec4 o_colour;

vec3 legend_colour(float place) {
    vec3 colour = u_colours[0];
    for (int i = 1; i < 8; i++) {
        colour = mix(colour, u_colours[i], clamp(7.0 * place - float(i - 1), 0.0, 1.0));
    }
    return colour;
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
    float height_m = data_height_m();
    vec4 light = lod_sample(u_light, u_next_light, v_places);
    vec3 normal = unpack_normal(light.xy);

    vec3 colour = u_slopes.x > 0.0 ? slope_colour() : legend_colour(u_scale.x * height_m + u_scale.y);
    // Level ground keeps the legend's colour exactly. Slopes are steepened, so that gentle ones
    // show.
    float lit =
        (0.2 + max(dot(normalize(normal * vec3(1.8, 1.0, 1.8)), vec3(-0.5, 0.7071, -0.5)), 0.0)) /
        0.9071;
    colour *= mix(1.0, min(lit, 0.8 + 0.2 * lit) * (0.6 + 0.4 * light.w), u_hillshade);
    colour = mix(colour, CONTOUR_INK, contour_share(height_m));
    land_cover land = land_cover_at(v_position.xz, u_land_mapping);
    const vec3 WATER = vec3(0.62, 0.78, 0.88);
    vec3 ink = land.surface_class > SURFACE_SEA ? vec3(0.22) : land.surface_class == SURFACE_STREAM ? 0.6 * WATER : WATER;
    colour = mix(colour, ink, sqrt(land.surface_share));
    colour = height_m <= u_lines_m.x && !land.is_dry ? WATER : colour;
    o_colour = vec4(colour_to_target(colour), 1.0) * v_covered;
    cut_holes();
}
