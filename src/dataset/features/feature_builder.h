// Collects the points, lines and rings of a vector tile, and sorts them into features.
#pragma once

#include "dataset/features/decoded_tile.h"
#include "dataset/features/schema.h"

typedef struct feature_draft feature_draft;

/// Set `frame`, and start the rest as zeros.
typedef struct feature_builder {
    const tile_frame *frame;
    vector_tile tile;
    feature_draft *drafts;
    int draft_count, vertex_count, name_count;
    int part_start; ///< The first vertex of the open line or ring.
    bool lacks_memory;

    /// Of the tile's feature that is being read.
    const schema_row *row;
    float size_m, height_m;
    char name[FEATURE_NAME_BYTES];
    double first_turn; ///< The signed area of its first ring; 0 before that.
} feature_builder;

void feature_builder_add(feature_builder *self, scarp_vec2 in_tile);

/// Each line, and each outline with its holes, becomes a feature of its own.
void feature_builder_end_part(feature_builder *self);

/// Hands over the tile, and frees the rest. Returns false if memory ran out.
bool feature_builder_finish(feature_builder *self, vector_tile *tile);
