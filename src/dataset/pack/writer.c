#include "dataset/pack/writer.h"

#include "base/box.h"
#include "base/reporter.h"
#include "dataset/grid/imagery.h"
#include "dataset/grid/stats.h"
#include "dataset/pack/format.h"
#include "dataset/pack/tile_codec.h"
#include "dataset/pack/void_labels.h"
#include "dataset/raster/jobs.h"
#include "system/folders.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_LEVEL = 3, ///< Where a block is one tile.
    BLOCK_TILES = 1 << BLOCK_LEVEL,
    BATCH_TILES = 4 * BLOCK_TILES * BLOCK_TILES / 3,
    /// Imagery's levels go through scratch files when they have more texels than this.
    IMAGERY_IN_MEMORY = 1 << 22,
};

/// Rounding to a float moves a height by up to this, below 16 km.
static const double FLOAT_ROUNDING_M = 0.0005;

typedef struct pack_writer pack_writer;

/// Encoded tiles that wait for their turn to be written.
typedef struct tile_batch {
    pack_writer *writer;
    tile_coder coder;
    const uint8_t *kinds; ///< Of the tile of level 0 that is being added, if it may have voids.
    int count;
    size_t size;
    int64_t entry_offsets[BATCH_TILES];
    pack_entry entries[BATCH_TILES];
    uint8_t bytes[BATCH_TILES * TILE_BYTES_LIMIT];
} tile_batch;

typedef struct block_scratch {
    tile_batch batch; ///< First, so that one function releases both kinds of scratch.
    terrain_block block;
    scarp_dataset_info stats;
    pyramid_tile tiles[BLOCK_LEVEL + 1]; ///< One for each level.
    uint8_t tile_kinds[TILE_SIDE][TILE_SIDE];
} block_scratch;

struct pack_writer {
    atomic_file *file;
    raster *heights;
    const pack_settings *settings;
    pack_header header;
    pack_layout layout;
    void_labels *voids;
    atomic_bool needs_labels;
    pyramid_builder within_block, above_blocks;
    const imagery_pyramid *imagery;
};

/// Enters the `size` bytes that have just been encoded at the batch's end.
static scarp_status batch_add(tile_batch *batch, pack_layer layer, tile_key key, size_t size,
                              const tile_ranges *ranges, scarp_error *error) {
    batch->entry_offsets[batch->count] = pack_entry_offset(&batch->writer->layout, layer, key);
    batch->entries[batch->count++] =
        (pack_entry){(int64_t)batch->size, (uint32_t)size,
                     pack_checksum(batch->bytes + batch->size, size), *ranges};
    batch->size += size;
    return size > 0 ? SCARP_OK : fail_memory(error, batch->writer->file->draft.path);
}

static scarp_status batch_write(tile_batch *batch, scarp_error *error) {
    atomic_file *file = batch->writer->file;
    int64_t start = file->draft.size_bytes;
    scarp_status status = atomic_file_append(file, batch->bytes, batch->size, error);
    for (int i = 0; status == SCARP_OK && i < batch->count; i++) {
        uint8_t bytes[PACK_ENTRY_BYTES];
        batch->entries[i].offset += start;
        if (!batch->writer->settings->source_stamp) {
            // So that different packs have different headers.
            uint64_t *stamp = &batch->writer->header.source_stamp;
            *stamp = (*stamp ^ batch->entries[i].checksum) * UINT64_C(0x100000001b3);
        }
        pack_entry_store(&batch->entries[i], batch->entry_offsets[i], bytes);
        status = atomic_file_write_at(file, batch->entry_offsets[i], bytes, sizeof bytes, error);
    }
    batch->count = 0;
    batch->size = 0;
    return status;
}

static void release_batch(void *scratch) {
    tile_coder_release(&((tile_batch *)scratch)->coder);
}

static scarp_status encode_heights(void *user, tile_key key, const pyramid_tile *tile,
                                   scarp_error *error) {
    tile_batch *batch = user;
    const pack_writer *writer = batch->writer;
    height_tile heights = {(const float *)tile->heights_m, key.level == 0 ? batch->kinds : NULL,
                           writer->header.metadata.quantum,
                           pack_tile_is_dependent(&writer->layout, LAYER_HEIGHTS, key)};
    size_t size = tile_encode_heights(&batch->coder, &heights, batch->bytes + batch->size);
    return batch_add(batch, LAYER_HEIGHTS, key, size, &tile->ranges, error);
}

/// The coarsest quantization that keeps every height within `max_error_m`.
static quantization choose_quantization(quantization source, double max_error_m) {
    double reach_m = max_error_m - FLOAT_ROUNDING_M;
    quantization quantum = source;
    // Whole numbers lose at most n when every (2n + 1)-th is kept.
    if (source.step_m > 0 && reach_m > 0) {
        quantum.step_m *= 2 * floor(reach_m / source.step_m) + 1;
    }
    return reach_m > FLOAT_ROUNDING_M && 2 * reach_m > quantum.step_m
               ? (quantization){2 * reach_m, 0}
               : quantum;
}

/// Rounds the data if that is allowed, and quantizes filled voids as the data is.
static void quantize_and_count(const pack_writer *writer, block_scratch *own, bool has_voids) {
    const void_grid *grid = &own->block.grid;
    quantization quantum = writer->header.metadata.quantum;
    double limit_m = writer->settings->max_error_m;
    bool snaps = quantum.step_m > 0 && (has_voids || limit_m > 0);
    // The shared last row and column are counted by the next block, if there is one.
    int64_t own_cols = grid->cols - (own->block.box.max.x < writer->heights->cols);
    int64_t own_rows = grid->rows - (own->block.box.max.z < writer->heights->rows);
    own->stats = EMPTY_STATS;
    for (int64_t z = 0; z < grid->rows; z++) {
        float *row_m = grid->heights_m + z * grid->cols;
        const uint8_t *kinds = grid->kinds + z * grid->cols;
        float data_m[BLOCK_SIDE];
        for (int64_t x = 0; snaps && x < grid->cols; x++) {
            if (limit_m > 0 || kinds[x] == SAMPLE_FILLED) {
                row_m[x] = quantize(quantum, row_m[x], kinds[x] ? INFINITY : limit_m);
            }
        }
        for (int64_t x = 0; has_voids && x < grid->cols; x++) {
            data_m[x] = kinds[x] == SAMPLE_DATA ? row_m[x] : NAN;
        }
        if (z < own_rows) {
            stats_add_heights(has_voids ? data_m : row_m, own_cols, &own->stats);
        }
    }
}

static void load_tile(block_scratch *own, scarp_box box, bool has_voids) {
    const void_grid *grid = &own->block.grid;
    int64_t first =
        (box.min.z - own->block.box.min.z) * grid->cols + box.min.x - own->block.box.min.x;
    tile_load(own->tiles[0].heights_m, grid->heights_m + first, grid->cols, box_width(box),
              box_height(box));
    tile_measure(&own->tiles[0]);
    own->batch.kinds = has_voids ? (const uint8_t *)own->tile_kinds : NULL;
    for (int64_t z = 0; has_voids && z < TILE_SIDE; z++) {
        memset(own->tile_kinds[z], SAMPLE_DATA, TILE_SIDE);
        if (z < box_height(box)) {
            memcpy(own->tile_kinds[z], grid->kinds + first + z * grid->cols,
                   (size_t)box_width(box));
        }
    }
}

static scarp_status encode_block(void *user, int64_t job, void *scratch, scarp_error *error) {
    pack_writer *writer = user;
    block_scratch *own = scratch;
    own->batch.writer = writer;
    scarp_texel at = z_order(block_count(writer->heights), job);
    bool has_voids = false;
    bool needs_labels = false;
    scarp_status status = block_read(&own->block, writer->heights, at, &has_voids, error);
    if (status == SCARP_OK && has_voids) {
        status =
            block_fill_voids(&own->block, writer->heights, writer->voids, &needs_labels, error);
    }
    if (needs_labels) {
        atomic_store(&writer->needs_labels, true);
        return SCARP_UNSUPPORTED;
    }
    if (status != SCARP_OK) {
        return status;
    }
    quantize_and_count(writer, own, has_voids);
    pyramid_builder builder = writer->within_block;
    builder.pending = own->tiles + 1;
    builder.user = &own->batch;
    scarp_texel tiles = pyramid_tiles(builder.shape, 0);
    tiles = (scarp_texel){min_i64(tiles.x - at.x * BLOCK_TILES, BLOCK_TILES),
                          min_i64(tiles.z - at.z * BLOCK_TILES, BLOCK_TILES)};
    for (int64_t i = 0; status == SCARP_OK && i < tiles.x * tiles.z; i++) {
        scarp_texel inner = z_order(tiles, i);
        tile_key key = {0, at.x * BLOCK_TILES + inner.x, at.z * BLOCK_TILES + inner.z};
        load_tile(own, pyramid_tile_box(builder.shape, key), has_voids);
        status = pyramid_add(&builder, key, &own->tiles[0], error);
    }
    return status;
}

static scarp_status write_block(void *user, int64_t job, void *scratch, scarp_error *error) {
    (void)job;
    pack_writer *writer = user;
    block_scratch *own = scratch;
    stats_merge(&writer->header.metadata.info, &own->stats);
    scarp_status status = batch_write(&own->batch, error);
    pyramid_builder builder = writer->above_blocks;
    builder.user = &own->batch;
    if (status == SCARP_OK) {
        tile_key key = {builder.first_level, own->block.at.x, own->block.at.z};
        status = pyramid_merge(&builder, key, &own->tiles[key.level], error);
    }
    return status == SCARP_OK ? batch_write(&own->batch, error) : status;
}

static scarp_status write_blocks(pack_writer *writer, scarp_error *error) {
    scarp_dataset_info *info = &writer->header.metadata.info;
    *info =
        (scarp_dataset_info){info->cols, info->rows, info->spacing_m, INFINITY, .max_m = -INFINITY};
    writer->header.source_stamp = writer->settings->source_stamp;
    writer->file->draft.size_bytes = writer->layout.index_offset[LAYER_COUNT];
    scarp_texel blocks = block_count(writer->heights);
    return jobs_run(&(jobs_desc){.count = blocks.x * blocks.z,
                                 .user = writer,
                                 .scratch_bytes = sizeof(block_scratch),
                                 .work = encode_block,
                                 .commit = write_block,
                                 .release = release_batch,
                                 .reporter = &writer->settings->reporter,
                                 .task = "packing"},
                    error);
}

static scarp_status write_heights(pack_writer *writer, scarp_error *error) {
    const pyramid_shape *shape = &writer->layout.shapes[LAYER_HEIGHTS];
    scarp_vec2 spacing_m = writer->header.metadata.info.spacing_m;
    writer->within_block =
        (pyramid_builder){.shape = shape,
                          .spacing_m = fmax(spacing_m.x, spacing_m.z),
                          .last_level = (int)min_i64(BLOCK_LEVEL, shape->level_count - 1),
                          .emit = encode_heights};
    writer->above_blocks = writer->within_block;
    writer->above_blocks.first_level = writer->within_block.last_level;
    writer->above_blocks.last_level = shape->level_count - 1;
    writer->above_blocks.pending = malloc((size_t)shape->level_count * sizeof(pyramid_tile));
    if (!writer->above_blocks.pending) {
        return fail_memory(error, writer->heights->path);
    }
    // Most terrains have no void across blocks, so labelling waits until a block finds one.
    scarp_status status = write_blocks(writer, error);
    if (status == SCARP_UNSUPPORTED && atomic_load(&writer->needs_labels)) {
        status =
            void_labels_create(&writer->voids, writer->heights, &writer->settings->reporter, error);
        status = status == SCARP_OK ? write_blocks(writer, error) : status;
    }
    void_labels_destroy(writer->voids);
    free(writer->above_blocks.pending);
    return status == SCARP_OK
               ? stats_require_heights(&writer->header.metadata.info, writer->heights->path, error)
               : status;
}

static scarp_status encode_imagery(void *user, int64_t job, void *scratch, scarp_error *error) {
    pack_writer *writer = user;
    tile_batch *batch = scratch;
    batch->writer = writer;
    const pyramid_shape *shape = &writer->layout.shapes[LAYER_IMAGERY];
    tile_key key = {0};
    while (job >= shape->first_tile[key.level + 1]) {
        key.level++;
    }
    scarp_texel at = z_order(pyramid_tiles(shape, key.level), job - shape->first_tile[key.level]);
    key = (tile_key){key.level, at.x, at.z};
    scarp_box box = pyramid_tile_box(shape, key);
    uint8_t *rgba = batch->bytes + TILE_BYTES_LIMIT;
    scarp_status status =
        spool_read(&writer->imagery->levels[key.level], box, rgba, TILE_SIDE, error);
    if (status != SCARP_OK) {
        return status;
    }
    tile_load(rgba, rgba, TILE_SIDE, box_width(box), box_height(box));
    size_t size = tile_encode_imagery(&batch->coder, rgba, batch->bytes);
    return batch_add(batch, LAYER_IMAGERY, key, size, &(tile_ranges){0}, error);
}

static scarp_status write_batch(void *user, int64_t job, void *scratch, scarp_error *error) {
    (void)user, (void)job;
    return batch_write(scratch, error);
}

static scarp_status write_imagery(pack_writer *writer, raster *imagery, scarp_error *error) {
    const pyramid_shape *shape = &writer->layout.shapes[LAYER_IMAGERY];
    imagery_pyramid pyramid;
    writer->imagery = &pyramid;
    scarp_status status = imagery_pyramid_build(&pyramid, imagery, IMAGERY_IN_MEMORY, error);
    if (status == SCARP_OK) {
        status = jobs_run(&(jobs_desc){.count = shape->first_tile[shape->level_count],
                                       .user = writer,
                                       .scratch_bytes = sizeof(tile_batch),
                                       .work = encode_imagery,
                                       .commit = write_batch,
                                       .release = release_batch,
                                       .reporter = &writer->settings->reporter,
                                       .task = "packing the imagery"},
                          error);
    }
    imagery_pyramid_free(&pyramid);
    writer->imagery = NULL;
    return status;
}

static scarp_status write_header(pack_writer *writer, scarp_error *error) {
    size_t size = (size_t)writer->layout.index_offset[0];
    uint8_t *bytes = malloc(size);
    if (!bytes) {
        return fail_memory(error, writer->file->draft.path);
    }
    writer->header.file_bytes = writer->file->draft.size_bytes;
    pack_header_store(&writer->header, bytes);
    scarp_status status = atomic_file_write_at(writer->file, 0, bytes, size, error);
    free(bytes);
    return status;
}

/// A pack is about as large as the download that it is made from.
static scarp_status check_room(const char *path, const terrain_input *input, scarp_error *error) {
    char folder[PATH_LIMIT];
    path_split(path, folder);
    double needed_bytes = input->download_bytes;
    double free_bytes = folder_free_bytes(folder);
    if (free_bytes > 0 && needed_bytes > free_bytes) {
        return fail(error, SCARP_IO_FAILED,
                    "%s: the region needs about %.1f GB, and the disk has %.1f GB free", path,
                    needed_bytes / 1e9, free_bytes / 1e9);
    }
    return SCARP_OK;
}

scarp_status pack_write(atomic_file *file, terrain_input *input, const pack_settings *settings,
                        scarp_error *error) {
    pack_writer writer = {.file = file,
                          .heights = &input->heights,
                          .settings = settings,
                          .header = {.metadata = input->metadata},
                          .layout = pack_layout_make(&input->metadata)};
    writer.header.metadata.quantum =
        choose_quantization(input->metadata.quantum, settings->max_error_m);
    scarp_status status = check_room(file->draft.path, input, error);
    if (status == SCARP_OK && input->heights.by_rows) {
        status = spool_raster(&input->heights, error);
    }
    if (status == SCARP_OK) {
        status = write_heights(&writer, error);
    }
    if (status == SCARP_OK && input->metadata.imagery.cols > 0) {
        status = write_imagery(&writer, &input->imagery, error);
    }
    return status == SCARP_OK ? write_header(&writer, error) : status;
}
