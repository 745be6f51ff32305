// Writes pictures and depth maps to files.
#pragma once

#include <scarp/base.h>

/// Fails if drawing and saving a picture of this size would take more memory than there is.
bool picture_fits_memory(int width_px, int height_px, scarp_error *error);

/// Writes the bound framebuffer as a PNG that is `shrink` times smaller each way.
bool picture_save_frame(const char *path, int width_px, int height_px, int shrink,
                        scarp_error *error);

/// Writes a one-channel PFM. `values` has its bottom row first, as the format does.
bool picture_write_pfm(const char *path, const float *values, int width_px, int height_px,
                       scarp_error *error);
