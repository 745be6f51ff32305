#include "support/gl.h"

#include <stdlib.h>
#include <string.h>

static context shared_context;
static target shared_target;
static int error_count;

static void GLAD_API_PTR on_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                    GLsizei length, const GLchar *message, const void *user) {
    (void)source, (void)id, (void)severity, (void)length, (void)user;
    if (type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR ||
        type == GL_DEBUG_TYPE_DEPRECATED_BEHAVIOR) {
        print_error("GL: %s\n", message);
        error_count++;
    }
}

int gl_tests_open(void **state) {
    (void)state;
    scarp_error error;
    if (!context_open(&shared_context, &(context_desc){.debug = true}, &error)) {
        print_error("%s\n", error.message);
        return -1;
    }
    if (GLAD_GL_KHR_debug) {
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        glDebugMessageCallback(on_message, NULL);
    }
    return 0;
}

int gl_tests_close(void **state) {
    (void)state;
    target_destroy(&shared_target);
    context_close(&shared_context);
    return 0;
}

int gl_test_take_errors(void) {
    GLenum code = glGetError();
    if (code != GL_NO_ERROR && error_count == 0) {
        print_error("GL: error 0x%x\n", code);
        error_count++;
    }
    int count = error_count;
    error_count = 0;
    return count;
}

int gl_test_check(void **state) {
    (void)state;
    return gl_test_take_errors() == 0 ? 0 : -1;
}

scarp_renderer *gl_test_renderer(scarp_renderer_desc desc, scarp_error *error) {
    const char *mesh = getenv("SCARP_TEST_MESH");
    if (desc.mesh == SCARP_MESH_AUTO) {
        desc.mesh = mesh && strcmp(mesh, "gpu") == 0 ? SCARP_MESH_GPU : SCARP_MESH_CPU;
    }
    desc.get_proc = SDL_GL_GetProcAddress;
    scarp_renderer *renderer = scarp_renderer_create(&desc, error);
    // The baseline lacks it, but Mesa cannot hide it.
    GLAD_GL_ARB_multi_bind = GLAD_GL_ARB_multi_bind && GLAD_GL_ARB_clip_control;
    return renderer;
}

void gl_test_target(int width_px, int height_px) {
    scarp_error error;
    if (!target_use(&shared_target, width_px, height_px, &error)) {
        fail_msg("%s", error.message);
    }
}

GLuint gl_test_multisampled(void) {
    static const GLenum formats[2] = {GL_RGBA8, GL_DEPTH_COMPONENT32F};
    GLuint framebuffer = 0;
    GLuint buffers[2];
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(2, buffers);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, formats[i], shared_target.width_px,
                                         shared_target.height_px);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, buffers[i]);
    }
    // A framebuffer that is not bound keeps what is attached to it.
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDeleteRenderbuffers(2, buffers);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

void gl_test_resolve(GLuint multisampled) {
    int width_px = shared_target.width_px;
    int height_px = shared_target.height_px;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, multisampled);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, shared_target.framebuffer);
    glBlitFramebuffer(0, 0, width_px, height_px, 0, 0, width_px, height_px, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, shared_target.framebuffer);
    glDeleteFramebuffers(1, &multisampled);
}
