#include "shading/cloud_layer.h"

#include "gl/uniforms.h"
#include "shading/cloud_constants.h"
#include "shading/ramp.h"

#define CLEARANCE_M 300.0
#define MOST_UNIT_M 2200.0

/// The wind up there, over that on the ground.
#define WIND_SHEAR 3.0

cloud_layer cloud_layer_over(const biome *land, double opacity, double cloud_cover,
                             scarp_vec2 wind_drift_m) {
    double valleys_m = fmax(land->median_m, land->sea_level_m);
    double base_m = fmax(land->high_m + CLEARANCE_M, valleys_m + 1000 * CLOUD_BASE_KM);
    return (cloud_layer){base_m,
                         fmin((base_m - valleys_m) / CLOUD_BASE_KM, MOST_UNIT_M),
                         opacity,
                         0.2 * cloud_cover * (1 + cloud_cover * cloud_cover),
                         {WIND_SHEAR * wind_drift_m.x, WIND_SHEAR * wind_drift_m.z}};
}

void cloud_layer_shadow(cloud_layer clouds, scarp_vec3 key, scarp_vec3 origin_m, vec4 shadow[2]) {
    double per_m = clouds.unit_m > 0 ? 1 / (clouds.unit_m * CLOUD_TILE_KM) : 0;
    double run = per_m / fmax(key.y, 0.1);
    double rise_m = clouds.base_m + 0.2 * clouds.unit_m - origin_m.y;
    put4(shadow[0], fmod((origin_m.x - clouds.drift_m.x) * per_m + key.x * run * rise_m, 1),
         fmod((origin_m.z - clouds.drift_m.z) * per_m + key.z * run * rise_m, 1), key.x * run,
         key.z * run);
    // A low sun shines in under the layer.
    put3(shadow[1], per_m, 0.8 * clouds.opacity * ramp(0.1, 0.3, key.y), 0.61 - clouds.growth);
}
