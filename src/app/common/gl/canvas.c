#include "app/common/gl/canvas.h"

#include "base/angles.h"
#include "base/status.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/// The same numbers as in shaders/app/overlay.glsl.
enum { SHAPE_BOX, SHAPE_LINE, SHAPE_GLYPH, SHAPE_PICTURE, SHAPE_HILLSHADE };
enum { ATLAS_PX = 1024, MOST_CAPITAL_PX = ATLAS_PX / 4 };

extern const unsigned char overlay_vert[], overlay_frag[]; // Embedded by CMakeLists.txt.

static void describe_attribute(GLuint index, GLint size, GLenum type, size_t offset) {
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, size, type, type != GL_FLOAT, sizeof(canvas_shape),
                          (void *)offset);
    glVertexAttribDivisor(index, 1);
}

static void attach_shader(GLuint program, GLenum stage, const unsigned char *text) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *[]){"#version 410 core\n", (const char *)text}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

bool canvas_create(canvas *self, scarp_error *error) {
    self->program = glCreateProgram();
    attach_shader(self->program, GL_VERTEX_SHADER, overlay_vert);
    attach_shader(self->program, GL_FRAGMENT_SHADER, overlay_frag);
    glLinkProgram(self->program);
    GLint linked = GL_FALSE;
    glGetProgramiv(self->program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[400] = "";
        glGetProgramInfoLog(self->program, sizeof log, NULL, log);
        return failed(error, SCARP_UNSUPPORTED,
                      "the driver cannot build the overlay's shaders: %.*s",
                      (int)strcspn(log, "\n"), log);
    }
    glProgramUniform1i(self->program, glGetUniformLocation(self->program, "u_picture"), 1);
    glGenTextures(1, &self->atlas);
    glBindTexture(GL_TEXTURE_2D, self->atlas);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS_PX, ATLAS_PX, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glGenBuffers(1, &self->buffer);
    glGenVertexArrays(1, &self->vertex_array);
    glBindVertexArray(self->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    describe_attribute(0, 4, GL_FLOAT, offsetof(canvas_shape, corners));
    describe_attribute(1, 4, GL_FLOAT, offsetof(canvas_shape, texture));
    describe_attribute(2, 2, GL_FLOAT, offsetof(canvas_shape, kind));
    describe_attribute(3, 4, GL_UNSIGNED_BYTE, offsetof(canvas_shape, rgba));
    glBindVertexArray(0);
    return true;
}

void canvas_destroy(canvas *self) {
    if (self->program) {
        glDeleteProgram(self->program);
        glDeleteTextures(1, &self->atlas);
        glDeleteBuffers(1, &self->buffer);
        glDeleteVertexArrays(1, &self->vertex_array);
        self->program = 0;
    }
}

static void bind_texture(GLuint unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindSampler(unit, 0);
}

void canvas_begin_tile(canvas *self, const scarp_view *view, int supersample, float scale) {
    scarp_rect tile = view->tile;
    float times = (float)supersample;
    self->width_px = (float)view->width_px / times;
    self->height_px = (float)view->height_px / times;
    self->scale = scale;
    self->supersample = supersample;
    self->panels.count = 0;
    bind_texture(1, self->atlas);
    bind_texture(0, self->atlas);
    glViewport(0, 0, tile.width_px, tile.height_px);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glUseProgram(self->program);
    glUniform4f(glGetUniformLocation(self->program, "u_tile_px"), (float)tile.x_px / times,
                (float)(view->height_px - tile.y_px - tile.height_px) / times,
                (float)tile.width_px / times, (float)tile.height_px / times);
    glBindVertexArray(self->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
}

void canvas_begin(canvas *self, int width_px, int height_px, float scale) {
    scarp_view whole = {
        .width_px = width_px, .height_px = height_px, .tile = {0, 0, width_px, height_px}};
    canvas_begin_tile(self, &whole, 1, scale);
}

static void flush(canvas *self) {
    if (self->shape_count > 0) {
        glBufferData(GL_ARRAY_BUFFER, self->shape_count * (GLsizeiptr)sizeof(canvas_shape),
                     self->shapes, GL_STREAM_DRAW);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, self->shape_count);
        self->shape_count = 0;
    }
}

void canvas_end(canvas *self) {
    flush(self);
    glDisable(GL_BLEND);
    glBindVertexArray(0);
    glActiveTexture(GL_TEXTURE0);
}

static void add(canvas *self, int kind, rect box, rect texture, float size, colour fill) {
    if (self->shape_count == CANVAS_BATCH) {
        flush(self);
    }
    self->shapes[self->shape_count++] = (canvas_shape){
        {box.x, box.y, box.x + box.width, box.y + box.height},
        {texture.x, texture.y, texture.x + texture.width, texture.y + texture.height},
        (float)kind,
        size,
        {(uint8_t)(fill >> 24), (uint8_t)(fill >> 16), (uint8_t)(fill >> 8), (uint8_t)fill}};
}

void canvas_box(canvas *self, rect box, float corner_px, colour fill) {
    box = (rect){roundf(box.x), roundf(box.y), roundf(box.width), roundf(box.height)};
    add(self, SHAPE_BOX, box, (rect){0}, corner_px, fill);
}

void canvas_panel(canvas *self, rect box) {
    canvas_box(self, box, 5 * self->scale, PANEL);
    if (self->panels.count < CANVAS_MAX_PANELS) {
        self->panels.boxes[self->panels.count++] = box;
    }
}

void canvas_line(canvas *self, float x0, float y0, float x1, float y1, float width_px,
                 colour fill) {
    add(self, SHAPE_LINE, (rect){x0, y0, x1 - x0, y1 - y0}, (rect){0}, width_px / 2, fill);
}

void canvas_line_3d(canvas *self, const float to_clip[16], const float ends[2][3], float width_px,
                    colour fill) {
    float at[2][3];
    for (int end = 0; end < 2; end++) {
        float clip[4];
        for (int i = 0; i < 4; i++) {
            clip[i] = to_clip[i] * ends[end][0] + to_clip[4 + i] * ends[end][1] +
                      to_clip[8 + i] * ends[end][2] + to_clip[12 + i];
        }
        at[end][0] = (1 + clip[0] / clip[3]) / 2 * self->width_px;
        at[end][1] = (1 - clip[1] / clip[3]) / 2 * self->height_px;
        at[end][2] = clip[2] / clip[3];
    }
    add(self, SHAPE_LINE, (rect){at[0][0], at[0][1], at[1][0] - at[0][0], at[1][1] - at[0][1]},
        (rect){.x = at[0][2], .width = at[1][2] - at[0][2]}, width_px / 2, fill);
}

void canvas_pin(canvas *self, float x, float y, float end_y, colour fill) {
    x = floorf(x) + 0.5F;
    canvas_line(self, x, y, x, end_y, 3 * self->scale, PANEL);
    canvas_line(self, x, y, x, y, 8 * self->scale, PANEL | 0xff);
    canvas_line(self, x, y, x, end_y, self->scale, fill);
    canvas_line(self, x, y, x, y, 5 * self->scale, fill);
}

static void add_textured(canvas *self, int kind, rect box, GLuint texture, rect part, float size) {
    bind_texture(1, texture);
    add(self, kind, box, part, size, INK);
    flush(self);
}

void canvas_picture(canvas *self, rect box, GLuint texture, float right, float bottom) {
    add_textured(self, SHAPE_PICTURE, box, texture, (rect){0, 0, right, bottom}, 0);
}

void canvas_hillshade(canvas *self, rect box, GLuint texture, float metres_per_texel) {
    add_textured(self, SHAPE_HILLSHADE, box, texture, (rect){0, 0, 1, 1}, metres_per_texel);
}

/// Glyphs are packed in rows. Once the atlas is full, it starts again.
static const atlas_glyph *find_glyph(canvas *self, uint32_t code_point, int capital_px) {
    atlas_glyph *glyph = &self->glyphs[(code_point + 397U * (uint32_t)capital_px) % CACHED_GLYPHS];
    if (glyph->code_point == code_point && glyph->capital_px == capital_px) {
        return glyph;
    }
    glyph_box box;
    uint8_t *coverage = font_rasterise(capital_px, code_point, &box);
    if (!coverage) {
        return NULL;
    }
    rect *shelf = &self->shelf;
    rect texels = {shelf->width, shelf->y, (float)box.width_px, (float)box.height_px};
    if (texels.x + texels.width > ATLAS_PX) {
        *shelf = (rect){.y = shelf->y + shelf->height};
    }
    if (shelf->y + texels.height > ATLAS_PX) {
        flush(self);
        memset(self->glyphs, 0, sizeof self->glyphs);
        *shelf = (rect){0};
    }
    texels.x = shelf->width;
    texels.y = shelf->y;
    shelf->width += texels.width;
    shelf->height = fmaxf(shelf->height, texels.height);
    bind_texture(0, self->atlas);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, (int)texels.x, (int)texels.y, box.width_px, box.height_px,
                    GL_RED, GL_UNSIGNED_BYTE, coverage);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    free(coverage);
    *glyph = (atlas_glyph){code_point, capital_px, box, texels};
    return glyph;
}

point_px point_turned(point_px from, double angle_deg, double x, double y) {
    double sine = sin(angle_deg * RADIANS_PER_DEGREE);
    double cosine = cos(angle_deg * RADIANS_PER_DEGREE);
    return (point_px){from.x + x * cosine - y * sine, from.y + x * sine + y * cosine};
}

void canvas_styled_text(canvas *self, point_px at, text_style style, const char *text) {
    double angle_deg = style.angle_deg;
    point_px pen = point_turned(at, angle_deg, -style.align * font_width_px(style.capital_px, text),
                                style.capital_px / 2.0);
    // Text that does not lie on the pixel grid is filtered from glyphs of twice the size.
    bool is_slanted = fmod(angle_deg, 90) != 0;
    pen = is_slanted ? pen : (point_px){round(pen.x), round(pen.y)};
    int drawn_px =
        (int)fmin(style.capital_px * self->supersample * (1 + is_slanted), MOST_CAPITAL_PX);
    float texel_px = (float)style.capital_px / (float)drawn_px;
    uint32_t code_points[MOST_LINE_GLYPHS];
    for (int i = 0, count = font_shape(text, code_points); i < count; i++) {
        uint32_t code_point = code_points[i];
        const atlas_glyph *glyph = find_glyph(self, code_point, drawn_px);
        if (glyph) {
            rect box = {0, 0, glyph->texels.width * texel_px, glyph->texels.height * texel_px};
            point_px middle =
                point_turned(pen, angle_deg, (float)glyph->box.left_px * texel_px + box.width / 2,
                             (float)glyph->box.top_px * texel_px + box.height / 2);
            box.x = (float)middle.x - box.width / 2;
            box.y = (float)middle.y - box.height / 2;
            add(self, SHAPE_GLYPH, box, glyph->texels, (float)(angle_deg * RADIANS_PER_DEGREE),
                style.fill);
        }
        pen = point_turned(pen, angle_deg, font_advance_px(style.capital_px, code_point), 0);
    }
}

float canvas_text_width_px(const canvas *self, const char *text) {
    return (float)font_width_px((int)lroundf(CAPITAL_UNITS * self->scale), text);
}

void canvas_text(canvas *self, float x, float y, float align, colour fill, const char *text) {
    text_style style = {(int)lroundf(CAPITAL_UNITS * self->scale), 0, align, fill};
    canvas_styled_text(self, (point_px){x, y}, style, text);
}

colour legend_colour(const scarp_legend *legend, double share) {
    double place = clamp(share, 0, 0.999) * (SCARP_LEGEND_COLOURS - 1);
    const uint8_t *below = legend->colours[(int)place];
    const uint8_t *above = legend->colours[(int)place + 1];
    colour blend = 0;
    for (int i = 0; i < 3; i++) {
        blend = (blend | (colour)lround(below[i] + (above[i] - below[i]) * fmod(place, 1))) << 8;
    }
    return blend | 0xff;
}
