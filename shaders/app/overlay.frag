// Fills the overlay's shapes, with smooth edges.
#include "app/overlay.glsl"

uniform sampler2D u_atlas;
uniform sampler2D u_picture;

in vec4 v_local_uv;
flat in vec4 v_half_kind_size;
flat in vec4 v_colour;

out vec4 o_colour;

float box_coverage(vec2 local_px, vec2 half_px, float radius_px, float sample_px) {
    vec2 outside = abs(local_px) - half_px + radius_px;
    float distance_px = length(max(outside, 0.0)) + min(max(outside.x, outside.y), 0.0) - radius_px;
    return clamp(0.5 - distance_px / sample_px, 0.0, 1.0);
}

// Lit from the north-west. The slope is taken across one pixel of the screen, so it does not alias.
vec4 hillshade(vec2 at, float side_px, float metres_per_texel) {
    float reach = 0.5 / side_px;
    float rise_m = textureLod(u_picture, at + reach, 0.0).r - textureLod(u_picture, at - reach, 0.0).r;
    float slope = rise_m / (float(textureSize(u_picture, 0).x) / side_px * metres_per_texel);
    bool is_data = abs(slope) < 1e6;
    return vec4(is_data ? vec3(0.5 + 0.45 * slope / (0.5 + abs(slope))) : vec3(0.1), 1.0);
}

void main() {
    int kind = int(v_half_kind_size.z);
    float sample_px = length(dFdx(v_local_uv.xy));
    o_colour = v_colour;
    if (kind == SHAPE_GLYPH) {
        // Blending is in sRGB, which would make thin light strokes too dark.
        float coverage = textureLod(u_atlas, v_local_uv.zw / vec2(textureSize(u_atlas, 0)), 0.0).r;
        o_colour.a *= pow(coverage, v_colour.g > 0.5 ? 0.7 : 1.0);
    } else if (kind == SHAPE_PICTURE) {
        o_colour = textureLod(u_picture, v_local_uv.zw, 0.0);
    } else if (kind == SHAPE_HILLSHADE) {
        o_colour = hillshade(v_local_uv.zw, 2.0 * v_half_kind_size.x, v_half_kind_size.w);
    } else {
        o_colour.a *= box_coverage(v_local_uv.xy, v_half_kind_size.xy, v_half_kind_size.w, sample_px);
    }
}
