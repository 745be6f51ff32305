#include "app/common/scene/track.h"

#include "app/common/scene/height_grid.h"
#include "base/angles.h"
#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "base/wgs84.h"

#include <stdlib.h>

static const double LEAST_RADIUS_M = 200; ///< Of the ground that is shown around a track.

bool track_read(track *self, const char *const *paths, int count, const scarp_reporter *reporter,
                scarp_error *error) {
    *self = (track){.files = calloc((size_t)count + 1, sizeof *self->files), .reporter = *reporter};
    for (int i = 0; i < count; i++) {
        if (!self->files || !path_list_add(&self->paths, paths[i])) {
            return failed(error, SCARP_NO_MEMORY, "out of memory for the tracks");
        }
        if (scarp_vectors_read(&self->files[i], paths[i], reporter, error) != SCARP_OK) {
            return false;
        }
    }
    return true;
}

void track_free(track *self) {
    for (int i = 0; i < self->paths.count; i++) {
        scarp_vectors_free(&self->files[i]);
    }
    path_list_free(&self->paths);
    free(self->files);
    free(self->vertices);
    free(self->points);
    *self = (track){0};
}

static scarp_degrees first_place(const scarp_vectors *file) {
    return file->vertex_count ? file->vertices[0].place : file->points[0].place;
}

/// NULL if there are only points.
static const scarp_vectors *first_with_lines(const track *self) {
    for (int i = 0; i < self->paths.count; i++) {
        if (self->files[i].vertex_count > 0) {
            return &self->files[i];
        }
    }
    return NULL;
}

void track_choose_start(const track *self, scarp_dataset_desc *terrain) {
    if (self->paths.count > 0 && !terrain->has_start) {
        const scarp_vectors *file = first_with_lines(self);
        terrain->has_start = true;
        terrain->start = first_place(file ? file : self->files);
    }
}

/// Of tiles of 256 pixels. 0, which is the finest that there is, for a region of a few of those.
static int zoom_for(double width_deg, int most_px) {
    enum { USUAL_FINEST_ZOOM = 17 };
    double zoom = floor(log2(most_px / 256.0 * 360 / width_deg));
    return zoom < USUAL_FINEST_ZOOM ? (int)fmax(zoom, 1) : 0;
}

void track_choose_region(const track *self, int most_px, scarp_dataset_desc *terrain) {
    const double least_margin_deg = 0.003;
    if (!first_with_lines(self) || terrain->has_bbox) {
        return;
    }
    scarp_degrees first = first_place(first_with_lines(self));
    scarp_area off_deg = {0}; // From the first place, so that the antimeridian is no edge.
    for (const scarp_vectors *file = self->files; file < self->files + self->paths.count; file++) {
        for (int i = 0; i < file->vertex_count; i++) {
            scarp_degrees place = file->vertices[i].place;
            scarp_vec2 off = {remainder(place.longitude_deg - first.longitude_deg, 360),
                              place.latitude_deg - first.latitude_deg};
            off_deg = area_enclose(off_deg, (scarp_area){off, off});
        }
    }
    double margin_deg =
        least_margin_deg + 0.1 * fmax(off_deg.max.x - off_deg.min.x, off_deg.max.z - off_deg.min.z);
    double stretch = 1 / fmax(cos(first.latitude_deg * RADIANS_PER_DEGREE), 0.1); // Mercator's.
    double width_deg = fmax(off_deg.max.x - off_deg.min.x + 2 * margin_deg,
                            (off_deg.max.z - off_deg.min.z + 2 * margin_deg) * stretch);
    terrain->max_zoom = terrain->max_zoom ? terrain->max_zoom : zoom_for(width_deg, most_px);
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
static void place_lines(track *self, const scarp_vectors *file, const scene *world) {
    scarp_dataset_info info = scarp_dataset_describe(world->dataset);
    const scarp_vector_vertex *read = file->vertices;
    bool has_last = false;
    for (int i = 0; i < file->vertex_count; i++) {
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

/// Of the lines after `from_m`. Also true for one that only crosses the terrain.
static bool has_lines_on_terrain(const track *self, double from_m, const scene *world) {
    enum { STEPS = 1000 };
    double length_m = self->length_m - from_m;
    for (int i = 0; length_m > 0 && i < STEPS; i++) {
        if (is_on_terrain(world, track_at_m(self, from_m + length_m * (i + 0.5) / STEPS))) {
            return true;
        }
    }
    return false;
}

/// Returns whether any of the file is on the terrain.
static bool place_file(track *self, const scarp_vectors *file, const scene *world) {
    track before = *self;
    place_lines(self, file, world);
    if (!has_lines_on_terrain(self, before.length_m, world)) {
        *self = before;
    }
    for (int i = 0; i < file->point_count; i++) {
        const scarp_vector_point *read = &file->points[i];
        scarp_vec2 at_m;
        if (scarp_dataset_from_degrees(world->dataset, read->place, &at_m) &&
            is_on_terrain(world, at_m)) {
            self->points[self->point_count++] = (track_point){at_m, read->name};
        }
    }
    return self->vertex_count > before.vertex_count || self->point_count > before.point_count;
}

static bool make_room(track *self) {
    size_t vertex_count = 1;
    size_t point_count = 1;
    for (int i = 0; i < self->paths.count; i++) {
        vertex_count += (size_t)self->files[i].vertex_count;
        point_count += (size_t)self->files[i].point_count;
    }
    free(self->vertices);
    free(self->points);
    self->vertices = calloc(vertex_count, sizeof *self->vertices);
    self->points = calloc(point_count, sizeof *self->points);
    return self->vertices && self->points;
}

bool track_place(track *self, const scene *world, scarp_error *error) {
    char *const *paths = self->paths.paths;
    if (!world->dataset || scarp_dataset_describe(world->dataset).body == SCARP_BODY_UNKNOWN) {
        return failed(error, SCARP_BAD_INPUT,
                      "%s: a track needs a georeferenced terrain, or 'earth'", paths[0]);
    }
    self->vertex_count = self->point_count = 0;
    self->length_m = 0;
    self->area_m = NO_AREA;
    if (!make_room(self)) {
        return fail_memory(error, paths[0]) == SCARP_OK;
    }
    for (int i = 0; i < self->paths.count; i++) {
        if (place_file(self, &self->files[i], world)) {
            continue;
        }
        scarp_degrees first = first_place(&self->files[i]);
        scarp_error miss;
        fail(&miss, SCARP_BAD_INPUT,
             "%s: none of it is on the terrain; it starts at latitude %.5f, longitude %.5f",
             paths[i], first.latitude_deg, first.longitude_deg);
        if (i + 1 == self->paths.count && self->vertex_count + self->point_count == 0) {
            return failed(error, miss.status, "%s", miss.message);
        }
        report_note(&self->reporter, "%s", miss.message);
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
