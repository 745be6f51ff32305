#include "dataset/import/mosaic.h"

#include "base/angles.h"
#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/import/formats.h"
#include "dataset/import/tile_layout.h"
#include "dataset/import/warp.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /// Tiles that nobody is reading are closed beyond either of these.
    OPEN_TILE_LIMIT = 24,
    OPEN_SAMPLE_LIMIT = 1 << 26,
    /// A stray tile far from the rest would make a terrain that is nearly all gap.
    GAP_RATIO_LIMIT = 1000,
};

typedef struct open_tile {
    raster grid;
    grid_map map; ///< From the mosaic, if the tile is warped.
} open_tile;

typedef struct member {
    open_tile *open;
    int readers;
    uint64_t used_at;
} member;

typedef struct mosaic {
    path_list files;
    tile_layout set;
    scarp_dataset_desc quiet; ///< With no reporter: what holds for the tiles is said of the first.
    pthread_mutex_t lock;
    uint64_t clock;
    member members[]; ///< In the order of the set's tiles.
} mosaic;

static void close_member(member *tile) {
    if (tile->open) {
        grid_map_close(&tile->open->map);
        raster_close(&tile->open->grid);
        free(tile->open);
        tile->open = NULL;
    }
}

static void release(void *state) {
    mosaic *tiles = state;
    for (int i = 0; i < tiles->set.count; i++) {
        close_member(&tiles->members[i]);
        free(tiles->set.tiles[i].georef.wkt);
    }
    pthread_mutex_destroy(&tiles->lock);
    path_list_free(&tiles->files);
    free(tiles->set.tiles);
    free(tiles);
}

static void close_idle_members(mosaic *tiles) {
    for (;;) {
        member *oldest = NULL;
        int count = 0;
        int64_t samples = 0;
        for (member *each = tiles->members; each < tiles->members + tiles->set.count; each++) {
            count += each->open != NULL;
            samples += each->open ? each->open->grid.cols * each->open->grid.rows : 0;
            if (each->open && !each->readers && (!oldest || each->used_at < oldest->used_at)) {
                oldest = each;
            }
        }
        if (!oldest || (count < OPEN_TILE_LIMIT && (count < 4 || samples < OPEN_SAMPLE_LIMIT))) {
            return;
        }
        close_member(oldest);
    }
}

static int open_flags(const mosaic *tiles) {
    return tiles->set.imagery ? RASTER_IMAGERY : RASTER_HEIGHTS;
}

static scarp_status open_member(const raster *grid, int index, scarp_error *error) {
    mosaic *tiles = grid->state;
    const mosaic_tile *tile = &tiles->set.tiles[index];
    close_idle_members(tiles);
    open_tile *open = tiles->members[index].open = calloc(1, sizeof *open);
    if (!open) {
        return fail_memory(error, tile->path);
    }
    scarp_status status =
        raster_open(&open->grid, tile->path, &tiles->quiet, open_flags(tiles), error);
    if (status == SCARP_OK && (open->grid.cols != tile->cols || open->grid.rows != tile->rows)) {
        status = fail(error, SCARP_BAD_INPUT, "%s: the file changed while it was read", tile->path);
    }
    if (status == SCARP_OK && tile->warped &&
        !grid_map_open(&open->map, &tiles->set.georef, &tile->georef, tile->cols)) {
        status = fail(error, SCARP_BAD_INPUT, "%s: its coordinate system cannot be converted",
                      tile->path);
    }
    open->grid.reporter = grid->reporter;
    open->grid.parent = (raster *)grid;
    open->grid.white = open->grid.white > 0 ? grid->white : 0;
    if (status != SCARP_OK) {
        close_member(&tiles->members[index]);
    }
    return status;
}

static scarp_status read_member(const raster *grid, int index, scarp_box part, void *texels,
                                scarp_error *error) {
    mosaic *tiles = grid->state;
    const mosaic_tile *tile = &tiles->set.tiles[index];
    member *held = &tiles->members[index];
    pthread_mutex_lock(&tiles->lock);
    scarp_status status = held->open ? SCARP_OK : open_member(grid, index, error);
    open_tile *open = held->open;
    held->readers++;
    held->used_at = ++tiles->clock;
    pthread_mutex_unlock(&tiles->lock);
    if (status == SCARP_OK && tile->warped) {
        status =
            warp_read(&open->grid, &open->map, grid->colour, part, texels, box_width(part), error);
    } else if (status == SCARP_OK) {
        scarp_box own = box_shift(part, (scarp_texel){-tile->box.min.x, -tile->box.min.z});
        status = raster_read(&open->grid, grid->colour, own, texels, box_width(part), error);
    }
    pthread_mutex_lock(&tiles->lock);
    held->readers--;
    pthread_mutex_unlock(&tiles->lock);
    return status;
}

static void fill_gaps(float *row, const float *from, int64_t count, bool colour) {
    for (int64_t x = 0; x < count; x++) {
        if (colour ? ((const uint8_t *)&row[x])[3] == 0 : isnan(row[x])) {
            memcpy(&row[x], &from[x], 4);
        }
    }
}

/// Where tiles overlap, the first one that has data wins.
static scarp_status read_box(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                             scarp_error *error) {
    const mosaic *tiles = grid->state;
    float *part_texels = malloc(4 * (size_t)(box_width(box) * box_height(box)));
    if (!part_texels) {
        return fail_memory(error, grid->path);
    }
    float gap = grid->colour ? 0 : NAN;
    for (int64_t z = 0; z < box_height(box); z++) {
        for (int64_t x = 0; x < box_width(box); x++) {
            ((float *)texels)[z * stride + x] = gap;
        }
    }
    scarp_status status = SCARP_OK;
    for (int i = 0; status == SCARP_OK && i < tiles->set.count; i++) {
        scarp_box part = box_intersect(box, tiles->set.tiles[i].box);
        status = box_is_empty(part) ? SCARP_OK : read_member(grid, i, part, part_texels, error);
        for (int64_t z = 0; status == SCARP_OK && z < box_height(part); z++) {
            fill_gaps((float *)texels + (part.min.z + z - box.min.z) * stride + part.min.x -
                          box.min.x,
                      part_texels + z * box_width(part), box_width(part), grid->colour);
        }
    }
    free(part_texels);
    return status;
}

/// Products ship masks, error maps and previews beside their heights. They have 8 bits, or are
/// named for what they are, as Copernicus's "_HEM" and ASTER's "_num".
static int doubt_of(const raster *tile) {
    static const char WORDS[] = "hem edm flm wbm acm amp am2 cov lsm wam num msk stk mad matchtag "
                                "mask bitmask datamask mindate maxdate err error count quality ql "
                                "hillshade slope aspect preview browse thumb thumbnail";
    char name[PATH_LIMIT];
    // The last word of the name is made its extension.
    snprintf(name, sizeof name, ".%s", path_name(tile->path));
    char *dot = strrchr(name + 1, '.');
    *(dot ? dot : name + strlen(name)) = 0;
    for (char *mark = name; (mark = strpbrk(mark, "_- "));) {
        *mark = '.';
    }
    return 4 * path_has_extension(name, WORDS) +
           2 * (tile->is_8_bit && tile->encoding == SCARP_ENCODING_GREY) +
           path_has_extension(tile->path, "jpg jpeg");
}

static scarp_status read_header(raster *grid, int index, scarp_error *error) {
    mosaic *tiles = grid->state;
    mosaic_tile *tile = &tiles->set.tiles[index];
    raster header;
    tile->path = tiles->files.paths[index];
    scarp_status status =
        raster_open(&header, tile->path, &tiles->quiet, open_flags(tiles) | RASTER_HEADER, error);
    if (status == SCARP_OK) {
        *tile = (mosaic_tile){tile->path,
                              header.cols,
                              header.rows,
                              header.georef,
                              raster_quantization(&header),
                              index,
                              .doubt = tiles->set.imagery ? 0 : doubt_of(&header)};
        header.georef.wkt = NULL;
        grid->white = fmaxf(grid->white, header.white);
        attribution_add(grid->notes.attribution, header.notes.attribution);
        grid->notes.has_baked_edits |= header.notes.has_baked_edits;
    }
    raster_close(&header);
    return status == SCARP_OK ? report_progress(&grid->reporter, "placing the tiles", index + 1,
                                                tiles->set.count, error)
                              : status;
}

static void measure_cells(tile_layout *set) {
    const char *described = NULL;
    crs_info crs = crs_describe(NULL);
    for (mosaic_tile *tile = set->tiles; tile < set->tiles + set->count; tile++) {
        const double *t = tile->georef.transform;
        if (tile->georef.wkt && (!described || strcmp(described, tile->georef.wkt) != 0)) {
            crs = crs_describe(described = tile->georef.wkt);
        }
        double unit_m = crs.unit * (crs.kind == CRS_ANGLES ? 111320 : 1);
        tile->cell_m2 =
            tile->georef.known ? fabs(t[1] * t[5] - t[2] * t[4]) * unit_m * unit_m : INFINITY;
    }
}

/// The least doubtful come first, then the finest, in steps of 5% so that rounding does not count.
static int compare_tiles(const void *first, const void *second) {
    const mosaic_tile *a = first;
    const mosaic_tile *b = second;
    int by_cell = compare_doubles(&(double){round(20 * log(a->cell_m2))},
                                  &(double){round(20 * log(b->cell_m2))});
    return a->doubt != b->doubt ? a->doubt - b->doubt : by_cell ? by_cell : a->order - b->order;
}

/// Leaves out each doubtful tile that lies on a better one, and says what was done to the tiles.
static void leave_out_masks(const tile_layout *set) {
    const mosaic_tile *left_out = NULL;
    const mosaic_tile *warped = NULL;
    const mosaic_tile *doubled = NULL;
    for (mosaic_tile *tile = set->tiles + 1; tile < set->tiles + set->count; tile++) {
        scarp_texel centre = {floor_div(tile->box.min.x + tile->box.max.x, 2),
                              floor_div(tile->box.min.z + tile->box.max.z, 2)};
        for (const mosaic_tile *better = set->tiles; better->doubt < tile->doubt; better++) {
            tile->box = box_holds(better->box, centre.x, centre.z) ? (scarp_box){0} : tile->box;
        }
        if (box_is_empty(tile->box)) {
            left_out = left_out || tile->doubt == set->tiles->doubt ? left_out : tile;
        } else {
            warped = warped || !tile->warped ? warped : tile;
            doubled = doubled || !box_equals(tile->box, tile[-1].box) ? doubled : tile;
        }
    }
    if (left_out) {
        report_note(set->reporter, "%s: leaving it out, with any like it, as a mask or a preview",
                    left_out->path);
    }
    if (warped) {
        report_note(set->reporter, "%s: resampling it, with any like it, onto the grid of %s",
                    warped->path, set->tiles->path);
    }
    if (doubled) {
        report_note(set->reporter, "%s: warning: it lies on %s, and only fills its voids",
                    doubled->path, doubled[-1].path);
    }
}

static scarp_status enclose_tiles(raster *grid, tile_layout *set, scarp_error *error) {
    scarp_box whole = {0};
    double samples = 0;
    grid->stored_quantum = set->tiles->quantum;
    for (const mosaic_tile *tile = set->tiles; tile < set->tiles + set->count; tile++) {
        whole = box_enclose(whole, tile->box);
        samples += (double)box_width(tile->box) * (double)box_height(tile->box);
        if (!box_is_empty(tile->box) &&
            (tile->warped || tile->quantum.step_m != grid->stored_quantum.step_m ||
             tile->quantum.base_m != grid->stored_quantum.base_m)) {
            grid->stored_quantum = (quantization){0};
        }
    }
    for (int i = 0; i < set->count; i++) {
        set->tiles[i].box = box_shift(set->tiles[i].box, (scarp_texel){-whole.min.x, -whole.min.z});
    }
    georef_resample(&set->georef, (scarp_vec2){(double)whole.min.x, (double)whole.min.z},
                    (scarp_vec2){1, 1});
    if (!georef_copy(&grid->georef, &set->georef)) {
        return fail_memory(error, grid->path);
    }
    scarp_status status =
        raster_set_size(grid, (double)box_width(whole), (double)box_height(whole), error);
    if (status == SCARP_OK && box_area(whole) > MEMORY_SAMPLES &&
        (double)box_area(whole) > GAP_RATIO_LIMIT * samples) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: the tiles lie too far apart: they cover under a thousandth of their area",
                    grid->path);
    }
    return status;
}

static scarp_status lay_out(raster *grid, const scarp_dataset_desc *desc, scarp_error *error) {
    mosaic *tiles = grid->state;
    tile_layout *set = &tiles->set;
    scarp_status status = SCARP_OK;
    for (int i = 0; status == SCARP_OK && i < set->count; i++) {
        status = read_header(grid, i, error);
    }
    if (status != SCARP_OK) {
        return status;
    }
    measure_cells(set);
    qsort(set->tiles, (size_t)set->count, sizeof *set->tiles, compare_tiles);
    // Opened aloud, so that what is guessed of it is said once for all.
    raster first;
    status = raster_open(&first, set->tiles->path, desc, open_flags(tiles) | RASTER_HEADER, error);
    grid->unit = first.unit;
    raster_close(&first);
    if (status == SCARP_OK) {
        status =
            (set->tiles->georef.known ? tiles_place_by_georef : tiles_place_by_name)(set, error);
    }
    if (status != SCARP_OK) {
        return status;
    }
    leave_out_masks(set);
    return enclose_tiles(grid, set, error);
}

scarp_status mosaic_open(raster *grid, const char *name, path_list *files,
                         const scarp_dataset_desc *desc, bool imagery, scarp_error *error) {
    scarp_status status = raster_begin(grid, name, &desc->reporter, error);
    if (status != SCARP_OK) {
        return status;
    }
    mosaic *tiles = calloc(1, sizeof *tiles + (size_t)files->count * sizeof(member));
    if (!tiles) {
        return fail_memory(error, name);
    }
    grid->state = tiles;
    grid->release = release;
    grid->read = read_box;
    grid->never_guess_nodata = true;
    grid->colour = imagery;
    tiles->files = *files;
    *files = (path_list){0};
    tiles->quiet = *desc;
    tiles->quiet.reporter = (scarp_reporter){0};
    pthread_mutex_init(&tiles->lock, NULL);
    mosaic_tile *list = calloc((size_t)tiles->files.count, sizeof *list);
    tiles->set = (tile_layout){list, list ? tiles->files.count : 0, &tiles->quiet, imagery,
                               .reporter = &desc->reporter};
    return list ? lay_out(grid, desc, error) : fail_memory(error, name);
}
