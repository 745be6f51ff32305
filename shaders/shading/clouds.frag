// Bakes a panorama of the clouds, by marching through a layer of cumulus under a veil of cirrus.
// Across, it turns from the sun's bearing; upward, it goes by the root of the elevation's sine.
// Red: how bright the cloud is under a high sun. Green: under a low one. Both are multiplied by
// blue, the share of the sky that it hides.

#include "gl/random.glsl"

uniform sampler2D u_weather;

in vec2 v_screen;
out vec4 o_clouds;

const float TILE_KM = 85.0, BASE_KM = 2.0, DEPTH_KM = 1.3, CIRRUS_KM = 8.0, PLANET_KM = 2500.0;
const int MOST_STEPS = 64;

// How far a ray goes to reach a height over a curved world.
float reach_km(float rise, float height_km) {
    float ahead_km = PLANET_KM * rise;
    return sqrt(ahead_km * ahead_km + 2.0 * PLANET_KM * height_km) - ahead_km;
}

// A cheap likeness of a sine, with a period of 1.
vec3 wave(vec3 phase) {
    vec3 part = 2.0 * fract(phase) - 1.0;
    return 4.0 * part * (1.0 - abs(part));
}

// Round heads with sharp creases between them, from about -0.5 to 0.5.
float billows(vec3 place) {
    const mat3 TURN = mat3(0.0, 1.84, 1.38, -1.84, 0.83, -1.1, -1.38, -1.1, 1.47);
    float sum = 0.0;
    float weight = 0.7;
    for (int i = 0; i < 3; i++) {
        place = TURN * place;
        vec3 waves = wave(place);
        sum += weight * (abs(dot(waves, wave(place.yzx + 0.25))) - 0.7);
        place += 0.08 * waves;
        weight *= 0.55;
    }
    return sum;
}

vec3 cumulus(vec3 direction) {
    float near_km = reach_km(direction.y, BASE_KM);
    float far_km = reach_km(direction.y, BASE_KM + DEPTH_KM);
    float thinning = 0.0017 * min(near_km, 40.0);
    float along_km = near_km;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < MOST_STEPS && along_km < far_km && sum.z < 0.99; i++) {
        float height = (along_km - near_km) / (far_km - near_km);
        vec3 place_km = direction * along_km;
        vec3 field = textureLod(u_weather, place_km.xz / TILE_KM, 0.0).xyz - 0.5;
        float heads = billows(place_km * 0.3);
        float core = field.x - 0.07 - thinning - height * (0.07 + 0.2 * height) -
                     0.7 * max(0.07 - height, 0.0);
        float inside = core + heads * (0.025 + 0.07 * min(height, 0.5));
        // Long steps through clear air, and short ones near a cloud.
        float step_km = max(0.015 + 0.007 * along_km, -2.0 * (inside + 0.015));
        along_km += step_km;
        float hides = 1.0 - exp2(-max(inside, 0.0) * min(step_km, 0.1) * 520.0);
        // The sun lies toward x. Thick cloud that way, or above, casts shade.
        float high = 0.27 + 1.7 * height - 2.2 * core - 1.3 * field.y + 0.45 * heads;
        float low = 0.45 + 0.2 * height - 2.0 * core - 3.0 * field.y + 0.4 * heads;
        sum += (1.0 - sum.z) * hides * vec3(clamp(vec2(high, low), 0.03, 1.0), 1.0);
    }
    return sum * exp2(-near_km / 45.0) * smoothstep(0.0, 0.04, direction.y);
}

void main() {
    vec2 place = 0.5 + 0.5 * v_screen;
    float rise = place.y * place.y;
    float turn = 6.2831853 * place.x;
    vec3 direction = vec3(vec2(cos(turn), sin(turn)) * sqrt(1.0 - rise * rise), rise).xzy;
    vec3 clouds = cumulus(direction);

    vec2 veil_km = direction.xz * reach_km(rise, CIRRUS_KM);
    float veil = max(textureLod(u_weather, turned(veil_km) / (14.0 * TILE_KM), 0.0).w - 0.5, 0.0);
    veil = min(2.2 * veil * veil, 0.4) * smoothstep(0.02, 0.25, rise);
    o_clouds = vec4(clouds + (1.0 - clouds.z) * veil * vec3(0.75, 0.9, 1.0), 1.0);
}
