// The uniform block and the tables behind lighting.glsl.
#pragma once

#include "gl/frame.h"
#include "shading/daylight.h"
#include "shading/ephemeris.h"
#include "shading/material_cache.h"
#include "shading/shadow_maps.h"

enum { LIT_FIRES = 4 };

/// Laid out like `scarp_scene`.
typedef struct scene_block {
    float key[4], key_low[4], key_high[4];
    float ambient[3][4];
    float gas[4], dust[4], dark[4];
    float shadows[2][4];
    float fires[LIT_FIRES][4];
    float shadow_centres[4];
    shadow_block cast;
    curvature_terms curve;
    float horizon[4];
} scene_block;

typedef struct scene_light {
    shadow_maps cast;
    atmosphere air;
    ephemeris heavens; ///< For which the day was found.
    time_of_day day;
    double base_m, relief_m; ///< The lowest dry ground, and how far the highest is above it.
    double table_height_m;   ///< Of the eye for which the tables were filled.
    sky_tables tables;
    float gain; ///< The metering's, by which `day` and `tables` have been scaled.
    scene_block block;
    float fire_reaches_m[LIT_FIRES]; ///< How far from the eye the light of each still shows.
    GLuint buffer, sky_table, haze_table, shadows[2];
} scene_light;

/// Fills the sky's tables again if the sun or the eye's height has moved. Start from all zeros.
void scene_light_update_sky(scene_light *light, program_cache *programs, const frame *frm,
                            const biome *land);

/// Places the shadow maps and fills the block, once the materials are baked.
void scene_light_upload(scene_light *light, program_cache *programs, const frame *frm,
                        const material_cache *materials);

/// Replaces what `scarp_drawn` reads, until the next upload.
void scene_light_send_curvature(const scene_light *light, const curvature_terms *terms);

/// The program features for the fires that light ground at least this far from the eye.
unsigned scene_light_fire_features(const scene_light *light, double near_m);

void scene_light_bind(const scene_light *light, program_cache *programs);
void scene_light_free(scene_light *light);
