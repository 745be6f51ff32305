#include "app/common/scene/track.h"

#include "app/common/scene/height_grid.h"
#include "base/angles.h"
#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "base/wgs84.h"

#include <stdlib.h>

static const double LEAST_RADIUS_M = 200; ///< Of the ground that is shown around a track.

bool track_read(track *self, const char *path, scarp_error *error) {
    *self = (track){0};
    snprintf(self->path, sizeof self->path, "%s", path ? path : "");
    return !path || scarp_vectors_read(&self->file, path, error) == SCARP_OK;
}

void track_free(track *self) {
    scarp_vectors_free(&self->file);
    free(self->vertices);
    free(self->points);
    *self = (track){0};
}

static scarp_degrees first_place(const track *self) {
    return self->file.vertex_count ? self->file.vertices[0].place : self->file.points[0].place;
}

void track_choose_start(const track *self, scarp_dataset_desc *terrain) {
    if (self->path[0] && !terrain->has_start) {
        terrain->has_start = true;
        terrain->start = first_place(self);
    }
}

void track_choose_region(const track *self, scarp_dataset_desc *terrain) {
    const double least_margin_deg = 0.003;
    if (self->file.vertex_count == 0 || terrain->has_bbox) {
        return;
    }
    scarp_degrees first = first_place(self);
    scarp_area off_deg = {0}; // From the first place, so that the antimeridian is no edge.
    for (int i = 0; i < self->file.vertex_count; i++) {
        scarp_degrees place = self->file.vertices[i].place;
        scarp_vec2 off = {remainder(place.longitude_deg - first.longitude_deg, 360),
                          place.latitude_deg - first.latitude_deg};
        off_deg = area_enclose(off_deg, (scarp_area){off, off});
    }
    double margin_deg =
        least_margin_deg + 0.1 * fmax(off_deg.max.x - off_deg.min.x, off_deg.max.z - off_deg.min.z);
    terrain->has_bbox = true;
    terrain->south_west =
        (scarp_degrees){fmax(first.latitude_deg + off_deg.min.z - margin_deg, -90),
                        remainder(first.longitude_deg + off_deg.min.x - margin_deg, 360)};
    terrain->north_east =
        (scarp_degrees){fmin(first.latitude_deg + off_deg.max.z + margin_deg, 90),
                        remainder(first.longitude_deg + off_deg.max.x + margin_deg, 360)};
}

/// A short step on the ellipsoid, by its two radii of curvature at the middle latitude.
static double step_m(const scarp_dataset_info *info, scarp_degrees from, scarp_degrees to) {
    double eccentricity_2 = info->body == SCARP_BODY_EARTH ? WGS84_ECCENTRICITY_SQUARED : 0;
    double latitude = (from.latitude_deg + to.latitude_deg) / 2 * RADIANS_PER_DEGREE;
    double w_2 = 1 - eccentricity_2 * pow(sin(latitude), 2);
    return info->body_radius_m / sqrt(w_2) * RADIANS_PER_DEGREE *
           hypot((to.latitude_deg - from.latitude_deg) * (1 - eccentricity_2) / w_2,
                 remainder(to.longitude_deg - from.longitude_deg, 360) * cos(latitude));
}

static scarp_vec2 clamp_to_terrain(const scene *world, scarp_vec2 at_m) {
    if (scene_is_endless(world)) {
        return at_m;
    }
    scarp_vec2 size_m = source_area_m(scarp_terrain_source(world->terrain)).max;
    return (scarp_vec2){clamp(at_m.x, 0, size_m.x), clamp(at_m.z, 0, size_m.z)};
}

/// A line breaks where it goes too far from the terrain to have a place on its map.
static void place_lines(track *self, const scene *world) {
    scarp_dataset_info info = scarp_dataset_describe(world->dataset);
    const scarp_vector_vertex *read = self->file.vertices;
    self->area_m = NO_AREA;
    bool has_last = false;
    for (int i = 0; i < self->file.vertex_count; i++) {
        scarp_vec2 at_m;
        bool starts_line = read[i].starts_line || !has_last;
        has_last = scarp_dataset_from_degrees(world->dataset, read[i].place, &at_m);
        if (has_last) {
            self->length_m += starts_line ? 0 : step_m(&info, read[i - 1].place, read[i].place);
            self->vertices[self->vertex_count++] =
                (track_vertex){at_m, self->length_m, starts_line};
            scarp_vec2 on_m = clamp_to_terrain(world, at_m);
            self->area_m = area_enclose(self->area_m, (scarp_area){on_m, on_m});
        }
    }
}

static bool is_on_terrain(const scene *world, scarp_vec2 at_m) {
    scarp_vec2 nearest_m = clamp_to_terrain(world, at_m);
    return nearest_m.x == at_m.x && nearest_m.z == at_m.z;
}

/// Also true for a line that only crosses the terrain.
static bool has_lines_on_terrain(const track *self, const scene *world) {
    enum { STEPS = 1000 };
    for (int i = 0; self->length_m > 0 && i <= STEPS; i++) {
        if (is_on_terrain(world, track_at_m(self, self->length_m * i / STEPS))) {
            return true;
        }
    }
    return false;
}

bool track_place(track *self, const scene *world, scarp_error *error) {
    if (!world->dataset || scarp_dataset_describe(world->dataset).body == SCARP_BODY_UNKNOWN) {
        return failed(error, SCARP_BAD_INPUT,
                      "%s: a track needs a georeferenced terrain, or 'earth'", self->path);
    }
    free(self->vertices);
    free(self->points);
    self->vertex_count = self->point_count = 0;
    self->length_m = 0;
    self->vertices = calloc((size_t)self->file.vertex_count + 1, sizeof *self->vertices);
    self->points = calloc((size_t)self->file.point_count + 1, sizeof *self->points);
    if (!self->vertices || !self->points) {
        return fail_memory(error, self->path) == SCARP_OK;
    }
    place_lines(self, world);
    if (!has_lines_on_terrain(self, world)) {
        self->vertex_count = 0;
        self->length_m = 0;
    }
    for (int i = 0; i < self->file.point_count; i++) {
        const scarp_vector_point *read = &self->file.points[i];
        scarp_vec2 at_m;
        if (scarp_dataset_from_degrees(world->dataset, read->place, &at_m) &&
            is_on_terrain(world, at_m)) {
            self->points[self->point_count++] = (track_point){at_m, read->name};
        }
    }
    if (self->vertex_count + self->point_count == 0) {
        return failed(
            error, SCARP_BAD_INPUT,
            "%s: none of it is on the terrain; it starts at latitude %.5f, longitude %.5f",
            self->path, first_place(self).latitude_deg, first_place(self).longitude_deg);
    }
    return true;
}

scarp_vec2 track_at_m(const track *self, double along_m) {
    int low = 0;
    int high = self->vertex_count - 1;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(self->vertices[middle].along_m <= along_m ? &low : &high) = middle;
    }
    const track_vertex *from = &self->vertices[low];
    const track_vertex *to = &self->vertices[high];
    double share = clamp((along_m - from->along_m) / fmax(to->along_m - from->along_m, 1e-9), 0, 1);
    return (scarp_vec2){from->at_m.x + share * (to->at_m.x - from->at_m.x),
                        from->at_m.z + share * (to->at_m.z - from->at_m.z)};
}

void track_frame(const track *self, scene *world) {
    enum { HEIGHT_SAMPLES = 16 };
    double low_m = NAN;
    double high_m = NAN;
    for (int i = 0; i <= HEIGHT_SAMPLES; i++) {
        double height_m = scarp_terrain_height_m(
            world->terrain, track_at_m(self, self->length_m * i / HEIGHT_SAMPLES));
        low_m = fmin(low_m, height_m);
        high_m = fmax(high_m, height_m);
    }
    scarp_area area_m = self->area_m;
    scarp_vec3 middle_m = {(area_m.min.x + area_m.max.x) / 2,
                           isnan(low_m) ? world->look.high_m : (low_m + high_m) / 2,
                           (area_m.min.z + area_m.max.z) / 2};
    const scarp_view *view = &world->view;
    scarp_vec3 size_m = {area_m.max.x - area_m.min.x, fmax(high_m - low_m, 0) * view->exaggeration,
                         area_m.max.z - area_m.min.z};
    double radius_m = fmax(sqrt(vec3_dot(size_m, size_m)) / 2, LEAST_RADIUS_M);
    double tangent = tan(view->camera.fov_deg / 2 * RADIANS_PER_DEGREE) *
                     fmin((double)view->width_px / view->height_px, 1);
    scarp_camera *camera = &world->view.camera;
    camera->yaw_deg = 0;
    camera->pitch_deg = -40;
    scarp_vec3 ahead = axes_of(camera->yaw_deg, camera->pitch_deg).ahead;
    ahead.y /= view->exaggeration;
    camera->eye_m = vec3_step(middle_m, ahead, -radius_m / sin(atan(tangent)));
    double ground_m =
        scarp_terrain_height_m(world->terrain, (scarp_vec2){camera->eye_m.x, camera->eye_m.z});
    camera->eye_m.y = fmax(camera->eye_m.y, ground_m + LEAST_RADIUS_M / 2);
}
