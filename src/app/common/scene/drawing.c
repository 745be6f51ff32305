#include "app/common/scene/drawing.h"

#include "app/common/io/console.h"
#include "app/common/io/notation.h"
#include "app/common/scene/reading.h"
#include "base/look_rules.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool read_size(const char *text, void *field) {
    scarp_view *view = field;
    int64_t width_px = 0;
    int64_t height_px = 0;
    bool read = read_dimensions(text, MAX_SIDE_PX, &width_px, &height_px);
    view->width_px = (int)width_px;
    view->height_px = (int)height_px;
    return read;
}

static void print_size(const void *field, char text[OPTION_TEXT_BYTES]) {
    const scarp_view *view = field;
    snprintf(text, OPTION_TEXT_BYTES, "%dx%d", view->width_px, view->height_px);
}

static bool read_time(const char *text, void *field) {
    double parts[2] = {0};
    if (options_split_numbers(text, ':', parts, 2) == 0 || signbit(parts[0]) || parts[1] < 0 ||
        parts[1] >= 60) {
        return false;
    }
    double time_h = parts[0] + parts[1] / 60;
    *(double *)field = time_h == 0 ? 24 : time_h; // 0 means that none was given.
    return time_h <= 24;
}

static void print_time(const void *field, char text[OPTION_TEXT_BYTES]) {
    double time_h = *(const double *)field;
    if (time_h != 0) {
        snprintf(text, OPTION_TEXT_BYTES, "%.0f:%02.13g", floor(time_h),
                 fmin(60 * fmod(time_h, 1), 60 - 1e-10));
    }
}

static void explain_time(const char *text, const void *field, const scarp_reporter *reporter) {
    if (strchr(text, '.') && !strchr(text, ':')) {
        long minutes = lround(60 * *(const double *)field);
        report_note(reporter,
                    "--time %s is read as decimal hours, %02ld:%02ld; minutes follow a colon", text,
                    minutes / 60, minutes % 60);
    }
}

static bool read_seed(const char *text, void *field) {
    char *end = NULL;
    errno = 0;
    *(uint64_t *)field = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && !*end && errno == 0;
}

static bool read_wind(const char *text, void *field) {
    double m_s[2];
    if (options_split_numbers(text, ',', m_s, 2) != 2) {
        return false;
    }
    *(scarp_vec2 *)field = (scarp_vec2){m_s[0], m_s[1]};
    return hypot(m_s[0], m_s[1]) <= 150;
}

static bool read_sea_level(const char *text, void *field) {
    drawing_options *drawing = field;
    scarp_look *look = &drawing->look;
    drawing->sea_given = true;
    look->no_sea = strcmp(text, "none") == 0;
    return look->no_sea || (options_split_numbers(text, ',', &look->sea_level_m, 1) == 1 &&
                            fabs(look->sea_level_m) <= 1e6);
}

static void print_sea_level(const void *field, char text[OPTION_TEXT_BYTES]) {
    const drawing_options *drawing = field;
    if (drawing->sea_given) {
        snprintf(text, OPTION_TEXT_BYTES, drawing->look.no_sea ? "none" : "%.15g",
                 drawing->look.sea_level_m);
    }
}

static bool read_snow_line(const char *text, void *field) {
    scarp_look *look = field;
    look->has_snow_line = true;
    look->snow_line_m = 1e6;
    return strcmp(text, "none") == 0 ||
           (options_split_numbers(text, ',', &look->snow_line_m, 1) == 1 &&
            fabs(look->snow_line_m) <= 1e6);
}

static bool read_contour(const char *text, void *field) {
    scarp_look *look = field;
    char *end = NULL;
    look->contour_m = strtod(text, &end);
    end += strspn(end, " ");
    bool in_feet = strcmp(end, "ft") == 0;
    look->in_feet |= in_feet;
    look->contour_m *= in_feet ? look_unit_m(look) : 1;
    return (in_feet || !*end || strcmp(end, "m") == 0) && look->contour_m >= 0.01 &&
           look->contour_m <= 10000;
}

static void print_contour(const void *field, char text[OPTION_TEXT_BYTES]) {
    const scarp_look *look = field;
    if (look->contour_m > 0) {
        snprintf(text, OPTION_TEXT_BYTES, "%.12g%s", look->contour_m / look_unit_m(look),
                 look->in_feet ? "ft" : "");
    }
}

static bool read_observer(const char *text, void *field) {
    observer_option *observer = field;
    observer->given = true;
    return read_place(text, &observer->place);
}

static void print_observer(const void *field, char text[OPTION_TEXT_BYTES]) {
    const observer_option *observer = field;
    if (observer->given) {
        snprintf(text, OPTION_TEXT_BYTES, "%.7f,%.7f", observer->place.latitude_deg,
                 observer->place.longitude_deg);
    }
}

#define FIELD(name) .offset = offsetof(drawing_options, name)

const option_row DRAWING_OPTIONS[] = {
    {"size", "WxH", "Of the picture, in pixels", OPTION_CUSTOM, FIELD(view), .preset = "1280x720",
     .parse = read_size, .print = print_size, .expected = "WxH, each from 1 to 16384"},
    {"fov", "DEG", "Vertical field of view", OPTION_NUMBER, FIELD(view.camera.fov_deg),
     .preset = "60", .min = 0.1, .max = 150},
    {"pixel-error", "PX", "How far the drawn surface may be from the data, on screen",
     OPTION_NUMBER, FIELD(view.error_px), .preset = "1", .min = 0.05, .max = 1000},
    {"detail", "AMOUNT", "Relief invented below the data's resolution; 0 for none", OPTION_NUMBER,
     FIELD(detail), .preset = "1", .max = 4},
    {"world", "1|2",
     "Which procedural world: 2 has rivers and regions (default 2, or that of --edits or --replay)",
     OPTION_CHOICE, FIELD(world), .min = 1},
    {"seed", "N", "Of the procedural world and of invented detail", OPTION_CUSTOM, FIELD(seed),
     .preset = "0", .parse = read_seed, .expected = "a whole number, 0 or more"},
    {"edits", "FILE", "Edits to lay over the terrain; the viewer saves its own there", OPTION_INPUT,
     FIELD(edits_path)},
    {"shading", "full|plain|levels|wireframe", "The landscape, one lit colour, or a debug view",
     OPTION_CHOICE, FIELD(look.shading), .preset = "full"},
    {"time", "HH:MM", "Local solar time", OPTION_CUSTOM, FIELD(look.time_h), .parse = read_time,
     .print = print_time, .explain = explain_time, .expected = "a time from 00:00 to 24:00"},
    {"when", "TIME", "The real sun and moon at a moment, such as 2026-06-21T06:30-07:00",
     OPTION_CUSTOM, FIELD(look.utc_s), .parse = read_moment, .print = print_moment,
     .expected = MOMENT_EXPECTED},
    {"sun-path", NULL, "Draws the day's paths of the sun and the moon, with the hours", OPTION_FLAG,
     FIELD(answers.shows_sun_path)},
    {"curvature", "auto|on|off", "Whether the world is round; auto is on for a landscape",
     OPTION_CHOICE, FIELD(curvature), .preset = "auto"},
    {"taa", "auto|on|off",
     "Temporal antialiasing; auto is on for a path, at high, and on a GPU at medium", OPTION_CHOICE,
     FIELD(taa), .preset = "auto"},
    {"quality", "low|medium|high", "What full shading may cost", OPTION_CHOICE, FIELD(look.quality),
     .min = SCARP_QUALITY_LOW},
    {"ground", "auto|alpine|desert|temperate|barren", "What the ground is made of", OPTION_CHOICE,
     FIELD(look.ground), .preset = "auto"},
    {"snow-line", "METRES", "Snow lies above this; 'none' for no snow", OPTION_CUSTOM, FIELD(look),
     .parse = read_snow_line, .expected = "a height in metres, or none"},
    {"weather", "clear|cloudy|overcast|rain|snow|fog", "The sky, and what falls from it",
     OPTION_CHOICE, FIELD(weather), .preset = "clear"},
    {"haze", "AMOUNT", "Scales the haze; 0 for clear air", OPTION_NUMBER, FIELD(look.haze),
     .preset = "1", .max = 100},
    {"exposure", "STOPS", "Brightens the picture, or darkens it if negative", OPTION_NUMBER,
     FIELD(look.exposure_stops), .preset = "0", .min = -10, .max = 10},
    {"block", "METRES", "Shows the terrain as a block, with a base this thick", OPTION_NUMBER,
     FIELD(look.block_m), .min = 1e-3, .max = 1e7},
    {"map", "none|height|hillshade|slope|contours", "A map style in place of the landscape",
     OPTION_CHOICE, FIELD(look.map), .preset = "none"},
    {"overlay", "none|slope|aspect|viewshed|sun-hours|contours",
     "A tint over the landscape, the imagery or a map", OPTION_CHOICE, FIELD(look.overlay),
     .preset = "none"},
    {"seen-from", "LAT,LON", "Where the viewshed is seen from (default: the middle of the view)",
     OPTION_CUSTOM, FIELD(answers.observer), .parse = read_observer, .print = print_observer,
     .expected = PLACE_EXPECTED},
    {"seen-eye", "METRES", "The height of that eye above the ground", OPTION_NUMBER,
     FIELD(answers.eye_m), .preset = "1.7", .min = 0.1, .max = 1e5},
    {"contour", "METRES", "The height between contour lines, or as 100ft", OPTION_CUSTOM,
     FIELD(look), .parse = read_contour, .print = print_contour,
     .expected = "from 0.01 to 10000 metres, or feet as in 100ft"},
    {"feet", NULL, "Contours and legends are in feet", OPTION_FLAG, FIELD(look.in_feet)},
    {"sea-level", "METRES", "Ground at or below this is under water; 'none' for no water",
     OPTION_CUSTOM, .offset = 0, .parse = read_sea_level, .print = print_sea_level,
     .expected = "a height in metres, or none"},
    {"no-clouds", NULL, "Leaves the sky clear", OPTION_FLAG, FIELD(look.no_clouds)},
    {"no-scatter", NULL, "Leaves out the scattered plants and stones", OPTION_FLAG,
     FIELD(look.no_scatter)},
    {"wind", "X,Z", "A steady wind, in m/s toward the east and the south", OPTION_CUSTOM,
     FIELD(look.wind_m_s), .parse = read_wind, .expected = "X,Z, at most 150 m/s in all"},
    {"exaggeration", "FACTOR", "Stretches the terrain upward", OPTION_NUMBER,
     FIELD(view.exaggeration), .preset = "1", .min = 0.01, .max = 100},
    {"mesh", "auto|gpu|cpu", "Where triangles are made; auto takes cpu in software rendering",
     OPTION_CHOICE, FIELD(mesh), .preset = "auto"},
    {"upload", "direct|orphan|ring|full|mapped|thread", "How texels reach the textures",
     OPTION_CHOICE, FIELD(upload_method), .min = SCARP_UPLOAD_DIRECT},
    GPU_OPTION(offsetof(drawing_options, gpu)),
    {0},
};

scarp_weather drawing_weather(const drawing_options *drawing) {
    static const scarp_weather named[] = {
        {0},         {.cloud_cover = 0.45}, {.cloud_cover = 1}, {1, .rain = 1}, {1, .snow = 1},
        {.fog = 0.7}};
    return named[drawing->weather];
}
