// Streams and far lakes are a material of the terrain, whose kind of detail is 0.

#include "gl/random.glsl"
#include "shading/irradiance.glsl"
#include "shading/look_block.h"
#include "shading/water_surface.glsl"

// Two copies of the ripples drift downstream, and each fades as it starts anew (Vlachos, "Water
// Flow in Portal 2", 2010).
vec3 ripples(vec2 world_m, vec2 flow_m_s, float blur_m) {
    vec3 sum = vec3(0.0);
    for (float start = 0.0; start < 1.0; start += 0.5) {
        float age = fract(0.5 * u_clock_s + start);
        vec2 place = turned(world_m - flow_m_s * (2.0 * age - 1.0)) / 32.0 + start;
        sum += noise4(place, max(blur_m, 0.02) * 5.0 / 32.0).xyz * (1.0 - abs(2.0 * age - 1.0));
    }
    return sum;
}

// Returns the light that water reflects, and leaves `own` what is seen through it.
vec3 reflect_from_water(inout surface own, vec3 position_m, incident light) {
#ifdef LAND
    float wet = (1.0 - smoothstep(0.02, 0.09, own.kind)) * min(own.detail, 1.0);
    if (wet > 0.0) {
        float distance_m = length(position_m);
        vec3 to_eye = -position_m / distance_m;
        float blur_m = distance_m * u_pixel;
        float lean = length(own.normal.xz);
        vec2 flow_m_s = own.normal.xz / (0.05 + 0.4 * lean) + 0.05;
        vec3 ripple = ripples(u_noise_origin_m.xz + position_m.xz, flow_m_s, blur_m);
        float steepness = 0.4 + min(8.0 * lean, 1.6);
        vec3 normal = normalize(vec3(ripple.xy * steepness, 1.0).xzy + 0.06 * to_eye);
        float fresnel = wet * water_fresnel(dot(normal, to_eye));
        // The more of the sky that the land hides, the higher it stands in the reflection.
        float skyward = smoothstep(-0.05, 0.2, reflect(-to_eye, normal).y - 0.9 * (1.0 - own.visibility.y));
        vec3 image = mix(vec3(0.04, 0.05, 0.03) * (light.key * own.visibility.x + 3.0 * light.sky), 1.5 * light.sky, skyward);
        own.albedo *= (1.0 - fresnel) * (1.0 + 9.0 * wet * min(lean, 0.3) * ripple.z);
        own.detail *= 1.0 - wet;
        // Ripples too small to see spread the glint out.
        float glint = specular(normal, to_eye, scarp_key.xyz, min(0.002 + 0.4 * blur_m, 0.15));
        return fresnel * image + light.key * (wet * own.visibility.x * min(0.4 * glint, 1.0));
    }
#endif
    return vec3(0.0);
}
