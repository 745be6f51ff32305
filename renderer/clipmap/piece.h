// What a worker fills from a source, and an update uploads.
#pragma once

#include <scarp/bounds.h>
#include <scarp/source.h>

/// Heights and imagery both have texels of this size.
enum { TEXEL_BYTES = 4 };

/// A part of a strip: its wrapped regions, whose texels follow each other in `texels`.
typedef struct piece {
    int level;
    scarp_regions wrapped;
    void *texels;
    float error_m; ///< How far finer levels of heights may be from it.
} piece;

size_t piece_bytes(const scarp_regions *wrapped);

/// Calls the source. If `ready_level` is coarser than the piece's own, that level stands in.
void piece_fill(piece *output, const scarp_source *source, bool are_heights, int ready_level);
