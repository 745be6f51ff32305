// Bakes tiles of the clouds' panorama, by marching through a layer of cumulus under a veil of
// cirrus. Red: how bright the cloud is under a high sun. Green: under a low one. Both are
// multiplied by blue, the share of the view that it hides.

#include "gl/random.glsl"
#include "gl/window.glsl"
#include "shading/cloud_panorama.glsl"

uniform sampler2D u_weather;
uniform ivec4 u_window; // where the first texel in view is stored, and the texture's size
uniform vec4 u_to_place; // from texels after that to turns and heights: a scale, then a shift
uniform vec3 u_eye_km; // y counts from the layer's base
uniform vec4 u_shift_km; // from the anchor, for reproject_ray()
uniform float u_growth;
uniform vec3 u_view;   // the sun's bearing, the sine of the horizon's dip, and a texel's angle

out vec4 o_clouds;

const float CIRRUS_KM = 6.0;

// How far a ray goes until it sinks (x) and rises (y) through a height, over a curved world. Both
// are negative if it stays above.
vec2 crossings_km(float sine, float height_km) {
    float ahead_km = CLOUD_PLANET_KM * sine;
    float square = ahead_km * ahead_km + 2.0 * CLOUD_PLANET_KM * (height_km - u_eye_km.y);
    return square < 0.0 ? vec2(-1.0) : vec2(-1.0, 1.0) * sqrt(square) - ahead_km;
}

// A cheap likeness of a sine, with a period of 1.
vec3 wave(vec3 phase) {
    vec3 part = 2.0 * fract(phase) - 1.0;
    return 4.0 * part * (1.0 - abs(part));
}

// Round heads with sharp creases between them, from about -0.5 to 0.5. Each octave is a lattice of
// balls, which is turned against the last and bent so that no rows show.
float billows(vec3 place, int octaves) {
    const mat3 TURN = mat3(0.0, 1.84, 1.38, -1.84, 0.83, -1.1, -1.38, -1.1, 1.47);
    float sum = 0.0;
    float weight = 2.4;
    for (int i = 0; i < octaves; i++) {
        vec3 bend = wave(place.yzx);
        place = TURN * place + 0.06 * bend;
        vec3 off = fract(place + 0.2 * bend) - 0.5;
        sum += weight * (0.25 - dot(off, off));
        weight *= i < 3 ? 0.58 : 0.42;
    }
    return sum;
}

vec3 cumulus(vec3 direction, vec2 sun_bearing) {
    vec2 base_km = crossings_km(direction.y, 0.0);
    vec2 top_km = crossings_km(direction.y, CLOUD_DEPTH_KM);
    bool is_below = u_eye_km.y < 0.0;
    float near_km = max(is_below ? base_km.y : top_km.x, 0.0);
    float far_km = !is_below && base_km.x > 0.0 ? base_km.x : top_km.y;
    // Seen from the side, clouds at their true cover would close the horizon.
    float thinning = mix(0.0017 * min(near_km, 40.0), 0.035, smoothstep(0.0, 3.0, u_eye_km.y));
#ifdef FINE
    // A fine texel gets more octaves and shorter steps.
    float fineness = clamp(CLOUD_FINE_TEXEL_RAD / u_view.z, 1.0, 16.0);
#else
    float fineness = 1.0;
#endif
    int octaves = 4 + int(0.7 * log2(fineness));
    float per_km = 0.007 / sqrt(fineness);
    float density = 600.0 * sqrt(fineness);
    int most_steps = fineness > 1.5 ? 192 : 64;
    float along_km = near_km;
    vec3 sum = vec3(0.0);
    float hidden_km = 0.0;
    for (int i = 0; i < most_steps && along_km < far_km && sum.z < 0.98; i++) {
        vec3 place_km = u_eye_km + direction * along_km;
        float height =
            (place_km.y + along_km * along_km / (2.0 * CLOUD_PLANET_KM)) / CLOUD_DEPTH_KM;
        // The weather is flat, and would streak a cloud's sides if it did not wind with height.
        vec2 wound_km = place_km.xz + 0.11 * wave(1.7 * height + vec3(0.45 * place_km.zx, 0.0)).xy;
        vec3 field = textureLod(u_weather, wound_km / CLOUD_TILE_KM, 0.0).xyz - 0.5;
        float heads = billows((place_km + vec3(0.0, CLOUD_BASE_KM, 0.0)) * 0.55, octaves);
        float core = field.x + u_growth - 0.07 - thinning - height * (0.07 + 0.2 * height) -
                     0.7 * max(0.1 - height, 0.0);
        float inside = core + heads * (0.035 + 0.09 * min(height, 0.4));
        // Long steps through clear air, and short ones near a cloud.
        float step_km = (2.0 + min(along_km, 60.0 / fineness + 15.0)) * per_km;
        step_km = max(step_km, -2.0 * (inside + 0.015));
        along_km += step_km;
        float hides = (1.0 - sum.z) * (1.0 - exp2(-max(inside, 0.0) * min(step_km, 0.1) * density));
        // Thick cloud toward the sun, or above, casts shade.
        float sunward = dot(field.yz, sun_bearing);
        core -= 0.8 * u_growth;
        float high = 0.27 + 1.7 * height - 2.2 * core - 1.3 * sunward + 0.45 * heads;
        float low = 0.45 + 0.2 * height - 2.0 * core - 3.0 * sunward + 0.4 * heads;
        sum += hides * vec3(clamp(vec2(high, low), 0.03, 1.0), 1.0);
        hidden_km += hides * along_km;
    }
    // Billows that face the sun are brighter. One slope, where the ray ends, stands for them all.
    float met_km = hidden_km / max(sum.z, 1e-3);
    vec3 met = (u_eye_km + direction * met_km + vec3(0.0, CLOUD_BASE_KM, 0.0)) * 0.55;
    vec3 toward = vec3(sun_bearing, 0.8).xzy;
    float here = billows(met, octaves);
    float facing =
        here - 0.5 * (billows(met + 0.012 * toward, octaves) + billows(met + 0.05 * toward, 3));
    facing *= (1.0 - 0.7 * max(direction.y, 0.0)) * (1.0 - 2.0 * u_growth); // A base has only scattered light.
    sum.xy = min(sum.xy * (0.9 + clamp(1.1 * facing, -0.55, 0.4)), sum.z);
    // They fade into the haze, of which an eye that is high up looks through less.
    return sum * exp2(-met_km / (50.0 + 12.0 * max(u_eye_km.y, 0.0)));
}

void main() {
    ivec2 texel = wrap_once(ivec2(gl_FragCoord.xy) - u_window.xy + u_window.zw, u_window.zw);
    vec2 place = (vec2(texel) + 0.5) * u_to_place.xy + u_to_place.zw;
    float tangent = clamp(place.y * abs(place.y), -1.0, 1.0);
    float rise = 2.0 * tangent / (1.0 + tangent * tangent);
    vec2 bearing = vec2(cos(6.2831853 * place.x), sin(6.2831853 * place.x));
    vec3 ray = normalize(
        reproject_ray(vec3(bearing * sqrt(max(1.0 - rise * rise, 0.0)), rise).xzy, u_shift_km));
    rise = ray.y;
    float sine = rise - u_view.y * (1.0 - abs(rise));
    vec3 direction = vec3(normalize(ray.xz + 1e-9) * sqrt(max(1.0 - sine * sine, 0.0)), sine).xzy;
    if (u_eye_km.y < 0.0 && rise <= 0.0) {
        o_clouds = vec4(0.0);
        return;
    }
    vec3 clouds = cumulus(direction, vec2(cos(u_view.x), sin(u_view.x)));
    clouds *= mix(smoothstep(0.0, 0.04, abs(rise)), 1.0, smoothstep(-0.5, 0.0, u_eye_km.y));

    vec2 veil_km = u_eye_km.xz + direction.xz * crossings_km(sine, CIRRUS_KM).y;
    float veil = textureLod(u_weather, turned(veil_km) / (14.0 * CLOUD_TILE_KM), 0.0).w;
    veil = max(veil - 0.5, 0.0);
    veil = min(2.2 * veil * veil, 0.4) * smoothstep(0.02, 0.25, rise) *
           smoothstep(0.0, 3.0, CIRRUS_KM - u_eye_km.y);
    o_clouds = vec4(clouds + (1.0 - clouds.z) * veil * vec3(0.75, 0.9, 1.0), 1.0);
}
