// The CPU mesh's side of gl/terrain_mesh.h: its triangles go to GL as positions, in every frame.
#pragma once

#include "gl/terrain_mesh.h"

/// Returns NULL if memory runs out.
terrain_mesh *roam_mesh_create(gl_state *gl, job_system *jobs);

/// Finds the strip of software/silhouette.h for the last selection. False if memory runs out.
bool roam_mesh_trace_silhouette(terrain_mesh *mesh, const clipmap *heights, const projection *view);

bool roam_mesh_has_silhouette(const terrain_mesh *mesh, int batch_index);

/// Draws a batch's part of it, with the current program and block.
void roam_mesh_draw_silhouette(const terrain_mesh *mesh, int batch_index);
