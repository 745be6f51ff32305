// The light on the ground, plants and water.

#include "shading/lighting.glsl"
#include "shading/surface.glsl"

// All of it that changes slowly from place to place.
struct incident {
    vec3 key, sky;  // less what the air takes on the way to the eye
    vec3 glow;      // what the air adds
    vec3 along_key; // the place, along the shadow cascades' axes
};

incident incident_at(vec3 position_m, scarp_air air) {
#if defined(SOFTWARE) && defined(CLOUDS)
    float clouds = 1.0; // Left to the pixels.
#else
    float clouds = scarp_cloud_sunlight(scarp_cloud_over(position_m));
#endif

    return incident(scarp_key_light(position_m) * clouds * air.clarity, scarp_sky_mean * air.clarity,
                    air.glow, scarp_along_key(position_m));
}

// The colour of sunlight that has passed through a leaf, over that which it reflects.
const vec3 THROUGH_LEAF = vec3(1.15, 1.1, 0.4);

vec3 irradiance(surface own, vec3 position_m, incident light) {
    float sun = own.visibility.x;
#ifdef SUN_SHADOW
    float lit = scarp_cascade_shadow(light.along_key + vec3(0.0, 0.0, own.clear_m),
                                     scarp_cascades[0], scarp_cascades[1], scarp_cascades[2]);
    sun *= mix(lit, 1.0, 0.2 * own.leafy);
#endif
    // Light passes between leaves, so a crown has no sharp terminator, and through them, most of
    // all toward an eye that faces the sun.
    float facing = dot(own.normal, scarp_key.xyz) + own.bump;
    float direct = mix(max(facing, 0.0), max(0.32 + 0.6 * facing, 0.12), own.leafy);
    float against = 0.5 + 0.5 * dot(normalize(position_m), scarp_key.xyz);
    against *= against;
    vec3 through = THROUGH_LEAF * (own.leafy * (0.1 + 0.6 * against * against) * (0.6 - 0.4 * facing));
    float open = (1.0 + dot(scarp_sky_lean, own.normal) + own.bump) * (1.0 + 0.6 * own.leafy);
    vec3 sum = light.key * ((direct + through) * sun + scarp_bounce(own.visibility.y, scarp_key.y)) +
               light.sky * (open * own.visibility.y);
    sum *= 1.0 - own.occlusion;
#ifdef FIRE
    float first = 1.0;
#ifdef FIRE_SHADOW
    vec3 from_fire_m = scarp_from_cube(position_m);
    first = scarp_cube_shadow(from_fire_m * max(1.0 - own.clear_m / length(from_fire_m), 0.01),
                              scarp_cube.w);
#endif
    sum += scarp_light_of_fires(position_m, own.normal, first);
#endif
    return sum;
}
