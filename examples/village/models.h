// The game's models, in metres around their own origins.
#pragma once

#include "mesh.h"

typedef enum model {
    MODEL_HUT,
    MODEL_JETTY,
    MODEL_CAVE,
    MODEL_TRUCK,
    MODEL_WHEEL,
    MODEL_TORCH,
    MODELS
} model;

/// Returns NULL on failure.
scarp_model *model_build(model which, scarp_error *error);
