// The built-in camera paths of `bench fly`, which fit any terrain.
#pragma once

#include "app/common/io/table.h"

#include <scarp/terrain.h>

typedef enum flight_kind {
    FLIGHT_LOW,
    FLIGHT_WALK,
    FLIGHT_ORBIT,
    FLIGHT_TELEPORTS,
    FLIGHT_CRUISE,
    FLIGHT_VISIT,
    FLIGHT_COUNT,
} flight_kind;

#define FLIGHT_NAMES "low|walk|orbit|teleports|cruise|visit"

const char *flight_name(flight_kind kind);

/// Makes a path of PATH_COLUMNS at 60 frames a second, around the middle of the terrain, or around
/// (0, 0) if it is endless. Free it with `table_free`.
bool flight_make(table *path, flight_kind kind, int frames, scarp_terrain *terrain,
                 scarp_error *error);
