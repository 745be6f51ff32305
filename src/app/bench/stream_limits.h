// The bandwidth that the streaming benchmark's results are measured against.
#pragma once

#include "app/bench/report.h"

/// Times a plain copy and a large upload in the current context, and adds them as `limits`. Gives
/// each result its share of both.
bool stream_add_limits(cJSON *report, scarp_error *error);
