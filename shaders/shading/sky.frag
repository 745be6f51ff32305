// The sky with its CLOUDS, its stars at NIGHT, and the DISC of the moon, and by day of the sun.
// variant: CLOUDS NIGHT DISC

#include "shading/cloud_panorama.glsl"
#include "shading/dither.glsl"
#include "shading/output.glsl"
#include "gl/random.glsl"

#define VARYING in
#include "shading/sky_varyings.glsl"

uniform sampler2D u_panorama;
uniform vec3 u_sun, u_moon; // among the stars

out vec4 o_colour;

// No glow reaches past GLOW_RADIUS, where sky.c stops drawing it.
const float TRUE_RADIUS = 0.00465, GLOW_RADIUS = 0.2;

// Through a wide lens the discs are larger than life, as they seem.
float disc_radius(float most) {
    return clamp(6.0 * v_disc.w, TRUE_RADIUS, most);
}

float glow(float apart, float width) {
    float fade = max(1.0 - apart / GLOW_RADIUS, 0.0);
    return fade * fade * width / (apart + width);
}

vec3 with_sun(vec3 sky, vec3 toward) {
    float apart = distance(toward, u_sun);
    float radius = disc_radius(0.008);
    float disc = clamp((radius - apart) / v_disc.w + 0.5, 0.0, 1.0);
    // Low air dims the sun until its limb darkens, and reddens it most at the bottom.
    float dimmed = 1.0 - smoothstep(0.02, 0.12, v_rise);
    float limb = pow(min(apart / radius, 1.0), 4.0);
    float depth = dimmed * (0.45 * limb + 0.03 / (max(v_rise, 0.0) + 0.025));
    vec3 face = exp(-depth * vec3(0.0, 0.2, 1.05));
    float halo = (1.5 - dimmed) * glow(apart, 0.025 - 0.015 * dimmed);
    sky += (face - sky) * v_disc.rgb * min(halo, 1.0);
    return mix(sky, max(sky, face * min(2.5 * v_disc.r, 1.0)), disc);
}

// `face` is its colour at night, and black by day, when it only pales the sky.
vec3 with_moon(vec3 sky, vec3 toward, vec3 face) {
    float apart = distance(toward, u_moon);
    float radius = disc_radius(0.014);
    float disc = clamp((radius - apart) / v_disc.w + 0.5, 0.0, 1.0);
    vec3 off = (toward - u_moon) / radius;
    vec3 normal = off - u_moon * sqrt(max(1.0 - dot(off, off), 0.01));
    float lit = smoothstep(-0.03, 0.1, dot(normal, u_sun));
    vec3 east = normalize(vec3(-u_moon.y, u_moon.x + 1e-6, 0.0));
    vec2 on_face = off * mat2x3(east, cross(u_moon, east));
    float land = smoothstep(0.35, 0.6, textureLod(u_noise, 0.3 + 0.12 * on_face, 2.0).x);
    float phase = 0.5 - 0.5 * dot(u_sun, u_moon);
    vec3 halo = face * vec3(0.45, 0.55, 0.7) * (phase * phase * glow(apart, 0.03));
    sky = mix(sky, v_sky, disc); // It hides the stars.
    sky += (1.0 - sky) * halo;
    vec3 bright = max(mix(sky, vec3(1.0), mix(0.4, 0.6, land)), face * mix(0.92, 1.2, land));
    return mix(sky, bright, disc * lit);
}

// One star for each cell of a cube around the eye, and the band of the galaxy.
vec3 stars(vec3 toward) {
    const float CELLS = 56.0;
    vec3 size = abs(toward);
    float major = max(size.x, max(size.y, size.z));
    vec3 cube = size.x == major ? toward.yzx : size.y == major ? toward.zxy : toward;
    vec2 face = cube.xy / major;
    int side = (size.x == major ? 0 : size.y == major ? 2 : 4) + int(cube.z < 0.0);
    vec4 random = random4(ivec2(floor(face * CELLS)), side);
    vec2 offset = (fract(face * CELLS) - 0.2 - 0.6 * random.xy) * (major / CELLS);
    float radius = max(v_disc.w, 0.0009);
    float spot = max(1.0 - dot(offset, offset) / (1.3 * radius * radius), 0.0);

    float latitude = dot(toward, vec3(0.35, 0.46, 0.82));
    float band = 1.0 / (1.0 + 50.0 * latitude * latitude);
    float magnitude = (0.025 + 0.03 * band) / (random.z + 0.025);
    vec3 tint = mix(vec3(1.0, 0.86, 0.72), vec3(0.78, 0.88, 1.0), random.w);
    return tint * (spot * magnitude) + 0.022 * band;
}

void main() {
    vec3 colour = v_sky;
    vec3 toward = normalize(v_among_stars);
#ifdef NIGHT
    colour += stars(toward) * (v_starlight * smoothstep(0.0, 0.25, v_rise));
#endif
#if defined(DISC) && defined(NIGHT)
    colour = mix(colour, with_moon(colour, toward, v_disc.rgb), smoothstep(-0.004, 0.004, v_rise));
#elif defined(DISC)
    colour = mix(colour, with_sun(with_moon(colour, toward, vec3(0.0)), toward), smoothstep(-0.004, 0.004, v_rise));
#endif
#ifdef CLOUDS
    vec3 cloud =
        textureLod(u_panorama, panorama_place(v_cloud_ray) * v_cloud_zoom, 0.0).rgb * v_cloud_mix;
    colour =
        mix(colour, v_cloud_shade, cloud.z) + (v_cloud_lit - v_cloud_shade) * (cloud.x + cloud.y);
#endif
    o_colour = vec4(to_output(colour + dither(v_among_stars.x + v_among_stars.y + 3.0)), 1.0);
}
