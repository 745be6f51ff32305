#include "dataset/import/mosaic.h"

#include "base/box.h"
#include "base/status.h"
#include "dataset/import/crs.h"
#include "dataset/import/formats.h"
#include "dataset/raster/reporter.h"

#include <SDL_mutex.h>
#include <stdlib.h>
#include <string.h>

enum {
    /// Tiles that nobody is reading are closed beyond either of these.
    OPEN_TILE_LIMIT = 24,
    OPEN_SAMPLE_LIMIT = 1 << 26,
    /// A stray tile far from the rest would make a terrain that is nearly all gap.
    GAP_RATIO_LIMIT = 1000,
};

/// How far from a common grid a tile's samples may be, in samples.
static const double ALIGNMENT_TOLERANCE = 0.1;

typedef struct member {
    scarp_box box;
    raster *open;
    int readers;
    uint64_t used_at;
} member;

typedef struct mosaic {
    const path_list *files;
    scarp_dataset_desc quiet; ///< With no reporter: what holds for the tiles is said of the first.
    SDL_mutex *lock;
    uint64_t clock;
    member members[];
} mosaic;

static void close_member(member *tile) {
    if (tile->open) {
        raster_close(tile->open);
        free(tile->open);
        tile->open = NULL;
    }
}

static void release(void *state) {
    mosaic *tiles = state;
    for (int i = 0; i < tiles->files->count; i++) {
        close_member(&tiles->members[i]);
    }
    SDL_DestroyMutex(tiles->lock);
    free(tiles);
}

static void close_idle_members(mosaic *tiles) {
    for (;;) {
        member *oldest = NULL;
        int count = 0;
        int64_t samples = 0;
        for (member *each = tiles->members; each < tiles->members + tiles->files->count; each++) {
            count += each->open != NULL;
            samples += each->open ? box_area(each->box) : 0;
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

static scarp_status open_member(const raster *grid, int index, scarp_error *error) {
    mosaic *tiles = grid->state;
    member *tile = &tiles->members[index];
    const char *path = tiles->files->paths[index];
    close_idle_members(tiles);
    tile->open = malloc(sizeof *tile->open);
    if (!tile->open) {
        return fail_memory(error, path);
    }
    scarp_status status = raster_open(tile->open, path, &tiles->quiet, RASTER_HEIGHTS, error);
    if (status == SCARP_OK &&
        (tile->open->cols != box_width(tile->box) || tile->open->rows != box_height(tile->box))) {
        status = fail(error, SCARP_BAD_INPUT, "%s: the file changed while it was read", path);
    }
    tile->open->reporter = grid->reporter;
    tile->open->parent = (raster *)grid;
    if (status != SCARP_OK) {
        close_member(tile);
    }
    return status;
}

static scarp_status read_member(const raster *grid, int index, scarp_box part, float *heights_m,
                                scarp_error *error) {
    mosaic *tiles = grid->state;
    member *tile = &tiles->members[index];
    SDL_LockMutex(tiles->lock);
    scarp_status status = tile->open ? SCARP_OK : open_member(grid, index, error);
    raster *open = tile->open;
    tile->readers++;
    tile->used_at = ++tiles->clock;
    SDL_UnlockMutex(tiles->lock);
    if (status == SCARP_OK) {
        scarp_box own = box_shift(part, (scarp_texel){-tile->box.min.x, -tile->box.min.z});
        status = raster_read_heights(open, own, heights_m, box_width(part), error);
    }
    SDL_LockMutex(tiles->lock);
    tile->readers--;
    SDL_UnlockMutex(tiles->lock);
    return status;
}

/// Where tiles overlap, the first one that has data wins.
static scarp_status read_box(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                             scarp_error *error) {
    const mosaic *tiles = grid->state;
    float *part_m = malloc((size_t)(box_width(box) * box_height(box)) * sizeof *part_m);
    if (!part_m) {
        return fail_memory(error, grid->path);
    }
    for (int64_t z = 0; z < box_height(box); z++) {
        for (int64_t x = 0; x < box_width(box); x++) {
            ((float *)texels)[z * stride + x] = NAN;
        }
    }
    scarp_status status = SCARP_OK;
    for (int i = 0; status == SCARP_OK && i < tiles->files->count; i++) {
        scarp_box part = box_intersect(box, tiles->members[i].box);
        status = box_is_empty(part) ? SCARP_OK : read_member(grid, i, part, part_m, error);
        for (int64_t z = 0; status == SCARP_OK && z < box_height(part); z++) {
            const float *from_m = part_m + z * box_width(part);
            float *row_m =
                (float *)texels + (part.min.z + z - box.min.z) * stride + part.min.x - box.min.x;
            for (int64_t x = 0; x < box_width(part); x++) {
                row_m[x] = isnan(row_m[x]) ? from_m[x] : row_m[x];
            }
        }
    }
    free(part_m);
    return status;
}

static bool starts_number(const char *at, const char *letters) {
    return at[0] && strchr(letters, at[0]) && at[1] >= '0' && at[1] <= '9';
}

/// Terrain editors name their tiles like "island_x2_y0.r16".
static bool position_in_name(const char *path, scarp_texel *position) {
    const char *slash = strrchr(path, '/');
    for (const char *at = slash ? slash + 1 : path; *at; at++) {
        if (!starts_number(at, "xX")) {
            continue;
        }
        char *end = NULL;
        position->x = strtol(at + 1, &end, 10);
        end += *end == '_' || *end == '-';
        if (starts_number(end, "yY")) {
            position->z = strtol(end + 1, NULL, 10);
            return position->x < SIDE_LIMIT && position->z < SIDE_LIMIT;
        }
    }
    return false;
}

static scarp_status place_by_name(const raster *first, const raster *tile, bool south_first,
                                  scarp_texel *min, scarp_error *error) {
    scarp_texel position;
    if (tile->georef.known || !position_in_name(tile->path, &position)) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: cannot be placed among the tiles: all need georeferencing, or all a name "
                    "like tile_x0_y0",
                    tile->path);
    }
    if (tile->cols != first->cols || tile->rows != first->rows) {
        return fail(error, SCARP_BAD_INPUT, "%s: its size is not that of %s", tile->path,
                    first->path);
    }
    // Sizes such as 513 or 1009 are a number of cells plus an edge that neighbours share.
    *min = (scarp_texel){position.x * (tile->cols - tile->cols % 2),
                         (south_first ? -position.z : position.z) * (tile->rows - tile->rows % 2)};
    return SCARP_OK;
}

static scarp_status place_by_georef(const raster *first, const raster *tile, scarp_texel *min,
                                    scarp_error *error) {
    if (!tile->georef.known) {
        return fail(error, SCARP_BAD_INPUT, "%s: it has no georeferencing, unlike %s", tile->path,
                    first->path);
    }
    if (tile->georef.wkt && first->georef.wkt && !crs_same(tile->georef.wkt, first->georef.wkt)) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: its coordinate system is not that of %s; gdalwarp can convert it",
                    tile->path, first->path);
    }
    scarp_vec2 size = {(double)tile->cols, (double)tile->rows};
    scarp_vec2 start = georef_find(&first->georef, georef_locate(&tile->georef, 0, 0));
    scarp_vec2 end = georef_find(&first->georef, georef_locate(&tile->georef, size.x, size.z));
    *min = (scarp_texel){texel_floor(start.x + 0.5), texel_floor(start.z + 0.5)};
    bool same_cells =
        hypot(end.x - start.x - size.x, end.z - start.z - size.z) < ALIGNMENT_TOLERANCE;
    if (!same_cells ||
        !(hypot(start.x - (double)min->x, start.z - (double)min->z) < ALIGNMENT_TOLERANCE)) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: its cells %s those of %s; gdalwarp can put the tiles on one grid",
                    tile->path, same_cells ? "do not line up with" : "are not the size of",
                    first->path);
    }
    return SCARP_OK;
}

static scarp_status place_members(raster *grid, const raster *first, scarp_error *error) {
    mosaic *tiles = grid->state;
    scarp_status status = SCARP_OK;
    for (int i = 0; status == SCARP_OK && i < tiles->files->count; i++) {
        raster tile;
        scarp_texel min = {0};
        status = raster_open(&tile, tiles->files->paths[i], &tiles->quiet, RASTER_HEADER, error);
        if (status == SCARP_OK) {
            status = first->georef.known
                         ? place_by_georef(first, &tile, &min, error)
                         : place_by_name(first, &tile, tiles->quiet.flip_rows, &min, error);
        }
        tiles->members[i].box = (scarp_box){min, {min.x + tile.cols, min.z + tile.rows}};
        raster_close(&tile);
        if (status == SCARP_OK) {
            status = report_progress(&grid->reporter, "placing the tiles", i + 1,
                                     tiles->files->count, error);
        }
    }
    return status;
}

/// Some products ship a grid of quality or of counts beside each tile of heights.
static void note_doubles(const raster *grid) {
    const mosaic *tiles = grid->state;
    for (int i = 1; i < tiles->files->count; i++) {
        if (box_equals(tiles->members[i].box, tiles->members[i - 1].box)) {
            report_note(&grid->reporter, "%s: warning: it lies on %s, and only fills its voids",
                        tiles->files->paths[i], tiles->files->paths[i - 1]);
            return;
        }
    }
}

static scarp_status enclose_members(raster *grid, const raster *first, scarp_error *error) {
    mosaic *tiles = grid->state;
    scarp_box whole = {0};
    int64_t samples = 0;
    for (int i = 0; i < tiles->files->count; i++) {
        whole = box_enclose(whole, tiles->members[i].box);
        samples += box_area(tiles->members[i].box);
    }
    for (int i = 0; i < tiles->files->count; i++) {
        tiles->members[i].box =
            box_shift(tiles->members[i].box, (scarp_texel){-whole.min.x, -whole.min.z});
    }
    if (!georef_copy(&grid->georef, &first->georef)) {
        return fail_memory(error, grid->path);
    }
    scarp_vec2 corner =
        georef_locate(&first->georef, (double)whole.min.x - 0.5, (double)whole.min.z - 0.5);
    grid->georef.transform[0] = corner.x;
    grid->georef.transform[3] = corner.z;
    grid->unit = first->unit;
    grid->stored_quantum = raster_quantization(first);
    scarp_status status =
        raster_set_size(grid, (double)box_width(whole), (double)box_height(whole), error);
    if (status == SCARP_OK && box_area(whole) > MEMORY_SAMPLES &&
        box_area(whole) / GAP_RATIO_LIMIT > samples) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: the tiles lie too far apart: they cover under a thousandth of their area",
                    grid->path);
    }
    return status;
}

scarp_status mosaic_open(raster *grid, const scarp_dataset_desc *desc, const path_list *files,
                         scarp_error *error) {
    scarp_status status = raster_begin(grid, desc->paths[0], &desc->reporter, error);
    if (status != SCARP_OK) {
        return status;
    }
    mosaic *tiles = calloc(1, sizeof *tiles + (size_t)files->count * sizeof(member));
    if (!tiles || !(tiles->lock = SDL_CreateMutex())) {
        free(tiles);
        return fail_memory(error, grid->path);
    }
    tiles->files = files;
    tiles->quiet = *desc;
    tiles->quiet.reporter = (scarp_reporter){0};
    grid->state = tiles;
    grid->release = release;
    grid->read = read_box;
    grid->never_guess_nodata = true;
    raster first;
    status = raster_open(&first, files->paths[0], desc, RASTER_HEADER, error);
    if (status == SCARP_OK) {
        status = place_members(grid, &first, error);
    }
    if (status == SCARP_OK) {
        note_doubles(grid);
        status = enclose_members(grid, &first, error);
    }
    raster_close(&first);
    return status;
}
