// Wood, cloth and stone, charred toward the fire and glowing where they burn.

#include "fire/fire.glsl"
#include "gl/random.glsl"

const int HANDLE = 0, WRAPPING = 1, LOG = 2, ASH = 4;

in vec4 v_place;
in vec3 v_normal, v_daylight, v_inscatter, v_transmittance;
in vec2 v_uv;
flat in int v_part;
out vec4 o_colour;

void main() {
    vec3 at = v_place.xyz;
    bool is_wood = v_part == HANDLE || v_part == LOG;
    float along = v_part == HANDLE ? at.y : 4.0 * v_uv.y + 9.0 * at.x;
    // Strips of cloth wind around the head, each lapping over the last.
    float winding = 5.5 * v_uv.y + v_uv.x;
    vec2 place = is_wood              ? vec2(v_uv.x, 0.03 * along)
                 : v_part == WRAPPING ? vec2(v_uv.x, 0.35 * v_uv.y)
                                      : 0.6 * (at.xz + at.y);
    vec4 noise = texture(u_noise, place) - 0.5;
    vec4 coals = texture(u_noise, 0.45 * (at.xz + at.y * vec2(0.7, -0.8))) - 0.5;

    vec3 albedo = vec3(0.15, 0.14, 0.125) * (1.0 + 2.0 * noise.x);
    float burnt = 0.0, gap = 0.0;
    if (v_part == WRAPPING) {
        float strip = fract(winding + 0.5 * noise.y);
        gap = 1.0 - smoothstep(0.0, 0.25, strip) * (1.0 - smoothstep(0.9, 1.0, strip));
        vec3 weave = wave(vec3(60.0 * v_uv.x, 7.0 * winding + 2.0 * noise.y, 0.0));
        float near = 1.0 - smoothstep(0.01, 0.04, fwidth(v_uv.y));
        albedo = vec3(0.2, 0.14, 0.08) * (1.0 - 0.85 * gap) * (0.6 + 0.6 * strip) *
                 (1.0 + 1.5 * noise.x + near * (0.12 * weave.x + 0.2 * weave.y));
        burnt = smoothstep(0.15, 0.85, v_uv.y + 0.6 * coals.z);
    } else if (is_wood) {
        albedo = vec3(0.075, 0.05, 0.03) * (1.0 + 3.0 * noise.x) * (1.0 + coals.w);
        burnt = v_part == LOG ? smoothstep(0.25, 0.6, v_uv.y + 0.5 * coals.z) : 0.0;
    } else if (v_part == ASH) {
        burnt = smoothstep(0.6, 0.98, v_uv.y + 0.3 * coals.z);
    }
    albedo = mix(max(albedo, 0.0), vec3(0.012) * (1.0 + 2.0 * noise.z), min(1.4 * burnt, 1.0));

    // The flame overhangs its fuel, and the ground throws its light back up.
    float lit = min(u_brightness, 1.5);
    float overhang = (1.1 + 0.7 * dot(normalize(v_normal), u_axis)) / (1.0 + 0.12 * dot(at, at));
    vec3 light = v_daylight * v_place.w +
                 SCARP_FIRE_COLOUR * (lit * (0.15 + 1.3 * scarp_dark) * overhang * v_place.w);
    float breath = wave(coals.xyz * 3.0 + u_phase * 0.125).x;
    float cracks = max(1.0 - 14.0 * abs(coals.x), 0.0) + 0.7 * gap + 1.5 * coals.y;
    float heat = sqrt(sqrt(lit)) * burnt * burnt * max(0.08 + 0.4 * cracks, 0.0) * (0.8 + 0.3 * breath);
    o_colour = to_target(v_inscatter + v_transmittance * (albedo * light + soot_light(heat)), 1.0);
}
