// Tints the ground that is already drawn by the class of a value, and adds contour lines.

#include "gl/target.glsl"
#include "mesh/control_map.glsl"
#include "shading/contours.glsl"
#include "shading/surface.glsl"
#include "shading/terrain_varyings.glsl"

uniform sampler2D u_light, u_next_light;
uniform sampler2D u_values, u_next_values;
uniform vec4 u_classes[9]; // premultiplied sRGB
uniform vec3 u_bounds[3];  // the least value of each
uniform vec2 u_kind;       // whether values have arrived, and whether they are bearings

out vec4 o_colour;

// Bearings are interpolated as directions, and level ground has none.
bool interpolate_bearing(sampler2D level, vec2 place, inout float bearing_deg) {
    vec2 size = vec2(textureSize(level, 0));
    vec2 texel = place * size - 0.5;
    vec2 cell = floor(texel);
    vec2 share = texel - cell;
    vec4 corners_deg = textureGather(level, (cell + 1.0) / size);
    bvec4 are_level = are_no_data(corners_deg);
    vec4 weights = vec4(1.0 - share.x, share.xx, 1.0 - share.x) * vec4(share.yy, 1.0 - share.yy) *
                   vec4(not(are_level));
    vec4 corners = radians(mix(corners_deg, vec4(0.0), are_level));
    bearing_deg = 180.0 + degrees(atan(-dot(weights, sin(corners)), 1e-9 - dot(weights, cos(corners))));
    return dot(weights, vec4(1.0)) > 0.5;
}

vec4 class_colour(sampler2D level, vec4 mapping) {
    vec2 place = v_position.xz * mapping.xy + mapping.zw;
    float value = 0.0;
    bool has_value = u_kind.y > 0.0 ? interpolate_bearing(level, place, value)
                                    : interpolate_height(level, place, value);
    vec2 steps = abs(vec2(dFdx(value), dFdy(value)));
    steps = u_kind.y > 0.0 ? min(steps, 360.0 - steps) : steps;
    float per_step = 1.0 / max(length(steps), 1e-4);
    vec4 colour = u_classes[0];
    for (int i = 1; i < 9; i++) {
        float share = clamp((value - u_bounds[i / 3][i % 3]) * per_step + 0.5, 0.0, 1.0);
        colour = mix(colour, u_classes[i], share);
    }
    return has_value ? colour : vec4(0.0);
}

// The light for which the curve of post/tone.glsl gives a colour.
vec3 untone(vec3 colour) {
    vec3 y = min(colour, 0.95);
    vec3 a = 6.5 - 6.2 * y;
    vec3 b = 0.47 - 1.6 * y;
    return (sqrt(b * b + 0.24 * a * y) - b) / (2.0 * a);
}

void main() {
    vec4 colour = vec4(0.0);
    if (u_kind.x > 0.0) {
        colour = class_colour(u_values, u_places[2]);
        if (lod_blends()) {
            colour = mix(colour, class_colour(u_next_values, u_places[3]), next_share());
        }
        // A little hillshade, so that the tint does not flatten the relief.
        vec3 normal = unpack_normal(lod_sample(u_light, u_next_light, v_places).xy);
        colour.rgb *= min(0.86 + 0.2 * dot(normal, vec3(-0.5, 0.7071, -0.5)), 1.0);
    }
    if (u_contours.x > 0.0) {
        // Dark ink would be lost on a landscape.
        vec3 ink = scarp_is_map > 0.0 ? CONTOUR_INK : vec3(1.0, 0.6, 0.2);
        colour = mix(colour, vec4(ink, 1.0), contour_share(data_height_m()));
    }
    vec3 straight = colour.rgb / max(colour.a, 1e-4);
    bool is_light = is_target_linear() && scarp_is_map == 0.0;
    o_colour = vec4(is_light ? untone(straight) : colour_to_target(straight), 1.0) * colour.a;
    cut_holes();
}
