#include "app/common/scene/sky_paths.h"

#include "app/common/scene/screen_point.h"
#include "app/common/scene/time_of_day.h"

#include <stdio.h>

enum { STEPS_PER_HOUR = 60, DASH_STEPS = 3 };

static const colour COLOURS[] = {[SCARP_SUN] = 0xffd75effU, [SCARP_MOON] = 0xcfe0ffffU};

/// A hidden path is drawn down to this.
static const double LOWEST_DEG = -1;

typedef struct path_point {
    screen_point at;
    double elevation_deg, clearance_deg;
} path_point;

typedef struct sky_path {
    canvas *ui;
    const scarp_view *view;
    const scarp_look *look;
    double zone_h;
    const scarp_skyline *skyline;
    scarp_luminary body;
} sky_path;

static path_point point_at(const sky_path *path, double hour) {
    scarp_look look = *path->look;
    look_set_hour(&look, path->zone_h, hour);
    scarp_sky sky = scarp_look_sky(&look);
    scarp_vec3 toward = path->body == SCARP_SUN ? sky.sun : sky.moon;
    double elevation_deg = pitch_deg_of(toward);
    double skyline_deg =
        scarp_skyline_elevation_deg(path->skyline, yaw_deg_of(toward) - look.north_yaw_deg);
    return (path_point){screen_point_drawn(path->view, toward), elevation_deg,
                        elevation_deg - skyline_deg};
}

static void draw_segment(const sky_path *path, screen_point from, screen_point to, float width,
                         colour fill) {
    bool wraps = fabs(to.x_px - from.x_px) > path->view->width_px / 2.0 && is_panorama(path->view);
    if (from.depth_m > 0.05 && to.depth_m > 0.05 && !wraps) {
        canvas_line(path->ui, (float)from.x_px, (float)from.y_px, (float)to.x_px, (float)to.y_px,
                    width * path->ui->scale, fill);
    }
}

/// An hour is written over its dot, and a crossing in a box under it.
static void draw_time(const sky_path *path, screen_point at, double hour, bool is_crossing) {
    if (!screen_point_is_seen(path->view, at, 0)) {
        return;
    }
    canvas *ui = path->ui;
    float unit = ui->scale;
    float x = (float)at.x_px;
    float y = (float)at.y_px;
    long minutes = lround(60 * hour);
    char text[48];
    snprintf(text, sizeof text, is_crossing ? "%02ld:%02ld" : "%ld", minutes / 60, minutes % 60);
    float text_y = y + (is_crossing ? 16.0F : -14.0F) * unit;
    float width = canvas_text_width_px(ui, text) + 8 * unit;
    canvas_box(ui, (rect){x - 3 * unit, y - 3 * unit, 6 * unit, 6 * unit}, 3 * unit,
               COLOURS[path->body]);
    rect box = {x - width / 2, text_y - 8 * unit, width, 16 * unit};
    if (is_crossing) {
        canvas_panel(ui, box);
    } else {
        canvas_box(ui, box, 3 * unit, (PANEL & ~0xffU) | 0x70);
    }
    canvas_text(ui, x, text_y, 0.5F, COLOURS[path->body], text);
}

/// Of several crossings within a few minutes, as along a ragged ridge, only the first is written.
static void draw_path(const sky_path *path) {
    const double least_apart_h = 0.4;
    double written_h = -1;
    path_point before = point_at(path, 0);
    for (int step = 1; step <= 24 * STEPS_PER_HOUR; step++) {
        double hour = (double)step / STEPS_PER_HOUR;
        path_point now = point_at(path, hour);
        if (now.clearance_deg > 0 || before.clearance_deg > 0) {
            draw_segment(path, before.at, now.at, 2, COLOURS[path->body]);
        } else if (now.elevation_deg > LOWEST_DEG && step / DASH_STEPS % 2) {
            draw_segment(path, before.at, now.at, 1.2F, COLOURS[path->body] & 0xffffffa0U);
        }
        if ((now.clearance_deg > 0) != (before.clearance_deg > 0) &&
            hour > written_h + least_apart_h) {
            written_h = hour - now.clearance_deg / (now.clearance_deg - before.clearance_deg) /
                                   STEPS_PER_HOUR;
            draw_time(path, point_at(path, written_h).at, written_h, true);
        }
        if (step % STEPS_PER_HOUR == 0 && now.clearance_deg > 0) {
            draw_time(path, now.at, hour, false);
        }
        before = now;
    }
}

void sky_paths_draw(canvas *ui, const scarp_view *view, const scarp_look *look, double zone_h,
                    const scarp_skyline *skyline) {
    if (look->utc_s != 0) {
        draw_path(&(sky_path){ui, view, look, zone_h, skyline, SCARP_MOON});
    }
    draw_path(&(sky_path){ui, view, look, zone_h, skyline, SCARP_SUN});
}
