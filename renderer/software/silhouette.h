// Anti-aliases ridges without a pass over the screen: each edge of the mesh's outline gets a strip,
// one pixel wide, that fades outward. Calls no GL.
#pragma once

#include "software/roam.h"

/// Its memory only grows. Start from all zeros.
typedef struct silhouette {
    float (*vertices)[4]; ///< Triangles: metres from the eye, and the coverage of a pixel.
    uint32_t first_vertex[MAX_BATCHES + 1]; ///< Of each batch, and the end.
    uint32_t (*sums)[2];                    ///< For each vertex of the mesh.
    uint8_t *faces_eye;
    size_t vertex_room, sum_room, face_room;
} silhouette;

/// Returns false if memory runs out.
bool silhouette_trace(silhouette *outline, const roam_triangles *mesh,
                      const mesh_selection *selection, const clipmap *heights,
                      const projection *view);
void silhouette_free(silhouette *outline);
