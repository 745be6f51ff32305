#include "app/viewer/overlay/overlay.h"

#include "app/common/scene/screen_point.h"
#include "app/viewer/overlay/level_textures.h"
#include "app/viewer/overlay/survey_panels.h"

#include <stdarg.h>
#include <string.h>
#include <time.h>

/// In units of layout, which the canvas's scale turns into pixels.
static const float MARGIN = 12;
static const float PADDING = 10;
static const float LINE = 18;

static const double LABELS_MS = 1; ///< A frame, for their sight lines.

bool overlay_create(overlay *self, scarp_error *error) {
    return canvas_create(&self->canvas, error);
}

void overlay_destroy(overlay *self) {
    labels_free(&self->names);
    minimap_destroy(&self->map);
    canvas_destroy(&self->canvas);
}

void overlay_count_frame(overlay *self, double frame_s) {
    self->message_left_s -= fmin(frame_s, 0.25);
    self->totals.seconds += frame_s;
    self->totals.frames += frame_s > 0;
    if (self->totals.seconds > 0.4 || (self->frame_ms == 0 && frame_s > 0)) {
        self->frame_ms = 1e3 * self->totals.seconds / self->totals.frames;
        self->gpu_ms = self->totals.gpu_ms / self->totals.frames;
        self->bytes_per_frame = self->totals.bytes / self->totals.frames;
        SDL_zero(self->totals);
    }
}

void overlay_say(overlay *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->message, sizeof self->message, format, arguments);
    va_end(arguments);
    self->message[0] = (char)SDL_toupper(self->message[0]);
    self->message_left_s = 2 + 0.05 * (double)strlen(self->message);
}

typedef struct readout {
    int count;
    const char *labels[12];
    char values[12][80];
} readout;

PRINTF_LIKE(3, 4) static void add_line(readout *to, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    to->labels[to->count] = label;
    vsnprintf(to->values[to->count++], sizeof to->values[0], format, arguments);
    va_end(arguments);
}

static void collect_stats(const overlay *self, const overlay_frame *frame, readout *lines) {
    const scene *world = frame->world;
    scarp_stats stats = scarp_renderer_stats(world->renderer);
    scarp_vec3 feet_m = scene_data_eye_m(world, frame->feet_m);
    double ground_m = scarp_terrain_height_m(world->data, (scarp_vec2){feet_m.x, feet_m.z});
    long minutes = lround(60 * scarp_look_sky(&world->look).time_h);
    add_line(lines, "Position", "%.1f, %.1f", feet_m.x, feet_m.z);
    char text[PLACE_TEXT_BYTES];
    if (format_place(world, (scarp_vec2){feet_m.x, feet_m.z}, text)) {
        add_line(lines, "Lat, lon", "%s", text);
    }
    if (frame->flying && !isnan(ground_m)) {
        add_line(lines, "Height", "%.0f m, %.0f above ground", feet_m.y, feet_m.y - ground_m);
    } else {
        add_line(lines, "Height", "%.1f m", feet_m.y);
    }
    add_line(lines, frame->flying ? "Flying" : "On foot", "%.1f m/s", frame->speed_m_s);
    add_line(lines, "Time", "%02ld:%02ld%s", minutes / 60 % 24, minutes % 60,
             world->look.utc_s != 0 ? " solar" : "");
    time_t moment = (time_t)world->look.utc_s;
    const struct tm *utc = moment ? gmtime(&moment) : NULL;
    if (utc && strftime(text, sizeof text, "%Y-%m-%d %H:%M UTC", utc)) {
        add_line(lines, "Date", "%s", text);
    }
    add_line(lines, "Frame", "%.1f ms at %dx%d", self->frame_ms, world->view.width_px,
             world->view.height_px);
    if (self->gpu_ms > 0) {
        add_line(lines, "GPU", "%.2f ms", self->gpu_ms);
    }
    add_line(lines, "Triangles", "%d%s", stats.triangles,
             world->view.frozen ? ", frozen"
             : stats.loaded     ? ""
                                : ", loading");
    add_line(lines, "Uploaded", "%.1f KiB a frame", self->bytes_per_frame / 1024);
    if (frame->brush) {
        static const char *const KINDS[] = {BRUSH_NAMES};
        static const char *const PAINTS[] = {PAINT_NAMES};
        const scarp_brush *brush = frame->brush;
        bool paints = brush->kind == SCARP_BRUSH_PAINT || brush->kind == SCARP_BRUSH_ROAD;
        add_line(lines, "Brush", "%s%s%s, radius %.5g m", KINDS[brush->kind], paints ? ", " : "",
                 paints ? PAINTS[brush->paint] : "", round(10 * brush->radius_m) / 10);
    }
}

static void draw_stats(overlay *self, const overlay_frame *frame) {
    canvas *ui = &self->canvas;
    float unit = ui->scale;
    readout lines = {0};
    collect_stats(self, frame, &lines);
    float label_px = canvas_text_width_px(ui, "Triangles") + 14 * unit;
    float value_px = canvas_text_width_px(ui, "000.0 ms at 0000x0000");
    for (int i = 0; i < lines.count; i++) {
        value_px = fmaxf(value_px, canvas_text_width_px(ui, lines.values[i]));
    }
    canvas_panel(ui, (rect){MARGIN * unit, MARGIN * unit, label_px + value_px + 2 * PADDING * unit,
                            (LINE * (float)lines.count + PADDING) * unit});
    float x = (MARGIN + PADDING) * unit;
    for (int i = 0; i < lines.count; i++) {
        float y = (MARGIN + PADDING / 2 + LINE * ((float)i + 0.5F)) * unit;
        canvas_text(ui, x, y, 0, FAINT_INK, lines.labels[i]);
        canvas_text(ui, x + label_px, y, 0, INK, lines.values[i]);
    }
}

static void draw_compass(canvas *ui, double yaw_deg) {
    static const char *const POINTS[] = {"N", "NE", "E", "SE", "S", "SW", "W", "NW"};
    const float half_deg = 62;
    float unit = ui->scale;
    float px_per_deg = 2 * unit;
    float middle = ui->width_px / 2;
    float half_px = half_deg * px_per_deg + PADDING * unit;
    canvas_panel(ui, (rect){middle - half_px, MARGIN * unit, 2 * half_px, 40 * unit});
    for (int bearing = 0; bearing < 360; bearing += 15) {
        float off_deg = (float)wrap_deg(bearing - yaw_deg + 180) - 180;
        float x = middle + off_deg * px_per_deg;
        float y = (MARGIN + 12) * unit;
        colour opacity = (colour)clamp(20 * (half_deg - fabsf(off_deg)), 0, 255);
        colour fill = ((bearing == 0 ? ACCENT : INK) & ~0xffU) | opacity;
        if (opacity > 0 && bearing % 45 == 0) {
            canvas_text(ui, x + unit, y, 0.5F, fill, POINTS[bearing / 45]);
        } else if (opacity > 0) {
            canvas_line(ui, x, y - 2 * unit, x, y + 2 * unit, unit, fill);
        }
    }
    char heading[16];
    snprintf(heading, sizeof heading, "%03ld°", lround(wrap_deg(yaw_deg)) % 360);
    canvas_text(ui, middle + 3 * unit, (MARGIN + 30) * unit, 0.5F, ACCENT, heading);
}

static void draw_legend(canvas *ui, const scarp_look *look) {
    enum { STEPS = 100 };
    scarp_legend legend = scarp_look_legend(look);
    bool has_colours = legend.high > legend.low;
    float unit = ui->scale;
    float height = (has_colours ? 34.0F : 0) + (legend.contour_m > 0 ? LINE : 0);
    if (height == 0) {
        return;
    }
    float x = (MARGIN + PADDING) * unit;
    float y = ui->height_px - (MARGIN + 32 + PADDING + height) * unit;
    canvas_panel(ui, (rect){MARGIN * unit, y - PADDING * unit, (2 * STEPS + 2 * PADDING) * unit,
                            (height + 1.5F * PADDING) * unit});
    char text[60];
    for (int step = 0; has_colours && step < STEPS; step++) {
        canvas_box(ui, (rect){x + (float)step * 2 * unit, y, ceilf(2 * unit), 14 * unit}, 0,
                   legend_colour(&legend, (step + 0.5) / STEPS));
    }
    for (int mark = 0; has_colours && mark <= 2; mark++) {
        snprintf(text, sizeof text, look->map == SCARP_MAP_SLOPE ? "%.0f°" : "%.0f m",
                 legend.low + (legend.high - legend.low) * mark / 2);
        canvas_text(ui, x + (float)mark * STEPS * unit, y + 26 * unit, (float)mark / 2, INK, text);
    }
    if (legend.contour_m > 0) {
        snprintf(text, sizeof text, "Contours every %g m", legend.contour_m);
        canvas_text(ui, x, y + (height - LINE / 2) * unit, 0, INK, text);
    }
}

static void draw_on_ground(canvas *ui, const overlay_frame *frame, const scarp_vec3 *path_m,
                           int count) {
    screen_point last = {0};
    bool has_last = false;
    for (int i = 0; i < count; i++) {
        scarp_vec3 ground_m = path_m[i];
        ground_m.y =
            scarp_terrain_height_m(frame->world->terrain, (scarp_vec2){ground_m.x, ground_m.z});
        screen_point next = screen_point_of(frame->view, ground_m);
        bool seen = screen_point_is_seen(frame->view, next, 5e4);
        if (seen && has_last) {
            canvas_line(ui, (float)last.x_px, (float)last.y_px, (float)next.x_px, (float)next.y_px,
                        2 * ui->scale, ACCENT);
        }
        last = next;
        has_last = seen;
    }
}

static void draw_brush(canvas *ui, const overlay_frame *frame) {
    enum { PIECES = 40 };
    const scarp_brush *brush = frame->brush;
    float x = ui->width_px / 2;
    float y = ui->height_px / 2;
    canvas_line(ui, x, y, x, y, 7 * ui->scale, PANEL);
    canvas_line(ui, x, y, x, y, 4 * ui->scale, INK);
    scarp_vec3 rim_m[PIECES + 1];
    for (int i = 0; i <= PIECES; i++) {
        rim_m[i] = vec3_step((scarp_vec3){brush->centre_m.x, 0, brush->centre_m.z},
                             axes_of(360.0 * i / PIECES, 0).ahead, brush->radius_m);
    }
    draw_on_ground(ui, frame, rim_m, frame->brush_aimed ? PIECES + 1 : 0);
    draw_on_ground(ui, frame, frame->road_m, frame->road_count);
}

static void draw_label(canvas *ui, float x, float y, float align, colour fill, const char *text) {
    float width_px = canvas_text_width_px(ui, text) + 2 * PADDING * ui->scale;
    x = fmaxf(x - align * width_px, 0);
    canvas_panel(ui, (rect){x, y - 12 * ui->scale, width_px, 24 * ui->scale});
    canvas_text(ui, x + PADDING * ui->scale, y, 0, fill, text);
}

static void draw_panels(overlay *self, const overlay_frame *frame) {
    canvas *ui = &self->canvas;
    const scene *world = frame->world;
    float unit = ui->scale;
    draw_stats(self, frame);
    if (ui->width_px >= 860 * unit) {
        draw_compass(ui, frame->view->camera.yaw_deg);
    }
    if (self->map.size != MINIMAP_OFF) {
        minimap_draw(&self->map, ui, world, frame->route, frame->may_wait);
    }
    if (self->shows_levels || frame->measured->shows_crosshair) {
        return; // They take the bottom of the screen.
    }
    draw_label(ui, MARGIN * unit, ui->height_px - (MARGIN + 12) * unit, 0, FAINT_INK,
               frame->mouse_free ? "Click to look around, or click the map to go there"
                                 : "H lists the keys");
}

static void begin(canvas *ui, const scarp_view *view, float pixels_per_point) {
    // Some desktops give a dense display's pixels as points, so a large window also scales up.
    double scale = fmax(pixels_per_point, fmin(view->height_px / 900.0, view->width_px / 1200.0));
    canvas_begin(ui, view->width_px, view->height_px, (float)clamp(round(4 * scale) / 4, 1, 4));
}

void overlay_draw_loading_screen(overlay *self, const scarp_view *view, float pixels_per_point) {
    canvas *ui = &self->canvas;
    begin(ui, view, pixels_per_point);
    canvas_box(ui, (rect){0, 0, ui->width_px, ui->height_px}, 0, PANEL | 0xff);
    canvas_text(ui, ui->width_px / 2, ui->height_px / 2, 0.5F, FAINT_INK, "Loading the view...");
    canvas_end(ui);
}

/// Providers ask for it to be seen, so it stays while the rest is hidden.
static void draw_attribution(canvas *ui, const scene *world) {
    const char *credit = world->dataset ? scarp_dataset_attribution(world->dataset) : "";
    if (credit[0]) {
        draw_label(ui, ui->width_px - MARGIN * ui->scale, ui->height_px - (MARGIN + 12) * ui->scale,
                   1, FAINT_INK, credit);
    }
}

static void draw_route(overlay *self, const overlay_frame *frame) {
    canvas *ui = &self->canvas;
    labels_update(&self->names,
                  &(labels_desc){frame->route, frame->world, frame->view,
                                 (rect){0, 0, ui->width_px, ui->height_px}, ui->scale,
                                 frame->may_wait || frame->is_picture ? INFINITY : LABELS_MS,
                                 frame->is_picture ? NULL : &self->last_panels, true});
    labels_draw(&self->names, ui);
    if (!frame->route_profile) {
        return;
    }
    scarp_vec2 at_m = track_at_m(frame->route, frame->route_along_m);
    screen_point seen = screen_point_of(
        frame->view, (scarp_vec3){at_m.x, scene_surface_m(frame->world, at_m), at_m.z});
    if (screen_point_is_seen(frame->view, seen, 0)) {
        canvas_pin(ui, (float)seen.x_px, (float)seen.y_px, (float)seen.y_px - 24 * ui->scale, INK);
    }
    survey_draw_track_profile(ui, frame->route_profile, frame->route_along_m);
}

/// They stack upward, clear of a profile.
static void draw_messages(overlay *self, const overlay_frame *frame) {
    canvas *ui = &self->canvas;
    bool has_profile = frame->route_profile || frame->measured->mark_count == 2;
    float x = ui->width_px / 2;
    float y = ui->height_px - (MARGIN + (has_profile ? 148.0F : 44.0F)) * ui->scale;
    if (frame->typed) {
        char line[160];
        snprintf(line, sizeof line, "Go to: %s|", frame->typed);
        draw_label(ui, x, y - 32 * ui->scale, 0.5F, ACCENT, line);
    } else if (frame->notice) {
        draw_label(ui, x, y - 32 * ui->scale, 0.5F, ACCENT, frame->notice);
    }
    if (self->message_left_s > 0) {
        draw_label(ui, x, y, 0.5F, INK, self->message);
    }
}

static void draw_controls(overlay *self, const overlay_frame *frame, bool has_panels) {
    canvas *ui = &self->canvas;
    self->map.box = (rect){0};
    if (frame->brush) {
        draw_brush(ui, frame);
    }
    if (has_panels) {
        draw_panels(self, frame);
    }
    if (frame->measured->shows_crosshair) {
        char text[AIM_TEXT_BYTES] = "No ground under the crosshair";
        if (frame->measured->is_aimed) {
            survey_describe_aim(frame->measured, frame->world, text);
        }
        survey_draw_crosshair(ui);
        draw_label(ui, MARGIN * ui->scale, ui->height_px - (MARGIN + 12) * ui->scale, 0, INK, text);
    }
    if (self->shows_levels) {
        level_textures_draw(ui, frame->world->renderer);
    }
    if (self->shows_keys) {
        key_list_draw(ui, frame->describe_key);
    }
    draw_messages(self, frame);
}

void overlay_draw(overlay *self, const overlay_frame *frame) {
    canvas *ui = &self->canvas;
    const scarp_look *look = &frame->world->look;
    scarp_stats stats = scarp_renderer_stats(frame->world->renderer);
    self->totals.bytes += (double)stats.uploaded_bytes;
    self->totals.gpu_ms += stats.gpu_ms;
    begin(ui, frame->view, frame->pixels_per_point);
    bool has_panels =
        !self->hidden && ui->width_px >= 480 * ui->scale && ui->height_px >= 270 * ui->scale;
    draw_route(self, frame);
    survey_draw_marks(ui, frame->measured, frame->view);
    if (has_panels && !self->shows_levels && look->map != SCARP_MAP_NONE &&
        look->shading == SCARP_SHADING_FULL) {
        draw_legend(ui, look);
    }
    draw_attribution(ui, frame->world);
    if (!frame->is_picture) {
        draw_controls(self, frame, has_panels);
        self->last_panels = ui->panels;
    }
    canvas_end(ui);
}
