// Which tiles of the material cache a view reads. Calls no GL.
#pragma once

#include "gl/frame.h"
#include "shading/material_bake.h"

/// Objects and haze may read shadows anywhere in two levels: a near one, and then a far one.
void material_shadow_levels(const clipmap *heights, int finest, int found[2]);

/// Adds to each drawable level's `wanted` what the frame reads, and the shadows that finer ones are
/// baked from. It sets `reach_m` too.
void material_request(material_level levels[MAX_LEVELS], const frame *frm,
                      const material_params *params);
