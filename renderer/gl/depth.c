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

void depth_read_m(const depth_slices *all, const projection *view, float *depth_m) {
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 0);
    glPixelStorei(GL_PACK_SKIP_ROWS, 0);
    glReadPixels(0, 0, view->width_px, view->height_px, GL_DEPTH_COMPONENT, GL_FLOAT, depth_m);
    for (size_t i = 0; i < (size_t)view->width_px * (size_t)view->height_px; i++) {
        depth_m[i] = to_m(all, depth_m[i]);
    }
}
