// The climate of a place. biome_at() in biome.c is its twin.

#include "shading/forest_constants.h"
#include "shading/look_block.h"

struct climate {
    vec3 forest; // like u_forest
    float dryness, desert;
    float snow_line_m, rock_line_m;
    float warmth; // from -1 to 1
};

climate climate_at(vec2 world_m) {
    climate own = climate(u_forest, u_dryness, u_desert, u_lines_m.y, u_rock_m.z, 0.0);
#ifdef LAND
    mat4x2 cycles = mat4x2(REGION_WAVE_0, REGION_WAVE_1, REGION_WAVE_2, REGION_WAVE_3);
    vec4 along = 1.0 - 2.0 * fract(world_m / FOREST_WIDE_M * cycles + u_region_turns);
    vec4 waves = u_has_regions * 4.0 * along * (1.0 - abs(along));
    own.warmth = 0.5 * (waves.x + waves.y);
    float dryness = 0.5 * (waves.z + waves.w);
    float lift_m = REGION_WARM_LIFT_M * own.warmth + REGION_DRY_LIFT_M * max(dryness, 0.0);
    own.snow_line_m += lift_m;
    own.rock_line_m += lift_m;
    own.forest.y += lift_m;
    own.dryness += REGION_DRYING * max(dryness, 0.3 * dryness);
    own.forest.z -= REGION_THINNING * (max(dryness, 0.15 * dryness) + max(-own.warmth - 0.4, 0.0));
    own.desert = max(own.desert, smoothstep(0.45, 0.75, dryness + 0.3 * min(own.warmth, 0.0)));
#endif
    return own;
}
