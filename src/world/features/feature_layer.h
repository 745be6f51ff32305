// A terrain's map features, and what is worked out from them.
#pragma once

#include "base/land_cover.h"
#include "world/features/feature_raster.h"

#include <pthread.h>

enum { LAKES_KEPT = 1024 };

/// No feature moves the ground by more.
#define FEATURE_SHIFT_M 40.0F

/// No feature shapes the ground further from its vertices' bounds.
#define FEATURE_REACH_M 45.0

typedef struct kept_lake {
    uint64_t id;
    mapped_lake lake;
} kept_lake;

typedef struct feature_layer {
    scarp_feature_source source; ///< Its `visit` is NULL if there are no features.
    scarp_source base;           ///< The heights that they lie on.
    const scarp_source *ground;  ///< The same, with invented detail.
    land_cover_source cover;

    pthread_mutex_t lock; ///< Guards the next.
    kept_lake lakes[LAKES_KEPT];
} feature_layer;

static inline void features_visit(const feature_layer *self, scarp_feature_query query,
                                  scarp_feature_visitor *take, void *context) {
    self->source.visit(self->source.user, &query, take, context);
}

static inline bool features_are_ready(const feature_layer *self, scarp_feature_query query) {
    return !self->source.is_slow || !self->source.request ||
           self->source.request(self->source.user, &query);
}

/// The whole lake that a piece belongs to. `texel_m` is that of the query that gave the piece.
mapped_lake features_find_lake(feature_layer *self, const scarp_feature *piece, double texel_m);

/// The base's height at a point, from a level of about 30 m at the finest.
double features_rough_height_m(const feature_layer *self, scarp_vec2 at_m);

/// Digs lakes and streams into a box of invented heights, and grades roads.
void features_shape(feature_layer *self, int level, scarp_box box, float *heights_m);

typedef struct mapped_water {
    double level_m;        ///< NaN where there is no lake, river or stream.
    scarp_vec2 downstream; ///< A unit vector, or zeros.
    bool is_dry_land;      ///< The sea does not reach here.
} mapped_water;

mapped_water features_water_at(feature_layer *self, scarp_vec2 at_m);

/// Sets `cover`, with the grid of `heights`.
void features_make_cover(feature_layer *self, const scarp_source *heights);

/// These two are the callbacks of `cover`.
bool neighbourhood_request(void *layer, scarp_vec2 centre_m);
void neighbourhood_survey(void *layer, neighbourhood *around);
