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

bool canvas_create(canvas *made, scarp_error *error) {
    made->program =
        program_create(&(program_desc){"app/overlay.vert", "app/overlay.frag", NULL}, error);
    if (!made->program) {
        return false;
    }
    glProgramUniform1i(made->program, glGetUniformLocation(made->program, "u_picture"), 1);
    glGenTextures(1, &made->atlas);
    glGenBuffers(1, &made->buffer);
    glGenVertexArrays(1, &made->vertex_array);
    glBindVertexArray(made->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, made->buffer);
    describe_attribute(0, 4, GL_FLOAT, offsetof(canvas_shape, corners));
    describe_attribute(1, 4, GL_FLOAT, offsetof(canvas_shape, texture));
    describe_attribute(2, 2, GL_FLOAT, offsetof(canvas_shape, kind));
    describe_attribute(3, 4, GL_UNSIGNED_BYTE, offsetof(canvas_shape, rgba));
    glBindVertexArray(0);
    return true;
}

void canvas_destroy(canvas *made) {
    if (made->program) {
        glDeleteProgram(made->program);
        glDeleteTextures(1, &made->atlas);
        glDeleteBuffers(1, &made->buffer);
        glDeleteVertexArrays(1, &made->vertex_array);
        made->program = 0;
    }
}

static void draw_atlas(canvas *on) {
    on->letters = font_measure(on->scale);
    int side = on->letters.cell_px;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, side * FONT_ATLAS_COLUMNS, side * ATLAS_ROWS, 0, GL_RED,
                 GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (int glyph = 0; glyph < FONT_GLYPHS; glyph++) {
        uint8_t coverage[MAX_CELL_PX * MAX_CELL_PX];
        font_draw_glyph(on->scale, glyph, coverage);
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

void canvas_begin(canvas *on, int width_px, int height_px, float scale) {
    on->width_px = (float)width_px;
    on->height_px = (float)height_px;
    bind_texture(1, on->atlas);
    bind_texture(0, on->atlas);
    if (scale != on->scale) {
        on->scale = scale;
        draw_atlas(on);
    }
    glViewport(0, 0, width_px, height_px);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glUseProgram(on->program);
    glUniform2f(glGetUniformLocation(on->program, "u_screen_px"), on->width_px, on->height_px);
    glBindVertexArray(on->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, on->buffer);
}

static void flush(canvas *on) {
    if (on->shape_count > 0) {
        glBufferData(GL_ARRAY_BUFFER, on->shape_count * (GLsizeiptr)sizeof(canvas_shape),
                     on->shapes, GL_STREAM_DRAW);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, on->shape_count);
        on->shape_count = 0;
    }
}

void canvas_end(canvas *on) {
    flush(on);
    glDisable(GL_BLEND);
    glBindVertexArray(0);
    glActiveTexture(GL_TEXTURE0);
}

static void add(canvas *on, int kind, rect box, rect texture, float size_px, colour fill) {
    if (on->shape_count == CANVAS_BATCH) {
        flush(on);
    }
    on->shapes[on->shape_count++] = (canvas_shape){
        {box.x, box.y, box.x + box.width, box.y + box.height},
        {texture.x, texture.y, texture.x + texture.width, texture.y + texture.height},
        (float)kind,
        size_px,
        {(uint8_t)(fill >> 24), (uint8_t)(fill >> 16), (uint8_t)(fill >> 8), (uint8_t)fill}};
}

void canvas_box(canvas *on, rect box, float corner_px, colour fill) {
    box = (rect){roundf(box.x), roundf(box.y), roundf(box.width), roundf(box.height)};
    add(on, SHAPE_BOX, box, (rect){0}, corner_px, fill);
}

void canvas_line(canvas *on, float x0, float y0, float x1, float y1, float width_px, colour fill) {
    add(on, SHAPE_LINE, (rect){x0, y0, x1 - x0, y1 - y0}, (rect){0}, width_px / 2, fill);
}

static void add_textured(canvas *on, int kind, rect box, GLuint texture, rect part, float size) {
    bind_texture(1, texture);
    add(on, kind, box, part, size, INK);
    flush(on);
}

void canvas_picture(canvas *on, rect box, GLuint texture, float right, float bottom) {
    add_textured(on, SHAPE_PICTURE, box, texture, (rect){0, 0, right, bottom}, 0);
}

void canvas_relief(canvas *on, rect box, GLuint texture, float metres_per_texel) {
    add_textured(on, SHAPE_RELIEF, box, texture, (rect){0, 0, 1, 1}, metres_per_texel);
}

/// A character outside the font shows as one question mark, however many bytes it has; -1 skips.
static int glyph_of(char character) {
    int code = (unsigned char)character;
    if (code >= 0x80 && code < 0xc0) {
        return -1;
    }
    return (code >= FONT_FIRST && code < FONT_FIRST + FONT_GLYPHS ? code : '?') - FONT_FIRST;
}

float canvas_text_width_px(const canvas *on, const char *text) {
    int width_px = 0;
    for (; *text; text++) {
        width_px += glyph_of(*text) < 0 ? 0 : on->letters.advance_px[glyph_of(*text)];
    }
    return (float)width_px;
}

void canvas_text(canvas *on, float x, float y, float align, colour fill, const char *text) {
    const font *letters = &on->letters;
    float side = (float)letters->cell_px;
    rect cell = {roundf(x - align * canvas_text_width_px(on, text)) - (float)letters->margin_px,
                 roundf(y - (float)letters->capital_px / 2) - (float)letters->margin_px, side,
                 side};
    for (; *text; text++) {
        int glyph = glyph_of(*text);
        int row = glyph / FONT_ATLAS_COLUMNS;
        if (glyph > 0) {
            rect source = {(float)(glyph % FONT_ATLAS_COLUMNS) * side, (float)row * side, side,
                           side};
            add(on, SHAPE_GLYPH, cell, source, 0, fill);
        }
        cell.x += glyph < 0 ? 0 : (float)letters->advance_px[glyph];
    }
}
