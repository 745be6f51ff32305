#include "app/viewer/overlay/overlay.h"

#include "app/common/io/command.h"
#include "app/common/scene/overlay_key.h"
#include "app/common/scene/screen_point.h"
#include "app/common/scene/sky_paths.h"
#include "app/viewer/overlay/level_textures.h"
#include "app/viewer/overlay/survey_panels.h"
#include "app/viewer/overlay/widgets.h"
#include "base/look_rules.h"
#include "system/url.h"

#include <stdarg.h>
#include <string.h>

/// In units of layout, which the canvas's scale turns into pixels.
static const float MARGIN = 12;
static const float PADDING = 10;
static const float LINE = 18;

static const double LABELS_MS = 1; ///< A frame, for their sight lines.

bool overlay_create(overlay *self, scarp_error *error) {
    widgets_create();
    return canvas_create(&self->canvas, error);
}

void overlay_destroy(overlay *self) {
    labels_free(&self->names);
    skyline_job_end(&self->around_eye);
    skyline_job_end(&self->around_aim);
    minimap_destroy(&self->map);
    canvas_destroy(&self->canvas);
    widgets_destroy();
}

void overlay_count_frame(overlay *self, double frame_s) {
    self->message_left_s -= fmin(frame_s, 0.25);
    self->totals.seconds += frame_s;
    self->totals.frames += frame_s > 0;
    if (self->totals.seconds > 0.4 || (self->frame_ms == 0 && frame_s > 0)) {
        self->frame_ms = 1e3 * self->totals.seconds / self->totals.frames;
        self->gpu_ms = self->totals.gpu_ms / self->totals.frames;
        self->panel_ms = self->totals.panel_ms / self->totals.frames;
        self->bytes_per_frame = self->totals.bytes / self->totals.frames;
        SDL_zero(self->totals);
    }
}

void overlay_word_message(const char *message, char *shown, size_t size) {
    char redacted[2 * OVERLAY_MESSAGE_BYTES];
    url_redact_text(message, redacted, sizeof redacted);
    command_name_flags(redacted, shown, size);
    if (strcspn(shown, " ") < strcspn(shown, ".:/")) { // A file's name keeps its case.
        shown[0] = (char)SDL_toupper(shown[0]);
    }
}

void overlay_say(overlay *self, const char *format, ...) {
    char line[OVERLAY_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    overlay_word_message(line, self->message, sizeof self->message);
    self->message_left_s = 2 + 0.05 * (double)strlen(self->message);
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
    legend.contour_m =
        look->overlay == SCARP_OVERLAY_NONE ? legend.contour_m : 0; // Its key has it.
    bool is_slope = look->map == SCARP_MAP_SLOPE;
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
        double value = legend.low + (legend.high - legend.low) * mark / 2;
        snprintf(text, sizeof text, is_slope ? "%.0f°" : "%.0f %s",
                 is_slope ? value : value / look_unit_m(look), look_unit_name(look));
        canvas_text(ui, x + (float)mark * STEPS * unit, y + 26 * unit, (float)mark / 2, INK, text);
    }
    if (legend.contour_m > 0) {
        snprintf(text, sizeof text, "Contours every %g %s", legend.contour_m / look_unit_m(look),
                 look_unit_name(look));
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
    if (!frame->is_pointing) {
        canvas_line(ui, x, y, x, y, 7 * ui->scale, PANEL);
        canvas_line(ui, x, y, x, y, 4 * ui->scale, INK);
    }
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

/// Where the eye is, and how to get the mouse back.
static void describe_eye(const overlay_frame *frame, char text[AIM_TEXT_BYTES]) {
    const scene *world = frame->world;
    scarp_vec3 eye_m = scene_data_eye_m(world, frame->view->camera.eye_m);
    double ground_m = scarp_terrain_height_m(world->data, (scarp_vec2){eye_m.x, eye_m.z});
    char place[PLACE_TEXT_BYTES];
    format_place(world, (scarp_vec2){eye_m.x, eye_m.z}, place);
    if (frame->mouse_captured) {
        snprintf(text, AIM_TEXT_BYTES, "WASD moves  ·  Esc or a right click frees the mouse");
    } else if (isnan(ground_m)) {
        snprintf(text, AIM_TEXT_BYTES, "%s  ·  eye at %.0f m", place, eye_m.y);
    } else if (frame->flying) {
        snprintf(text, AIM_TEXT_BYTES, "%s  ·  eye at %.0f m, %.0f m above the ground", place,
                 eye_m.y, eye_m.y - ground_m);
    } else {
        snprintf(text, AIM_TEXT_BYTES, "%s  ·  standing at %.0f m", place, ground_m);
    }
}

static const char *credit_of(const scene *world) {
    return world->dataset ? scarp_dataset_attribution(world->dataset) : "";
}

/// In the bottom left corner, or above the credit if that would be in the way.
static void draw_status(canvas *ui, const scene *world, colour fill, const char *text) {
    float unit = ui->scale;
    float both_px = canvas_text_width_px(ui, text) + canvas_text_width_px(ui, credit_of(world));
    bool is_crowded =
        credit_of(world)[0] && both_px + (4 * PADDING + 3 * MARGIN) * unit > ui->width_px;
    draw_label(ui, MARGIN * unit, ui->height_px - (MARGIN + (is_crowded ? 40.0F : 12.0F)) * unit, 0,
               fill, text);
}

static void draw_panels(overlay *self, const overlay_frame *frame) {
    canvas *ui = &self->canvas;
    if (ui->width_px >= 920 * ui->scale) {
        draw_compass(ui, frame->view->camera.yaw_deg);
    }
    if (self->map.size != MINIMAP_OFF) {
        minimap_draw(&self->map, ui, frame->world, frame->route, frame->may_wait);
    }
    if (!self->shows_levels && !frame->measured->shows_crosshair) { // They take its place.
        char text[AIM_TEXT_BYTES];
        describe_eye(frame, text);
        draw_status(ui, frame->world, FAINT_INK, text);
    }
}

bool overlay_has_panels(const overlay *self, const scarp_view *view, float scale) {
    return !self->hidden && (float)view->width_px >= 480 * scale &&
           (float)view->height_px >= 270 * scale;
}

void overlay_draw_loading_screen(overlay *self, const scarp_view *view, float scale) {
    canvas *ui = &self->canvas;
    canvas_begin(ui, view->width_px, view->height_px, scale);
    canvas_box(ui, (rect){0, 0, ui->width_px, ui->height_px}, 0, PANEL | 0xff);
    canvas_text(ui, ui->width_px / 2, ui->height_px / 2, 0.5F, FAINT_INK, "Loading the view...");
    canvas_end(ui);
}

/// Providers ask for it to be seen, so it stays while the rest is hidden.
static void draw_attribution(canvas *ui, const scene *world) {
    const char *credit = credit_of(world);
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
                                 frame->is_picture ? &ui->panels : &self->last_panels, true});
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

static void draw_answers(overlay *self, const overlay_frame *frame, bool has_panels) {
    canvas *ui = &self->canvas;
    const scene *world = frame->world;
    if (world->answers.shows_sun_path) {
        skyline_job_update(&self->around_eye, world,
                           scene_data_eye_m(world, frame->view->camera.eye_m), frame->may_wait);
        if (self->around_eye.has_found) {
            sky_paths_draw(ui, frame->view, &world->look, world->zone_h, &self->around_eye.found);
        }
    }
    if (world->look.overlay == SCARP_OVERLAY_NONE || world->look.shading != SCARP_SHADING_FULL) {
        return;
    }
    overlay_pin_draw(ui, world, frame->view);
    bool has_profile = frame->route_profile || frame->measured->mark_count == 2;
    if (has_panels) {
        overlay_key_draw_panel(ui, world, ui->width_px - MARGIN * ui->scale,
                               ui->height_px - (has_profile ? 148.0F : 42.0F) * ui->scale);
    }
}

/// Under the point that is aimed at, once its skyline has been found.
static void draw_sunlight(overlay *self, const overlay_frame *frame) {
    canvas *ui = &self->canvas;
    scarp_vec3 at_m = frame->measured->aim_m;
    at_m.y = scene_data_surface_m(frame->world, (scarp_vec2){at_m.x, at_m.z}) + 0.1;
    if (!frame->measured->is_aimed || !frame->world->look.has_place || isnan(at_m.y)) {
        return;
    }
    skyline_job *job = &self->around_aim;
    skyline_job_update(job, frame->world, at_m, frame->may_wait);
    scarp_vec3 moved_m = vec3_step(at_m, job->found_for.eye_m, -1);
    if (job->has_found && vec3_dot(moved_m, moved_m) < 1) {
        char text[AIM_TEXT_BYTES];
        survey_describe_sunlight(&job->found_for, &job->found, frame->world, text);
        screen_point seen = screen_point_of(frame->view, at_m);
        draw_label(ui, (float)seen.x_px, (float)seen.y_px + 34 * ui->scale,
                   (float)(seen.x_px / ui->width_px), ACCENT, text);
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
        if (!frame->is_pointing) {
            survey_draw_crosshair(ui);
        }
        draw_status(ui, frame->world, INK, text);
        draw_sunlight(self, frame);
    }
    if (self->shows_levels) {
        level_textures_draw(ui, frame->world->renderer);
    }
}

void overlay_draw(overlay *self, const overlay_frame *frame) {
    canvas *ui = &self->canvas;
    const scarp_look *look = &frame->world->look;
    scarp_stats stats = scarp_renderer_stats(frame->world->renderer);
    self->totals.bytes += (double)stats.uploaded_bytes;
    self->totals.gpu_ms += stats.gpu_ms;
    canvas_begin(ui, frame->view->width_px, frame->view->height_px, frame->scale);
    bool has_panels = overlay_has_panels(self, frame->view, frame->scale);
    draw_answers(self, frame, has_panels);
    draw_route(self, frame);
    survey_draw_marks(ui, frame->measured, frame->view);
    if (has_panels && !self->shows_levels && look->map != SCARP_MAP_NONE &&
        look->shading == SCARP_SHADING_FULL) {
        draw_legend(ui, look);
    }
    draw_attribution(ui, frame->world);
    if (!frame->is_picture) {
        draw_controls(self, frame, has_panels);
        panel_list *avoided = &self->last_panels;
        *avoided = ui->panels;
        avoided->count += avoided->count < CANVAS_MAX_PANELS;
        avoided->boxes[avoided->count - 1] = self->widgets_box;
    }
    canvas_end(ui);
}
