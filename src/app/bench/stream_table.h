// Prints a streaming report for a terminal.
#pragma once

#include <cJSON.h>

/// Prints a line for each method, the best first.
void stream_print_ranking(const cJSON *report);

void stream_print_table(const cJSON *report);
