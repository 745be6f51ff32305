// The textures that do not depend on the terrain. All are generated.
#pragma once

#include "gl/program_cache.h"
#include "shading/noise_table.h"

typedef struct tiles {
    GLuint noise, waves;
    GLuint clouds; ///< See clouds.frag.
    int cloud_rows;
    GLuint pattern, grain; ///< See detail_pattern.frag, and detail_pack.frag for the array.
    bool bedded;
    double bearing_rad; ///< Of the light for which the grain was packed.
} tiles;

typedef struct tiles_wanted {
    const noise_table *noise;
    scarp_vec3 key; ///< Toward the light.
    bool grain;
    bool bedded; ///< The cliffs are of layered rock.
    int cloud_rows;
} tiles_wanted;

/// Paints what is missing or out of date, through the bound framebuffer.
bool tiles_paint(tiles *set, shaders *programs, const tiles_wanted *wanted, scarp_error *error);
void tiles_free(tiles *set);
