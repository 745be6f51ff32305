// Draws the terrain's mesh, as a landscape or as a map, and antialiases its ridges.
#pragma once

#include "mesh/roam/silhouette.h"
#include "shading/shading_context.h"

/// Starts as zeros.
typedef struct terrain_pass {
    silhouette outline;
    bool has_edges;
    GLuint edge_arrays, edge_buffer;
} terrain_pass;

void terrain_free(terrain_pass *self);
bool terrain_prepare(terrain_pass *self, shading_context *ctx, const frame *frm,
                     scarp_error *error);
int terrain_draw(shading_context *ctx, const frame *frm);

/// Edge antialiasing: blends a strip one pixel wide along the silhouette.
int terrain_draw_silhouette(const terrain_pass *self, shading_context *ctx, const frame *frm);
