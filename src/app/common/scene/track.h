// The lines and the named points of the --track files, on a terrain's map.
#pragma once

#include "app/common/scene/scene.h"
#include <scarp/vectors.h>

#define TRACK_OPTION(field_offset)                                                               \
    {                                                                                            \
        "track", "FILE",                                                                         \
            "Draws the lines and named points of a GPX, KML, FIT, GeoJSON or like file; may be " \
            "repeated",                                                                          \
            OPTION_INPUTS, .field = "scarp_vectors_read", .offset = (field_offset)               \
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
    path_list paths;
    scarp_vectors *files; ///< One for each path.
    scarp_reporter reporter;
    track_vertex *vertices;
    track_point *points;
    int vertex_count, point_count;
    double length_m;
    scarp_area area_m; ///< Around the part of the lines that is on the terrain.
} track;

/// Free the track also if this fails. No paths give no track.
bool track_read(track *self, const char *const *paths, int count, const scarp_reporter *reporter,
                scarp_error *error);
void track_free(track *self);

/// Makes the track's first place the start of a remote terrain that has none.
void track_choose_start(const track *self, scarp_dataset_desc *terrain);

/// Makes the ground around the lines the region of a remote terrain that has none, with a zoom
/// at which it spans at most about `most_px`.
void track_choose_region(const track *self, int most_px, scarp_dataset_desc *terrain);

/// Puts what was read on the map. Tells of each file that misses the terrain, and fails if all do.
bool track_place(track *self, const scene *world, scarp_error *error);

/// The place that far along the lines, of which there must be one.
scarp_vec2 track_at_m(const track *self, double along_m);

/// Shows all of the lines from the air.
void track_frame(const track *self, scene *world);
