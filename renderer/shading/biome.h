// What grows and lies on the ground, by height, slope and place. Calls no GL.
#pragma once

#include "shading/climate.h"
#include "shading/noise_table.h"

#include <scarp/look.h>

/// Statistics of a terrain's heights.
typedef struct terrain_survey {
    double low_m, high_m, median_m;
    bool has_flat;
    double flat_m;               ///< The height of a level floor under most of the lowest ground.
    int with_data, without_data; ///< Of the texels that were read.
    uint64_t world_key;          ///< As `source_world_key`.
} terrain_survey;

typedef struct biome {
    scarp_ground ground; ///< Never `SCARP_GROUND_AUTO`.
    double low_m, high_m, median_m;
    double sea_level_m; ///< Far below `low_m` if there is no sea.
    double sea_flat_m;  ///< How far under that the data holds the sea as a flat; 0 if it has a bed.
    double snow_line_m;
    double rock_line_m;   ///< Nothing grows above it. In winter, snow lies far below it.
    double strata_m[2];   ///< The heights that the beds of layered rock span.
    double red_rock;      ///< 0 for grey rock, 1 for red beds.
    double forest_span_m; ///< How far below `forest_to_m` the lowlands are.
    double forest_from_m, forest_to_m;
    double forest_bias;         ///< 0 puts trees on half of the ground that suits them.
    double dryness;             ///< 0 for lush grass, 1 for bare earth.
    scarp_area glade_m;         ///< Far from any eye if there is none.
    double wetness, fresh_snow; ///< In steps, as each has the materials baked again.
    foliage leaves;
    /// In world 2, warmth and dryness vary about the above, as four waves with these phases.
    bool has_regions;
    double region_turns[4];
} biome;

biome biome_choose(const scarp_look *look, const terrain_survey *terrain);

/// The biome in one region: the twin of climate_at() in shaders/shading/climate.glsl.
biome biome_at(const biome *land, scarp_vec2 at_m);

/// Whether two that were chosen for one terrain are the same.
bool biome_equals(const biome *a, const biome *b);

/// What a map says of a place. All zeros is nothing.
typedef struct mapped_cover {
    double woods; ///< From -1 for open ground to 1.
    int ground;   ///< The class of a `land_texel`, or 0.
    bool is_dry;  ///< Even below the sea.
    bool is_bank; ///< Of a stream, or in its shallows.
} mapped_cover;

/// Positive in a forest: the twin of shaders/shading/forest.glsl. `slope` is rise over run.
double biome_forest_score(const biome *land, const noise_table *noise, scarp_vec3 place_m,
                          double slope);

/// Shares of the ground, each from 0 to 1.
typedef struct cover {
    double forest, grass, rock, snow;
    double glade;
} cover;

/// The broad pattern that ground.glsl bakes, so that plants can stand where it shows them.
cover biome_cover(const biome *land, const noise_table *noise, scarp_vec3 place_m, double slope,
                  mapped_cover map);
