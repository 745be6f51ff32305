#include "gl/state.h"

#include "gl/driver.h"

#include <math.h>
#include <string.h>

enum { SHARED_UNITS = 16 };

/// Those of `state_switch` in the order of their bits, and then those that are only ever off.
static const GLenum SWITCHES[] = {GL_DEPTH_TEST,        GL_BLEND,
                                  GL_CULL_FACE,         GL_SCISSOR_TEST,
                                  GL_DEPTH_CLAMP,       GL_POLYGON_OFFSET_FILL,
                                  GL_CLIP_DISTANCE0,    GL_CLIP_DISTANCE1,
                                  GL_CLIP_DISTANCE2,    GL_CLIP_DISTANCE3,
                                  GL_CLIP_DISTANCE4,    GL_CLIP_DISTANCE5,
                                  GL_CLIP_DISTANCE6,    GL_CLIP_DISTANCE7,
                                  GL_COLOR_LOGIC_OP,    GL_FRAMEBUFFER_SRGB,
                                  GL_PRIMITIVE_RESTART, GL_RASTERIZER_DISCARD,
                                  GL_STENCIL_TEST,      GL_SAMPLE_ALPHA_TO_COVERAGE};

enum { SWITCH_COUNT = sizeof SWITCHES / sizeof *SWITCHES };

void state_init(gl_state *gl) {
    glGenVertexArrays(1, &gl->no_arrays);
    block_stream_init(&gl->blocks, !gl->is_software);
    glGenSamplers(1, &gl->sampler);
    glSamplerParameteri(gl->sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    // A software rasteriser compiles at the first draw whatever is done ahead, and its anisotropic
    // filter takes minutes on ground at a grazing angle.
    gl->builds_ahead = !gl->is_software && !driver_is_software();
    if (GLAD_GL_EXT_texture_filter_anisotropic && gl->builds_ahead) {
        glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &gl->most_anisotropy);
    }
}

void state_free(gl_state *gl) {
    glDeleteVertexArrays(1, &gl->no_arrays);
    block_stream_free(&gl->blocks);
    glDeleteSamplers(1, &gl->sampler);
    program_cache_release(gl->programs);
}

void state_forget(gl_state *gl) {
    memset(&gl->now, 0, sizeof gl->now);
    gl->blocks.bound = 0;
}

static void bind_samplers(GLuint first, int count, GLuint sampler) {
    GLuint samplers[SHARED_UNITS];
    for (int i = 0; i < count; i++) {
        samplers[i] = sampler;
        if (!GLAD_GL_ARB_multi_bind) {
            glBindSampler(first + (GLuint)i, sampler);
        }
    }
    if (GLAD_GL_ARB_multi_bind && count > 0) {
        glBindSamplers(first, count, samplers);
    }
}

draw_target state_begin(gl_state *gl) {
    state_forget(gl);
    gl->now.switches = (1U << SWITCH_COUNT) - 1;
    state_switch(gl, 0);
    glProvokingVertex(GL_LAST_VERTEX_CONVENTION);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glFrontFace(GL_CCW);
    glCullFace(GL_BACK);
    if (GLAD_GL_ARB_clip_control) {
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    }
    bind_samplers(0, SHARED_UNITS, 0);
    state_flush(gl);

    GLint found[5] = {0};
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, found);
    glGetIntegerv(GL_VIEWPORT, found + 1);
    gl->now.framebuffer = (GLuint)found[0] + 1;
    gl->now.viewport = (scarp_rect){found[1], found[2], found[3], found[4]};
    return (draw_target){(GLuint)found[0], gl->now.viewport};
}

void state_end(gl_state *gl, draw_target target) {
    state_use_target(gl, target);
    state_switch(gl, gl->now.switches & SWITCH_DEPTH_TEST);
    state_use_arrays(gl, 0);
    gl->now.unsent_units = 0;
    state_flush(gl);
}

/// Notes a new name, and returns whether GL needs it.
static bool changes(GLuint *known, GLuint name) {
    bool differs = *known != name + 1;
    *known = name + 1;
    return differs;
}

void state_use_target(gl_state *gl, draw_target target) {
    if (changes(&gl->now.framebuffer, target.framebuffer)) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target.framebuffer);
    }
    scarp_rect rect = target.viewport;
    if (memcmp(&rect, &gl->now.viewport, sizeof rect) != 0) {
        glViewport(rect.x_px, rect.y_px, rect.width_px, rect.height_px);
        gl->now.viewport = rect;
    }
}

void state_use_arrays(gl_state *gl, GLuint arrays) {
    if (changes(&gl->now.arrays, arrays)) {
        glBindVertexArray(arrays);
    }
}

void state_switch(gl_state *gl, unsigned switches) {
    for (int i = 0; i < SWITCH_COUNT; i++) {
        if ((switches ^ gl->now.switches) >> i & 1) {
            (switches >> i & 1 ? glEnable : glDisable)(SWITCHES[i]);
        }
    }
    gl->now.switches = switches;
    if (switches & SWITCH_BLEND && !gl->now.has_blend) {
        glBlendEquation(GL_FUNC_ADD);
        glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
        gl->now.has_blend = true;
    }
}

void state_use_depth(gl_state *gl, depth_state depth) {
    depth_state *now = &gl->now.depth;
    if (depth.test != now->test) {
        glDepthFunc(depth.test);
    }
    if (!now->test || depth.writes != now->writes) {
        glDepthMask(depth.writes);
    }
    if (!now->test || depth.low != now->low || depth.high != now->high) {
        glDepthRange(depth.low, depth.high);
    }
    *now = depth;
}

void state_start_programs(gl_state *gl, const program_desc *desc) {
    for (int i = -1; i < 2 && gl->builds_ahead && (i < 0 || desc->variants[i]); i++) {
        program_cache_start(gl->programs, desc,
                            gl->features | desc->always | (i < 0 ? 0 : desc->variants[i]));
    }
}

static unsigned variant_for(const program_desc *desc, unsigned features) {
    unsigned varied = features & (desc->variants[0] | desc->variants[1]);
    return desc->always | (varied ? desc->variants[(varied & ~desc->variants[0]) != 0] : 0);
}

void state_use_program(gl_state *gl, const program_desc *desc, unsigned features) {
    features = gl->features | (gl->is_software ? features : variant_for(desc, features));
    const cached_program *current = gl->now.program;
    if (!current || current->build.desc != desc || current->build.features != features) {
        gl->now.program = program_cache_get(gl->programs, desc, features);
        glUseProgram(gl->now.program ? gl->now.program->name : 0);
    }
}

static void activate(gl_state *gl, GLuint unit) {
    if (changes(&gl->now.active_unit, unit)) {
        glActiveTexture(GL_TEXTURE0 + unit);
    }
}

void state_bind_texture(gl_state *gl, texture_unit unit, GLenum target, GLuint texture) {
    if (!changes(&gl->now.textures[unit], texture)) {
        return;
    }
    if (GLAD_GL_ARB_multi_bind && texture) { // With 0, it would unbind the unit's other targets.
        gl->now.unsent_units |= UINT64_C(1) << unit;
    } else {
        gl->now.unsent_units &= ~(UINT64_C(1) << unit);
        activate(gl, unit);
        glBindTexture(target, texture);
    }
}

// One call binds a run of units, which may pass over those that keep their texture.
static void send_textures(gl_state *gl) {
    while (gl->now.unsent_units) {
        int first = __builtin_ctzll(gl->now.unsent_units);
        GLuint names[UNIT_COUNT];
        int count = 0;
        for (int unit = first; gl->now.unsent_units && gl->now.textures[unit] > 1; unit++) {
            names[count++] = gl->now.textures[unit] - 1;
            gl->now.unsent_units &= ~(UINT64_C(1) << unit);
        }
        glBindTextures((GLuint)first, count, names);
    }
}

void state_flush(gl_state *gl) {
    send_textures(gl);
    activate(gl, 0);
}

void state_edit_texture(gl_state *gl, GLenum target, GLuint texture) {
    activate(gl, 0);
    glBindTexture(target, texture);
}

void state_filter(gl_state *gl, texture_unit first, int count, int anisotropy) {
    float taps = fminf((float)anisotropy, gl->most_anisotropy);
    if (taps > 1 && taps != gl->anisotropy) {
        glSamplerParameterf(gl->sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, taps);
        gl->anisotropy = taps;
    }
    bind_samplers(first, count, taps > 1 ? gl->sampler : 0);
}

static bool starts_draw(gl_state *gl, int count, int instances) {
    bool draws = gl->now.program && count > 0 && instances > 0;
    gl->draw_calls += draws;
    send_textures(gl);
    return draws;
}

void state_draw(gl_state *gl, GLenum mode, int first, int count, int instances) {
    if (starts_draw(gl, count, instances)) {
        glDrawArraysInstanced(mode, first, count, instances);
    }
}

void state_draw_indexed(gl_state *gl, indexed_draw draw) {
    if (!starts_draw(gl, draw.count, draw.instances)) {
        return;
    }
    const void *offset = (const void *)draw.offset;
    if (draw.base_instance) {
        glDrawElementsInstancedBaseInstance(GL_TRIANGLES, draw.count, draw.type, offset,
                                            draw.instances, draw.base_instance);
    } else {
        glDrawElementsInstanced(GL_TRIANGLES, draw.count, draw.type, offset, draw.instances);
    }
}

void state_draw_fullscreen(gl_state *gl) {
    state_use_arrays(gl, gl->no_arrays);
    state_draw(gl, GL_TRIANGLES, 0, 3, 1);
}
