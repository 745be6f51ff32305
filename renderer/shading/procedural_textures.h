// The textures that do not depend on the terrain. All are generated.
#pragma once

#include "gl/program_cache.h"
#include "shading/noise_table.h"

typedef struct procedural_textures {
    GLuint noise, waves, weather;
    GLuint pattern, detail; ///< See detail_pattern.frag, and detail_pack.frag for the array.
    bool bedded, has_billboards;
    double bearing_rad; ///< Of the light for which the detail texture was packed.
} procedural_textures;

typedef struct procedural_request {
    const noise_table *noise;
    scarp_vec3 key; ///< Toward the light.
    bool detail;
    bool billboards; ///< The layer of `detail` that only near ground reads.
    bool bedded;     ///< The cliffs are of layered rock.
    bool weather, waves;
} procedural_request;

/// Bakes what is missing or out of date, through the bound framebuffer.
bool procedural_textures_bake(procedural_textures *set, program_cache *programs,
                              const procedural_request *wanted, scarp_error *error);
void procedural_textures_free(procedural_textures *set);
