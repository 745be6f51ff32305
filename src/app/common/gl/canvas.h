// Draws flat shapes and text over the bound framebuffer, in pixels from the top left.
#pragma once

#include "app/common/gl/font.h"

#include <glad/gl.h>
#include <scarp/renderer.h>

/// 0xRRGGBBAA, in sRGB.
typedef uint32_t colour;

#define INK 0xf4f1eaffU
#define FAINT_INK 0xb9c0c8ffU
#define ACCENT 0xffb454ffU
#define PANEL 0x10151cb0U

typedef struct rect {
    float x, y, width, height;
} rect;

typedef struct point_px {
    double x, y;
} point_px;

typedef struct text_style {
    int capital_px;
    double angle_deg; ///< Clockwise.
    double align;     ///< The share of the text's width that comes before its place.
    colour fill;
} text_style;

/// One instance for shaders/app/overlay.vert.
typedef struct canvas_shape {
    float corners[4];
    float texture[4];
    float kind, size;
    uint8_t rgba[4];
} canvas_shape;

enum { CANVAS_BATCH = 2048, CANVAS_MAX_PANELS = 12, CAPITAL_UNITS = 9, CACHED_GLYPHS = 4096 };

/// An entry of a direct-mapped cache of the glyphs in the atlas.
typedef struct atlas_glyph {
    uint32_t code_point;
    int capital_px; ///< 0 if the entry is empty.
    glyph_box box;
    rect texels;
} atlas_glyph;

typedef struct panel_list {
    int count;
    rect boxes[CANVAS_MAX_PANELS];
} panel_list;

typedef struct canvas {
    float width_px, height_px;
    float scale; ///< Pixels for each unit of layout.
    int supersample;
    atlas_glyph glyphs[CACHED_GLYPHS];
    rect shelf; ///< The row of the atlas that is being filled.
    GLuint program, vertex_array, buffer, atlas;
    panel_list panels; ///< Those drawn since `canvas_begin`.
    int shape_count;
    canvas_shape shapes[CANVAS_BATCH];
} canvas;

bool canvas_create(canvas *self, scarp_error *error);
void canvas_destroy(canvas *self);

void canvas_begin(canvas *self, int width_px, int height_px, float scale);
/// The same over one tile of a supersampled view. Places are in the pixels of the whole picture.
void canvas_begin_tile(canvas *self, const scarp_view *view, int supersample, float scale);
void canvas_end(canvas *self);

/// Its edges are rounded to whole pixels.
void canvas_box(canvas *self, rect box, float corner_px, colour fill);

/// A dark box to write on, which is listed in `panels`.
void canvas_panel(canvas *self, rect box);

void canvas_line(canvas *self, float x0, float y0, float x1, float y1, float width_px, colour fill);

/// A line between two points ahead of the eye, which has their depths under a column-major matrix.
/// The depth test is the caller's to turn on.
void canvas_line_3d(canvas *self, const float to_clip[16], const float ends[2][3], float width_px,
                    colour fill);

/// A dot on a stem that runs to `end_y`, with a dark edge.
void canvas_pin(canvas *self, float x, float y, float end_y, colour fill);

/// Draws an RGBA texture, up to `right` and `bottom` as shares of it.
void canvas_picture(canvas *self, rect box, GLuint texture, float right, float bottom);

/// Draws a texture of heights as shaded relief.
void canvas_hillshade(canvas *self, rect box, GLuint texture, float metres_per_texel);

/// Draws one line of UTF-8, centred on `y`. `align` is the share of its width that lies left of
/// `x`.
void canvas_text(canvas *self, float x, float y, float align, colour fill, const char *text);
float canvas_text_width_px(const canvas *self, const char *text);
void canvas_styled_text(canvas *self, point_px at, text_style style, const char *text);

/// The point that is `x` along and `y` below a line through `from`, which is turned clockwise.
point_px point_turned(point_px from, double angle_deg, double x, double y);

/// The colour at a share of a legend's range.
colour legend_colour(const scarp_legend *legend, double share);
