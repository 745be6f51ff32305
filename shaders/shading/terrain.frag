// The terrain in full shading. Most of the work is in the material cache; this adds what is finer
// than their texels, and the light.
// variant: BLEND DETAIL FIRE FIRES IMAGERY FINE COVER HOLES

#define VARYING in
#include "shading/lod_varyings.glsl"
#include "shading/terrain_varyings.glsl"

#include "shading/detail_texture.glsl"
#include "shading/paint.glsl"

uniform sampler2D u_ground, u_next_ground, u_light, u_next_light, u_image, u_next_image;

out vec4 o_colour;

// Anisotropic filtering by hand, as the levels have no mipmaps: taps along the pixel's footprint.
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
    image = mix(image, image_read(u_next_image, v_image_places.zw), clamp(v_image.x, 0.0, 1.0));
#endif
    // The imagery may end before the terrain does, and its texture would repeat.
    image.a *= float(all(greaterThanEqual(v_inside_image_m, vec4(0.0))));
    vec3 photo = 0.7 * image.rgb * image.rgb;
    float blur = 1.0 - smoothstep(0.01, 0.12, v_image.y);
    float match = dot(photo, SCARP_LUMINANCE) / max(dot(albedo, SCARP_LUMINANCE), 0.01);
    return mix(albedo, mix(photo, albedo * sqrt(match), 0.6 * blur), smoothstep(0.7, 1.0, image.a));
}

// Applies the detail texture for a `kind` of ground, and returns its bump toward the light.
float add_detail(float kind, inout vec3 albedo, inout vec3 normal) {
    float distance_m = length(v_position.xyz);
    float pixel_m = distance_m * v_eye_whole_m.w;
    // It is laid on from the side on cliffs, and on far slopes where a step up the screen is mostly
    // a step in height. The shading normal will not do to choose by, as it has bumps.
    vec3 across_m = dFdx(v_position.xyz);
    vec3 along_m = dFdy(v_position.xyz);
    vec3 facet = cross(across_m, along_m);
    bool is_rock = normal.y < 0.55 + 0.36 * kind;
    bool is_cliff = is_rock && facet.y * facet.y < 0.8 * dot(facet, facet);
    bool is_upright = pixel_m > 0.3 && abs(along_m.y) > 0.6 * pixel_m;
    bool is_from_side = is_cliff || is_upright;
    vec3 side = is_upright ? v_position.xyz : normal;
    // Between the pixel's width and its length on the ground, so as neither to blur nor to flicker.
    float length_m = is_upright ? 1.2 * abs(along_m.y) : length(along_m);
    float slant = sqrt(clamp(length_m / pixel_m, 1.0, 33.0));
#ifdef FINE
    float footprint_m = 1.15 * pixel_m * sqrt(slant);
#else
    float footprint_m = 1.15 * pixel_m * slant;
#endif
    detail_place place =
        detail_find(detail_plane(v_eye_whole_m.xyz, side, is_from_side),
                    detail_plane(v_position.xyz + v_eye_rest_m, side, is_from_side),
                    detail_plane(along_m, side, is_from_side), footprint_m);
    bool is_stony = kind > 0.5 + 2.0 * footprint_m; // or they would be as large as houses
    bool is_crag = is_cliff || (is_rock && is_upright);
    vec2 detail = detail_read(place, is_crag ? CLIFF_LAYER : is_stony ? STONES_LAYER : TURF_LAYER);
    // From afar the detail stands for rocks and bushes, which differ less than pebbles and leaves.
    // A long lens resolves more than the levels hold, and dark green is then the crowns of trees.
    float strength = min(0.1 + 3.0 * kind, 1.0) * (0.6 + 0.4 / (1.0 + 8.0 * pixel_m));
    float resolved = clamp(1.2 - 1500.0 * v_eye_whole_m.w, 0.0, 1.0) * min(pixel_m, 1.0);
    strength *= min(1.35 - 0.15 * slant, 1.0);
    strength *= 1.0 + resolved * (albedo.r < 0.07 ? 1.6 : 1.2 * kind);
    albedo *= max(1.0 + strength * detail.x * (is_stony ? vec3(2.1) : vec3(2.4, 2.0, 1.5)), 0.1);
#ifdef FIRE
    // The bump is baked for the sun. A fire needs a true normal.
    vec2 slope = is_from_side ? vec2(0.0) : detail_read(place, SLOPE_LAYER);
    normal = normalize(normal - vec3(slope.x, 0.0, slope.y) * strength * (is_stony ? 2.2 : 0.8));
#endif
    return detail.y * (0.1 + strength) * (1.7 - v_toward_key.y);
}

// A layer of the material cache, with taps along the pixel's footprint if they can be afforded.
vec4 material_read(sampler2D own, sampler2D next) {
#ifdef FINE
    vec4 along = 0.3 * dFdy(v_places);
    return 0.5 * (lod_sample(own, next, v_places - along) +
                  lod_sample(own, next, v_places + along));
#else
    return lod_sample(own, next, v_places);
#endif
}

void main() {
    vec4 light = material_read(u_light, u_next_light);
    vec4 ground = material_read(u_ground, u_next_ground);
    vec3 normal = unpack_normal(light.xy);
    vec3 albedo = ground.rgb * ground.rgb;
    float bump = 0.0;
#ifdef IMAGERY
    albedo = draped(albedo);
    ground.a *= 0.1 + 0.9 / (1.0 + 8.0 * v_image.y);
#endif
#ifdef DETAIL
    bump = add_detail(ground.a, albedo, normal);
#endif
#ifdef COVER
    bump *= add_paint(v_position.xyz, clamp(v_inscatter.w, 0.0, 1.0), albedo, normal);
#endif
    o_colour = vec4(with_haze(albedo * irradiance(normal, bump, light.zw)), v_position.w);
    cut_holes();
}
