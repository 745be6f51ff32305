// Headerless heightmaps: unsigned integers of 8 or 16 bits, or floats.
#include "dataset/import/readers.h"

#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "system/folders.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_SAMPLES = 4096 };

typedef struct raw_file {
    input_file file;
    int sample_bytes;
    bool swapped; ///< The file's byte order is not this machine's.
} raw_file;

static void release(void *state) {
    raw_file *raw = state;
    input_file_close(&raw->file);
    free(raw);
}

static scarp_status read_floats(const raw_file *raw, int64_t first, int64_t count, float *out,
                                scarp_error *error) {
    scarp_status status = input_file_read(&raw->file, 4 * first, out, 4 * (size_t)count, error);
    for (int64_t i = 0; status == SCARP_OK && raw->swapped && i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &out[i], 4);
        bits = __builtin_bswap32(bits);
        memcpy(&out[i], &bits, 4);
    }
    return status;
}

static scarp_status read_integers(const raw_file *raw, int64_t first, int count, float *out,
                                  scarp_error *error) {
    union {
        uint8_t bytes[CHUNK_SAMPLES];
        uint16_t words[CHUNK_SAMPLES];
    } stored;
    scarp_status status = input_file_read(&raw->file, first * raw->sample_bytes, &stored,
                                          (size_t)count * (size_t)raw->sample_bytes, error);
    if (status != SCARP_OK) {
        return status;
    }
    if (raw->sample_bytes == 2 && !raw->swapped) {
#pragma omp simd
        for (int i = 0; i < count; i++) {
            out[i] = stored.words[i];
        }
    } else {
        for (int i = 0; i < count; i++) {
            out[i] = (float)(raw->sample_bytes == 1 ? stored.bytes[i]
                                                    : __builtin_bswap16(stored.words[i]));
        }
    }
    return SCARP_OK;
}

static scarp_status read_box(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                             scarp_error *error) {
    const raw_file *raw = grid->state;
    bool contiguous = box_width(box) == grid->cols && stride == grid->cols;
    int64_t runs = contiguous ? 1 : box_height(box);
    int64_t length = contiguous ? box_area(box) : box_width(box);
    int64_t chunk = raw->sample_bytes == 4 ? length : CHUNK_SAMPLES;
    scarp_status status = SCARP_OK;
    for (int64_t z = 0; z < runs; z++) {
        for (int64_t x = 0; status == SCARP_OK && x < length; x += chunk) {
            int64_t first = (box.min.z + z) * grid->cols + box.min.x + x;
            float *out = (float *)texels + z * stride + x;
            status = raw->sample_bytes == 4
                         ? read_floats(raw, first, length, out, error)
                         : read_integers(raw, first, (int)min_i64(chunk, length - x), out, error);
        }
    }
    return status;
}

/// The bytes a sample that the name promises, or 0.
static int named_depth(const char *path) {
    if (path_has_extension(path, "r32 f32")) {
        return 4;
    }
    return path_has_extension(path, "r16") ? 2 : path_has_extension(path, "r8");
}

static scarp_status guess_square(raster *grid, raw_file *raw, scarp_error *error) {
    int named = named_depth(grid->path);
    int64_t bytes = raw->file.size_bytes;
    // Twice a square is never a square, so at most one depth fits.
    for (int depth = named ? named : 1; depth <= (named ? named : 2); depth++) {
        int64_t samples = bytes / depth;
        int64_t side = llround(sqrt((double)samples));
        if (side * side * depth == bytes) {
            raw->sample_bytes = depth;
            report_note(&grid->reporter,
                        "%s: reading %" PRId64 " x %" PRId64
                        " samples of %d bits, by its length; `raw_cols, raw_rows` overrides this",
                        grid->path, side, side, 8 * depth);
            return raster_set_size(grid, (double)side, (double)side, error);
        }
    }
    return fail(error, SCARP_BAD_INPUT,
                "%s: %" PRId64 " bytes is not a square grid; give `raw_cols, raw_rows`", grid->path,
                bytes);
}

static scarp_status use_given_size(raster *grid, raw_file *raw, const scarp_dataset_desc *desc,
                                   scarp_error *error) {
    scarp_status status =
        raster_set_size(grid, (double)desc->raw_cols, (double)desc->raw_rows, error);
    if (status != SCARP_OK) {
        return status;
    }
    int named = named_depth(grid->path);
    for (int depth = 1; depth <= 4; depth *= 2) {
        if ((!named || depth == named) && grid->cols * grid->rows * depth == raw->file.size_bytes) {
            raw->sample_bytes = depth;
            return SCARP_OK;
        }
    }
    return fail(error, SCARP_BAD_INPUT,
                "%s: %" PRId64 " bytes is not %" PRId64 " x %" PRId64
                " samples of %s; check `raw_cols, raw_rows`, and that the file is whole",
                grid->path, raw->file.size_bytes, grid->cols, grid->rows,
                (const char *[]){"8, 16 or 32 bits", "8 bits", "16 bits", "", "32 bits"}[named]);
}

/// The steps between neighbours, summed as they are and as shares of their range.
typedef struct roughness {
    double absolute, relative;
} roughness;

static void add_roughness(roughness *sum, const uint8_t *bytes, int count, int depth,
                          bool big_endian) {
    double steps = 0;
    double low = INFINITY;
    double high = 0;
    double before = 0;
    for (int i = 0; i < count; i++) {
        double value = 0;
        for (int byte = 0; byte < depth; byte++) {
            value = value * 256 + bytes[i * depth + (big_endian ? byte : depth - 1 - byte)];
        }
        steps += i ? fabs(value - before) : 0;
        low = fmin(low, value);
        high = fmax(high, value);
        before = value;
    }
    sum->absolute += steps;
    sum->relative += steps / fmax(high - low, 1);
}

static void warn_if_swapped(const raster *grid, const raw_file *raw, bool big_endian) {
    enum { RUNS = 5, RUN_SAMPLES = 1024 };
    uint8_t bytes[4 * RUN_SAMPLES];
    int depth = raw->sample_bytes;
    int64_t samples = grid->cols * grid->rows;
    int count = (int)min_i64(RUN_SAMPLES, samples);
    roughness as_given = {0};
    roughness other_way = {0};
    for (int run = 1; run <= RUNS; run++) {
        if (input_file_read(&raw->file, (samples - count) * run / (RUNS + 1) * depth, bytes,
                            (size_t)count * (size_t)depth, NULL) == SCARP_OK) {
            add_roughness(&as_given, bytes, count, depth, big_endian);
            add_roughness(&other_way, bytes, count, depth, !big_endian);
        }
    }
    // 8-bit data that was multiplied by 256 also shrinks when swapped, but gets no smoother.
    if (as_given.absolute > 8 * other_way.absolute &&
        as_given.relative > 1.3 * other_way.relative) {
        report_note(&grid->reporter,
                    "%s: warning: the data looks byte-swapped; try %s `big_endian`", grid->path,
                    big_endian ? "without" : "with");
    }
}

scarp_status raw_open(raster *grid, raster_request *request, scarp_error *error) {
    raw_file *raw = calloc(1, sizeof *raw);
    if (!raw) {
        return fail_memory(error, grid->path);
    }
    const scarp_dataset_desc *desc = request->desc;
    *raw = (raw_file){.file = request->file, .swapped = desc->big_endian};
    request->file = (input_file){0};
    grid->state = raw;
    grid->release = release;
    grid->read = read_box;
    scarp_status status = desc->raw_cols > 0 ? use_given_size(grid, raw, desc, error)
                                             : guess_square(grid, raw, error);
    if (status == SCARP_OK) {
        grid->integer_type = raw->sample_bytes < 4;
        grid->unit = grid->integer_type ? UNIT_ARBITRARY : UNIT_UNSTATED;
        grid->is_8_bit = raw->sample_bytes == 1;
        warn_if_swapped(grid, raw, desc->big_endian);
    }
    return status;
}
