#include "app/overlay/canvas.h"

#include "app/utf8.h"
#include "base/status.h"

#include <math.h>
#include <string.h>

/// The same numbers as in shaders/app/overlay.glsl.
enum { SHAPE_BOX, SHAPE_LINE, SHAPE_GLYPH, SHAPE_PICTURE, SHAPE_HILLSHADE };
enum { MAX_CELL_PX = 2 * CAPITAL_UNITS * CANVAS_MAX_SCALE };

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
        fail(error, SCARP_UNSUPPORTED, "the driver cannot build the overlay's shaders: %.*s",
             (int)strcspn(log, "\n"), log);
        return false;
    }
    glProgramUniform1i(self->program, glGetUniformLocation(self->program, "u_picture"), 1);
    glGenTextures(1, &self->atlas);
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

static void reset_atlas(canvas *self) {
    self->typeface = font_make((int)lroundf(CAPITAL_UNITS * self->scale));
    int side_px = self->typeface.cell_px * ATLAS_SIDE_CELLS;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, side_px, side_px, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    memset(self->cells, 0, sizeof self->cells);
}

static void bind_texture(GLuint unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindSampler(unit, 0);
}

void canvas_begin(canvas *self, int width_px, int height_px, float scale) {
    self->width_px = (float)width_px;
    self->height_px = (float)height_px;
    self->panels.count = 0;
    bind_texture(1, self->atlas);
    bind_texture(0, self->atlas);
    if (scale != self->scale) {
        self->scale = scale;
        reset_atlas(self);
    }
    glViewport(0, 0, width_px, height_px);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glUseProgram(self->program);
    glUniform2f(glGetUniformLocation(self->program, "u_screen_px"), self->width_px,
                self->height_px);
    glBindVertexArray(self->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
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

static void add(canvas *self, int kind, rect box, rect texture, float size_px, colour fill) {
    if (self->shape_count == CANVAS_BATCH) {
        flush(self);
    }
    self->shapes[self->shape_count++] = (canvas_shape){
        {box.x, box.y, box.x + box.width, box.y + box.height},
        {texture.x, texture.y, texture.x + texture.width, texture.y + texture.height},
        (float)kind,
        size_px,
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

void canvas_pin(canvas *self, float x, float y, float top, colour fill) {
    x = floorf(x) + 0.5F;
    canvas_line(self, x, y, x, top, 3 * self->scale, PANEL);
    canvas_line(self, x, y, x, y, 8 * self->scale, PANEL | 0xff);
    canvas_line(self, x, y, x, top, self->scale, fill);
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

static void add_glyph(canvas *self, uint32_t code_point, float x, float y, colour fill) {
    int index = (int)(code_point % (ATLAS_SIDE_CELLS * ATLAS_SIDE_CELLS));
    int cell_x = index % ATLAS_SIDE_CELLS * self->typeface.cell_px;
    int cell_y = index / ATLAS_SIDE_CELLS * self->typeface.cell_px;
    atlas_cell *cell = &self->cells[index];
    if (cell->code_point != code_point) {
        if (cell->code_point) {
            flush(self); // Shapes that are waiting may use the cell's old glyph.
        }
        uint8_t coverage[MAX_CELL_PX * MAX_CELL_PX];
        *cell = (atlas_cell){code_point, font_rasterise(&self->typeface, code_point, coverage)};
        bind_texture(0, self->atlas);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
        glTexSubImage2D(GL_TEXTURE_2D, 0, cell_x, cell_y, cell->box.width_px, cell->box.height_px,
                        GL_RED, GL_UNSIGNED_BYTE, coverage);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    }
    rect source = {(float)cell_x, (float)cell_y, (float)cell->box.width_px,
                   (float)cell->box.height_px};
    rect box = {x + (float)cell->box.left_px, y + (float)cell->box.top_px, source.width,
                source.height};
    add(self, SHAPE_GLYPH, box, source, 0, fill);
}

float canvas_text_width_px(const canvas *self, const char *text) {
    int width_px = 0;
    while (*text) {
        width_px += font_advance_px(&self->typeface, utf8_next(&text));
    }
    return (float)width_px;
}

void canvas_text(canvas *self, float x, float y, float align, colour fill, const char *text) {
    x = roundf(x - align * canvas_text_width_px(self, text));
    y = roundf(y + (float)self->typeface.capital_px / 2);
    while (*text) {
        uint32_t code_point = utf8_next(&text);
        add_glyph(self, code_point, x, y, fill);
        x += (float)font_advance_px(&self->typeface, code_point);
    }
}
