// Writes a piece of a terrain as a mesh: an STL solid, or a glTF surface with a texture.
#pragma once

#include "app/common/scene/scene.h"

typedef struct mesh_export_desc {
    const char *path;   ///< Ends in .stl or .glb.
    scarp_area crop_m;  ///< Default: all of the terrain.
    double max_error_m; ///< Before exaggeration.
    int texture_px;
    double
        base_m; ///< The height of a solid's base. NaN for one that every crop of the terrain has.
} mesh_export_desc;

/// Needs the scene's GL only for a .glb. The exaggeration is the view's, and the look's block is
/// how thick a solid is under the terrain's lowest ground.
bool mesh_export(scene *world, const mesh_export_desc *desc, const scarp_reporter *reporter,
                 scarp_error *error);
