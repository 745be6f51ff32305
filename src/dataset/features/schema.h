// What the layers and classes of the OpenMapTiles schema mean to a terrain.
#pragma once

#include <scarp/features.h>

typedef enum geometry_type { GEOMETRY_POINT = 1, GEOMETRY_LINE, GEOMETRY_AREA } geometry_type;

typedef struct schema_row {
    const char *layer;
    const char *classes; ///< Each between spaces; NULL for any.
    geometry_type geometry;
    scarp_feature_kind kind;
    float size_m; ///< As in `scarp_feature`, where the tile gives none.
} schema_row;

/// NULL for what is not drawn. With a NULL `class`, whether the layer has anything that is.
const schema_row *schema_find(const char *layer, const char *class);
