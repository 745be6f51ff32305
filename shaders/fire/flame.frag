// Ray-marches a flame as a volume, so that it holds up when it points at the eye: a tapering
// column, domain-warped by eddies that rise through it.

#include "fire/flame.glsl"

vec3 flame; // the phase, the bow, and 1 for a torch

out vec4 o_colour;

// A rotation, so that no two sizes of eddy line up.
const mat3 TURN = mat3(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);

// How far the eddies have carried a point, in diameters. Each size is folded by the larger ones.
vec3 eddies(vec3 at, float strength) {
    // The gas speeds up as it rises, which draws the eddies out.
    vec3 flow = vec3(at.x, at.y * (2.1 - 0.6 * at.y), at.z);
    vec3 moved = 0.15 * strength * wave(flow.yzx * vec3(0.6, 0.5, 0.45) + flow.y * vec3(0, 0.4, 0.7) -
                                        flame.x * vec3(0.40625, 0.34375, 0.59375));
    vec3 large = TURN * (flow + moved) * 1.35 - flame.x * vec3(-0.875, 0.40625, -0.53125);
    moved += 0.12 * strength * (wave(large.yzx) * TURN);
    vec3 small = (flow + moved) * TURN * 2.7 - flame.x * vec3(1.875, 0.84375, -1.125);
    moved += 0.062 * strength * (TURN * wave(small.zxy));
    vec3 fine = TURN * (flow + moved) * 5.3 - flame.x * vec3(-3.9375, 1.75, -2.34375);
    return moved + mix(0.036, 0.022, flame.z) * strength * wave(fine.yzx);
}

// Positive inside the flame, up to about 0.5 at its heart.
float fuel_at(vec3 at) {
    float rise = clamp(at.y, 0.0, 1.0);
    vec3 moved = eddies(at, 0.3 + 1.15 * rise);
    at.z -= flame.y * rise * (1.0 - rise);
    float along = at.y + moved.y * (0.25 + 0.75 * rise);
    vec2 off = (at.xz + moved.xz) * mix(0.85, 1.0, flame.z);
    float below = max(0.08 - along, 0.0) * 2.3;
    float taper = max(along, 0.0);
    // Ridges run up the column, and part into tongues where it thins.
    vec3 ridges = wave(vec3(off, off.x - off.y) * mix(2.6, 1.9, flame.z) +
                       flame.x * vec3(0.09375, -0.125, 0.0625));
    float tongues = 0.1 * min(0.25 + 2.0 * rise, 1.0) * (ridges.x * ridges.y + 0.6 * ridges.z);
    return 0.52 - 0.46 * taper * taper - 0.1 * taper + tongues -
           sqrt(dot(off, off) + below * below + 0.002);
}

void main() {
    // A torch's flame is swept back and curls up. A pile's rises from its lee and bends over.
    flame = vec3(u_phase, -u_downwind.y * (is_torch() ? 0.7 : -0.35), is_torch());
    vec3 from = (v_eye.xyz - BOUND_MIDDLE) / BOUND_RADII;
    vec3 ray = normalize(v_ray / BOUND_RADII);
    vec3 nearest = from - ray * dot(from, ray);
    float room = 1.0 - dot(nearest, nearest);
    if (room <= 0.0) {
        discard;
    }
    float reach = 0.85 * sqrt(room);
    vec3 stride = ray * BOUND_RADII * (2.0 * reach / float(u_steps));
    vec3 at = BOUND_MIDDLE + (nearest - ray * reach) * BOUND_RADII;

    // Between two samples the fuel is taken as a line, which keeps the edge crisp with few steps.
    float before = -0.1;
    float body = 0.0, sheets = 0.0, root = 0.0;
    for (int i = 0; i < u_steps; i++) {
        at += stride;
        float fuel = fuel_at(at);
        float low = min(before, fuel), high = max(before, fuel) + 1e-3;
        float inside = clamp(high / (high - low), 0.0, 1.0);
        float sooty = smoothstep(-0.08, 0.22, at.y);
        body += inside * 0.5 * (high + max(low, 0.0)) * sooty;
        // Soot glows most in the thin sheet where fuel meets air.
        float sheet = (clamp(high, 0.0, 0.07) - clamp(low, 0.0, 0.07)) / (high - low);
        sheets += sheet * sooty;
        root += sheet * (1.0 - sooty);
        before = fuel;
    }
    float step_length = length(stride * vec3(1.0, 1.6, 1.0));
    float thick = (7.0 * body + 1.5 * sheets + 0.5 * root) * step_length * sqrt(u_brightness);
    float cooled = smoothstep(0.3, 1.0, BOUND_MIDDLE.y + nearest.y * BOUND_RADII.y);
    float heat = 0.2 + thick * (1.0 - 0.45 * cooled);
    float shown = v_eye.w * smoothstep(0.0, 0.12, room);
    float cover = (1.0 - exp(-3.6 * thick)) * shown;
    vec3 blue = vec3(0.003, 0.009, 0.06) * min(root * step_length, 1.0) * flame.z;
    // Where it is thin, it is dim as well as clear.
    vec3 light = soot_light(heat) * cover / (1.0 + (1.0 - cover) * soot_light(heat) * 5.0);
    o_colour = vec4(to_target(light + blue * (shown - cover)), cover);
}
