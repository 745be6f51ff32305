// The sea's surface: waves, the sky and the sun in them, and foam along the shore.

#include "lighting.glsl"
#include "rings.glsl"

uniform sampler2D u_heights, u_next_heights, u_ground, u_next_ground, u_light, u_next_light;
uniform sampler2D u_weather, u_sky_table;
uniform vec4 u_drawn_m;
uniform float u_sea_m;
uniform float u_pixel;
uniform vec3 u_wind;      // xy: where it blows, as a unit vector; z: how steep its waves are
uniform vec4 u_wave_places; // the eye in the short and in the long waves' tile
uniform float u_surge;    // the phase of the waves on the shore

in vec3 v_position;
in vec3 v_glow, v_clarity;
out vec4 o_colour;

const float SHORT_TILE_M = 19.0, LONG_TILE_M = 230.0;

// The slope (xy) and the height (z) of the waves.
vec3 waves() {
    mat2 to_wind = mat2(u_wind.x, -u_wind.y, u_wind.y, u_wind.x);
    vec2 place_m = to_wind * v_position.xz;
    vec3 sum = texture(u_weather, u_wave_places.xy + place_m / SHORT_TILE_M, -0.7).xyz +
               texture(u_weather, u_wave_places.zw + place_m / LONG_TILE_M, -0.7).xyz - 1.0;
    return vec3(sum.xy * to_wind * u_wind.z, sum.z);
}

// A highlight with a long tail. `rough` is the variance of the slopes within a pixel.
float glitter(vec3 normal, vec3 to_eye, vec3 to_light, float rough) {
    vec3 middle = normalize(to_eye + to_light);
    float facing = max(dot(normal, middle), 0.0);
    float spread = 1.0 + (1.0 - facing * facing) / (3.0 * rough);
    float graze = 1.0 - dot(middle, to_eye);
    float fresnel = 0.02 + graze * graze * graze * graze * graze;
    return fresnel * 0.17 / (rough * spread * spread * spread * max(to_eye.y, 0.25));
}

void main() {
    float distance_m = shown_distance_m(v_position);
    vec3 to_eye = -v_position * vec3(1.0, u_exaggeration, 1.0) / distance_m;
    float depth_m = u_sea_m - ring_read(u_heights, u_next_heights, v_position.xz, distance_m).x;
    vec3 body = ring_read(u_ground, u_next_ground, v_position.xz, distance_m).rgb;
    vec2 shelter = ring_read(u_light, u_next_light, v_position.xz, distance_m).zw;
    vec3 wave = waves();
    float shore_m = fwidth(depth_m);
    float cover = clamp(1.0 + depth_m / (shore_m + 1e-3), 0.0, 1.0);

    // From low down one sees mostly the sides of waves that lean this way.
    vec3 normal = normalize(vec3(-wave.x, 1.0, -wave.y) + to_eye * (0.3 * u_wind.z));
    vec3 mirrored = reflect(-to_eye, normal);
    mirrored.y = abs(mirrored.y) + 0.01;
    float graze = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);
    float fresnel = (0.025 + 0.95 * graze * graze * graze * graze * graze) *
                    smoothstep(-0.02, 0.25, depth_m + 40.0 * float(shore_m == 0.0) + shore_m);
    vec3 sky = textureLod(u_sky_table, scarp_sky_place(mirrored), 0.0).rgb * shelter.y;

    float near = 1.0 / (1.0 + distance_m * u_pixel);
    float crest = sin(u_surge + 9.0 * depth_m + 7.0 * wave.z) + 9.0 * wave.x + 5.0 * wave.y;
    float foam = smoothstep(0.5, 1.5, crest + 1.0 - 4.5 * depth_m) * near * float(shore_m > 0.0);
    vec3 falling = scarp_daylight(v_position, vec3(0.0, 1.0, 0.0), shelter);
    float rough = u_wind.z * u_wind.z * mix(0.12, 0.008, near);
    vec3 shine = scarp_key_light(v_position) * shelter.x * glitter(normal, to_eye, scarp_key.xyz, rough);
#ifdef FIRE
    vec3 to_fire = normalize(scarp_fires[0].xyz - v_position);
    falling += scarp_firelight(v_position, normal);
    shine += scarp_light_of_fire(0, v_position, to_fire) * glitter(normal, to_eye, to_fire, rough);
#endif
    vec3 light = mix(mix(body * body * falling, sky, fresnel) + shine, 0.6 * falling, 0.7 * foam);
    vec3 seen = scarp_through(scarp_air(v_glow, v_clarity), light);
    o_colour = vec4(scarp_display(seen) + scarp_dither(gl_FragCoord.xy), cover);
    if (!(cover > 0.0) || isnan(depth_m) ||
        v_position.xz != clamp(v_position.xz, u_drawn_m.xy, u_drawn_m.zw)) {
        discard;
    }
}
