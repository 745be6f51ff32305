// The picture that lies on an exported mesh.
#pragma once

#include "app/common/gl/picture.h"
#include "app/common/scene/scene.h"

/// Makes a picture of an area: of the imagery as it is, or else of the look from straight above.
/// Its longer side has at most `most_px`. The caller frees the pixels, also on failure.
bool mesh_texture_make(picture_strip *texture, scene *world, scarp_area area_m, int most_px,
                       const scarp_reporter *reporter, scarp_error *error);
