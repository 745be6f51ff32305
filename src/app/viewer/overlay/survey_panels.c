#include "app/viewer/overlay/survey_panels.h"

#include "app/common/scene/screen_point.h"
#include "app/common/scene/time_of_day.h"
#include "app/common/scene/track_lines.h"
#include "system/text_buffer.h"

/// In units of layout.
static const float PADDING = 10;
static const float LINE = 18;
static const float PLOT_WIDTH = 360;
static const float PLOT_HEIGHT = 56;
static const float AXIS_WIDTH = 54;
static const float BOTTOM_MARGIN = 42;

static const colour GROUND = 0x77838fffU;
static const colour CLEAR = 0x6fe39affU;
static const colour BLOCKED = 0xff6b5effU;

void format_place(const scene *world, scarp_vec2 at_m, char text[PLACE_TEXT_BYTES]) {
    scarp_degrees place;
    if (!world->dataset || !scarp_dataset_to_degrees(world->dataset, at_m, &place)) {
        snprintf(text, PLACE_TEXT_BYTES, "%.1f, %.1f", at_m.x, at_m.z);
        return;
    }
    snprintf(text, PLACE_TEXT_BYTES, "%.5f° %c, %.5f° %c", fabs(place.latitude_deg),
             place.latitude_deg < 0 ? 'S' : 'N', fabs(place.longitude_deg),
             place.longitude_deg < 0 ? 'W' : 'E');
}

typedef struct length_text {
    char text[24];
} length_text;

static length_text format_length(double length_m) {
    length_text made;
    snprintf(made.text, sizeof made.text,
             length_m < 100    ? "%.1f m"
             : length_m < 1000 ? "%.0f m"
                               : "%.2f km",
             length_m < 1000 ? length_m : length_m / 1000);
    return made;
}

void survey_draw_crosshair(canvas *ui) {
    float unit = ui->scale;
    float x = floorf(ui->width_px / 2) + 0.5F;
    float y = floorf(ui->height_px / 2) + 0.5F;
    for (int i = 0; i < 8; i++) {
        scarp_vec3 arm = axes_of(90 * i, 0).ahead;
        float across = (float)arm.x * unit;
        float down = (float)arm.z * unit;
        canvas_line(ui, x + 4 * across, y + 4 * down, x + 10 * across, y + 10 * down,
                    (i < 4 ? 3.0F : 1.0F) * unit, i < 4 ? PANEL : INK);
    }
}

void survey_describe_aim(const survey *measured, const scene *world, char text[AIM_TEXT_BYTES]) {
    scarp_vec3 at_m = measured->aim_m;
    char place[PLACE_TEXT_BYTES];
    format_place(world, (scarp_vec2){at_m.x, at_m.z}, place);
    snprintf(text, AIM_TEXT_BYTES, "%s  ·  %.0f m high  ·  %s away at %.1f°", place, at_m.y,
             format_length(measured->to_aim.distance_m).text, measured->to_aim.bearing_deg);
}

void survey_describe_sunlight(const scarp_observer *eye, const scarp_skyline *skyline,
                              const scene *world, char text[AIM_TEXT_BYTES]) {
    enum { MOST_SHOWN = 3, MOST_PERIODS = 32 };
    scarp_look look = world->look;
    scene_adopt_today(world, &look);
    scarp_period day = look_day(&look, world->zone_h);
    scarp_period lit[MOST_PERIODS];
    int count =
        scarp_skyline_periods(skyline, eye->location.place, SCARP_SUN, day, lit, MOST_PERIODS);
    snprintf(text, AIM_TEXT_BYTES, "%s%s", count > 0 ? "Sun" : "No sun",
             world->look.utc_s == 0 ? " today" : "");
    char part[64];
    for (int i = 0; i < count; i += i == 0 && count > MOST_SHOWN ? count - 1 : 1) {
        long from_min = lround((lit[i].from_s - day.from_s) / 60);
        long to_min = lround((lit[i].to_s - day.from_s) / 60);
        snprintf(part, sizeof part, "%s %02d:%02d–%02d:%02d",
                 i == 0               ? ""
                 : count > MOST_SHOWN ? " …"
                                      : ",",
                 (int)(from_min / 60), (int)(from_min % 60), (int)(to_min / 60),
                 (int)(to_min % 60));
        text_append(text, part, AIM_TEXT_BYTES);
    }
    snprintf(part, sizeof part, " (UTC%+g)", look_zone_h(&look, world->zone_h));
    text_append(text, count > 0 ? part : "", AIM_TEXT_BYTES);
}

/// Where a profile is drawn, and the heights at its bottom and top.
typedef struct plot {
    rect box;
    double low_m, high_m;
} plot;

static float plot_x(const plot *on, double share) {
    return on->box.x + (float)share * on->box.width;
}

static float plot_y(const plot *on, double height_m) {
    return on->box.y + on->box.height * (float)((on->high_m - height_m) / (on->high_m - on->low_m));
}

/// `remark` goes in the panel's top right corner.
static plot draw_profile(canvas *ui, const profile *ground, const char *title, const char *remark,
                         colour remark_fill) {
    float unit = ui->scale;
    rect panel = {.width = (AXIS_WIDTH + PLOT_WIDTH + 2 * PADDING) * unit,
                  .height = (PLOT_HEIGHT + LINE + 2.5F * PADDING) * unit};
    panel.x = fmaxf(ui->width_px - panel.width - 12 * unit, 0);
    panel.y = ui->height_px - panel.height - BOTTOM_MARGIN * unit;
    canvas_panel(ui, panel);
    float title_y = panel.y + (PADDING + LINE) / 2 * unit;
    canvas_text(ui, panel.x + PADDING * unit, title_y, 0, INK, title);
    canvas_text(ui, panel.x + panel.width - PADDING * unit, title_y, 1, remark_fill, remark);
    double low_m = isnan(ground->low_m) ? 0 : ground->low_m;
    plot on = {{panel.x + (PADDING + AXIS_WIDTH) * unit, panel.y + (1.2F * PADDING + LINE) * unit,
                PLOT_WIDTH * unit, PLOT_HEIGHT * unit},
               low_m,
               fmax(ground->high_m, low_m + 10)};
    for (int i = 0; i < PROFILE_COLUMNS; i++) {
        float left = roundf(plot_x(&on, (double)i / PROFILE_COLUMNS));
        float top = roundf(plot_y(&on, ground->heights_m[i]));
        if (!isnan(top)) {
            canvas_box(ui,
                       (rect){left, top, roundf(plot_x(&on, (i + 1.0) / PROFILE_COLUMNS)) - left,
                              roundf(on.box.y + on.box.height + 3 * unit) - top},
                       0, GROUND);
        }
    }
    for (int end = 0; end < 2; end++) {
        char text[32];
        double height_m = end ? on.high_m : on.low_m;
        snprintf(text, sizeof text, "%.0f m", height_m);
        canvas_text(ui, on.box.x - 6 * unit, plot_y(&on, height_m) + (end ? 4.0F : -2.0F) * unit, 1,
                    FAINT_INK, text);
    }
    return on;
}

static void draw_marks_profile(canvas *ui, const survey *measured, colour sight_fill) {
    enum { PIECES = 32 };
    char title[80];
    char remark[64] = "In sight";
    snprintf(title, sizeof title, "A to B: %s at %.1f°, %+.0f m",
             format_length(measured->between.distance_m).text, measured->between.bearing_deg,
             measured->marks_m[1].y - measured->marks_m[0].y);
    if (!isnan(measured->blocked_at_m)) {
        snprintf(remark, sizeof remark, "Hidden after %s",
                 format_length(measured->blocked_at_m).text);
    }
    plot on = draw_profile(ui, &measured->ground, title, remark, sight_fill);
    float last_y = 0;
    for (int i = 0; i <= PIECES; i++) {
        double share = (double)i / PIECES;
        float y = plot_y(&on, clamp(survey_sight_line_m(measured, share), on.low_m, on.high_m));
        if (i > 0) {
            canvas_line(ui, plot_x(&on, share - 1.0 / PIECES), last_y, plot_x(&on, share), y,
                        1.5F * ui->scale, sight_fill);
        }
        last_y = y;
    }
}

void survey_draw_marks(canvas *ui, const survey *measured, const scarp_view *view) {
    const double margin_px = 1e4;
    float unit = ui->scale;
    colour sight_fill = isnan(measured->blocked_at_m) ? CLEAR : BLOCKED;
    screen_point ends[] = {screen_point_of(view, measured->marks_m[0]),
                           screen_point_of(view, measured->marks_m[1])};
    if (measured->mark_count == 2 && screen_point_is_seen(view, ends[0], margin_px) &&
        screen_point_is_seen(view, ends[1], margin_px)) {
        canvas_line(ui, (float)ends[0].x_px, (float)ends[0].y_px, (float)ends[1].x_px,
                    (float)ends[1].y_px, 2 * unit, sight_fill);
    }
    for (int i = 0; i < measured->mark_count && i < 2; i++) {
        float x = (float)ends[i].x_px;
        float y = (float)ends[i].y_px;
        if (screen_point_is_seen(view, ends[i], 0)) {
            canvas_pin(ui, x, y, y - 14 * unit, ACCENT);
            canvas_box(ui, (rect){x - 9 * unit, y - 32 * unit, 18 * unit, 18 * unit}, 3 * unit,
                       ACCENT);
            canvas_text(ui, x, y - 23 * unit, 0.5F, PANEL | 0xff, i ? "B" : "A");
        }
    }
    if (measured->mark_count == 2) {
        draw_marks_profile(ui, measured, sight_fill);
    }
}

void survey_draw_track_profile(canvas *ui, const profile *ground, double along_m) {
    char title[80];
    char remark[64];
    double share = clamp(along_m / ground->length_m, 0, 1);
    double height_m = ground->heights_m[lround(share * (PROFILE_COLUMNS - 1))];
    snprintf(title, sizeof title, "%s, %.0f m up, %.0f m down",
             format_length(ground->length_m).text, ground->climb_m, ground->descent_m);
    snprintf(remark, sizeof remark, isnan(height_m) ? "At %s" : "At %s, %.0f m",
             format_length(along_m).text, height_m);
    plot on = draw_profile(ui, ground, title, remark, FAINT_INK);
    canvas_pin(ui, plot_x(&on, share), plot_y(&on, fmax(height_m, on.low_m)),
               on.box.y + on.box.height, TRACK_COLOUR);
}
