#include "clipmap/piece.h"

#include "base/box.h"
#include "base/source_calls.h"

/// How steep the ground may be between two texels of a source that cannot say.
#define CAUTIOUS_SLOPE 4

/// A height beyond this is taken as no data, which keeps all arithmetic on heights finite.
#define MAX_HEIGHT_M 1e9F

size_t piece_bytes(const scarp_regions *wrapped) {
    int64_t texels = 0;
    for (int i = 0; i < wrapped->count; i++) {
        texels += box_area(wrapped->regions[i].world);
    }
    return (size_t)texels * TEXEL_BYTES;
}

/// Asked here and not by the frame, since a source may have to read a disk to answer.
static float error_of(const scarp_source *source, int level, scarp_box box) {
    if (level == source->finest_level) {
        return 0;
    }
    scarp_box with_cells = box_intersect(box_grow(box, 1), scarp_source_extent(source, level));
    scarp_range range;
    if (source->range && source->range(source->user, level, with_cells, &range) &&
        range.error_m >= 0 && range.error_m < MAX_HEIGHT_M) {
        return range.error_m;
    }
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, level);
    return CAUTIOUS_SLOPE * (float)fmax(spacing_m.x, spacing_m.z);
}

static void void_absurd_heights(float *heights_m, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        heights_m[i] = fabsf(heights_m[i]) < MAX_HEIGHT_M ? heights_m[i] : NAN;
    }
}

void piece_fill(piece *output, const scarp_source *source, bool are_heights, int ready_level) {
    void *texels = output->texels;
    for (int i = 0; i < output->wrapped.count; i++) {
        scarp_box box = output->wrapped.regions[i].world;
        if (ready_level > output->level) {
            source_fill_stand_in(source, are_heights, output->level, box, ready_level, texels);
        } else {
            source->fill(source->user, output->level, box, texels);
        }
        if (are_heights) {
            void_absurd_heights(texels, box_area(box));
        }
        if (are_heights && ready_level == output->level) {
            output->error_m = fmaxf(output->error_m, error_of(source, output->level, box));
        }
        texels = (unsigned char *)texels + box_area(box) * TEXEL_BYTES;
    }
}
