// The terrain in full shading. Most of the work is in its baked layers; this adds what is finer
// than their texels, and the light.
// variant: BLEND GRAIN CLIFFS FIRE IMAGERY FINE

#define RELAYED in
#include "rings_relay.glsl"
#include "surface_relay.glsl"

#include "grain.glsl"

uniform sampler2D u_ground, u_next_ground, u_light, u_next_light, u_image, u_next_image;

out vec4 o_colour;

// Several taps along a pixel's footprint keep a photo from shimmering where it is seen at a slant.
vec4 image_read(sampler2D image, vec2 place) {
    vec2 along = dFdy(place);
#ifdef FINE
    return 0.25 * (textureLod(image, place - 0.45 * along, 0.0) +
                   textureLod(image, place - 0.15 * along, 0.0) +
                   textureLod(image, place + 0.15 * along, 0.0) +
                   textureLod(image, place + 0.45 * along, 0.0));
#else
    return 0.5 * (textureLod(image, place - 0.3 * along, 0.0) +
                  textureLod(image, place + 0.3 * along, 0.0));
#endif
}

// Where the imagery's texels have grown into a blur, the made-up ground shows, in its colours.
vec3 draped(vec3 albedo) {
    vec4 image = image_read(u_image, v_image_places.xy);
#ifdef BLEND
    image = mix(image, image_read(u_next_image, v_image_places.zw), clamp(v_shares.y, 0.0, 1.0));
#endif
    vec3 photo = 0.7 * image.rgb * image.rgb;
    float blur = 1.0 - smoothstep(0.01, 0.12, v_shares.z);
    float match = dot(photo, SCARP_LUMINANCE) / max(dot(albedo, SCARP_LUMINANCE), 0.01);
    return mix(albedo, mix(photo, albedo * sqrt(match), 0.6 * blur), smoothstep(0.7, 1.0, image.a));
}

void main() {
    vec3 position_m = v_position.xyz;
    float distance_m = length(position_m);
    float pixel_m = distance_m * v_eye_whole_m.w;
    vec4 light = ring_read(u_light, u_next_light, vec2(0.0));
    vec3 normal = unpack_normal(light.xy);
    vec2 stray = vec2(0.0);

#ifdef GRAIN
    float facing = max(-dot(normal, position_m) / distance_m, 0.03);
    grain_size size = grain_for(1.15 * pixel_m * inversesqrt(facing));
    vec2 place = grain_place(size, v_eye_whole_m.xz, position_m.xz + v_eye_rest_m.xz);
    float shown = clamp(v_shares.x, 0.0, 1.0);
    vec2 tones = grain_read(u_tones, size, place) * shown;
    vec2 slope = grain_read(u_slopes, size, place) * shown;
    // Straying frays the edges between kinds of ground, which would show the texels' grid.
    stray = tones * min(0.0025, 10.0 * pixel_m * v_eye_rest_m.w);
#endif

    vec4 ground = ring_read(u_ground, u_next_ground, stray);
    vec3 albedo = ground.rgb * ground.rgb;
#ifdef IMAGERY
    albedo = draped(albedo);
#endif
    float cliff = clamp(3.0 * ground.a - 2.0, 0.0, 1.0) * clamp(7.0 - 7.5 * normal.y, 0.0, 1.0);

#ifdef GRAIN
    float rough = min(0.12 + 3.0 * ground.a, 1.0) * (1.0 - cliff);
    float stony = clamp(3.0 * ground.a - 1.0, 0.0, 1.0);
    // Stones larger than a few metres would look painted on.
    float pebbled = stony / (1.0 + 6.0 * pixel_m);
    albedo *= 1.0 + rough * mix(tones.x * vec3(2.3, 1.9, 1.5), vec3(2.2 * tones.y), pebbled);
    normal.xz -= slope * (rough * (0.55 + 1.9 * pebbled));
#endif
#ifdef CLIFFS
    vec2 relief = cliff_grain(position_m, normal, 1.25 * pixel_m) * cliff;
    albedo *= 1.0 + 1.5 * relief.x;
    normal.y -= 2.2 * relief.y;
#endif
#if defined(GRAIN) || defined(CLIFFS)
    normal = normalize(normal);
#endif

    o_colour = vec4(through_air(albedo * falling_light(normal, light.zw)), v_position.w);
}
