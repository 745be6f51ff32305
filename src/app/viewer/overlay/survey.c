#include "app/viewer/overlay/survey.h"

#include "app/common/scene/viewpoint.h"
#include "base/angles.h"
#include "base/clock.h"

static const double REACH_M = 1e6;
static const double AIMING_SHARE = 0.1;

/// The globe that a landscape is drawn on, around a point.
static scarp_globe globe_at(const scene *world, scarp_vec3 at_m, double *north_yaw_deg) {
    scarp_view view = {.camera.eye_m = at_m};
    *north_yaw_deg = scene_locate(world, &view, &(scarp_look){0}).north_yaw_deg;
    return view.globe;
}

static survey_leg measure(const scarp_globe *globe, double north_yaw_deg, scarp_vec3 map_m) {
    scarp_vec3 drawn_m = scarp_globe_to_drawn(globe, map_m);
    return (survey_leg){
        hypot(drawn_m.x, drawn_m.z),
        wrap_deg(atan2(drawn_m.x, 0 - drawn_m.z) / RADIANS_PER_DEGREE - north_yaw_deg),
        map_m.y - drawn_m.y};
}

void survey_aim(survey *self, const scene *world, const scarp_view *view, scarp_vec3 aim,
                bool now) {
    double began_ms = clock_ms();
    if (!now && began_ms < self->rest_until_ms) {
        return;
    }
    scarp_vec3 eye_m = scene_data_eye_m(world, view->camera.eye_m);
    scarp_hit hit = {0};
    self->is_aimed = scarp_terrain_pick(world->data, &view->globe, eye_m, aim, REACH_M, &hit);
    self->aim_m = hit.at_m;
    double north_yaw_deg = 0;
    scarp_globe globe = globe_at(world, eye_m, &north_yaw_deg);
    self->to_aim = measure(&globe, north_yaw_deg, vec3_step(hit.at_m, eye_m, -1));
    self->rest_until_ms = began_ms + (clock_ms() - began_ms) / AIMING_SHARE;
}

static scarp_vec3 on_sight_line(const survey *self, double share) {
    scarp_vec3 at_m =
        vec3_step(self->marks_m[0], vec3_step(self->marks_m[1], self->marks_m[0], -1), share);
    at_m.y = survey_sight_line_m(self, share);
    return at_m;
}

/// Where the sight line first meets the ground, or NaN.
static double blocked_share(const survey *self, const scene *world, const scarp_globe *globe) {
    scarp_vec3 from_m = on_sight_line(self, 0);
    scarp_vec3 line_m = scarp_globe_to_drawn(globe, vec3_step(on_sight_line(self, 1), from_m, -1));
    double reach_m = sqrt(vec3_dot(line_m, line_m));
    scarp_hit hit;
    double first = scarp_terrain_pick(world->data, globe, from_m, line_m, reach_m, &hit)
                       ? hit.distance_m / reach_m
                       : NAN;
    // Rays pass through the sea, whose bulge the profile has.
    for (int i = 0; i < PROFILE_COLUMNS; i++) {
        double share = i / (PROFILE_COLUMNS - 1.0);
        if (self->ground.heights_m[i] > survey_sight_line_m(self, share)) {
            first = fmin(first, share);
        }
    }
    return first;
}

static void measure_between_marks(survey *self, const scene *world) {
    scarp_vec3 from_m = self->marks_m[0];
    scarp_vec3 to_m = self->marks_m[1];
    scarp_vec3 map_m = vec3_step(to_m, from_m, -1);
    double north_yaw_deg = 0;
    scarp_globe globe = globe_at(world, from_m, &north_yaw_deg);
    self->between = measure(&globe, north_yaw_deg, map_m);

    double length_m = self->between.distance_m;
    track_vertex ends[] = {{{from_m.x, from_m.z}, 0, true}, {{to_m.x, to_m.z}, length_m, false}};
    self->ground =
        profile_of(&(track){.vertices = ends, .vertex_count = 2, .length_m = length_m}, world);

    self->blocked_at_m = length_m * blocked_share(self, world, &globe);
}

void survey_mark(survey *self, const scene *world, scarp_vec3 at_m) {
    self->mark_count %= 2;
    at_m.y = fmax(at_m.y, scene_data_surface_m(world, (scarp_vec2){at_m.x, at_m.z}));
    self->marks_m[self->mark_count++] = at_m;
    if (self->mark_count == 2) {
        measure_between_marks(self, world);
    }
}

double survey_sight_line_m(const survey *self, double share) {
    double rise_m = self->marks_m[1].y - self->marks_m[0].y;
    return self->marks_m[0].y + EYE_HEIGHT_M + share * rise_m -
           self->between.drop_m * share * (1 - share);
}
