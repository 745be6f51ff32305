// The terrain in full shading. Most of the work is in the material cache; this adds what is finer
// than their texels, and the light.
// variant: BLEND DETAIL FIRE FIRES IMAGERY FINE COVER HOLES CANOPY BILLBOARDS

#define VARYING in
#include "shading/lod_varyings.glsl"
#include "shading/terrain_varyings.glsl"

#include "shading/ground_detail.glsl"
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
    bump = add_detail(ground.a, 1.0, albedo, normal);
#endif
#ifdef COVER
    bump *= add_paint(v_position.xyz, clamp(v_inscatter.w, 0.0, 1.0), albedo, normal);
#endif
    o_colour = vec4(with_haze(albedo * irradiance(normal, bump, light.zw)), v_position.w);
    cut_holes();
}
