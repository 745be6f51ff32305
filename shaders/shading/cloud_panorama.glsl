// Where the clouds' panorama holds a direction. Across, it turns from the east; upward, it goes by
// the root of the tangent of half the elevation, which is finest at the horizon and still sharp at
// the zenith. It is laid out around an anchor that the eye may have left.

#include "shading/cloud_constants.h"

// Moves a unit ray to a point that is `shift_km.xyz` behind its start, so that it still meets the
// middle of the layer at the same place. That is `shift_km.w` above the start.
vec3 reproject_ray(vec3 ray, vec4 shift_km) {
    float ahead_km = CLOUD_PLANET_KM * max(ray.y, 0.0);
    float room = 2.0 * CLOUD_PLANET_KM * shift_km.w;
    return ray + shift_km.xyz * ((sqrt(ahead_km * ahead_km + room) + ahead_km) / room);
}

vec2 panorama_place(vec3 ray) {
    float tangent = ray.y / (length(ray) + length(ray.xz));
    return vec2(atan(ray.z, ray.x + 1e-20) / 6.2831853, sign(tangent) * sqrt(abs(tangent)));
}
