#include "gl/depth.h"

#include "gl/uniforms.h"

#include <glad/gl.h>

#define NEAR_M 0.05F
#define LEAST_FAR_M 5e4

/// The far slice starts a little inside the near one, so that no pixel falls between them.
#define OVERLAP 0.99F

depth_slices depth_slices_make(const projection *view, double farthest_m) {
    if (view->orthographic_m > 0) {
        return (depth_slices){{{0, (float)farthest_m + 2 * view->orthographic_m, 0, 1}}, 1};
    }
    if (GLAD_GL_ARB_clip_control) {
        return (depth_slices){{{NEAR_M, INFINITY, 0, 1}}, 1};
    }
    // A power of two, so that the slices hardly ever change while the eye moves.
    float far_m = (float)exp2(ceil(log2(fmax(1.1 * farthest_m, LEAST_FAR_M))));
    float split_m = sqrtf(NEAR_M * far_m);
    return (depth_slices){{{NEAR_M, split_m, 0.5F, 1}, {OVERLAP * split_m, far_m, 0, 0.5F}}, 2};
}

void depth_fit_clip_range(const mat4 matrix, mat4 out) {
    glm_mat4_copy((vec4 *)matrix, out);
    for (int column = 0; column < 4 && !GLAD_GL_ARB_clip_control; column++) {
        out[column][2] = 2 * out[column][2] - out[column][3];
    }
}

void depth_matrix(const depth_slice *own, const projection *view, const vec2 jitter_px,
                  mat4 matrix) {
    // Clip z is `slope * depth + offset`. Clip w is the depth, or in an orthographic view fixed.
    float fixed_w = view->orthographic_m;
    float w_slope = fixed_w > 0 ? 0.0F : 1.0F;
    float slope = 0;
    float offset = own->near_m;
    if (fixed_w > 0) {
        slope = (GLAD_GL_ARB_clip_control ? -1.0F : -2.0F) * fixed_w / own->far_m;
        offset = fixed_w;
    } else if (!GLAD_GL_ARB_clip_control) {
        double length_m = (double)own->far_m - own->near_m;
        slope = (float)(-((double)own->far_m + own->near_m) / length_m);
        offset = (float)(2.0 * own->far_m * own->near_m / length_m);
    }

    vec3 rows[3];
    projection_rows(view, rows);
    for (int axis = 0; axis < 3; axis++) {
        glm_vec4_copy(
            (vec4){rows[0][axis], rows[1][axis], rows[2][axis] * slope, rows[2][axis] * w_slope},
            matrix[axis]);
    }
    glm_vec4_copy((vec4){0, 0, offset, fixed_w}, matrix[3]);
    for (int column = 0; column < 4; column++) {
        for (int i = 0; i < 2; i++) {
            const double *edges = view->edges[i];
            double middle = 0.5 * (edges[0] + edges[1]) + jitter_px[i] * projection_pixel(view, i);
            matrix[column][i] = (float)(2 * (matrix[column][i] - middle * matrix[column][3]) /
                                        (edges[1] - edges[0]));
        }
    }
}

void depth_set_uniforms(gl_state *gl, const depth_slices *all) {
    float lines[2][2] = {{0}};
    for (int i = 0; i < all->count && all->slices[i].near_m > 0; i++) {
        const depth_slice *own = &all->slices[i];
        lines[i][0] = (1 / own->near_m - 1 / own->far_m) / (own->high - own->low);
        lines[i][1] = 1 / own->far_m - lines[i][0] * own->low;
    }
    set_vec4s(gl, "u_depth_lines", 1, lines[0]);
    set_float(gl, "u_depth_split", all->slices[0].low);
}

static float to_m(const depth_slices *all, const projection *view, float stored) {
    if (!(stored > 0)) {
        return 0;
    }
    if (view->orthographic_m > 0) {
        return (1 - stored) * all->slices[0].far_m;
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
static void read_stored(scarp_rect rect, float *stored) {
    int right_px = rect.x_px + rect.width_px;
    int top_px = rect.y_px + rect.height_px;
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
        glRenderbufferStorage(GL_RENDERBUFFER, depth_format(), right_px, top_px);
        glGenFramebuffers(1, &copy);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, copy);
        glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                  buffer);
        glDrawBuffer(GL_NONE);
        glDisable(GL_SCISSOR_TEST);
        glBlitFramebuffer(0, 0, right_px, top_px, 0, 0, right_px, top_px, GL_DEPTH_BUFFER_BIT,
                          GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, copy);
        glReadBuffer(GL_NONE);
    }
    glReadPixels(rect.x_px, rect.y_px, rect.width_px, rect.height_px, GL_DEPTH_COMPONENT, GL_FLOAT,
                 stored);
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
    read_stored(view->viewport, depth_m);
    for (size_t i = 0; i < (size_t)view->viewport.width_px * (size_t)view->viewport.height_px;
         i++) {
        depth_m[i] = to_m(all, view, depth_m[i]);
    }
}
