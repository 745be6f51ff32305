// The sky, with its clouds and the sun, or at NIGHT the moon and the stars.

#define RELAYED in
#include "sky_relay.glsl"

#include "random.glsl"

uniform sampler2D u_weather;

out vec4 o_colour;

// Larger than life, as they seem.
const float SUN_RADIUS = 0.0075;
const float MOON_RADIUS = 0.014;

vec3 sun(vec3 direction) {
    float apart = distance(direction, v_toward_key.xyz);
    float disc = clamp((SUN_RADIUS - apart) / v_disc.w + 0.5, 0.0, 1.0);
    return v_disc.rgb * (40.0 * disc + 2e-4 / (apart * apart + 2e-5) + 0.006 / (apart + 0.03));
}

vec3 moon(vec3 toward, out float disc) {
    vec3 offset = toward + vec3(1.0, 0.0, 0.0);
    float apart = length(offset);
    disc = clamp((MOON_RADIUS - apart) / v_disc.w + 0.5, 0.0, 1.0);
    float seas = textureLod(u_noise, 0.3 + offset.yz * (0.14 / MOON_RADIUS), 2.0).x;
    return v_disc.rgb * (disc * mix(3.0, 9.0, smoothstep(0.35, 0.6, seas)) + 0.004 / (apart + 0.02));
}

// One star for each cell of a cube around the eye, and the band of the galaxy.
vec3 stars(vec3 toward) {
    const float CELLS = 56.0;
    vec3 size = abs(toward);
    float major = max(size.x, max(size.y, size.z));
    vec3 cube = size.x == major ? toward.yzx : size.y == major ? toward.zxy : toward;
    vec2 face = cube.xy / major;
    int side = (size.x == major ? 0 : size.y == major ? 2 : 4) + int(cube.z < 0.0);
    vec4 dice = random4(ivec2(floor(face * CELLS)), side);
    vec2 offset = (fract(face * CELLS) - 0.2 - 0.6 * dice.xy) * (major / CELLS);
    float radius = max(v_disc.w, 0.0009);
    float spot = max(1.0 - dot(offset, offset) / (1.3 * radius * radius), 0.0);

    float latitude = dot(toward, vec3(0.35, 0.46, 0.82));
    float band = 1.0 / (1.0 + 50.0 * latitude * latitude);
    float dust = textureLod(u_noise, 0.3 * toward.xy + 0.17 * toward.z, 0.0).y;
    float magnitude = 0.004 / (dice.z + 0.004) * (1.0 + 1.5 * band);
    vec3 tint = mix(vec3(1.0, 0.8, 0.6), vec3(0.7, 0.85, 1.2), dice.w);
    return tint * (spot * spot * magnitude) + vec3(0.011, 0.0105, 0.012) * band * dust * dust;
}

// `open` is the sky's own light, and `behind` adds what the clouds can hide.
vec3 behind_clouds(vec3 direction, vec3 open, vec3 behind) {
    float up = max(direction.y, 0.0);
    float reach = 1.0 / (up + 0.045); // the layer curves down to the horizon
    vec2 place = v_cloud_place.xy + direction.xz * (v_cloud_place.z * reach);
    vec4 cloud = texture(u_weather, place) - 0.5;
#ifdef FINE
    cloud.xyz += vec3(0.17, 0.3, 0.3) * (texture(u_weather, place * 5.0).xyz - 0.5);
#endif
    float thickness = clamp((cloud.x - 0.085) * 5.0, 0.0, 1.0);
    float facing = dot(direction, v_toward_key.xyz);
    float forward = 0.05 / (1.06 - facing);
    // Sides that face the light are bright, as are those that face the eye, which hide the base.
    float lit = 0.62 - 0.36 * thickness + dot(cloud.yz, 1.1 * direction.xz - 1.3 * v_toward_key.xz);
    vec3 shade = 0.6 * relayed_sky_light(vec3(0.0, 1.0, 0.0)) + 0.25 * open;
    vec3 cumulus = shade + v_cloud_light.rgb * (0.62 * clamp(lit, 0.1, 1.0) + forward * (1.0 - thickness));
    vec3 cirrus = shade + v_cloud_light.rgb * (0.45 + forward);

    float seen = v_cloud_place.w * smoothstep(0.0, 0.16, up);
    float veil = max(cloud.w, 0.0);
    float cover = smoothstep(0.0, 0.55, thickness);
    vec3 sky = open + behind * (1.0 - cover * seen);
    return mix(mix(sky, cirrus, min(3.0 * veil * veil, 0.5) * seen), cumulus, cover * seen);
}

void main() {
    vec3 direction = normalize(v_direction);
#ifdef NIGHT
    vec3 toward = normalize(v_among_stars);
    float disc;
    vec3 lights = moon(toward, disc);
    lights += stars(toward) * (v_cloud_light.w * (1.0 - disc) * smoothstep(0.0, 0.25, direction.y));
#else
    vec3 lights = sun(direction);
#endif
    lights *= smoothstep(-0.004, 0.004, direction.y);
#ifdef CLOUDS
    vec3 light = behind_clouds(direction, v_sky, lights);
#else
    vec3 light = v_sky + lights;
#endif
    o_colour = vec4(relayed_display(light, direction.x + direction.z), 1.0);
}
