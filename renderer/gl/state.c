#include "gl/state.h"

#include "base/software_driver.h"
#include "base/status.h"

#include <string.h>

enum { TEXTURE_UNITS = 16, CLIP_DISTANCES = 8 };

static GLADapiproc find_function(void *user, const char *name) {
    void *(*const *get_proc)(const char *) = user;
    void *address = (*get_proc)(name);
    GLADapiproc function;
    memcpy(&function, &address, sizeof function);
    return function;
}

scarp_status state_load_gl(void *(*get_proc)(const char *name), scarp_error *error) {
    int version = gladLoadGLUserPtr(find_function, (void *)&get_proc);
    if (version == 0 && glGetString && glGetString(GL_VERSION)) {
        return fail(error, SCARP_NO_MEMORY, "not enough memory to load OpenGL");
    }
    if (version == 0) {
        return fail(error, SCARP_UNSUPPORTED, "no OpenGL context is current on this thread");
    }
    if (version < GLAD_MAKE_VERSION(4, 1)) {
        return fail(error, SCARP_UNSUPPORTED, "OpenGL 4.1 is needed, and this context has %d.%d",
                    GLAD_VERSION_MAJOR(version), GLAD_VERSION_MINOR(version));
    }
    return SCARP_OK;
}

bool state_is_software(void) {
    return is_software_driver((const char *)glGetString(GL_RENDERER));
}

void state_reset(void) {
    const GLenum switches[] = {GL_BLEND,
                               GL_COLOR_LOGIC_OP,
                               GL_CULL_FACE,
                               GL_DEPTH_CLAMP,
                               GL_DEPTH_TEST,
                               GL_FRAMEBUFFER_SRGB,
                               GL_POLYGON_OFFSET_FILL,
                               GL_SCISSOR_TEST,
                               GL_PRIMITIVE_RESTART,
                               GL_RASTERIZER_DISCARD,
                               GL_STENCIL_TEST,
                               GL_SAMPLE_ALPHA_TO_COVERAGE};
    for (size_t i = 0; i < sizeof switches / sizeof switches[0]; i++) {
        glDisable(switches[i]);
    }
    for (GLenum i = 0; i < CLIP_DISTANCES; i++) {
        glDisable(GL_CLIP_DISTANCE0 + i);
    }
    glProvokingVertex(GL_LAST_VERTEX_CONVENTION);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glFrontFace(GL_CCW);
    glCullFace(GL_BACK);
    for (GLuint unit = 0; unit < TEXTURE_UNITS; unit++) {
        glBindSampler(unit, 0);
    }
    glActiveTexture(GL_TEXTURE0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void state_reset_unpack(GLint alignment) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    const GLenum settings[] = {GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES,
                               GL_UNPACK_SKIP_ROWS,  GL_UNPACK_SKIP_PIXELS,  GL_UNPACK_SWAP_BYTES};
    for (size_t i = 0; i < sizeof settings / sizeof settings[0]; i++) {
        glPixelStorei(settings[i], 0);
    }
    glPixelStorei(GL_UNPACK_ALIGNMENT, alignment);
}

state_target state_save_target(void) {
    state_target saved = {0};
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &saved.framebuffer);
    glGetIntegerv(GL_VIEWPORT, saved.viewport);
    return saved;
}

void state_restore_target(const state_target *saved) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)saved->framebuffer);
    glViewport(saved->viewport[0], saved->viewport[1], saved->viewport[2], saved->viewport[3]);
}
