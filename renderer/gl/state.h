// The one cache of GL's state. A call that would change nothing does not reach GL.
#pragma once

#include "gl/block_stream.h"
#include "gl/program_cache.h"

#include <scarp/renderer.h>

enum {
    SWITCH_DEPTH_TEST = 1 << 0,
    SWITCH_BLEND = 1 << 1, ///< Of premultiplied colour. The target's alpha is kept.
    SWITCH_CULL = 1 << 2,
    SWITCH_SCISSOR = 1 << 3,
    SWITCH_DEPTH_CLAMP = 1 << 4,
    SWITCH_POLYGON_OFFSET = 1 << 5,
    SWITCH_CLIP_EDGES = 15 << 6, ///< The four distances of shaders/mesh/clip.glsl.
    SWITCH_CLIP_SEA = 1 << 10,
};

/// Nearer is greater.
typedef struct depth_state {
    GLenum test;
    bool writes;
    float low, high; ///< The part of the buffer's range that is written.
} depth_state;

/// A framebuffer, and the viewport in it.
typedef struct draw_target {
    GLuint framebuffer;
    scarp_rect viewport;
} draw_target;

typedef struct gl_state {
    program_cache *programs;
    /// The one switch for renderer/software. Programs then have just the features that each draw
    /// asks for, as such a rasteriser runs both sides of a branch.
    bool is_software;
    unsigned features; ///< Added to every program.
    int draw_calls;
    bool builds_ahead;

    GLuint no_arrays; ///< For a vertex shader without attributes.
    GLuint sampler;
    block_stream blocks;
    float anisotropy, most_anisotropy;

    /// What GL has now. Zeros are unknown, and so names are kept plus one.
    struct {
        cached_program *program;
        GLuint arrays, framebuffer, active_unit;
        scarp_rect viewport;
        unsigned switches;
        depth_state depth;
        bool has_blend, has_plain_unpack;
        GLuint textures[UNIT_COUNT];
        uint64_t unsent_units; ///< Their textures are bound together, before the next draw.
    } now;
} gl_state;

/// Start from zeros, but for the first three.
void state_init(gl_state *gl);
void state_free(gl_state *gl);

/// Call it when the caller's code may have run.
void state_forget(gl_state *gl);

/// The same, and turns off all that could change a pass's result. Returns where the caller draws.
draw_target state_begin(gl_state *gl);

/// Leaves what docs/library.md promises.
void state_end(gl_state *gl, draw_target target);

void state_use_target(gl_state *gl, draw_target target);
void state_use_arrays(gl_state *gl, GLuint arrays);

/// Says what the targets that follow take. A GPU's programs suit either.
static inline void state_set_linear(gl_state *gl, bool is_linear) {
    gl->features &= ~(unsigned)(WITH_LINEAR | WITH_DISPLAY);
    gl->features |= is_linear || !gl->is_software ? WITH_LINEAR : WITH_DISPLAY;
}

/// Turns these on, and all others off.
void state_switch(gl_state *gl, unsigned switches);
void state_use_depth(gl_state *gl, depth_state depth);

/// Starts to build every variant that a GPU will need.
void state_start_programs(gl_state *gl, const program_desc *desc);

/// If it cannot be built, draws do nothing, and `programs` has the reason.
void state_use_program(gl_state *gl, const program_desc *desc, unsigned features);

static inline void state_send_block(gl_state *gl, uniform_block block, const void *data,
                                    size_t bytes) {
    block_stream_send(&gl->blocks, block, data, bytes);
}

static inline void state_bind_block(gl_state *gl, uniform_block block) {
    block_stream_bind(&gl->blocks, block);
}

/// `target` is such as GL_TEXTURE_2D_ARRAY.
void state_bind_texture(gl_state *gl, texture_unit unit, GLenum target, GLuint texture);

static inline void bind_texture(gl_state *gl, texture_unit unit, GLuint texture) {
    state_bind_texture(gl, unit, GL_TEXTURE_2D, texture);
}

/// Sends the bindings that wait for a draw, and makes unit 0 the active one.
void state_flush(gl_state *gl);

/// Binds a texture to unit 0, for calls that change it.
void state_edit_texture(gl_state *gl, GLenum target, GLuint texture);

/// Has some units filter wrapping textures with up to this many taps along a pixel's footprint, or
/// with 0 as the textures say. Undo it before the pass ends.
void state_filter(gl_state *gl, texture_unit first, int count, int anisotropy);

void state_draw(gl_state *gl, GLenum mode, int first, int count, int instances);

/// Triangles, from a byte offset in the element buffer. `base_instance` needs ARB_base_instance.
typedef struct indexed_draw {
    GLenum type;
    size_t offset;
    int count, instances;
    GLuint base_instance;
} indexed_draw;

void state_draw_indexed(gl_state *gl, indexed_draw draw);

/// Covers the viewport, with a vertex shader like shaders/gl/fullscreen.vert.
void state_draw_fullscreen(gl_state *gl);
