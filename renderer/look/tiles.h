// The textures that repeat across the world. All are generated.
#pragma once

#include "look/noise.h"
#include "look/shaders.h"

enum { GRAIN_TEXELS = 1024 };

typedef struct tiles {
    GLuint noise, clouds, waves;
    GLuint tones, slopes, cliffs; ///< The grain, as grain_pack.frag lays it out.
    bool bedded;                  ///< The cliffs are of layered rock.
} tiles;

/// Paints what is missing or out of date. Paints through the bound framebuffer.
bool tiles_paint(tiles *set, shaders *programs, const noise_table *noise, bool bedded,
                 scarp_error *error);
void tiles_free(tiles *set);
