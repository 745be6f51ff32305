// The sea's surface: waves, the sky and the sun in them, and foam along the shore.

#define RELAYED in
#include "rings_relay.glsl"
#include "water_relay.glsl"

uniform sampler2D u_heights, u_next_heights, u_ground, u_next_ground, u_light, u_next_light;
uniform sampler2D u_weather, u_sky_table;

out vec4 o_colour;

// The slope (xy) and the height (z) of the waves.
vec3 waves() {
    mat2 to_wind = mat2(v_wind.x, -v_wind.y, v_wind.y, v_wind.x);
    vec3 sum = texture(u_weather, v_wave_places.xy, -0.7).xyz +
               texture(u_weather, v_wave_places.zw, -0.7).xyz - 1.0;
    return vec3(sum.xy * to_wind * v_wind.z, sum.z);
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
    float distance_m = length(v_position.xyz);
    vec3 to_eye = -v_position.xyz / distance_m;
    float depth_m = v_sea.x - ring_read(u_heights, u_next_heights).x;
    vec3 body = ring_read(u_ground, u_next_ground).rgb;
    vec2 shelter = ring_read(u_light, u_next_light).zw;
    vec3 wave = waves();
    float shore_m = fwidth(depth_m);
    float cover = clamp(1.0 + depth_m / (shore_m + 1e-3), 0.0, 1.0);

    // From low down one sees mostly the sides of waves that lean this way.
    vec3 normal = normalize(vec3(-wave.x, 1.0, -wave.y) + to_eye * (0.3 * v_wind.z));
    vec3 mirrored = reflect(-to_eye, normal);
    mirrored.y = abs(mirrored.y) + 0.01;
    float graze = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);
    float fresnel = (0.025 + 0.95 * graze * graze * graze * graze * graze) *
                    smoothstep(-0.02, 0.25, depth_m + 40.0 * float(shore_m == 0.0) + shore_m);
    vec3 sky = textureLod(u_sky_table, scarp_sky_place(mirrored, v_sea.zw), 0.0).rgb * shelter.y;

    float near = 1.0 / (1.0 + distance_m * v_sea.y);
    float crest = sin(v_wind.w + 9.0 * depth_m + 7.0 * wave.z) + 9.0 * wave.x + 5.0 * wave.y;
    float foam = smoothstep(0.5, 1.5, crest + 1.0 - 4.5 * depth_m) * near * float(shore_m > 0.0);
    vec3 falling = falling_light(vec3(0.0, 1.0, 0.0), 0.0, shelter);
    float rough = v_wind.z * v_wind.z * mix(0.12, 0.008, near);
    vec3 shine = v_key * shelter.x * glitter(normal, to_eye, v_toward_key.xyz, rough);
#ifdef FIRE
    vec3 to_fire = normalize(v_fire.xyz - v_position.xyz);
    shine += SCARP_FIRE_COLOUR * scarp_light_of_fire(v_fire, v_position.xyz, to_fire) *
             glitter(normal, to_eye, to_fire, rough);
#endif
    vec3 light = mix(mix(body * body * falling, sky, fresnel) + shine, 0.6 * falling, 0.7 * foam);
    o_colour = vec4(through_air(light), cover);
    if (!(cover > 0.0) || isnan(depth_m) || any(lessThan(v_inside_m, vec4(0.0)))) {
        discard;
    }
}
