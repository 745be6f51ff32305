// The textures that do not depend on the terrain. All are generated, and baked when first needed.
#pragma once

#include "gl/state.h"
#include "shading/noise_table.h"

/// Starts as zeros.
typedef struct procedural_textures {
    GLuint noise, waves, weather;
    GLuint pattern, detail; ///< See detail_pattern.frag, and detail_pack.frag for the array.
    bool bedded, has_billboards;
    double bearing_rad; ///< Of the light for which the detail texture was packed.
} procedural_textures;

/// Uploads the noise, which the other bakes expect to be bound. Returns false if memory runs out.
bool procedural_textures_init(procedural_textures *set, gl_state *gl, const noise_table *noise);
void procedural_textures_free(procedural_textures *set);

void procedural_textures_bake_waves(procedural_textures *set, gl_state *gl);
void procedural_textures_bake_weather(procedural_textures *set, gl_state *gl);

/// `key` points toward the light. `bedded` cliffs are of layered rock.
void procedural_textures_bake_detail(procedural_textures *set, gl_state *gl, scarp_vec3 key,
                                     bool bedded);

/// The layer of that texture that only near ground reads.
void procedural_textures_bake_billboards(procedural_textures *set, gl_state *gl);
