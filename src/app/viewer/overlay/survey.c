#include "app/viewer/overlay/survey.h"

#include "app/common/scene/viewpoint.h"
#include "base/angles.h"
#include "base/clock.h"

static const double REACH_M = 1e6;
static const double AIMING_SHARE = 0.1;

static survey_leg measure(const scarp_observer *eye, scarp_vec3 to_m) {
    scarp_vec3 map_m = vec3_step(to_m, eye->eye_m, -1);
    scarp_vec3 drawn_m = scarp_globe_to_drawn(&eye->location.globe, map_m);
    return (survey_leg){hypot(drawn_m.x, drawn_m.z),
                        wrap_deg(yaw_deg_of(drawn_m) - eye->location.north_yaw_deg),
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
    scarp_observer eye = scene_observer(world, eye_m);
    self->to_aim = measure(&eye, hit.at_m);
    self->rest_until_ms = began_ms + (clock_ms() - began_ms) / AIMING_SHARE;
}

static void measure_between_marks(survey *self, const scene *world) {
    scarp_vec3 from_m = self->marks_m[0];
    scarp_vec3 to_m = self->marks_m[1];
    from_m.y += EYE_HEIGHT_M;
    to_m.y += EYE_HEIGHT_M;
    scarp_observer eye = scene_observer(world, from_m);
    self->between = measure(&eye, to_m);
    self->blocked_at_m = scarp_sight_point(&eye, to_m, 0).blocked_m;

    double length_m = self->between.distance_m;
    track_vertex ends[] = {{{from_m.x, from_m.z}, 0, true}, {{to_m.x, to_m.z}, length_m, false}};
    self->ground =
        profile_of(&(track){.vertices = ends, .vertex_count = 2, .length_m = length_m}, world);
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
