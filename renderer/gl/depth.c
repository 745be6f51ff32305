#include "gl/depth.h"

#include <glad/gl.h>

#define NEAR_M 0.05F
#define LEAST_FAR_M 5e4

/// The far slice starts a little inside the near one, so that no pixel falls between them.
#define OVERLAP 0.99F

depth_slices depth_slices_make(double farthest_m) {
    if (GLAD_GL_ARB_clip_control) {
        return (depth_slices){{{NEAR_M, INFINITY, 0, 1}}, 1};
    }
    // A power of two, so that the slices hardly ever change while the eye moves.
    float far_m = (float)exp2(ceil(log2(fmax(1.1 * farthest_m, LEAST_FAR_M))));
    float split_m = sqrtf(NEAR_M * far_m);
    return (depth_slices){{{NEAR_M, split_m, 0.5F, 1}, {OVERLAP * split_m, far_m, 0, 0.5F}}, 2};
}

void depth_use(const depth_slices *all, int slice, const projection *view, mat4 matrix) {
    const depth_slice *own = &all->slices[slice];
    // Clip z is `slope * depth + offset`, and w is the depth.
    float slope = 0;
    float offset = own->near_m;
    if (all->count == 1) {
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    } else {
        double length_m = (double)own->far_m - own->near_m;
        slope = (float)(-((double)own->far_m + own->near_m) / length_m);
        offset = (float)(2.0 * own->far_m * own->near_m / length_m);
    }
    glDepthRange(own->low, own->high);
    glDepthFunc(GL_GREATER);
    glDepthMask(GL_TRUE);
    glEnable(GL_DEPTH_TEST);

    vec3 rows[3];
    projection_rows(view, rows);
    for (int axis = 0; axis < 3; axis++) {
        matrix[axis][0] = rows[0][axis] / view->tan_half_x;
        matrix[axis][1] = rows[1][axis] / view->tan_half_y;
        matrix[axis][2] = rows[2][axis] * slope;
        matrix[axis][3] = rows[2][axis];
    }
    glm_vec4_copy((vec4){0, 0, offset, 0}, matrix[3]);
}

static float to_m(const depth_slices *all, float stored) {
    if (!(stored > 0)) {
        return 0;
    }
    const depth_slice *own = &all->slices[stored < all->slices[0].low];
    double share = ((double)stored - own->low) / (own->high - own->low);
    return (float)(1 / (share / own->near_m + (1 - share) / own->far_m));
}

/// The format of the depth buffer of the framebuffer that is bound for reading.
static GLenum depth_format(void) {
    const GLenum names[] = {GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE,
                            GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE,
                            GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE};
    GLint values[3] = {0};
    for (int i = 0; i < 3; i++) {
        glGetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, names[i],
                                              &values[i]);
    }
    bool has_stencil = values[1] > 0;
    if (values[2] == GL_FLOAT) {
        return has_stencil ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
    }
    return has_stencil       ? GL_DEPTH24_STENCIL8
           : values[0] == 16 ? GL_DEPTH_COMPONENT16
           : values[0] == 24 ? GL_DEPTH_COMPONENT24
                             : GL_DEPTH_COMPONENT32;
}

/// A multisampled framebuffer object cannot be read, so one sample of each pixel is copied first.
static void read_stored(int width_px, int height_px, float *stored) {
    GLint reading = 0;
    GLint drawing = 0;
    GLint samples = 0;
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &reading);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &drawing);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)reading);
    glGetIntegerv(GL_SAMPLES, &samples);
    GLuint copy = 0;
    GLuint buffer = 0;
    if (reading && samples > 0) {
        glGenRenderbuffers(1, &buffer);
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorage(GL_RENDERBUFFER, depth_format(), width_px, height_px);
        glGenFramebuffers(1, &copy);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, copy);
        glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                  buffer);
        glDrawBuffer(GL_NONE);
        glDisable(GL_SCISSOR_TEST);
        glBlitFramebuffer(0, 0, width_px, height_px, 0, 0, width_px, height_px, GL_DEPTH_BUFFER_BIT,
                          GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, copy);
        glReadBuffer(GL_NONE);
    }
    glReadPixels(0, 0, width_px, height_px, GL_DEPTH_COMPONENT, GL_FLOAT, stored);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)reading);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)drawing);
    glDeleteFramebuffers(1, &copy);
    glDeleteRenderbuffers(1, &buffer);
}

void depth_read_m(const depth_slices *all, const projection *view, float *depth_m) {
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 0);
    glPixelStorei(GL_PACK_SKIP_ROWS, 0);
    read_stored(view->width_px, view->height_px, depth_m);
    for (size_t i = 0; i < (size_t)view->width_px * (size_t)view->height_px; i++) {
        depth_m[i] = to_m(all, depth_m[i]);
    }
}
