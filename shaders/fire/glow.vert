// The first quad is a fire's glow, which from afar is all that shows of it. The rest are embers.

#include "fire/fire.glsl"

out vec2 v_corner;
flat out vec4 v_colour; // in its middle: the light, and how much it hides

void place_glow(vec2 corner) {
    vec3 middle_m = scarp_drawn(u_foot_m) * u_stretch + u_axis * (0.35 * u_size_m.y);
    float distance_m = max(length(middle_m), 1e-4);
    float pixel_m = distance_m * u_pixel;
    // Fog scatters its light into a wide halo.
    float fog = min(120.0 * scarp_fog.x * exp(-max((scarp_fog.z + u_foot_m.y) * scarp_fog.y, 0.0)), 1.0);
    float near_radius_m = min(u_size_m.y * (1.0 + 12.0 * fog), (0.6 + 0.8 * fog) * distance_m);
    // Glare makes a bright point look larger, by the logarithm of its light.
    float dark = min(1.5 * scarp_dark, 1.0);
    vec3 transmittance = scarp_air_before(u_foot_m).clarity;
    float light = u_brightness * transmittance.r * u_size_m.x * u_size_m.y / (pixel_m * pixel_m) *
                  mix(12.0, 2000.0, dark * dark);
    float far_radius_m = pixel_m * (2.5 + min(0.9 * log2(1.0 + light), 12.0));
    float radius_m = max(near_radius_m, far_radius_m);
    float point = 1.0 - smoothstep(0.02, 0.6, near_radius_m / far_radius_m);

    float strength = mix(u_brightness * (0.06 + (0.3 + 0.35 * fog) * dark), 1.7 * light / (1.0 + light), point);
    v_colour = vec4(mix(vec3(0.2, 0.075, 0.016), vec3(1.5, 0.36, 0.06), point), 0.35) * strength;
    // Drawn nearer than it is, or the ground that the fire stands on would cut it in half.
    float nearer = max(1.0 - radius_m / distance_m, 0.4);
    vec3 corner_m = middle_m + facing(middle_m / distance_m, u_axis) * corner * radius_m;
    gl_Position = shown_to_clip(corner_m * nearer);
}

vec3 random3(vec2 seed) {
    vec3 mixed = fract(seed.xyx * vec3(0.1031, 0.1173, 0.0973) + 0.37);
    mixed += dot(mixed, mixed.yxz + 33.33);
    return fract((mixed.xxy + mixed.yzz) * mixed.zyx);
}

// An ember leaves along the flame, and then drifts with the air as it cools.
vec3 ember_at(vec3 random, float age) {
    vec3 air = vec3(u_axis.x, 0.0, u_axis.z);
    vec3 path = u_axis * (0.25 + age * (0.8 + random.x)) + (air + vec3(0.0, 0.25, 0.0)) * (age * age);
    vec3 wander = (random - 0.5) * (0.6 + 1.8 * age) + 0.3 * age * wave(random.zxy * 7.0 + age * (1.0 + random));
    return scarp_drawn(u_foot_m) * u_stretch + (2.8 * path + wander) * u_size_m.x;
}

void place_ember(int index, vec2 corner) {
    float lives = u_phase * (0.1875 + 0.015625 * float(index % 8)) + 0.618 * float(index);
    float age = fract(lives);
    vec3 random = random3(vec2(float(index), mod(floor(lives), 16.0)) * 7.0);
    vec3 at_m = ember_at(random, age);
    vec3 streak_m = at_m - ember_at(random, age - 0.014);
    float distance_m = max(length(at_m), 1e-4);
    mat2x3 axes = facing(at_m / distance_m, normalize(streak_m));
    float own_m = 0.008 * sqrt(u_size_m.x) * (0.5 + random.y);
    float radius_m = max(own_m, 1.8 * distance_m * u_pixel);
    vec2 half_m = vec2(radius_m, radius_m + abs(dot(streak_m, axes[1])));
    gl_Position = shown_to_clip(at_m + axes * (corner * half_m));

    float heat = (1.0 - age) * (0.7 + 0.3 * wave(random + 5.0 * age).x) * (0.5 + 1.5 * random.z);
    float strength = 3.0 * min(heat, 0.6) * min(u_brightness, 1.0) * sqrt(own_m / radius_m);
    v_colour = vec4(0.5 * soot_light(0.25 + 0.7 * heat), 0.55) * strength *
               smoothstep(0.1, 0.3, distance_m);
}

void main() {
    v_corner = quad_corner(gl_VertexID);
    if (gl_VertexID < 6) {
        place_glow(v_corner);
    } else {
        place_ember(gl_VertexID / 6, v_corner);
    }
}
