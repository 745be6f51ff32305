// Chooses an upload method from the results of a streaming report.
#pragma once

#include <cJSON.h>

/// Gives each result its ratios to `full`. Adds `ranking`, by what each method adds to a frame over
/// all the cases that upload anything; the winner as `flag`; and one line of `verdict`.
void stream_add_verdict(cJSON *report);
