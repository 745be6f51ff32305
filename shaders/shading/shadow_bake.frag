// Bakes shadow heights and horizon-based ambient occlusion. Each level marches only a few texels,
// and takes all that lies further from the level above, so shadows of any length cost the same.
// x, y: the heights up to which the shadow is full, and partial. z: the share of the sky that is
// open. w: concavity, negative on ridges.

#include "shading/material_bake.glsl"

out vec4 o_shadow;

bool has_above() {
    return u_shadow_window.z >= 0;
}

vec2 shadow_tops_m(vec2 place) {
    // The level above leaves out its own nearest two steps, which are four of these.
    float handover = float(u_steps - 3);
    vec2 there = place + handover * u_toward;
    vec2 tops_m = shadow_at(there).xy - drop_m(place, handover);
    tops_m = window_holds(u_shadow_window, texel_at(u_to_shadow, there)) ? tops_m : vec2(NOTHING_M);
    for (int i = 2; i <= u_steps; i++) {
        tops_m = max(tops_m, tops_from(place, float(i) * (1.0 + u_step_growth * float(i * i))));
    }
    return tops_m;
}

// The mean sine of the horizon on two opposite sides, which is zero on any plane.
float concavity(vec2 place, vec2 offset, float height_m) {
    vec2 rise_m = vec2(height_at(place + offset, height_m), height_at(place - offset, height_m));
    rise_m = (max(rise_m, u_heights_m.y) - height_m) * u_exaggeration;
    vec2 run_m = offset * u_texel_m;
    return dot(rise_m * inversesqrt(rise_m * rise_m + dot(run_m, run_m)), vec2(0.5));
}

void main() {
    vec2 place = target_place();
    float height_m = max(height_at(place, 0.0), u_heights_m.y);
    float hollow = 0.25 * (concavity(place, vec2(2, 1), height_m) + concavity(place, vec2(-1, 2), height_m) +
                           concavity(place, vec2(1, -1), height_m) + concavity(place, vec2(2, 2), height_m));
    vec2 above = has_above() ? shadow_at(place).zw : vec2(1.0, 0.0);
    float open = min(above.x * (1.0 - hollow * (hollow > 0.0 ? 0.9 : 0.45)), 1.0);
    // Water and soil gather in hollows of about a hundred metres.
    float octaves = log2(u_texel_m.x / 50.0);
    o_shadow =
        vec4(shadow_tops_m(place), open, above.y + hollow / (1.0 + 0.15 * octaves * octaves));
}
