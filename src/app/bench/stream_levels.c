#include "app/bench/stream_levels.h"

#include "base/box.h"
#include "base/clock.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

static size_t window_bytes(const stream_levels *levels) {
    return texel_box_bytes(STREAM_FORMATS[levels->config->format],
                           scarp_bounds_window(&levels->bounds[0]));
}

static uint64_t level_seed(const stream_levels *levels, int level) {
    return stream_hash(stream_hash(levels->seed) + (uint64_t)level);
}

static void send_region(stream_levels *levels, int level, scarp_region region, stream_work work,
                        stream_step *step) {
    texel_format format = STREAM_FORMATS[levels->config->format];
    scarp_box rect = region.texture;
    void *lent =
        work & WORK_UPLOAD ? uploader_acquire(levels->up, texel_box_bytes(format, rect)) : NULL;
    void *texels = lent ? lent : levels->texels;
    if (work & WORK_PRODUCE) {
        double start_ms = clock_ms();
        stream_fill(levels->config->format, level_seed(levels, level), region.world, texels);
        step->produce_ms += clock_ms() - start_ms;
    }
    if (work & WORK_UPLOAD) {
        uploader_write(levels->up, &levels->textures[level], rect, texels);
        uploader_release(levels->up, texels);
    }
    int64_t corners = rect.min.x | rect.min.z << 16 | rect.max.x << 32;
    levels->digest = stream_hash(levels->digest ^ (uint64_t)corners) + (uint64_t)rect.max.z;
    step->counts.regions++;
}

/// Cuts a region along the texture's grid of tiles. Without tiles the texture is one cell.
static void send_tiles(stream_levels *levels, int level, scarp_region region, stream_work work,
                       stream_step *step) {
    const stream_case *config = levels->config;
    int64_t side = config->tile_texels ? config->tile_texels : config->size_texels;
    scarp_box rect = region.texture;
    scarp_texel to_world = {region.world.min.x - rect.min.x, region.world.min.z - rect.min.z};
    for (int64_t z = rect.min.z / side * side; z < rect.max.z; z += side) {
        for (int64_t x = rect.min.x / side * side; x < rect.max.x; x += side) {
            scarp_box tile = box_intersect((scarp_box){{x, z}, {x + side, z + side}}, rect);
            scarp_box world = {{tile.min.x + to_world.x, tile.min.z + to_world.z},
                               {tile.max.x + to_world.x, tile.max.z + to_world.z}};
            send_region(levels, level, (scarp_region){world, tile}, work, step);
        }
    }
}

/// The regions that came into a level's window: those of up to two strips.
typedef struct new_regions {
    int count;
    scarp_regions of_strip[2];
} new_regions;

static void send_all(stream_levels *levels, const new_regions *regions, stream_work work,
                     stream_step *step) {
    double start_ms = clock_ms();
    if (work & WORK_UPLOAD) {
        uploader_begin(levels->up);
    }
    for (int level = 0; level < levels->config->levels; level++) {
        for (int strip = 0; strip < regions[level].count; strip++) {
            const scarp_regions *wrapped = &regions[level].of_strip[strip];
            for (int i = 0; i < wrapped->count; i++) {
                send_tiles(levels, level, wrapped->regions[i], work, step);
            }
        }
    }
    double written_ms = clock_ms();
    if (work & WORK_UPLOAD) {
        step->counts.sent_bytes = (int64_t)uploader_end(levels->up);
    }
    double end_ms = clock_ms();
    step->upload_ms = end_ms - start_ms - step->produce_ms;
    if (levels->config->method == SCARP_UPLOAD_FULL) { // It sends every level at the end.
        double changed_share = (double)step->counts.changed_levels / levels->config->levels;
        step->unchanged_ms = (end_ms - written_ms) * (1 - changed_share);
    }
}

static void move_windows(stream_levels *levels, new_regions *regions) {
    scarp_texel at = levels->walk.at;
    for (int level = 0; level < levels->config->levels; level++) {
        int64_t scale = INT64_C(1) << level;
        scarp_bounds *bounds = &levels->bounds[level];
        scarp_strips strips = scarp_bounds_move(
            bounds, (scarp_texel){floor_div(at.x, scale), floor_div(at.z, scale)});
        regions[level].count = strips.count;
        for (int i = 0; i < strips.count; i++) {
            regions[level].of_strip[i] = scarp_bounds_wrap(bounds, strips.boxes[i]);
        }
    }
}

stream_step stream_levels_step(stream_levels *levels, stream_work work) {
    stream_step step = {0};
    scarp_bounds before[STREAM_MAX_LEVELS];
    memcpy(before, levels->bounds, sizeof before);
    stream_walk_step(&levels->walk, levels->config);

    new_regions regions[STREAM_MAX_LEVELS] = {0};
    double start_ms = clock_ms();
    move_windows(levels, regions);
    step.bounds_ms = clock_ms() - start_ms;

    // From the windows alone, as a check on the strips and on the uploader's count.
    for (int level = 0; level < levels->config->levels; level++) {
        scarp_box kept = box_intersect(scarp_bounds_window(&before[level]),
                                       scarp_bounds_window(&levels->bounds[level]));
        size_t bytes =
            window_bytes(levels) - texel_box_bytes(STREAM_FORMATS[levels->config->format], kept);
        step.counts.new_bytes += (int64_t)bytes;
        step.counts.changed_levels += bytes > 0;
    }
    send_all(levels, regions, work, &step);
    return step;
}

static int64_t count_differences(const unsigned char *a, const unsigned char *b, int64_t blocks,
                                 size_t block_bytes) {
    int64_t different = 0;
    if (memcmp(a, b, (size_t)blocks * block_bytes) != 0) {
        for (size_t at = 0; at < (size_t)blocks * block_bytes; at += block_bytes) {
            different += memcmp(a + at, b + at, block_bytes) != 0;
        }
    }
    return different;
}

static uint64_t digest_bytes(uint64_t digest, const unsigned char *bytes, size_t count) {
    uint64_t word = 0;
    for (; count >= sizeof word; count -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        digest = (digest << 7 | digest >> 57) + word;
    }
    word = 0;
    memcpy(&word, bytes, count);
    return stream_hash(digest + word);
}

/// Finds each texel by `t mod size`, not by the wrapping under test. `expected` holds a row.
static int64_t count_wrong_texels(const stream_levels *levels, int level, const unsigned char *read,
                                  unsigned char *expected) {
    texel_format format = STREAM_FORMATS[levels->config->format];
    size_t bytes = format.bytes;
    int64_t block = format.block;
    int64_t blocks = levels->config->size_texels / block;
    scarp_box window = scarp_bounds_window(&levels->bounds[level]);
    int64_t seam = floor_mod(window.min.x / block, blocks);
    int64_t wrong = 0;
    for (int64_t z = window.min.z; z < window.max.z; z += block) {
        scarp_box row = {{window.min.x, z}, {window.max.x, z + block}};
        stream_fill(levels->config->format, level_seed(levels, level), row, expected);
        const unsigned char *got = read + (size_t)(floor_mod(z / block, blocks) * blocks) * bytes;
        wrong += count_differences(got + (size_t)seam * bytes, expected, blocks - seam, bytes);
        wrong += count_differences(got, expected + (size_t)(blocks - seam) * bytes, seam, bytes);
    }
    return wrong * block * block;
}

/// A read-back gives one texture, or all the layers of an array.
static size_t read_back_bytes(const stream_levels *levels) {
    const stream_case *config = levels->config;
    return window_bytes(levels) * (size_t)(config->storage == STORAGE_ARRAY ? config->levels : 1);
}

int64_t stream_levels_verify(stream_levels *levels) {
    int64_t wrong = 0;
    for (int level = 0; level < levels->config->levels; level++) {
        const wrap_texture *texture = &levels->textures[level];
        if (texture->layer == 0) {
            wrap_texture_read(texture, levels->texels);
        }
        const unsigned char *read = levels->texels + (size_t)texture->layer * window_bytes(levels);
        levels->digest = digest_bytes(levels->digest, read, window_bytes(levels));
        wrong += count_wrong_texels(levels, level, read, levels->texels + read_back_bytes(levels));
    }
    return wrong;
}

/// A segment of staging memory holds the largest frame, or enough of them that two segments cover
/// those in flight. It is no larger, so that the timed frames take their share of fences.
static size_t segment_bytes(const stream_case *config, int in_flight) {
    int64_t strip_texels =
        min_i64(2 * ((int64_t)config->speed_texels + config->multiple_texels), config->size_texels);
    scarp_box frame = {.max = {strip_texels * config->levels, config->size_texels}};
    return texel_box_bytes(STREAM_FORMATS[config->format], frame) *
           (size_t)max_i64(in_flight / 2, 1);
}

static scarp_status make_textures(stream_levels *levels, int in_flight, scarp_error *error) {
    const stream_case *config = levels->config;
    int block = STREAM_FORMATS[config->format].block;
    if (block > 1 && (config->size_texels % (2 * block) || config->multiple_texels % block)) {
        return fail(error, SCARP_UNSUPPORTED,
                    "blocks of 4 texels need a size that 8 divides, and a multiple that 4 does");
    }
    if (stream_format_check(config->format, config->storage, error) != SCARP_OK ||
        (config->method == SCARP_UPLOAD_THREAD &&
         !context_open_shared(&levels->upload_gl, error))) {
        return error->status;
    }
    levels->up = uploader_create(&(uploader_desc){config->method, segment_bytes(config, in_flight),
                                                  context_make_current, &levels->upload_gl},
                                 error);
    if (!levels->up) {
        return error->status;
    }
    wrap_texture like = {.size_texels = config->size_texels,
                         .format = STREAM_FORMATS[config->format],
                         .storage = config->storage};
    return uploader_add_textures(levels->up, levels->textures, config->levels, like, error);
}

scarp_status stream_levels_init(stream_levels *levels, const stream_case *config, uint64_t seed,
                                int in_flight, scarp_error *error) {
    *levels = (stream_levels){.config = config, .seed = seed, .walk.seed = seed};
    scarp_status status = make_textures(levels, in_flight, error);
    if (status != SCARP_OK) {
        return status;
    }
    new_regions windows[STREAM_MAX_LEVELS] = {0};
    for (int level = 0; level < config->levels; level++) {
        scarp_bounds *bounds = &levels->bounds[level];
        *bounds = scarp_bounds_make(&(scarp_bounds_desc){
            .size_texels = config->size_texels, .multiple_texels = config->multiple_texels});
        windows[level] = (new_regions){1, {scarp_bounds_wrap(bounds, scarp_bounds_window(bounds))}};
    }
    size_t row_bytes = (size_t)config->size_texels * STREAM_FORMATS[config->format].bytes;
    levels->texels = malloc(read_back_bytes(levels) + row_bytes);
    if (!levels->texels) {
        return fail(error, SCARP_NO_MEMORY, "out of memory for %d levels of %d texels a side",
                    config->levels, config->size_texels);
    }
    send_all(levels, windows, WORK_BOTH, &(stream_step){0});
    return SCARP_OK;
}

void stream_levels_free(stream_levels *levels) {
    for (int level = 0; level < levels->config->levels; level++) {
        uploader_remove_texture(levels->up, &levels->textures[level]);
    }
    uploader_destroy(levels->up);
    context_close(&levels->upload_gl);
    free(levels->texels);
    glFinish();
}
