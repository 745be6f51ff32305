// The terrain's surface, from the material cache and the imagery.

#include "shading/terrain_output.glsl"
#include "software/taps.glsl"

uniform sampler2D u_ground, u_next_ground, u_light, u_next_light, u_image, u_next_image;

// Filters along the pixel's footprint. `taps` is for a software rasteriser, which FINE doubles.
vec4 footprint_read(sampler2D level, vec2 place, int taps) {
#if !defined(SOFTWARE)
    return texture(level, place);
#elif defined(FINE)
    return taps_along(level, place, 2 * taps);
#else
    return taps_along(level, place, taps);
#endif
}

vec4 material_read(sampler2D own, sampler2D next) {
    vec4 found = footprint_read(own, v_places.xy, 1);
    if (lod_blends()) {
        found = mix(found, footprint_read(next, v_places.zw, 1), next_share());
    }
    return found;
}

#ifdef IMAGERY
// Where the imagery's texels have grown into a blur, the made-up ground shows, in its colours.
vec3 draped(vec3 albedo) {
    vec4 image = footprint_read(u_image, v_image_places.xy, 2);
#ifdef BLEND
    image = mix(image, footprint_read(u_next_image, v_image_places.zw, 2), clamp(v_image.x, 0.0, 1.0));
#endif
    // The imagery may end before the terrain does, and its texture would repeat.
    image.a *= float(all(greaterThanEqual(v_inside_image_m, vec4(0.0))));
    vec3 photo = 0.7 * image.rgb * image.rgb;
    float blur = 1.0 - smoothstep(0.01, 0.12, v_image.y);
    float match = dot(photo, SCARP_LUMINANCE) / max(dot(albedo, SCARP_LUMINANCE), 0.01);
    return mix(albedo, mix(photo, albedo * sqrt(match), 0.6 * blur), smoothstep(0.7, 1.0, image.a));
}

#endif

void main() {
    vec4 light = material_read(u_light, u_next_light);
    vec4 ground = material_read(u_ground, u_next_ground);
    surface own = plain_surface(ground.rgb * ground.rgb, unpack_normal(light.xy), light.zw);
    own.kind = ground.a;
    own.detail = 1.0;
#ifdef IMAGERY
    own.albedo = draped(own.albedo);
    own.kind = mix(min(own.kind, 0.1), own.kind, 1.0 / (1.0 + 8.0 * v_image.y));
    own.detail = 0.5 + 0.5 / (1.0 + 8.0 * v_image.y);
#endif
    write_ground(own);
}
