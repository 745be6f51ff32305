// One fire: see seen_fire in renderer/fire/fires.c.

#include "shading/lighting.glsl"
#include "shading/output.glsl"
#include "gl/object_transform.glsl"
#include "gl/quad.glsl"

uniform vec3 u_foot_m;
uniform vec3 u_axis, u_downwind;
uniform vec3 u_size_m; // the diameter, the height and the handle
uniform float u_brightness;
uniform float u_phase; // wraps at 1024

bool is_torch() {
    return u_size_m.z > 0.0;
}

// The light of glowing soot: dull red at 0.1, orange at 0.5, and nearly white at 3.
vec3 soot_light(float heat) {
    vec3 light = 0.19 * (exp(min(heat * vec3(5.5, 1.0 + 0.3 * heat, 0.08 + 0.24 * heat), 9.0)) - 1.0);
    return light / (1.0 + 0.2 * light);
}

// Two directions at right angles to the unit `view_dir`. The second follows `along` on screen.
mat2x3 facing(vec3 view_dir, vec3 along) {
    vec3 across = normalize(cross(view_dir, along) + vec3(1e-5, 2e-5, 0.0));
    return mat2x3(across, cross(across, view_dir));
}
