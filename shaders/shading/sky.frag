// The sky with its CLOUDS, its stars at NIGHT, and the DISC of the moon, and by day of the sun.

#include "gl/random.glsl"
#include "shading/cloud_panorama.glsl"
#include "shading/output.glsl"
#include "shading/sky_varyings.glsl"

uniform vec3 u_sun, u_moon; // among the stars
uniform float u_is_moonlit;

out vec4 o_colour;

// No glow reaches past GLOW_RADIUS, where sky.c stops drawing it.
const float TRUE_RADIUS = 0.00465, GLOW_RADIUS = 0.2;

// Through a wide lens the discs are larger than life, as they seem.
float disc_radius(float most) {
    return clamp(6.0 * u_pixel, TRUE_RADIUS, most);
}

float glow(float apart, float width) {
    float fade = max(1.0 - apart / GLOW_RADIUS, 0.0);
    float core = width / (apart + width);
    return fade * fade * core * (0.34 + 2.4 * pow(core, 5.0));
}

vec3 with_sun(vec3 sky, vec3 toward) {
    float apart = distance(toward, u_sun);
    float radius = disc_radius(0.008);
    float disc = clamp((radius - apart) / u_pixel + 0.5, 0.0, 1.0);
    // Low air dims the sun until its limb darkens, and reddens it most at the bottom.
    float dimmed = 1.0 - smoothstep(0.02, 0.12, v_rise);
    float limb = pow(min(apart / radius, 1.0), 4.0);
    float depth = dimmed * (0.45 * limb + 0.03 / (max(v_rise, 0.0) + 0.025));
    vec3 face = min(60.0 * u_disc.r, 12.0 - 8.0 * dimmed) / (1.0 + depth * vec3(0.0, 5.0, 40.0));
    vec3 halo = min(4.0 * u_disc.rgb, 2.2 - dimmed) * glow(apart, 0.025 - 0.015 * dimmed);
    return mix(sky + halo, max(sky + halo, face), disc);
}

// By day it only pales the sky.
vec3 with_moon(vec3 sky, vec3 toward) {
    float apart = distance(toward, u_moon);
    float radius = disc_radius(0.014);
    float disc = clamp((radius - apart) / u_pixel + 0.5, 0.0, 1.0);
    vec3 off = (toward - u_moon) / radius;
    vec3 normal = off - u_moon * sqrt(max(1.0 - dot(off, off), 0.01));
    float lit = smoothstep(-0.03, 0.1, dot(normal, u_sun));
    vec3 east = normalize(vec3(-u_moon.y, u_moon.x + 1e-6, 0.0));
    vec2 on_face = off * mat2x3(east, cross(u_moon, east));
    float land = smoothstep(0.35, 0.6, textureLod(u_noise, 0.3 + 0.12 * on_face, 2.0).x);
    float phase = 0.5 - 0.5 * dot(u_sun, u_moon);
    vec3 light = u_is_moonlit * u_disc.rgb;
    sky = mix(sky, v_sky, disc); // It hides the stars.
    sky += light * vec3(0.6, 0.7, 0.8) * (phase * phase * glow(apart, 0.03));
    vec3 face = max(0.12 + 0.15 * land + 0.5 * sky, light * mix(5.0, 14.0, land));
    return sky + face * (disc * lit);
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
    float radius = max(u_pixel, 0.0009);
    float spot = max(1.0 - dot(offset, offset) / (1.3 * radius * radius), 0.0);

    float latitude = dot(toward, vec3(0.35, 0.46, 0.82));
    float band = 1.0 / (1.0 + 50.0 * latitude * latitude);
    float magnitude = (0.025 + 0.03 * band) / (random.z + 0.025);
    vec3 tint = mix(vec3(1.0, 0.86, 0.72), vec3(0.78, 0.88, 1.0), random.w);
    float strength = spot * magnitude;
    return tint * (strength * (0.16 + 1.2 * strength * strength)) + 0.003 * band;
}

void main() {
    vec3 light = v_sky;
    vec3 toward = normalize(v_among_stars);
#ifdef NIGHT
    light += stars(toward) * (u_disc.w * smoothstep(0.0, 0.25, v_rise));
#endif
    vec4 clouds = vec4(0.0);
#ifdef CLOUDS
    if (u_cloud_mix.z > 0.0) {
        clouds = clouds_in_sight();
    }
#endif
#ifdef DISC
    vec3 with_discs = with_moon(light, toward);
    with_discs = u_is_moonlit > 0.0 ? with_discs : with_sun(with_discs, toward);
    // The discs are so bright that they would glare through all but the thickest cloud.
    float clear = 1.0 - clouds.a;
    light = mix(light, with_discs, smoothstep(-0.004, 0.004, v_rise) * clear * clear);
#endif
#ifdef CLOUDS
    light = mix(light, clouds.rgb, clouds.a);
#endif
    o_colour = to_target(light, 1.0);
}
