#include "app/common/scene/answers.h"

#include "app/common/scene/time_of_day.h"
#include "base/angles.h"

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

void scene_adopt_today(scene *world) {
    scarp_view view = world->view;
    scarp_look *look = &world->look;
    scene_locate(world, &view, look);
    if (look->has_place && look->utc_s == 0) {
        double time_h = scarp_look_sky(look).time_h;
        look->utc_s = (double)time(NULL);
        look->utc_s += 3600 * (time_h - scarp_look_sky(look).time_h);
    }
}

scarp_period look_day(const scarp_look *look, double zone_h) {
    double midnight_s = round(look->utc_s - 3600 * look_hour(look, zone_h));
    return (scarp_period){midnight_s, midnight_s + 86400};
}

bool skyline_is_open(const scene *world, const scarp_observer *observer,
                     scarp_skyline_point point) {
    double rise_m = world->look.high_m - observer->eye_m.y;
    scarp_vec3 highest_m =
        scarp_globe_to_drawn(&(scarp_globe){observer->location.globe.radius_m,
                                            .no_air = observer->location.globe.no_air},
                             (scarp_vec3){point.data_ends_m, rise_m, 0});
    return !isnan(point.data_ends_m) && (isnan(point.distance_m) || point.elevation_deg < 0 ||
                                         pitch_deg_of(highest_m) > point.elevation_deg);
}
