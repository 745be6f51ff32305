// Collects the lines and the points that a format's reader finds, and leaves out bad positions.
#pragma once

#include "dataset/import/crs.h"

#include <scarp/vectors.h>

typedef struct vector_builder {
    scarp_vectors *file;
    const char *path; ///< Of what is being read.
    const scarp_reporter *reporter;
    crs_transform *to_degrees; ///< NULL while positions are degrees already.
    int line_start;            ///< The first vertex of the open line.
    int named_count;           ///< The points after these have no name yet.
    int left_out_count;
    scarp_vec2 off_globe; ///< The last position that was not in degrees; zeros for none.
    scarp_error failure;  ///< Once this is set, nothing more is added.
} vector_builder;

/// Each takes a longitude and a latitude, or an easting and a northing. NaN is a missing position.
void builder_add_vertex(vector_builder *self, double x, double y);
void builder_add_point(vector_builder *self, double x, double y);

/// A line that a receiver recorded also loses its stray fixes.
void builder_end_line(vector_builder *self, bool is_recorded);

/// Names the points since the last call. With a blank name, they are dropped.
void builder_name_points(vector_builder *self, const char *name);

/// Sets the coordinate system of what follows, as `crs_transform_create` takes it, or NULL for
/// degrees on WGS 84. False if there is no way from it to those.
bool builder_set_crs(vector_builder *self, const char *crs);

/// Tells that the file is damaged, and that what could be read is kept.
void builder_note_damage(const vector_builder *self, const char *what);

/// The fields that may hold a point's name, in any letter case: the best first, and then NULL.
extern const char *const NAME_FIELDS[];
