// On a GPU, full shading is drawn into the renderer's own linear targets, and then presented. What
// comes after a caller's meshes, and all else, goes straight into the caller's framebuffer.
#include "renderer_draw.h"

#include "base/clock.h"
#include "base/status.h"
#include "gl/texture.h"

#include <string.h>

static bool is_ready(const scarp_renderer *renderer) {
    return renderer && renderer->frm.mesh;
}

static bool has_own_targets(const frame *frm) {
    return is_full(frm) && !frm->gl->is_software;
}

static void draw_stages(const scarp_renderer *renderer, const frame *frm, pass_stage first,
                        pass_stage end) {
    for (pass_stage stage = first; stage < end; stage++) {
        full_shading_draw(renderer->full, frm, stage);
    }
}

static void draw_linear(const scarp_renderer *renderer, const frame *frm, pass_stage end) {
    frame own = *frm;
    own.is_linear = own.has_whole_target = true;
    own.no_clear = own.is_multisampled = false;
    own.view.viewport.x_px = own.view.viewport.y_px = 0;
    frame_targets_use(own.targets, own.gl, DRAW_LIGHT);
    frame_clear(&own, full_shading_backdrop(&own));
    frame_targets_use(own.targets, own.gl, DRAW_GBUFFER);
    draw_stages(renderer, &own, STAGE_GEOMETRY, STAGE_OPAQUE);
    frame_targets_use(own.targets, own.gl, DRAW_LIGHT);
    draw_stages(renderer, &own, STAGE_OPAQUE, end);
}

/// A loaded picture that has no history to blend with is drawn with every jitter in turn.
static frame_image draw_antialiased(scarp_renderer *renderer, frame *frm, pass_stage end,
                                    frame_image light) {
    temporal_aa *history = &renderer->antialiasing;
    bool is_still = frm->waits && !temporal_aa_has_history(history, frm);
    if (is_still) {
        temporal_aa_reset(history);
    }
    frame_image blended = light;
    for (int i = 0; i < (is_still ? JITTER_COUNT : 1); i++) {
        temporal_aa_jitter(history, is_still, frm->jitter_px);
        draw_linear(renderer, frm, end);
        gpu_timers_mark(frm->timers, SCARP_PASS_ANTIALIAS);
        blended = temporal_aa_blend(history, frm, light, is_still);
    }
    glm_vec2_zero(frm->jitter_px);
    return blended;
}

/// Draws the stages before `end`.
static void draw_frame(scarp_renderer *renderer, frame *frm, draw_target target, pass_stage end,
                       bool antialiases) {
    state_set_linear(frm->gl, frm->is_linear);
    if (!has_own_targets(frm)) {
        state_use_target(frm->gl, target);
    }
    if (!is_full(frm)) {
        plain_draw(&renderer->plain_light, frm);
    } else if (!has_own_targets(frm)) {
        frame_clear(frm, full_shading_backdrop(frm));
        draw_stages(renderer, frm, STAGE_GEOMETRY, end);
    } else {
        frame_image image = {frame_targets_texture(frm->targets, frm->gl, FRAME_LIGHT),
                             !frm->is_linear};
        if (antialiases) {
            image = draw_antialiased(renderer, frm, end, image);
        } else {
            draw_linear(renderer, frm, end);
        }
        gpu_timers_mark(frm->timers, SCARP_PASS_ANTIALIAS);
        state_use_target(frm->gl, target);
        bool has_backdrop = !is_map(&frm->look) && frm->view.orthographic_m == 0;
        present(frm, image, !frm->no_clear ? GL_ALWAYS : has_backdrop ? GL_GEQUAL : GL_GREATER);
    }
}

void renderer_draw_thumbnail(scarp_renderer *renderer, frame *frm, draw_target target) {
    draw_frame(renderer, frm, target, STAGE_COUNT, false);
}

/// Antialiases what is in the caller's framebuffer, by way of a copy.
static void antialias_target(scarp_renderer *renderer, draw_target target) {
    frame *frm = &renderer->frm;
    gpu_timers_mark(frm->timers, SCARP_PASS_ANTIALIAS);
    GLuint copies[] = {
        frame_targets_texture(frm->targets, frm->gl, frm->is_linear ? FRAME_LIGHT : FRAME_ALBEDO),
        frame_targets_texture(frm->targets, frm->gl, FRAME_DEPTH)};
    GLuint reading = framebuffer_read_from(target.framebuffer);
    scarp_rect rect = target.viewport;
    for (int i = 0; i < 2; i++) {
        state_edit_texture(frm->gl, GL_TEXTURE_2D, copies[i]);
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, rect.x_px, rect.y_px, rect.width_px,
                            rect.height_px);
    }
    framebuffer_read_from(reading);
    frame_image blended =
        temporal_aa_blend(&renderer->antialiasing, frm, (frame_image){.texture = copies[0]}, false);
    glm_vec2_zero(frm->jitter_px);
    state_use_target(frm->gl, target);
    present(frm, blended, GL_NONE);
}

typedef struct draw_call {
    double start_ms;
    draw_target target;
} draw_call;

static draw_call begin_call(scarp_renderer *renderer) {
    frame *frm = &renderer->frm;
    draw_call call = {clock_ms(), state_begin(frm->gl)};
    call.target.viewport = frm->view.viewport;
    GLint samples = 0;
    glGetIntegerv(GL_SAMPLES, &samples);
    frm->is_multisampled = samples > 1;
    frame_targets_resize(frm->targets, frm->gl, call.target.viewport.width_px,
                         call.target.viewport.height_px);
    return call;
}

static void end_call(scarp_renderer *renderer, draw_call call) {
    const frame *frm = &renderer->frm;
    gpu_timers_mark(frm->timers, SCARP_PASS_COUNT);
    state_switch(frm->gl, SWITCH_DEPTH_TEST);
    state_use_depth(frm->gl, depth_test_of(&frm->depth.slices[frm->depth.count - 1], true));
    state_end(frm->gl, call.target);
    renderer->stats.draw_calls = frm->gl->draw_calls;
    renderer->stats.draw_ms += clock_ms() - call.start_ms;
}

/// `is_whole` says that no mesh of the caller's comes before the transparent stage.
static void draw_first(scarp_renderer *renderer, draw_target target, bool is_whole) {
    frame *frm = &renderer->frm;
    renderer->stats.draw_ms = frm->gl->draw_calls = 0;
    bool is_callers =
        renderer->antialiased_number > 0 && renderer->antialiased_number + 1 >= frm->number;
    // A multisampled target cannot be copied, and its samples would not smooth a presented frame.
    // A still picture has no history to smooth it later.
    bool is_still = frm->waits && !temporal_aa_has_history(&renderer->antialiasing, frm);
    renderer->is_antialiased =
        has_own_targets(frm) && !is_callers &&
        (frm->is_multisampled || (renderer->antialiases && (is_whole || is_still)));
    glm_vec2_zero(frm->jitter_px);
    if (is_callers || (renderer->antialiases && !frm->is_multisampled && !is_still)) {
        temporal_aa_jitter(&renderer->antialiasing, false, frm->jitter_px);
    }
    draw_frame(renderer, frm, target, is_whole ? STAGE_COUNT : STAGE_TRANSPARENT,
               renderer->is_antialiased);
}

static void draw_last(scarp_renderer *renderer, draw_target target, bool is_whole) {
    const frame *frm = &renderer->frm;
    if (is_full(frm) && !is_whole) {
        state_use_target(frm->gl, target);
        draw_stages(renderer, frm, STAGE_TRANSPARENT, STAGE_COUNT);
    }
    if (renderer->antialiases && !renderer->is_antialiased && !frm->is_multisampled) {
        antialias_target(renderer, target);
    }
}

void scarp_renderer_draw_opaque(scarp_renderer *renderer) {
    if (is_ready(renderer)) {
        draw_call call = begin_call(renderer);
        draw_first(renderer, call.target, false);
        end_call(renderer, call);
    }
}

void scarp_renderer_draw_transparent(scarp_renderer *renderer) {
    if (is_ready(renderer)) {
        draw_call call = begin_call(renderer);
        draw_last(renderer, call.target, false);
        end_call(renderer, call);
    }
}

void scarp_renderer_draw(scarp_renderer *renderer) {
    if (is_ready(renderer)) {
        draw_call call = begin_call(renderer);
        bool is_whole = !renderer->frm.no_clear; // Or else the caller's meshes may be there.
        draw_first(renderer, call.target, is_whole);
        draw_last(renderer, call.target, is_whole);
        end_call(renderer, call);
    }
}

scarp_status scarp_renderer_antialias(scarp_renderer *renderer, scarp_error *error) {
    if (!is_ready(renderer) || renderer->frm.view.orthographic_m > 0 || renderer->antialiases) {
        return SCARP_OK;
    }
    draw_call call = begin_call(renderer);
    if (!renderer->frm.is_multisampled) {
        renderer->antialiased_number = renderer->frm.number;
        antialias_target(renderer, call.target);
    }
    end_call(renderer, call);
    return renderer->frm.is_multisampled
               ? fail(error, SCARP_BAD_ARGUMENT,
                      "the framebuffer is multisampled; resolve its colour and depth first")
               : scarp_renderer_check(renderer, error);
}

scarp_status scarp_renderer_check(scarp_renderer *renderer, scarp_error *error) {
    return renderer ? program_cache_finish(renderer->gl.programs, error) : SCARP_OK;
}

int scarp_renderer_slice_count(const scarp_renderer *renderer) {
    return is_ready(renderer) ? renderer->frm.depth.count : 0;
}

void scarp_renderer_use_slice(scarp_renderer *renderer, int slice, float matrix[16]) {
    mat4 to_clip = GLM_MAT4_ZERO_INIT;
    if (slice >= 0 && slice < scarp_renderer_slice_count(renderer)) {
        const frame *frm = &renderer->frm;
        depth_matrix(&frm->depth.slices[slice], &frm->view, frm->jitter_px, to_clip);
        state_forget(frm->gl);
        state_switch(frm->gl, SWITCH_DEPTH_TEST);
        state_use_depth(frm->gl, depth_test_of(&frm->depth.slices[slice], true));
    }
    memcpy(matrix, to_clip, sizeof to_clip);
}

const char *scarp_lighting_glsl(void) {
    return shader_text("shading/lighting.glsl");
}

bool scarp_renderer_use_lighting(scarp_renderer *renderer, unsigned program) {
    if (!is_ready(renderer) || !is_full(&renderer->frm) || !program) {
        return false;
    }
    glUseProgram(program);
    program_attach_lighting(program);
    state_forget(&renderer->gl);
    full_shading_bind_lighting(renderer->full, &renderer->gl);
    state_flush(&renderer->gl);
    return true;
}

void scarp_renderer_cast_shadows(scarp_renderer *renderer,
                                 void (*draw)(void *user, const float matrix[16]), void *user) {
    if (is_ready(renderer) && is_full(&renderer->frm) && draw) {
        draw_target target = state_begin(&renderer->gl);
        full_shading_cast_shadows(renderer->full, &renderer->gl, draw, user);
        state_end(&renderer->gl, target);
    }
}

void scarp_renderer_read_depth(scarp_renderer *renderer, float *depth_m) {
    if (is_ready(renderer) && depth_m) {
        depth_read_m(&renderer->frm.depth, &renderer->frm.view, depth_m);
    }
}
