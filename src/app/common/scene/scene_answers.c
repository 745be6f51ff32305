#include "app/common/scene/scene.h"

#include "base/angles.h"
#include "base/status.h"

#include <time.h>

static bool locate(void *world, scarp_vec2 at_m, scarp_location *location) {
    scarp_view view = {.camera.eye_m = {at_m.x, 0, at_m.z}};
    scarp_look look = {0};
    *location = scene_locate(world, &view, &look);
    location->globe = view.globe;
    return look.has_place;
}

scarp_observer scene_observer(const scene *world, scarp_vec3 eye_m) {
    const scarp_look *look = &world->look;
    bool has_sea = !look->no_sea && eye_m.y >= look->sea_level_m;
    scarp_observer observer = {scarp_terrain_source(world->data), eye_m,
                               .plain_m = has_sea ? look->sea_level_m : fmin(look->low_m, 0),
                               has_sea, world->is_impatient};
    locate((scene *)world, (scarp_vec2){eye_m.x, eye_m.z}, &observer.location);
    return observer;
}

scarp_analysis_desc scene_analysis_desc(scene *world, scarp_analysis_kind kind, scarp_vec3 eye_m) {
    return (scarp_analysis_desc){kind, scene_observer(world, eye_m), world->look.utc_s, locate,
                                 world};
}

void scene_adopt_today(const scene *world, scarp_look *look) {
    scarp_view view = world->view;
    scene_locate(world, &view, look);
    if (look->has_place && look->utc_s == 0) {
        double time_h = scarp_look_sky(look).time_h;
        look->utc_s = (double)time(NULL);
        look->utc_s += 3600 * (time_h - scarp_look_sky(look).time_h);
        look->time_h = 0;
    }
}

bool scene_skyline_is_open(const scene *world, const scarp_observer *observer,
                           scarp_skyline_point point) {
    double rise_m = world->look.high_m - observer->eye_m.y;
    scarp_vec3 highest_m =
        scarp_globe_to_drawn(&(scarp_globe){observer->location.globe.radius_m,
                                            .no_air = observer->location.globe.no_air},
                             (scarp_vec3){point.data_ends_m, rise_m, 0});
    return !isnan(point.data_ends_m) && (isnan(point.distance_m) || point.elevation_deg < 0 ||
                                         pitch_deg_of(highest_m) > point.elevation_deg);
}

bool scene_place_observer(scene *world, scarp_error *error) {
    if (!world->answers.observer.given) {
        return true;
    }
    scarp_degrees place = world->answers.observer.place;
    scarp_vec2 at_m = {0};
    bool is_near = world->dataset && scarp_dataset_from_degrees(world->dataset, place, &at_m);
    double surface_m = is_near ? scene_data_surface_m(world, at_m) : NAN;
    if (!isnan(surface_m)) {
        world->observer_m = (scarp_vec3){at_m.x, surface_m, at_m.z};
        world->has_observer = true;
    }
    return !isnan(surface_m) ||
           failed(error, SCARP_BAD_INPUT,
                  "--seen-from: the terrain has no data at latitude %g, longitude %g",
                  place.latitude_deg, place.longitude_deg);
}

/// The ground in the middle of the view, or else that under the eye. Edits may move it up or down.
static void find_observer(scene *world) {
    const scarp_camera *camera = &world->view.camera;
    scene_place_observer(world, NULL);
    if (!world->has_observer) {
        scarp_vec3 ahead = axes_of(camera->yaw_deg, camera->pitch_deg).ahead;
        ahead.y /= world->view.exaggeration;
        scarp_hit hit = {.at_m = camera->eye_m};
        scarp_terrain_pick(world->data, &world->view.globe, scene_data_eye_m(world, camera->eye_m),
                           ahead, INFINITY, &hit);
        world->observer_m = hit.at_m;
    }
    double surface_m =
        scene_data_surface_m(world, (scarp_vec2){world->observer_m.x, world->observer_m.z});
    world->has_observer |= !isnan(surface_m);
    world->observer_m.y = isnan(surface_m) ? world->observer_m.y : surface_m;
}

static bool ask_the_same(const scarp_analysis_desc *a, const scarp_analysis_desc *b,
                         double longitude_deg) {
    scarp_vec3 apart_m = vec3_step(a->observer.eye_m, b->observer.eye_m, -1);
    double solar_s = 240 * longitude_deg;
    bool same_day = floor((a->utc_s + solar_s) / 86400) == floor((b->utc_s + solar_s) / 86400);
    return a->kind == b->kind && a->observer.plain_m == b->observer.plain_m &&
           (a->kind == SCARP_ANALYSIS_VIEWSHED ? vec3_dot(apart_m, apart_m) == 0 : same_day);
}

bool scene_update_overlay(scene *world, scarp_error *error) {
    scarp_look *look = &world->look;
    scarp_analysis_desc desc;
    if (look->overlay == SCARP_OVERLAY_VIEWSHED) {
        scene_locate(world, &world->view, look);
        find_observer(world);
        scarp_vec3 eye_m = world->observer_m;
        eye_m.y += world->answers.eye_m;
        desc = scene_analysis_desc(world, SCARP_ANALYSIS_VIEWSHED, eye_m);
    } else if (look->overlay == SCARP_OVERLAY_SUN_HOURS) {
        scene_adopt_today(world, look);
        desc = scene_analysis_desc(world, SCARP_ANALYSIS_SUN_HOURS,
                                   (scarp_vec3){0, look->sea_level_m, 0});
    } else {
        return true;
    }
    if (!world->analysis) {
        world->analysis = scarp_analysis_create(&desc, error);
    } else if (!ask_the_same(&desc, &world->analysed, look->longitude_deg)) {
        scarp_analysis_change(world->analysis, &desc);
    }
    world->analysed = desc;
    look->overlay_source = world->analysis ? scarp_analysis_source(world->analysis) : NULL;
    return world->analysis;
}
