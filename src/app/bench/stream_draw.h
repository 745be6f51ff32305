// What a frame of the streaming benchmark draws: a load, and then a few samples of every level.
// The samples are queued behind the load, so the textures are in use until the frame ends.
#pragma once

#include "gl/wrap_texture.h"

typedef struct stream_draw {
    GLuint load_program, sample_programs[2]; ///< For plain textures, and for arrays.
    GLint iterations_location, layer_location;
    GLuint vertex_array, framebuffer, target;
    double load_rows; ///< Rows of the target times iterations of the load's shader.
} stream_draw;

/// Binds a framebuffer, and sizes the load to take `load_ms`. Free it even on failure.
bool stream_draw_init(stream_draw *draw, double load_ms, scarp_error *error);
void stream_draw_free(stream_draw *draw);

void stream_draw_frame(const stream_draw *draw, const wrap_texture *levels, int level_count);
