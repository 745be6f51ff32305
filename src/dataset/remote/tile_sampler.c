#include "dataset/remote/tile_sampler.h"

#include "base/box.h"
#include "base/reporter.h"
#include "dataset/grid/voids.h"

#include <stdlib.h>
#include <string.h>

/// A grid is read in parts that need at most this many pixels.
enum { WINDOW_PIXELS = 300 * 300 };

typedef union texel {
    float height_m;
    uint8_t rgba[4];
} texel;

/// A copy of the pixels around a grid.
typedef struct tile_window {
    scarp_box box;
    texel *pixels;
} tile_window;

typedef struct reading {
    tile_loader *loader;
    bool is_for_drawing;
    scarp_error failure;
} reading;

static scarp_vec2 mix(scarp_vec2 a, scarp_vec2 b, double share) {
    return (scarp_vec2){a.x + (b.x - a.x) * share, a.z + (b.z - a.z) * share};
}

static double share_of(int64_t index, int64_t count) {
    return (double)index / (double)max_i64(count - 1, 1);
}

static scarp_vec2 grid_uv(const sample_grid *grid, int64_t col, int64_t row) {
    const scarp_vec2 *corners = grid->corners_uv;
    double down = share_of(row, grid->rows);
    return mix(mix(corners[0], corners[2], down), mix(corners[1], corners[3], down),
               share_of(col, grid->cols));
}

static sample_grid grid_part(const sample_grid *grid, scarp_box part) {
    scarp_texel last = {part.max.x - 1, part.max.z - 1};
    return (sample_grid){grid->zoom,
                         box_width(part),
                         box_height(part),
                         {grid_uv(grid, part.min.x, part.min.z), grid_uv(grid, last.x, part.min.z),
                          grid_uv(grid, part.min.x, last.z), grid_uv(grid, last.x, last.z)},
                         grid->is_for_drawing};
}

sample_grid sample_grid_over(int zoom, scarp_area area_uv, int64_t cols, int64_t rows) {
    scarp_vec2 min = area_uv.min;
    scarp_vec2 max = area_uv.max;
    return (sample_grid){
        zoom, cols, rows, {min, {max.x, min.z}, {min.x, max.z}, max}, .is_for_drawing = false};
}

sample_grid sample_grid_of_pixels(const tile_pyramid *pyramid, int zoom, scarp_box pixels) {
    scarp_vec2 size = {(double)pyramid->size_px[zoom].x, (double)pyramid->size_px[zoom].z};
    scarp_area centres = {
        {((double)pixels.min.x + 0.5) / size.x, ((double)pixels.min.z + 0.5) / size.z},
        {((double)pixels.max.x - 0.5) / size.x, ((double)pixels.max.z - 0.5) / size.z}};
    return sample_grid_over(zoom, centres, box_width(pixels), box_height(pixels));
}

static scarp_vec2 to_pixels(scarp_texel size_px, scarp_vec2 uv) {
    return (scarp_vec2){uv.x * (double)size_px.x - 0.5, uv.z * (double)size_px.z - 0.5};
}

/// The pixels that a grid is interpolated from. Where columns wrap, they run on past the edges.
static scarp_box pixels_around(const tile_pyramid *pyramid, const sample_grid *grid) {
    scarp_texel size = pyramid->size_px[grid->zoom];
    int64_t beyond = pyramid->wraps ? TEXEL_LIMIT / 4 : 0;
    scarp_box all = {{-beyond, 0}, {size.x + beyond, size.z}};
    scarp_box around = {0};
    for (int i = 0; i < 4; i++) {
        scarp_vec2 at = to_pixels(size, grid->corners_uv[i]);
        scarp_texel pixel = box_nearest(all, (scarp_texel){texel_floor(at.x), texel_floor(at.z)});
        around = box_enclose(around,
                             (scarp_box){{pixel.x - 1, pixel.z - 1}, {pixel.x + 3, pixel.z + 3}});
    }
    return box_intersect(around, all);
}

/// The tiles that hold a box of pixels, by rows. Each call of `next_tile` moves on by one.
typedef struct tile_walk {
    const tile_pyramid *pyramid;
    scarp_box pixels;
    tile_id tile;
    scarp_texel corner; ///< Of the tile, among `pixels`.
    scarp_box part;     ///< What it holds of them.
} tile_walk;

static bool next_tile(tile_walk *walk) {
    int64_t side = walk->pyramid->tile_px;
    scarp_texel at = {walk->part.max.x, walk->part.min.z};
    if (box_is_empty(walk->part)) {
        at = walk->pixels.min;
    } else if (at.x == walk->pixels.max.x) {
        at = (scarp_texel){walk->pixels.min.x, walk->part.max.z};
    }
    scarp_texel corner = {at.x - floor_mod(at.x, side), at.z - floor_mod(at.z, side)};
    walk->tile.col = floor_mod(corner.x, walk->pyramid->size_px[walk->tile.zoom].x) / side;
    walk->tile.row = corner.z / side;
    walk->corner = corner;
    walk->part = box_intersect(walk->pixels, (scarp_box){at, {corner.x + side, corner.z + side}});
    return !box_is_empty(walk->part);
}

/// What stands in for the walk's tile. False if there is no coarser zoom.
static bool parent_grid(const tile_walk *walk, sample_grid *parent) {
    *parent = sample_grid_of_pixels(walk->pyramid, walk->tile.zoom, walk->part);
    return --parent->zoom >= walk->pyramid->min_zoom;
}

/// The same walk, with all of its tile for the part.
static tile_walk whole_tile(tile_walk walk) {
    scarp_texel size = walk.pyramid->size_px[walk.tile.zoom];
    int64_t side = walk.pyramid->tile_px;
    walk.part = (scarp_box){walk.corner,
                            {walk.corner.x + min_i64(side, size.x - walk.tile.col * side),
                             walk.corner.z + min_i64(side, size.z - walk.tile.row * side)}};
    return walk;
}

static bool is_filled(tile_loader *loader, tile_id tile) {
    const void *filled = tile_loader_acquire_filled(loader, tile);
    tile_loader_release(loader, filled);
    return filled != NULL;
}

static tile_walk walk_once_around(tile_loader *loader, const sample_grid *grid) {
    const tile_pyramid *pyramid = tile_loader_pyramid(loader);
    scarp_box pixels = pixels_around(pyramid, grid);
    pixels.max.x = min_i64(pixels.max.x, pixels.min.x + pyramid->size_px[grid->zoom].x);
    scarp_area bounds = pyramid->bounds_uv;
    scarp_box bounded = pixels_around(
        pyramid, &(sample_grid){grid->zoom, 2, 2,
                                .corners_uv = {bounds.min, bounds.min, bounds.max, bounds.max}});
    if (box_width(pixels) == pyramid->size_px[grid->zoom].x ||
        box_area(pixels) > 4 * box_area(bounded) + WINDOW_PIXELS) {
        pixels = bounded; // A coarse level of a small set spans a great many tiles that it lacks.
    }
    return (tile_walk){pyramid, pixels, .tile.zoom = grid->zoom};
}

scarp_readiness sampler_request(tile_loader *loader, const sample_grid *grid, scarp_error *error) {
    scarp_readiness worst = SCARP_READY;
    for (tile_walk walk = walk_once_around(loader, grid); next_tile(&walk);) {
        tile_state state = tile_loader_request(loader, walk.tile, error);
        scarp_readiness readiness = state == TILE_FAILED    ? SCARP_FAILED
                                    : state == TILE_LOADING ? SCARP_LATER
                                                            : SCARP_READY;
        bool lacks_filling =
            state == TILE_READY && grid->is_for_drawing && !is_filled(loader, walk.tile);
        tile_walk lacking = lacks_filling ? whole_tile(walk) : walk;
        sample_grid parent;
        if ((state == TILE_ABSENT || lacks_filling) && parent_grid(&lacking, &parent)) {
            parent.is_for_drawing = grid->is_for_drawing;
            readiness = sampler_request(loader, &parent, error);
        }
        worst = readiness > worst ? readiness : worst;
    }
    return worst;
}

void sampler_cancel(tile_loader *loader, const sample_grid *grid) {
    for (tile_walk walk = walk_once_around(loader, grid); next_tile(&walk);) {
        tile_loader_cancel(loader, walk.tile);
    }
}

/// Catmull and Rom's spline, held between its middle points so that a cliff or a coast cannot ring.
static float spline(const float p[4], float t) {
    float value =
        p[1] +
        0.5F * t *
            (p[2] - p[0] +
             t * (2 * p[0] - 5 * p[1] + 4 * p[2] - p[3] + t * (3 * (p[1] - p[2]) + p[3] - p[0])));
    float low = p[1] < p[2] ? p[1] : p[2];
    float high = p[1] < p[2] ? p[2] : p[1];
    return value < low ? low : value > high ? high : value;
}

/// The four pixels on one axis around a position, and where it lies between the middle two.
typedef struct resample_taps {
    int64_t offsets[4];
    float share;
} resample_taps;

static inline resample_taps taps_at(double at, int64_t count, int64_t stride) {
    double within = at > 0 ? (at < (double)count - 1 ? at : (double)count - 1) : 0;
    int64_t first = (int64_t)(within + 1e-5); // So that a pixel's centre gives that pixel exactly.
    resample_taps found = {.share =
                               within - (double)first < 1e-5 ? 0 : (float)(within - (double)first)};
    for (int i = 0; i < 4; i++) {
        found.offsets[i] = clamp_i64(first + i - 1, 0, count - 1) * stride;
    }
    return found;
}

static texel nearest(const texel *pixels, const resample_taps *across, const resample_taps *down) {
    return pixels[across->offsets[1 + (across->share > 0.5F)] +
                  down->offsets[1 + (down->share > 0.5F)]];
}

static texel interpolate_height(const texel *pixels, const resample_taps *across,
                                const resample_taps *down) {
    texel closest = nearest(pixels, across, down);
    if (isnan(closest.height_m)) {
        return closest;
    }
    float column_m[4];
    for (int z = 0; z < 4; z++) {
        float row_m[4];
        for (int x = 0; x < 4; x++) {
            row_m[x] = pixels[down->offsets[z] + across->offsets[x]].height_m;
        }
        column_m[z] = spline(row_m, across->share);
    }
    float height_m = spline(column_m, down->share);
    return isnan(height_m) ? closest : (texel){height_m};
}

/// Colours count by their alpha, so that those of clear pixels do not bleed.
static texel interpolate_colour(const texel *pixels, const resample_taps *across,
                                const resample_taps *down) {
    float sums[4] = {0};
    for (int i = 0; i < 4; i++) {
        const uint8_t *rgba = pixels[across->offsets[1 + i % 2] + down->offsets[1 + i / 2]].rgba;
        float weight = (i % 2 ? across->share : 1 - across->share) *
                       (i / 2 ? down->share : 1 - down->share) * (float)rgba[3];
        for (int c = 0; c < 4; c++) {
            sums[c] += weight * (c < 3 ? (float)rgba[c] : 1);
        }
    }
    texel result = {0};
    for (int c = 0; sums[3] > 0 && c < 4; c++) {
        result.rgba[c] = (uint8_t)((c < 3 ? sums[c] / sums[3] : sums[3]) + 0.5F);
    }
    return result;
}

/// Past an edge, heights repeat it and colours are clear.
static void interpolate(const tile_pyramid *pyramid, const tile_window *from,
                        const sample_grid *grid, texel *texels, ptrdiff_t stride) {
    int64_t width = box_width(from->box);
    for (int64_t row = 0; row < grid->rows; row++) {
        scarp_vec2 first = grid_uv(grid, 0, row);
        scarp_vec2 last = grid_uv(grid, grid->cols - 1, row);
        double step = share_of(1, grid->cols);
        for (int64_t col = 0; col < grid->cols; col++) {
            scarp_vec2 uv = mix(first, last, (double)col * step);
            scarp_vec2 at = to_pixels(pyramid->size_px[grid->zoom], uv);
            resample_taps across = taps_at(at.x - (double)from->box.min.x, width, 1);
            resample_taps down =
                taps_at(at.z - (double)from->box.min.z, box_height(from->box), width);
            bool inside = fabs(uv.z - 0.5) <= 0.5 && (pyramid->wraps || fabs(uv.x - 0.5) <= 0.5);
            texels[row * stride + col] = !pyramid->colour
                                             ? interpolate_height(from->pixels, &across, &down)
                                         : inside ? interpolate_colour(from->pixels, &across, &down)
                                                  : (texel){0};
        }
    }
}

void sampler_clear(const tile_pyramid *pyramid, int64_t cols, int64_t rows, void *texels,
                   ptrdiff_t stride) {
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t col = 0; col < cols; col++) {
            ((texel *)texels)[row * stride + col].height_m = pyramid->colour ? 0 : NAN;
        }
    }
}

static void read_grid(reading *job, const sample_grid *grid, texel *texels, ptrdiff_t stride);

static void copy_rows(texel *to, ptrdiff_t to_stride, const texel *from, ptrdiff_t from_stride,
                      scarp_box size) {
    for (int64_t row = 0; row < box_height(size); row++) {
        memmove(to + row * to_stride, from + row * from_stride,
                (size_t)box_width(size) * sizeof *to);
    }
}

/// A tile cannot tell whether a void at its edge is enclosed, but a coarser zoom can.
static void fill_from_parent(reading *job, const tile_walk *whole, const void_grid *grid,
                             texel *coarser) {
    sample_grid parent;
    if (!memchr(grid->kinds, SAMPLE_ABSENT, (size_t)box_area(whole->part)) ||
        !parent_grid(whole, &parent)) {
        return;
    }
    read_grid(job, &parent, coarser, grid->cols);
    scarp_box inside = box_grow((scarp_box){.max = whole->pyramid->size_px[whole->tile.zoom]}, -1);
    for (int64_t i = 0; !whole->pyramid->wraps && i < box_area(whole->part); i++) {
        if (!box_holds(inside, whole->corner.x + i % grid->cols,
                       whole->corner.z + i / grid->cols)) {
            coarser[i].height_m = NAN; // A void that reaches the terrain's edge is not enclosed.
        }
    }
    voids_fill_from(grid, &coarser->height_m);
}

/// Releases `held`, and returns a filled copy of it that the caller frees; or NULL.
static texel *fill_voids(reading *job, const tile_walk *walk, const texel *held) {
    tile_walk whole = whole_tile(*walk);
    int64_t side = walk->pyramid->tile_px;
    texel *filled = calloc((size_t)(side * side), 3 * sizeof(texel));
    if (!filled) {
        tile_loader_release(job->loader, held);
        return NULL;
    }
    texel *coarser = filled + side * side;
    void_grid grid = {&filled->height_m, (uint8_t *)(coarser + side * side), box_width(whole.part),
                      box_height(whole.part)};
    copy_rows(filled, grid.cols, held, side, whole.part);
    tile_loader_release(job->loader, held); // Reading the parent takes more of the cache.
    reading parents = {job->loader, .is_for_drawing = true};
    voids_fill_enclosed(&grid);
    fill_from_parent(&parents, &whole, &grid, coarser);
    // The last row moves first, as the rows spread out again.
    copy_rows(filled + (grid.rows - 1) * side, -side, filled + (grid.rows - 1) * grid.cols,
              -grid.cols, whole.part);
    if (parents.failure.status == SCARP_OK) {
        tile_loader_keep_filled(job->loader, walk->tile, &filled->height_m);
    }
    return filled;
}

/// False if the tile is absent, or fails.
static bool copy_own_pixels(reading *job, const tile_walk *walk, texel *to, ptrdiff_t stride) {
    const void *held = NULL;
    texel *filled = NULL;
    if (tile_loader_acquire(job->loader, walk->tile, &held, &job->failure) != TILE_READY || !held) {
        return false;
    }
    if (job->is_for_drawing) {
        const void *raw = held;
        if ((held = tile_loader_acquire_filled(job->loader, walk->tile))) {
            tile_loader_release(job->loader, raw);
        } else if (!(filled = fill_voids(job, walk, raw))) {
            return false;
        }
    }
    int64_t side = walk->pyramid->tile_px;
    int64_t first = (walk->part.min.z - walk->corner.z) * side + walk->part.min.x - walk->corner.x;
    copy_rows(to, stride, (held ? (const texel *)held : filled) + first, side, walk->part);
    tile_loader_release(job->loader, held);
    free(filled);
    return true;
}

static void copy_tile(reading *job, const tile_walk *walk, texel *to, ptrdiff_t stride) {
    sample_grid parent;
    if (copy_own_pixels(job, walk, to, stride)) {
        return;
    }
    if (parent_grid(walk, &parent)) {
        read_grid(job, &parent, to, stride);
    } else {
        sampler_clear(walk->pyramid, box_width(walk->part), box_height(walk->part), to, stride);
    }
}

static void read_halves(reading *job, const sample_grid *grid, texel *texels, ptrdiff_t stride) {
    scarp_texel cut = grid->cols > grid->rows ? (scarp_texel){grid->cols / 2, 0}
                                              : (scarp_texel){0, grid->rows / 2};
    scarp_texel end = {grid->cols, grid->rows};
    sample_grid first =
        grid_part(grid, (scarp_box){.max = {cut.x ? cut.x : end.x, cut.z ? cut.z : end.z}});
    sample_grid second = grid_part(grid, (scarp_box){cut, end});
    read_grid(job, &first, texels, stride);
    read_grid(job, &second, texels + cut.z * stride + cut.x, stride);
}

static void read_grid(reading *job, const sample_grid *grid, texel *texels, ptrdiff_t stride) {
    const tile_pyramid *pyramid = tile_loader_pyramid(job->loader);
    tile_window around = {.box = pixels_around(pyramid, grid)};
    int64_t width = box_width(around.box);
    if ((double)width * (double)box_height(around.box) > WINDOW_PIXELS) {
        read_halves(job, grid, texels, stride);
        return;
    }
    bool has_stopped = job->failure.status != SCARP_OK && !job->is_for_drawing;
    around.pixels = has_stopped ? NULL : malloc((size_t)box_area(around.box) * sizeof(texel));
    if (!around.pixels) {
        fail_memory(has_stopped ? NULL : &job->failure, pyramid->name);
        sampler_clear(pyramid, grid->cols, grid->rows, texels, stride);
        return;
    }
    for (tile_walk walk = {pyramid, around.box, .tile.zoom = grid->zoom}; next_tile(&walk);) {
        scarp_texel at = {walk.part.min.x - around.box.min.x, walk.part.min.z - around.box.min.z};
        copy_tile(job, &walk, around.pixels + at.z * width + at.x, width);
    }
    interpolate(pyramid, &around, grid, texels, stride);
    free(around.pixels);
}

scarp_status sampler_read(tile_loader *loader, const sample_grid *grid, void *texels,
                          ptrdiff_t stride, scarp_error *error) {
    reading job = {loader, .is_for_drawing = grid->is_for_drawing};
    sampler_request(loader, grid, NULL); // So that the tiles load side by side.
    read_grid(&job, grid, texels, stride);
    if (error && job.failure.status != SCARP_OK) {
        *error = job.failure;
    }
    return job.failure.status;
}
