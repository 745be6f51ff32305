// The two steps from one level of invented detail to the next: upsampling, and displacement.
#pragma once

#include "world/procedural/noise.h"

/// `value` within `limit` of zero. NaN gives zero.
LANE_INLINE floats clamp_symmetric(floats value, float limit) {
    return select_equal(value, value, clamp(value, -limit, limit), splat(0));
}

/// The cubic through four samples, halfway between the middle two: the four-point scheme of Dyn,
/// Levin and Gregory. It is a straight line beside no-data, and on a lake, which would otherwise
/// ripple.
LANE_INLINE floats midpoint(const float *second, ptrdiff_t step, float limit_m) {
    floats a = load(second - step);
    floats b = load(second);
    floats c = load(second + step);
    floats d = load(second + 2 * step);
    floats unevenness = lane_abs(b - c) + lane_min(lane_abs(a - b), lane_abs(d - c));
    floats bend = clamp_symmetric(((b - a) + (c - d)) * 0.0625F, limit_m);
    return (b + c) * 0.5F + select_equal(unevenness, splat(0), splat(0), bend);
}

LANE_KERNEL void upsample(const upsample_job *job) {
    ptrdiff_t stride = job->cols + 3;
    ptrdiff_t fine_stride = 2 * (ptrdiff_t)job->cols;
    float limit_m = job->limit_m;
    for (ptrdiff_t i = 0; i < stride * job->rows; i += LANES) {
        store(job->between + i, midpoint(job->coarse + stride + i, stride, limit_m));
    }
    for (int row = 0; row < job->rows; row++) {
        const float *north = job->coarse + (row + 1) * stride + 1;
        const float *between = job->between + row * stride + 1;
        float *fine = job->fine + row * fine_stride * 2;
        for (ptrdiff_t i = 0; i < job->cols; i += LANES) {
            store_interleaved(fine + 2 * i, load(north + i), midpoint(north + i, 1, limit_m));
        }
        for (ptrdiff_t i = 0; i < job->cols; i += LANES) {
            // A cell's centre is held near the diagonal that the coarser level's mesh has there.
            floats odd = from_signed((lane_indices() + (uint32_t)(i + row + job->parity)) & 1U);
            floats diagonal =
                0.5F * select_equal(odd, splat(0), load(north + i) + load(north + stride + i + 1),
                                    load(north + i + 1) + load(north + stride + i));
            floats centre = midpoint(between + i, 1, limit_m);
            store_interleaved(fine + fine_stride + 2 * i, load(between + i),
                              diagonal + clamp_symmetric(centre - diagonal, limit_m));
        }
    }
}

/// From 0 on level ground, through hummocks on soil, to 1 on a wall. Rock starts at about 30
/// degrees. It needs more as it steepens, as what is added upward then runs along the face.
LANE_INLINE floats roughness(floats slope) {
    floats rock = smoothstep(clamp(slope * 2.0F - 0.9F, 0, 1));
    return clamp(slope * 0.4F, 0, 0.07F) + rock * clamp(slope * 0.42F, 0, 0.93F);
}

LANE_KERNEL void displace(const displace_job *shared) {
    const displace_job job = *shared;
    for (int row = 0; row < job.rows; row++) {
        uints z = lane_indices() * 0U + (job.z + (uint32_t)row);
        for (int i = 0; i < job.cols; i += LANES) {
            const float *smooth = job.smooth + row * job.stride + i;
            floats dx = (load(smooth + 1) - load(smooth - 1)) * job.per_two_x_m;
            floats dz = (load(smooth + job.stride) - load(smooth - job.stride)) * job.per_two_z_m;
            floats slope = lane_sqrt(dx * dx + dz * dz);
            floats bump =
                gradient_noise(&job.grid, lane_indices() + (job.x + (uint32_t)i), z).value;
            bump = clamp(0.55F - 3.0F * lane_abs(bump), -1, 1); // Folded into sharp edges.
            store(job.rough + (ptrdiff_t)row * job.cols + i,
                  load(smooth) + bump * roughness(slope) * job.relief_m);
        }
    }
}
