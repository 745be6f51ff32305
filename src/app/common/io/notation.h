// Places and moments as people write them.
#pragma once

#include "app/common/io/options.h"

#include <scarp/dataset.h>

#define PLACE_EXPECTED \
    "a latitude and a longitude, such as 36.0617,-112.1078 or '36 03 42N 112 06 28W'"
#define MOMENT_EXPECTED "a date, a time and a zone, such as 2026-06-21T06:30-07:00, or now"

/// Reads degrees, with or without minutes and seconds, and with signs or the letters N, S, E and W.
/// Decimals follow a point, or a comma where that can be read in only one way.
bool read_place(const char *text, scarp_degrees *place);

/// Reads an ISO 8601 date and time with its offset from UTC, or "now", into a double: the seconds
/// since 1970, and never 0.
bool read_moment(const char *text, void *utc_s);
void print_moment(const void *utc_s, char text[OPTION_TEXT_BYTES]);
void print_moment_in_zone(double utc_s, double zone_h, char text[OPTION_TEXT_BYTES]);

/// How many hours a moment's zone is ahead of UTC. NaN if the text is NULL, or names no zone.
double moment_zone_h(const char *text);
