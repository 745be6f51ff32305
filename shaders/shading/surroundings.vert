// A disc of level ground under the eye, out to the horizon. Draw a triangle strip for each band, as
// instances, with no buffers.

#include "gl/window.glsl"
#include "gl/view_block.h"
#include "shading/sky_table.glsl"

uniform vec2 u_plain_m;               // how far below the eye it lies, and the sea's level
uniform sampler2D u_heights, u_ground; // of the coarsest level

uniform vec4 u_ground_mapping;
uniform vec4 u_data_m; // that level's least x and z, then its greatest

out vec2 v_place; // in the noise
out vec3 v_dark, v_light;

const float SEGMENTS = 48.0, BANDS = 16.0;
const int TAPS = 10;

// The mean albedo of the data nearest to a point, and the share of that which is sea.
vec4 nearest_ground(vec2 position_m) {
    vec2 middle_m = 0.5 * (u_data_m.xy + u_data_m.zw);
    vec2 half_m = 0.5 * (u_data_m.zw - u_data_m.xy);
    vec2 nearest = clamp((position_m - middle_m) / half_m, -0.85, 0.85);
    vec4 sum = vec4(0.0);
    float weights = 0.0;
    for (int i = 0; i < TAPS; i++) {
        vec2 off = fract(float(i) * vec2(0.7548777, 0.5698403)) - 0.5;
        vec2 place = (middle_m + half_m * (nearest + 0.28 * off)) * u_ground_mapping.xy +
                     u_ground_mapping.zw;
        float height_m = 1e9;
        bool has_data = interpolate_height(u_heights, place, height_m);
        vec3 root = textureLod(u_ground, place, 0.0).rgb;
        // Snow and bare rock do not go on over a plain.
        float weight = has_data ? 1.0 / (1.0 + 400.0 * pow(root.b, 4.0)) : 0.01;
        sum += weight * vec4(root * root, height_m <= u_plain_m.y);
        weights += weight;
    }
    return sum / weights;
}

void main() {
    float inward = float(gl_InstanceID + (gl_VertexID & 1)) / BANDS;
    float sine = max(inward * inward * inward, 1e-4);
    float turn = 6.2831853 * fract(float(gl_VertexID >> 1) / SEGMENTS);
    vec2 outward = vec2(cos(turn), sin(turn));
    // On a round world the rays start from the horizon's dip, and meet a paraboloid.
    float drop_per_m = scarp_curvature[4].z;
    float dip = 2.0 * sqrt(drop_per_m * u_plain_m.x);
    float slope = dip + sine * inversesqrt(max(1.0 - sine * sine, 1e-12));
    float away_m = 2.0 * u_plain_m.x / (slope + sqrt((slope - dip) * (slope + dip)));
    vec3 position_m = vec3(outward * away_m, -u_plain_m.x).xzy;
    vec4 clip = u_to_clip * vec4(position_m - vec3(0.0, drop_per_m * away_m * away_m, 0.0), 1.0);
    gl_Position = vec4(clip.xy, 0.0, clip.w);
    v_place = position_m.xz * u_ground_mapping.xy + u_ground_mapping.zw;

    // From inside it is only seen past the data's edge, so it has at least the haze of that edge.
    float grazing = pow(1.0 - sine, 8.0);
    bool is_inside = all(lessThan(u_data_m.xy * u_data_m.zw, vec2(0.0)));
    vec2 edges_m = mix(u_data_m.xy, u_data_m.zw, step(0.0, outward)) / (outward + 1e-6);
    float edge_m = is_inside ? grazing * min(edges_m.x, edges_m.y) : 0.0;
    position_m.xz = outward * max(length(position_m.xz), edge_m);
    scarp_air air = scarp_air_before(position_m);
    vec4 ground = nearest_ground(position_m.xz);
    // Of rough land, one sees the slopes that face the eye.
    vec3 normal = normalize(vec3(-0.3 * (1.0 - sine) * outward, 1.0).xzy);
    vec3 light = ground.rgb * scarp_daylight(position_m, normal, vec2(1.0));
    light += ground.w * (0.03 + 0.3 * pow(1.0 - sine, 5.0)) * scarp_sky_light(vec3(0.0, 1.0, 0.0));
    // Further out it fades into the sky above it, so that there is no line like a sea's horizon.
    vec3 above = sky_toward(vec3(outward, 0.002 - scarp_dip).xzy);
    float kept = pow(air.clarity.g, grazing * (3.0 - 2.5 * ground.w));
    kept *= mix(min(inward * BANDS / 3.0, 1.0), 1.0, 0.5 * ground.w); // A round horizon is not far.
    air.glow = mix(above, air.glow, kept);
    air.clarity *= kept;
    float contrast = (0.6 - min(ground.r, 0.2) * 1.5) * (1.0 - ground.w);
    v_dark = scarp_through(air, light * (1.0 - contrast));
    v_light = scarp_through(air, light * (1.0 + contrast));
}
