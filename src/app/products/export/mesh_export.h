// Writes a piece of a terrain as a mesh: an STL solid, or a glTF surface with a texture.
#pragma once

#include "app/common/scene/track.h"

typedef struct mesh_export_desc {
    const char *path;   ///< Ends in .stl or .glb.
    scarp_area crop_m;  ///< Default: all of the terrain.
    double max_error_m; ///< Before exaggeration. NaN for none, or on a print too little to show.
    int texture_px;
    double
        base_m; ///< The height of a solid's base. NaN for one that every crop of the terrain has.

    double print_width_mm; ///< Of a solid, from west to east. With 0 it stays in metres.
    double print_base_mm; ///< Under a print's lowest ground, unless there is a `base_m`. Default 3.
    const track *route;   ///< Optional. Is raised on a print.
    scarp_texel pieces;   ///< How many files a solid is cut into, each way. Default 1.
} mesh_export_desc;

/// "a.stl" if it is whole, and otherwise as "a_r1_c2.stl", counted from the north-west.
const char *mesh_piece_name(const mesh_export_desc *desc, int64_t index, char name[PATH_LIMIT]);

/// Needs the scene's GL only for a .glb. The exaggeration is the view's, and the look's block is
/// how thick a solid is under the terrain's lowest ground.
bool mesh_export(scene *world, const mesh_export_desc *given, const scarp_reporter *reporter,
                 scarp_error *error);
