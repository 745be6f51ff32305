// The lines and the named points of a --track file, on a terrain's map.
#pragma once

#include "app/common/scene/scene.h"
#include <scarp/vectors.h>

#define TRACK_OPTION(field_offset)                                                             \
    {                                                                                          \
        "track", "FILE", "Draws the lines and the named points of a GPX, GeoJSON or KML file", \
            OPTION_INPUT, .field = "scarp_vectors_read", .offset = (field_offset)              \
    }

typedef struct track_vertex {
    scarp_vec2 at_m;
    double along_m; ///< True metres from the first vertex, without the gaps between lines.
    bool starts_line;
} track_vertex;

typedef struct track_point {
    scarp_vec2 at_m;
    const char *name;
} track_point;

/// All zeros is no track.
typedef struct track {
    char path[PATH_LIMIT];
    scarp_vectors file;
    track_vertex *vertices;
    track_point *points;
    int vertex_count, point_count;
    double length_m;
    scarp_area area_m; ///< Around the part of the lines that is on the terrain.
} track;

/// Free the track also if this fails. A NULL path gives no track.
bool track_read(track *self, const char *path, scarp_error *error);
void track_free(track *self);

/// Makes the track's first place the start of a remote terrain that has none.
void track_choose_start(const track *self, scarp_dataset_desc *terrain);

/// Makes the ground around the lines the region of a remote terrain that has none.
void track_choose_region(const track *self, scarp_dataset_desc *terrain);

/// Puts what was read on the map. Fails if none of it is on the terrain.
bool track_place(track *self, const scene *world, scarp_error *error);

/// The place that far along the lines, of which there must be one.
scarp_vec2 track_at_m(const track *self, double along_m);

/// Shows all of the lines from the air.
void track_frame(const track *self, scene *world);
