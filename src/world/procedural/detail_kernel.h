// The two steps from one level of invented detail to the next: doubling, and roughening.
#pragma once

#include "world/procedural/noise.h"

/// `value` within `limit` of zero. NaN gives zero.
LANE_INLINE floats limited(floats value, float limit) {
    return if_equal(value, value, clamp(value, -limit, limit), splat(0));
}

/// The cubic through four samples, halfway between the middle two: the four-point scheme of Dyn,
/// Levin and Gregory. It is a straight line beside no-data, and on a lake, which would else ripple.
LANE_INLINE floats midpoint(const float *second, ptrdiff_t step, float limit_m) {
    floats a = load(second - step);
    floats b = load(second);
    floats c = load(second + step);
    floats d = load(second + 2 * step);
    floats unevenness = magnitude(b - c) + lesser(magnitude(a - b), magnitude(d - c));
    floats bend = limited(((b - a) + (c - d)) * 0.0625F, limit_m);
    return (b + c) * 0.5F + if_equal(unevenness, splat(0), splat(0), bend);
}

LANE_KERNEL void double_grid(const doubling *job) {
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
            store_in_turns(fine + 2 * i, load(north + i), midpoint(north + i, 1, limit_m));
        }
        for (ptrdiff_t i = 0; i < job->cols; i += LANES) {
            // A cell's centre is held near the diagonal that the coarser level's mesh has there.
            floats odd = from_signed((lane_numbers() + (uint32_t)(i + row + job->parity)) & 1U);
            floats diagonal =
                0.5F * if_equal(odd, splat(0), load(north + i) + load(north + stride + i + 1),
                                load(north + i + 1) + load(north + stride + i));
            floats centre = midpoint(between + i, 1, limit_m);
            store_in_turns(fine + fine_stride + 2 * i, load(between + i),
                           diagonal + limited(centre - diagonal, limit_m));
        }
    }
}

/// From 0 on level ground, through hummocks on soil, to 1 on a wall. Rock starts at about 30
/// degrees. It needs more as it steepens, as what is added upward then runs along the face.
LANE_INLINE floats relief_share(floats slope) {
    floats rock = ease(clamp(slope * 2.0F - 0.9F, 0, 1));
    return clamp(slope * 0.4F, 0, 0.07F) + rock * clamp(slope * 0.42F, 0, 0.93F);
}

LANE_KERNEL void roughen_grid(const roughening *shared) {
    const roughening job = *shared;
    for (int row = 0; row < job.rows; row++) {
        uints z = lane_numbers() * 0U + (job.z + (uint32_t)row);
        for (int i = 0; i < job.cols; i += LANES) {
            const float *smooth = job.smooth + row * job.stride + i;
            floats dx = (load(smooth + 1) - load(smooth - 1)) * job.per_two_x_m;
            floats dz = (load(smooth + job.stride) - load(smooth - job.stride)) * job.per_two_z_m;
            floats slope = root(dx * dx + dz * dz);
            floats bump = noise(&job.grid, lane_numbers() + (job.x + (uint32_t)i), z).value;
            bump = clamp(0.55F - 3.0F * magnitude(bump), -1, 1); // Folded into sharp edges.
            store(job.rough + (ptrdiff_t)row * job.cols + i,
                  load(smooth) + bump * relief_share(slope) * job.relief_m);
        }
    }
}
