#include "post/present.h"

#include "gl/uniforms.h"

const program_desc PRESENT_PROGRAM = {"gl/fullscreen.vert", "post/present.frag",
                                      .variants = {WITH_TONE_MAP},
                                      .samplers = {{"u_frame", UNIT_LIGHT}}};

void present(const frame *frm, frame_image image, GLenum depth_test) {
    gl_state *gl = frm->gl;
    state_use_program(gl, &PRESENT_PROGRAM, image.needs_tone_map ? WITH_TONE_MAP : 0);
    state_bind_block(gl, BLOCK_SCENE);
    bind_texture(gl, UNIT_LIGHT, image.texture);
    bind_texture(gl, UNIT_DEPTH, frm->targets->textures[FRAME_DEPTH]);
    // It stays under half a step, so that a flat colour is left as it is.
    set_float(gl, "u_dither", frm->is_linear ? 0 : 0.7);
    state_switch(gl, depth_test ? SWITCH_DEPTH_TEST : 0);
    if (depth_test) {
        state_use_depth(gl, (depth_state){depth_test, true, 0, 1});
        state_draw_fullscreen(gl);
    } else {
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
        state_draw_fullscreen(gl);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    }
}
