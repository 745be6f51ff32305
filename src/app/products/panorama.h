// Draws all that is around the eye as one equirectangular picture.
#pragma once

#include "app/products/tiled_frame.h"

/// As `tiled_frame_draw`, for a view that `is_panorama`. Its yaw is that of the picture's middle.
bool panorama_draw(scene *world, const tiled_frame_desc *desc, scarp_error *error);

enum {
    PANORAMA_WIDTH_PX = 4096, ///< The usual one.
    PANORAMA_XMP_BYTES = 1024,
};

/// The Photo Sphere metadata by which 360-degree viewers know such a picture.
const char *panorama_xmp(const scene *world, char text[PANORAMA_XMP_BYTES]);
