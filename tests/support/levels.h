// Reads a renderer's wrapping textures back.
#pragma once

#include <scarp/renderer.h>

/// Fails unless every valid texel of every active level is what `source` gives now. Returns how
/// many were compared.
int64_t assert_levels_match(const scarp_renderer *renderer, const scarp_source *source);
