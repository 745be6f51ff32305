#include "pass_tables.h"

extern const render_pass BLOCK_PASS, DEFERRED_LIGHT_PASS, FIRE_PASS, FORWARD_TERRAIN_PASS, MAP_PASS,
    OVERLAY_PASS, SCATTER_PASS, SILHOUETTE_PASS, SKY_PASS, SURROUNDINGS_PASS, TERRAIN_PASS,
    WATER_PASS;

const pass_row PASS_TABLES[TABLE_COUNT][MOST_PASSES] = {
    [TABLE_LANDSCAPE] =
        {
            {&SCATTER_PASS, EVERYWHERE},
            {&TERRAIN_PASS, ON_A_GPU},
            {&DEFERRED_LIGHT_PASS, ON_A_GPU},
            {&FORWARD_TERRAIN_PASS, IN_SOFTWARE},
            {&OVERLAY_PASS, EVERYWHERE},
            {&WATER_PASS, EVERYWHERE},
            {&SILHOUETTE_PASS, IN_SOFTWARE},
            {&SKY_PASS, EVERYWHERE},
            {&SURROUNDINGS_PASS, EVERYWHERE},
            {&FIRE_PASS, EVERYWHERE},
        },
    [TABLE_MAP] =
        {
            {&MAP_PASS, EVERYWHERE},
            {&OVERLAY_PASS, EVERYWHERE},
            {&SILHOUETTE_PASS, IN_SOFTWARE},
            {&FIRE_PASS, EVERYWHERE},
        },
    [TABLE_BLOCK] =
        {
            {&SCATTER_PASS, EVERYWHERE},
            {&TERRAIN_PASS, ON_A_GPU},
            {&DEFERRED_LIGHT_PASS, ON_A_GPU},
            {&FORWARD_TERRAIN_PASS, IN_SOFTWARE},
            {&OVERLAY_PASS, EVERYWHERE},
            {&BLOCK_PASS, EVERYWHERE},
            {&WATER_PASS, EVERYWHERE},
            {&SILHOUETTE_PASS, IN_SOFTWARE},
            {&FIRE_PASS, EVERYWHERE},
        },
};
