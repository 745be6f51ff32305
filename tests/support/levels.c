#include "support/levels.h"

#include "base/box.h"
#include "support/test.h"

#include <glad/gl.h>
#include <stdlib.h>

static void assert_level_matches(const scarp_level_info *info, const scarp_source *source) {
    int64_t size = info->bounds.size_texels;
    float *stored = malloc((size_t)(size * size) * sizeof *stored);
    float *expected = malloc((size_t)box_area(info->valid) * sizeof *expected);
    if (!stored || !expected) {
        fail_msg("out of memory");
    }
    glBindTexture(GL_TEXTURE_2D, info->texture);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_FLOAT, stored);
    source->fill(source->user, info->level, info->valid, expected);
    const float *next = expected;
    for (int64_t z = info->valid.min.z; z < info->valid.max.z; z++) {
        for (int64_t x = info->valid.min.x; x < info->valid.max.x; x++, next++) {
            float got = stored[floor_mod(z, size) * size + floor_mod(x, size)];
            if (got != *next && !(isnan(got) && isnan(*next))) {
                fail_msg("level %d, texel %lld,%lld is %g, not %g", info->level, (long long)x,
                         (long long)z, got, *next);
            }
        }
    }
    free(expected);
    free(stored);
}

int64_t assert_levels_match(const scarp_renderer *renderer, const scarp_source *source) {
    int64_t compared = 0;
    scarp_level_info info;
    for (int index = 0; scarp_renderer_level(renderer, index, &info); index++) {
        if (info.active && !box_is_empty(info.valid)) {
            assert_level_matches(&info, source);
            compared += box_area(info.valid);
        }
    }
    return compared;
}
