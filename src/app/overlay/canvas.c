#include "app/overlay/canvas.h"

#include "gl/program.h"

#include <math.h>

/// The same numbers as in shaders/app/overlay.glsl.
enum { SHAPE_BOX, SHAPE_LINE, SHAPE_GLYPH, SHAPE_PICTURE, SHAPE_RELIEF };
enum { ATLAS_ROWS = FONT_GLYPHS / FONT_ATLAS_COLUMNS, MAX_CELL_PX = 64 };

static void describe_attribute(GLuint index, GLint size, GLenum type, size_t offset) {
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, size, type, type != GL_FLOAT, sizeof(canvas_shape),
                          (void *)offset);
    glVertexAttribDivisor(index, 1);
}

bool canvas_create(canvas *self, scarp_error *error) {
    self->program =
        program_create(&(program_desc){"app/overlay.vert", "app/overlay.frag", NULL}, error);
    if (!self->program) {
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

static void draw_atlas(canvas *self) {
    self->letters = font_measure(self->scale);
    int side = self->letters.cell_px;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, side * FONT_ATLAS_COLUMNS, side * ATLAS_ROWS, 0, GL_RED,
                 GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (int glyph = 0; glyph < FONT_GLYPHS; glyph++) {
        uint8_t coverage[MAX_CELL_PX * MAX_CELL_PX];
        font_draw_glyph(self->scale, glyph, coverage);
        glTexSubImage2D(GL_TEXTURE_2D, 0, glyph % FONT_ATLAS_COLUMNS * side,
                        glyph / FONT_ATLAS_COLUMNS * side, side, side, GL_RED, GL_UNSIGNED_BYTE,
                        coverage);
    }
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
}

static void bind_texture(GLuint unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindSampler(unit, 0);
}

void canvas_begin(canvas *self, int width_px, int height_px, float scale) {
    self->width_px = (float)width_px;
    self->height_px = (float)height_px;
    bind_texture(1, self->atlas);
    bind_texture(0, self->atlas);
    if (scale != self->scale) {
        self->scale = scale;
        draw_atlas(self);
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

void canvas_line(canvas *self, float x0, float y0, float x1, float y1, float width_px,
                 colour fill) {
    add(self, SHAPE_LINE, (rect){x0, y0, x1 - x0, y1 - y0}, (rect){0}, width_px / 2, fill);
}

static void add_textured(canvas *self, int kind, rect box, GLuint texture, rect part, float size) {
    bind_texture(1, texture);
    add(self, kind, box, part, size, INK);
    flush(self);
}

void canvas_picture(canvas *self, rect box, GLuint texture, float right, float bottom) {
    add_textured(self, SHAPE_PICTURE, box, texture, (rect){0, 0, right, bottom}, 0);
}

void canvas_relief(canvas *self, rect box, GLuint texture, float metres_per_texel) {
    add_textured(self, SHAPE_RELIEF, box, texture, (rect){0, 0, 1, 1}, metres_per_texel);
}

/// A character outside the font shows as one question mark, however many bytes it has; -1 skips.
static int glyph_of(char character) {
    int code = (unsigned char)character;
    if (code >= 0x80 && code < 0xc0) {
        return -1;
    }
    return (code >= FONT_FIRST && code < FONT_FIRST + FONT_GLYPHS ? code : '?') - FONT_FIRST;
}

float canvas_text_width_px(const canvas *self, const char *text) {
    int width_px = 0;
    for (; *text; text++) {
        width_px += glyph_of(*text) < 0 ? 0 : self->letters.advance_px[glyph_of(*text)];
    }
    return (float)width_px;
}

void canvas_text(canvas *self, float x, float y, float align, colour fill, const char *text) {
    const font *letters = &self->letters;
    float side = (float)letters->cell_px;
    rect cell = {roundf(x - align * canvas_text_width_px(self, text)) - (float)letters->margin_px,
                 roundf(y - (float)letters->capital_px / 2) - (float)letters->margin_px, side,
                 side};
    for (; *text; text++) {
        int glyph = glyph_of(*text);
        int row = glyph / FONT_ATLAS_COLUMNS;
        if (glyph > 0) {
            rect source = {(float)(glyph % FONT_ATLAS_COLUMNS) * side, (float)row * side, side,
                           side};
            add(self, SHAPE_GLYPH, cell, source, 0, fill);
        }
        cell.x += glyph < 0 ? 0 : (float)letters->advance_px[glyph];
    }
}
