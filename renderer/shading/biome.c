#include "shading/biome.h"

#include "base/angles.h"
#include "base/land_cover.h"
#include "base/random.h"

#include "shading/forest_constants.h"
#include "shading/ramp.h"

#include <math.h>

/// The climate follows the eye in steps of this size, as each change is baked anew.
#define PLACE_STEP_DEG 0.25

// Rain wears land down into peaks above wide valleys. High flat country that is cut by canyons
// has most of its ground near the top, and is dry.
static scarp_ground guess_ground(const biome *land, double median_m) {
    double relief_m = land->high_m - land->low_m;
    if (land->low_m > 100 && relief_m > 500 && median_m > land->low_m + 0.47 * relief_m &&
        land->high_m < 3500) {
        return SCARP_GROUND_DESERT;
    }
    return land->high_m > 2000 ? SCARP_GROUND_ALPINE : SCARP_GROUND_TEMPERATE;
}

// Places the lines by the terrain's own range of heights.
static void apply_preset(biome *land) {
    double shore_m = fmax(land->low_m, land->sea_level_m);
    double relief_m = fmax(land->high_m - shore_m, 1);
    land->forest_from_m = shore_m - 1e4;
    land->strata_m[0] = land->low_m;
    land->strata_m[1] = land->high_m;
    if (land->ground == SCARP_GROUND_ALPINE) {
        land->snow_line_m = shore_m + fmin(0.6 * relief_m, 0.2 * relief_m + 1050);
        land->forest_to_m = shore_m + 0.78 * (land->snow_line_m - shore_m);
        land->forest_bias = 0.06;
        land->dryness = 0.25;
    } else if (land->ground == SCARP_GROUND_DESERT) {
        land->snow_line_m = land->forest_to_m = land->high_m + 1e4;
        land->forest_from_m = shore_m + 0.68 * relief_m;
        land->forest_bias = 0.05;
        land->dryness = 0.9;
        land->red_rock = 1;
    } else if (land->ground == SCARP_GROUND_BARREN) {
        land->snow_line_m = land->forest_to_m = land->high_m + 1e4;
        land->forest_bias = -10;
        land->dryness = 3;
        land->red_rock = 0.7;
    } else {
        land->snow_line_m = shore_m + fmax(0.85 * relief_m, 2800);
        land->forest_to_m = shore_m + 0.75 * (land->snow_line_m - shore_m);
        land->forest_bias = 0.01;
        land->dryness = 0.12;
    }
    land->rock_line_m = land->snow_line_m;
    land->forest_span_m = fmax(land->forest_to_m - shore_m, 1);
}

// Places the lines at heights above the sea, which do not depend on the data's extent.
static void apply_climate(biome *land, const scarp_look *look) {
    climate local =
        climate_at(round(look->latitude_deg / PLACE_STEP_DEG) * PLACE_STEP_DEG,
                   round(look->longitude_deg / PLACE_STEP_DEG) * PLACE_STEP_DEG, look->utc_s);
    land->ground = local.dryness > 0.62 ? SCARP_GROUND_DESERT : SCARP_GROUND_ALPINE;
    land->snow_line_m = local.snow_line_m;
    land->rock_line_m = local.tree_line_m + 550;
    land->forest_to_m = local.tree_line_m - 100;
    land->forest_span_m = 2000;
    // In dry country, only the heights catch enough rain for trees.
    land->forest_from_m = -1500 + 2700 * ramp(0.35, 0.6, local.dryness) +
                          850 * ramp(0.6, 0.8, local.dryness) + 3000 * ramp(0.85, 1, local.dryness);
    land->forest_bias = 0.05 + 0.04 * ramp(0.4, 0.15, local.dryness);
    land->dryness = 1.1 * local.dryness;
    land->red_rock = local.red_rock;
    land->strata_m[0] = 500;
    land->strata_m[1] = 2800;
}

biome biome_choose(const scarp_look *look, const terrain_survey *terrain) {
    bool has_range = isfinite(look->high_m - look->low_m) && look->high_m > look->low_m;
    biome land = {.ground = look->ground,
                  .median_m = terrain->median_m,
                  .low_m = has_range ? look->low_m : terrain->low_m,
                  .high_m = has_range ? look->high_m : fmax(terrain->high_m, terrain->low_m + 1)};
    scarp_area glade_m = look->glade_m;
    bool has_glade = glade_m.min.x < glade_m.max.x && glade_m.min.z < glade_m.max.z &&
                     hypot(glade_m.max.x - glade_m.min.x, glade_m.max.z - glade_m.min.z) < 1e13;
    land.glade_m = has_glade ? glade_m : (scarp_area){{1e15, 1e15}, {1e15, 1e15}};
    bool has_sea = !look->no_sea && isfinite(look->sea_level_m);
    land.sea_level_m = has_sea ? look->sea_level_m : land.low_m - 1e5;
    // A sea that the data holds as a flat is raised over the ripples of invented detail at its
    // edge.
    if (land.sea_level_m == land.low_m ||
        (terrain->has_flat && land.sea_level_m == terrain->flat_m &&
         land.low_m < land.sea_level_m)) {
        land.sea_flat_m = fmin(4e-4 * (land.high_m - land.low_m), 0.9);
        land.sea_level_m += land.sea_flat_m;
    }
    bool is_auto = land.ground < SCARP_GROUND_ALPINE || land.ground > SCARP_GROUND_BARREN;
    if (is_auto && look->has_place &&
        fabs(look->latitude_deg) + fabs(look->longitude_deg) + fabs(look->utc_s) < 1e15) {
        apply_climate(&land, look);
    } else {
        land.ground = !is_auto             ? land.ground
                      : terrain->world_key ? SCARP_GROUND_ALPINE
                                           : guess_ground(&land, terrain->median_m);
        apply_preset(&land);
    }
    land.wetness = round(16 * fmin(fmax(look->weather.rain, 0), 1)) / 16;
    land.fresh_snow = round(32 * fmin(fmax(look->weather.snow, 0), 1)) / 32;
    double latitude_deg = look->has_place ? round(look->latitude_deg) : 40;
    if (fabs(latitude_deg) + fabs(look->utc_s) < 1e15) {
        land.leaves = foliage_at(latitude_deg, look->utc_s);
    }
    land.has_regions = is_auto && !look->has_place && terrain->world_key;
    rng_state rng = {terrain->world_key >> 1};
    for (int i = 0; i < 4 && land.has_regions; i++) {
        land.region_turns[i] = rng_uniform(&rng, 0, 1);
    }
    if (look->has_snow_line && fabs(look->snow_line_m) < 1e12) {
        land.snow_line_m = look->snow_line_m;
    }
    return land;
}

biome biome_at(const biome *land, scarp_vec2 at_m) {
    biome local = *land;
    if (!land->has_regions) {
        return local;
    }
    static const double CYCLES[4][2] = {
        {REGION_WAVE_0}, {REGION_WAVE_1}, {REGION_WAVE_2}, {REGION_WAVE_3}};
    double waves[4];
    for (int i = 0; i < 4; i++) {
        double turns =
            (CYCLES[i][0] * at_m.x + CYCLES[i][1] * at_m.z) / FOREST_WIDE_M + land->region_turns[i];
        double along = 1 - 2 * (turns - floor(turns));
        waves[i] = 4 * along * (1 - fabs(along));
    }
    double warmth = (waves[0] + waves[1]) / 2;
    double dryness = (waves[2] + waves[3]) / 2;
    double lift_m = REGION_WARM_LIFT_M * warmth + REGION_DRY_LIFT_M * fmax(dryness, 0);
    local.snow_line_m += lift_m;
    local.rock_line_m += lift_m;
    local.forest_to_m += lift_m;
    local.dryness += REGION_DRYING * fmax(dryness, 0.3 * dryness);
    local.forest_bias -= REGION_THINNING * (fmax(dryness, 0.15 * dryness) + fmax(-warmth - 0.4, 0));
    local.red_rock = ramp(0.45, 0.75, dryness + 0.3 * fmin(warmth, 0));
    local.ground = local.red_rock > 0.5 ? SCARP_GROUND_DESERT : land->ground;
    return local;
}

bool biome_equals(const biome *a, const biome *b) {
    return a->wetness == b->wetness && a->fresh_snow == b->fresh_snow &&
           a->leaves.turned == b->leaves.turned && a->leaves.fallen == b->leaves.fallen &&
           a->has_regions == b->has_regions && a->ground == b->ground && a->low_m == b->low_m &&
           a->high_m == b->high_m && a->sea_level_m == b->sea_level_m &&
           a->snow_line_m == b->snow_line_m && a->forest_to_m == b->forest_to_m &&
           a->dryness == b->dryness && a->red_rock == b->red_rock &&
           a->glade_m.min.x == b->glade_m.min.x && a->glade_m.min.z == b->glade_m.min.z &&
           a->glade_m.max.x == b->glade_m.max.x && a->glade_m.max.z == b->glade_m.max.z;
}

static double glade_share(const biome *land, scarp_vec3 place_m) {
    double east_m = fmax(fmax(land->glade_m.min.x - place_m.x, place_m.x - land->glade_m.max.x), 0);
    double south_m =
        fmax(fmax(land->glade_m.min.z - place_m.z, place_m.z - land->glade_m.max.z), 0);
    return 1 - ramp(0, GLADE_EDGE_M, sqrt(east_m * east_m + south_m * south_m));
}

double biome_forest_score(const biome *land, const noise_table *noise, scarp_vec3 place_m,
                          double slope) {
    double x = place_m.x;
    double z = place_m.z;
    double patches =
        noise_at(noise, x / FOREST_WIDE_M, z / FOREST_WIDE_M, 0) +
        noise_at(noise, (3 * x + 4 * z) / FOREST_TURNED_M, (3 * z - 4 * x) / FOREST_TURNED_M, 0) +
        noise_at(noise, x / FOREST_MIDDLE_M, z / FOREST_MIDDLE_M, 0);
    double penalty = ramp(FOREST_SLOPE_FROM, FOREST_SLOPE_TO, slope) +
                     ramp(FOREST_LINE_FROM_M, FOREST_LINE_TO_M, place_m.y - land->forest_to_m) +
                     ramp(FOREST_LINE_FROM_M, FOREST_LINE_TO_M, land->forest_from_m - place_m.y);
    return FOREST_WEIGHT * (patches - penalty) - GLADE_WEIGHT * glade_share(land, place_m) +
           land->forest_bias;
}

cover biome_cover(const biome *land, const noise_table *noise, scarp_vec3 place_m, double slope,
                  mapped_cover map) {
    double score = biome_forest_score(land, noise, place_m, slope);
    double dry_land =
        map.is_dry ? 1
                   : ramp(FOREST_SHORE_FROM_M, FOREST_SHORE_TO_M, place_m.y - land->sea_level_m);
    cover found = {.glade = glade_share(land, place_m),
                   .snow = ramp(-150, 50, place_m.y - land->snow_line_m)};
    if (map.woods != 0) { // As mapped_forest_score() in forest.glsl.
        double held = copysign(MAPPED_FOREST, map.woods) - GLADE_WEIGHT * found.glade;
        score = clamp(score, -MAPPED_FOREST, MAPPED_FOREST);
        score += (held - score) * fabs(map.woods);
    }
    double barren = map.woods > 0 ? -INFINITY : place_m.y - land->rock_line_m;
    found.rock = ramp(0.7, 1.0, slope + 0.7 * ramp(-500, 0, barren));
    found.rock = map.ground >= GROUND_SAND ? 1 : found.rock;
    found.snow = map.ground == GROUND_ICE ? 1 : found.snow;
    found.forest = ramp(-0.02, 0.02, score) * dry_land * ramp(50, -150, barren);
    found.grass = (1 - found.rock) * (1 - found.snow) * dry_land * fmax(1 - land->dryness, 0);
    found.rock *= 1 - found.snow;
    return found;
}
