#include "world/analysis/sun_hours.h"

#include "base/angles.h"
#include "base/curvature.h"
#include "world/analysis/sweep.h"
#include "world/height_boxes.h"

#include <scarp/look.h>
#include <stdlib.h>
#include <string.h>

enum {
    STEPS_PER_HOUR = 6,
    SHADOW_CELLS = 128, ///< From this far, a ridge is placed to about a minute of the sun's way.
    BLOCK_SIDE = 256,   ///< What is lit at once stays in the processor's cache.
};

/// Sweeps the light of one moment over the target, whose middle the observer is at.
static void light_target(const scarp_observer *middle, const sweep_target *target, scarp_vec3 sun,
                         double low_m) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(middle->heights, target->level);
    scarp_area area_m = area_of_box(box_grow(target->box, 1), spacing_m);
    double yaw_rad = (yaw_deg_of(sun) + 180) * RADIANS_PER_DEGREE;
    double half_length_m = 0;
    double half_width_m = 0;
    for (int i = 0; i < 4; i++) {
        scarp_vec3 corner_m = scarp_globe_to_drawn(
            &middle->location.globe,
            (scarp_vec3){(i % 2 ? area_m.max.x : area_m.min.x) - middle->eye_m.x, 0,
                         (i / 2 ? area_m.max.z : area_m.min.z) - middle->eye_m.z});
        half_length_m =
            fmax(half_length_m, fabs(corner_m.x * sin(yaw_rad) - corner_m.z * cos(yaw_rad)));
        half_width_m =
            fmax(half_width_m, fabs(corner_m.x * cos(yaw_rad) + corner_m.z * sin(yaw_rad)));
    }
    double drop_per_m = curvature_of(&middle->location.globe).terms.drop_per_m;
    double slope = fmin(tan(pitch_deg_of(sun) * RADIANS_PER_DEGREE), 100);
    // Where the line toward the sun is over all ground: the root of drop d^2 + slope d = relief.
    double reach_m =
        2 * MOST_RELIEF_M / (slope + sqrt(slope * slope + 4 * drop_per_m * MOST_RELIEF_M));
    // A shadow that passes under all of the target does not matter, and a sun under the level is
    // hidden at least by the horizon of the plain.
    double least_m = low_m - (fabs(slope) + drop_per_m * half_length_m) * half_length_m - 1;
    least_m = slope < 0
                  ? fmax(least_m, fmin(middle->plain_m, low_m) + slope * slope / (4 * drop_per_m))
                  : least_m;
    double spread_m = fmin(spacing_m.x, spacing_m.z);
    double gaps = 2 * half_width_m / spread_m;
    for (int gap = 0; gap < gaps; gap += MOST_RAYS - 2) {
        int count = (int)fmin(gaps - gap + 2, MOST_RAYS);
        ray_bundle light = {count,
                            yaw_rad,
                            spread_m,
                            -fmin(reach_m, LONGEST_SIGHT_M) - half_length_m - count * spread_m,
                            half_length_m,
                            .is_sunlight = true,
                            .sun_tangent = slope,
                            .offset_m = (gap + (count - 1) / 2.0) * spread_m - half_width_m,
                            .cells = SHADOW_CELLS,
                            .target = target};
        for (int ray = 0; ray < count; ray++) {
            light.rises[ray] = (float)least_m;
        }
        sweep(middle, &light, NULL);
    }
}

/// `hours` starts as the block's heights.
static void fill_block(const scarp_analysis_desc *desc, const sweep_target *target, float *hours) {
    int64_t count = box_area(target->box);
    float low_m = INFINITY;
    for (int64_t i = 0; i < count; i++) {
        low_m = hours[i] < low_m ? hours[i] : low_m;
        hours[i] = isnan(hours[i]) ? NAN : 0;
    }
    if (isinf(low_m)) {
        return;
    }
    const scarp_source *heights = desc->observer.heights;
    scarp_area area_m = area_of_box(target->box, scarp_source_spacing_m(heights, target->level));
    scarp_vec2 at_m = {(area_m.min.x + area_m.max.x) / 2, (area_m.min.z + area_m.max.z) / 2};
    scarp_observer middle = {heights,
                             {at_m.x, 0, at_m.z},
                             .has_sea = desc->observer.has_sea,
                             .plain_m = desc->observer.plain_m};
    bool is_on_earth = desc->locate && desc->locate(desc->user, at_m, &middle.location);
    scarp_look look = {.has_place = is_on_earth,
                       .latitude_deg = middle.location.place.latitude_deg,
                       .longitude_deg = middle.location.place.longitude_deg,
                       .north_yaw_deg = middle.location.north_yaw_deg,
                       .utc_s = desc->utc_s};
    double midnight_s = desc->utc_s - 3600 * scarp_look_sky(&look).time_h;
    double drop_per_m = curvature_of(&middle.location.globe).terms.drop_per_m;
    double deepest_dip =
        2 * sqrt(drop_per_m * MOST_RELIEF_M) +
        drop_per_m * hypot(area_m.max.x - area_m.min.x, area_m.max.z - area_m.min.z);
    for (int step = 0; step < 24 * STEPS_PER_HOUR; step++) {
        look.time_h = (step + 0.5) / STEPS_PER_HOUR;
        look.utc_s = desc->utc_s != 0 ? midnight_s + 3600 * look.time_h : 0;
        scarp_vec3 sun = scarp_look_sky(&look).sun;
        if (sun.y > -deepest_dip) {
            memset(target->is_clear, 0, (size_t)count * sizeof *target->is_clear);
            light_target(&middle, target, sun, low_m);
#pragma omp simd
            for (int64_t i = 0; i < count; i++) {
                hours[i] += target->is_clear[i] * (1.0F / STEPS_PER_HOUR);
            }
        }
    }
}

void sun_hours_fill(const scarp_analysis_desc *desc, int level, scarp_box box, float *hours) {
    const size_t most = (size_t)BLOCK_SIDE * BLOCK_SIDE;
    float *own = malloc(2 * most * sizeof *own);
    for (int64_t i = 0; !own && i < box_area(box); i++) {
        hours[i] = NAN;
    }
    for (int64_t z = box.min.z; own && z < box.max.z; z += BLOCK_SIDE) {
        for (int64_t x = box.min.x; x < box.max.x; x += BLOCK_SIDE) {
            scarp_box block =
                box_intersect(box, (scarp_box){{x, z}, {x + BLOCK_SIDE, z + BLOCK_SIDE}});
            read_padded(desc->observer.heights, level, block, own);
            fill_block(desc, &(sweep_target){level, block, own + most}, own);
            copy_heights(hours, box, own, block);
        }
    }
    free(own);
}
