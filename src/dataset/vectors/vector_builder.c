#include "dataset/vectors/vector_builder.h"

#include "base/angles.h"
#include "base/reporter.h"
#include "base/status.h"
#include "system/text_buffer.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ITEMS = 1 << 22 };

const char *const NAME_FIELDS[] = {"name", "title", "label", NULL};

/// A fix is stray if it is this far from the two next to it, and this many times further than those
/// are from each other. A receiver's first fix is often where it was last switched off.
static const double STRAY_DEG = 0.2, STRAY_RATIO = 100;

/// Makes room for one more item, by doubling when `count` is a power of two. NULL on failure.
static void *grow(vector_builder *self, void *items, int count, size_t item_bytes) {
    if (count == MOST_ITEMS) {
        fail(&self->failure, SCARP_BAD_INPUT, "%s: more than %d points", self->path, count);
        return NULL;
    }
    void *grown =
        count & (count - 1) ? items : realloc(items, 2 * ((size_t)count + 1) * item_bytes);
    if (!grown) {
        fail_memory(&self->failure, self->path);
    }
    return grown;
}

/// Receivers write 0,0 while they have no fix.
static bool find_place(vector_builder *self, scarp_vec2 given, scarp_degrees *place) {
    scarp_vec2 at = self->to_degrees ? crs_transform_point(self->to_degrees, given) : given;
    *place = (scarp_degrees){at.z, at.x};
    bool is_missing = isnan(given.x + given.z) || (at.x == 0 && at.z == 0);
    bool is_valid = !is_missing && fabs(at.z) <= 90 && fabs(at.x) <= 360;
    self->off_globe = is_valid || is_missing ? self->off_globe : given;
    self->left_out_count += !is_valid;
    return is_valid && self->failure.status == SCARP_OK;
}

static double apart_deg(scarp_degrees a, scarp_degrees b) {
    return hypot(a.latitude_deg - b.latitude_deg,
                 remainder(a.longitude_deg - b.longitude_deg, 360) *
                     cos(a.latitude_deg * RADIANS_PER_DEGREE));
}

void builder_add_vertex(vector_builder *self, double x, double y) {
    scarp_vectors *file = self->file;
    int count = file->vertex_count;
    scarp_degrees place;
    if (!find_place(self, (scarp_vec2){x, y}, &place) ||
        (count > self->line_start && apart_deg(file->vertices[count - 1].place, place) == 0)) {
        return;
    }
    scarp_vector_vertex *vertices = grow(self, file->vertices, count, sizeof *vertices);
    if (vertices) {
        file->vertices = vertices;
        vertices[file->vertex_count++] = (scarp_vector_vertex){place, false};
    }
}

static bool is_stray(scarp_degrees fix, scarp_degrees one, scarp_degrees other) {
    return apart_deg(fix, one) > fmax(STRAY_DEG, STRAY_RATIO * apart_deg(one, other));
}

/// Returns how many of the `count` fixes are left. There must be three or more.
static int drop_strays(scarp_vector_vertex *line, int count) {
    int kept = !is_stray(line[0].place, line[1].place, line[2].place);
    for (int i = 1; i < count; i++) {
        int other = i + 1 < count ? i + 1 : kept - 2;
        if (kept == 0 || other < 0 ||
            !is_stray(line[i].place, line[kept - 1].place, line[other].place)) {
            line[kept++] = line[i];
        }
    }
    return kept;
}

void builder_end_line(vector_builder *self, bool is_recorded) {
    scarp_vectors *file = self->file;
    int count = file->vertex_count - self->line_start;
    int kept =
        is_recorded && count >= 3 ? drop_strays(file->vertices + self->line_start, count) : count;
    self->left_out_count += count - kept;
    if (kept >= 2) {
        file->vertices[self->line_start].starts_line = true;
        self->line_start += kept;
    }
    file->vertex_count = self->line_start;
}

void builder_add_point(vector_builder *self, double x, double y) {
    scarp_vectors *file = self->file;
    scarp_degrees place;
    scarp_vector_point *points = find_place(self, (scarp_vec2){x, y}, &place)
                                     ? grow(self, file->points, file->point_count, sizeof *points)
                                     : NULL;
    if (points) {
        file->points = points;
        points[file->point_count++].place = place;
    }
}

void builder_name_points(vector_builder *self, const char *name) {
    scarp_vectors *file = self->file;
    char line[sizeof file->points->name] = "";
    size_t length = text_copy_line(line, name, sizeof line);
    for (; length > 0 && self->named_count < file->point_count; self->named_count++) {
        memcpy(file->points[self->named_count].name, line, sizeof line);
    }
    file->point_count = self->named_count;
}

bool builder_set_crs(vector_builder *self, const char *crs) {
    crs_transform_destroy(self->to_degrees);
    self->to_degrees = crs ? crs_transform_create(crs, "EPSG:4326") : NULL;
    return !crs || self->to_degrees;
}

void builder_note_damage(const vector_builder *self, const char *what) {
    report_note(self->reporter, "%s: %s; taking what can be read", self->path, what);
}
