// Prints a streaming report for a terminal.
#pragma once

#include <cJSON.h>

void stream_print_table(const cJSON *report);
