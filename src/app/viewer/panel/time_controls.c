#include "app/viewer/panel/time_controls.h"

#include "app/common/io/notation.h"
#include "app/common/scene/time_of_day.h"
#include "app/viewer/keys.h"
#include "app/viewer/overlay/widgets.h"
#include "app/viewer/panel/option_controls.h"

#include <time.h>

#define MONTHS \
    "January|February|March|April|May|June|July|August|September|October|November|December"

/// Dawn and dusk are when the sun is this high, as the sine of the angle.
static const double TWILIGHT_SINE = -0.02;

/// Searches the half day before or after noon, by bisection. In a polar day or night it ends at
/// midnight or at noon.
static void set_twilight(viewer *app, int way) {
    scarp_look *look = &app->look;
    double noon_h = look_hour(look, app->zone_h) - scarp_look_sky(look).time_h + 12;
    noon_h = 12 + remainder(noon_h - 12, 24);
    double light_h = 0;
    for (int halving = 1; halving <= 12 && way != 0; halving++) {
        double tried_h = light_h + way * ldexp(12, -halving);
        scarp_look tried = *look;
        look_set_hour(&tried, app->zone_h, noon_h + tried_h);
        light_h = scarp_look_sky(&tried).sun.y > TWILIGHT_SINE ? tried_h : light_h;
    }
    look_set_hour(look, app->zone_h, noon_h + light_h);
}

static void show_hour(viewer *app) {
    double hour = look_hour(&app->look, app->zone_h);
    long minutes = lround(60 * hour) % 1440;
    char text[32];
    snprintf(text, sizeof text, "%02ld:%02ld%s", minutes / 60, minutes % 60,
             app->look.utc_s != 0 ? "" : " solar");
    if (widgets_slider("Hour", keys_name(KEY(LEFTBRACKET), KEY(RIGHTBRACKET)).text,
                       (widget_range){0, 24 - 1 / 60.0, text, false}, &hour)) {
        look_set_hour(&app->look, app->zone_h, round(60 * hour) / 60);
    }
    static const char *const MOMENTS[] = {"Dawn", "Noon", "Dusk"};
    widgets_share_line(app->look.has_place ? 4 : 3);
    for (int i = 0; i < 3; i++) {
        if (widgets_button(MOMENTS[i], NULL, false)) {
            set_twilight(app, i - 1);
        }
    }
    if (app->look.has_place && widgets_button("Now", NULL, false)) {
        app->look.utc_s = (double)time(NULL);
        app->look.time_h = 0;
    }
}

/// Keeps the hour on the clock. A day past the month's end is its last.
static void set_date(viewer *app, int year, int month, int day, double zone_h) {
    scarp_look *look = &app->look;
    double hour = look_hour(look, app->zone_h);
    double midnight_s = NAN;
    char text[64];
    do {
        snprintf(text, sizeof text, "%04d-%02d-%02dT00:00Z", year, month, day);
    } while (!read_moment(text, &midnight_s) && --day > 0);
    look->utc_s = day > 0 ? midnight_s + 3600 * (hour - zone_h) : look->utc_s;
    look->time_h = 0;
    app->zone_h = zone_h;
}

static void show_date(viewer *app) {
    scarp_look *look = &app->look;
    bool has_date = look->utc_s != 0;
    double zone_h = look_zone_h(look, app->zone_h);
    time_t local_s = has_date ? (time_t)floor(look->utc_s + 3600 * zone_h) : time(NULL);
    const struct tm *date = gmtime(&local_s);
    if (!date) {
        return;
    }
    int month = has_date ? date->tm_mon + 1 : 0;
    double day = date->tm_mday;
    double year = date->tm_year + 1900;
    bool is_changed = widgets_choice("Month", "", "no date|" MONTHS, &month);
    if (has_date) {
        char zone[32];
        long minutes = labs(lround(60 * zone_h));
        snprintf(zone, sizeof zone, "UTC%c%02ld:%02ld", zone_h < 0 ? '-' : '+', minutes / 60,
                 minutes % 60);
        is_changed |= widgets_slider("Day", keys_name(KEY(SEMICOLON), KEY(APOSTROPHE)).text,
                                     (widget_range){1, 31, "%.0f", false}, &day);
        is_changed |= widgets_slider("Year", "", (widget_range){1980, 2060, "%.0f", false}, &year);
        is_changed |= widgets_slider("Zone", "", (widget_range){-12, 14, zone, false}, &zone_h);
    }
    if (is_changed && month > 0) {
        set_date(app, (int)year, month, (int)day, round(4 * zone_h) / 4);
    } else if (is_changed) {
        double solar_h = scarp_look_sky(look).time_h;
        look->utc_s = 0;
        look_set_hour(look, NAN, solar_h);
    }
}

void time_controls_show(viewer *app) {
    show_hour(app);
    if (app->look.has_place) {
        show_date(app);
    }
    option_controls_show(app, TAB_TIME);
}
