// Places tiles by the numbers in their names. Editors differ in which way the numbers run and in
// whether neighbours share an edge, so the heights along the seams settle both.
#include "dataset/import/tile_layout.h"

#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "base/wgs84.h"
#include "dataset/import/formats.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NUMBER_LIMIT = 32, SEAM_SAMPLES = 512 };
enum { WEST, EAST, NORTH, SOUTH, SIDE_COUNT };
enum { MIRROR_X = 1, MIRROR_Z = 2, TRANSPOSE = 4, ORIENTATION_COUNT = 8 };

/// A seam whose step is this many times that inside a tile is a cliff.
static const double CLIFF_RATIO = 3;

typedef struct tile_name {
    bool valid;
    scarp_texel position;
    int zoom; ///< Of a z/x/y path; else -1.
} tile_name;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// 'x' or 'y' if the number at `digits` follows a label such as "x", "_row_" or "c-"; else 0.
static char label_of(const char *start, const char *digits) {
    static const char *const LABELS[] = {"xx", "yy", "xcol", "xcolumn", "yrow", "xc", "yr"};
    const char *end = digits - (digits > start && strchr("-_=", digits[-1]));
    for (size_t i = 0; i < sizeof LABELS / sizeof *LABELS; i++) {
        size_t length = strlen(LABELS[i] + 1);
        if ((size_t)(end - start) >= length &&
            strncasecmp(end - length, LABELS[i] + 1, length) == 0) {
            return LABELS[i][0];
        }
    }
    return 0;
}

/// Reads "12/770/1606.png", "isle_x-1_y2.r16" with its labels in either order, or else the last two
/// numbers.
static tile_name parse_name(const char *path) {
    const char *name = path_name(path);
    const char *start = name;
    int folders = 0;
    while (is_digit(*name) && folders < 2 && start > path + 1 && is_digit(start[-2])) {
        const char *folder = start - 1;
        while (folder > path && is_digit(folder[-1])) {
            folder--;
        }
        if ((folder > path && !strchr(PATH_SEPARATORS, folder[-1])) ||
            !strchr(".@", name[strspn(name, "0123456789")])) {
            break;
        }
        start = folder;
        folders++;
    }
    const char *end = strchr(name, '@') ? strchr(name, '@') : strrchr(name, '.');
    int64_t numbers[NUMBER_LIMIT];
    char labels[NUMBER_LIMIT];
    int count = 0;
    for (const char *at = start; *at && at != end && count < NUMBER_LIMIT; at++) {
        if (!is_digit(*at) || (at > start && is_digit(at[-1]))) {
            continue;
        }
        labels[count] = label_of(start, at);
        bool negative = at > start + 1 && at[-1] == '-' && (labels[count] || at[-2] == '_');
        numbers[count++] = min_i64(strtoll(at, NULL, 10), INT32_MAX) * (negative ? -1 : 1);
        if (count > 1 && labels[count - 1] + labels[count - 2] == 'x' + 'y') {
            int x = labels[count - 1] == 'x';
            return (tile_name){true, {numbers[count - 2 + x], numbers[count - 1 - x]}, -1};
        }
    }
    if (count < 2) {
        return (tile_name){0};
    }
    return (tile_name){true,
                       {numbers[count - 2], numbers[count - 1]},
                       folders == 2 && numbers[0] <= 30 ? (int)numbers[0] : -1};
}

static scarp_texel orient(scarp_texel position, int orientation) {
    position = orientation & TRANSPOSE ? (scarp_texel){position.z, position.x} : position;
    return (scarp_texel){orientation & MIRROR_X ? -position.x : position.x,
                         orientation & MIRROR_Z ? -position.z : position.z};
}

/// The outermost line of each side, and the one inside it. NaN where there is nothing.
typedef struct tile_edges {
    scarp_texel offset; ///< Of its position from that of the middle tile.
    float lines[SIDE_COUNT][2][SEAM_SAMPLES];
} tile_edges;

static scarp_status read_edges(const tile_layout *set, const mosaic_tile *tile, tile_edges *edges,
                               scarp_error *error) {
    raster grid;
    scarp_status status = raster_open(&grid, tile->path, set->desc,
                                      set->imagery ? RASTER_IMAGERY : RASTER_HEIGHTS, error);
    for (int line = 0; status == SCARP_OK && line < 2 * SIDE_COUNT; line++) {
        int side = line / 2;
        int64_t across = side < NORTH ? grid.cols : grid.rows;
        int64_t along = side < NORTH ? grid.rows : grid.cols;
        int64_t count = min_i64(along, SEAM_SAMPLES);
        int64_t depth = min_i64(line % 2, across - 1);
        scarp_texel min = {side % 2 ? across - 1 - depth : depth, (along - count) / 2};
        scarp_box box = side < NORTH ? (scarp_box){min, {min.x + 1, min.z + count}}
                                     : (scarp_box){{min.z, min.x}, {min.z + count, min.x + 1}};
        float *values = edges->lines[side][line % 2];
        status = raster_read(&grid, set->imagery, box, values, box_width(box), error);
        for (int64_t i = 0; i < SEAM_SAMPLES; i++) {
            values[i] = i >= count     ? NAN
                        : set->imagery ? (float)((const uint8_t *)&values[i])[1]
                                       : values[i];
        }
    }
    raster_close(&grid);
    return status;
}

/// The steps across the first tile's seams over those beside them: about 1 where tiles abut, 0
/// where they share an edge, and NaN where flat ground does not tell.
static double seam_ratio(const tile_edges *edges, int count, int orientation) {
    double across = 0;
    double inside = 0;
    for (int n = 1; n < count; n++) {
        scarp_texel offset = orient(edges[n].offset, orientation);
        int side = offset.x ? WEST + (offset.x > 0) : NORTH + (offset.z > 0);
        const float(*own)[SEAM_SAMPLES] = edges[0].lines[side];
        const float(*other)[SEAM_SAMPLES] = edges[n].lines[side ^ 1];
        for (int i = 0; i < SEAM_SAMPLES; i++) {
            if (!isnan(own[0][i] + own[1][i] + other[0][i] + other[1][i])) {
                across += fabsf(own[0][i] - other[0][i]);
                inside += (fabsf(own[0][i] - own[1][i]) + fabsf(other[0][i] - other[1][i])) / 2;
            }
        }
    }
    return inside > 0 ? across / inside : NAN;
}

/// Changes the orientation if its seams are cliffs and another's are not. Looks at a tile in the
/// middle and its neighbours.
static scarp_status measure_seams(const tile_layout *set, const tile_name *names, int *orientation,
                                  double *ratio, scarp_error *error) {
    tile_edges edges[1 + SIDE_COUNT] = {0};
    int middle = set->count / 2;
    while (middle > 0 && !names[middle].valid) {
        middle--;
    }
    scarp_status status = read_edges(set, &set->tiles[middle], &edges[0], error);
    int count = 1;
    for (int i = 0; status == SCARP_OK && i < set->count && count <= SIDE_COUNT; i++) {
        scarp_texel offset = {names[i].position.x - names[middle].position.x,
                              names[i].position.z - names[middle].position.z};
        if (names[i].valid && llabs(offset.x) + llabs(offset.z) == 1 &&
            set->tiles[i].doubt == set->tiles[middle].doubt) {
            edges[count].offset = offset;
            status = read_edges(set, &set->tiles[i], &edges[count++], error);
        }
    }
    *ratio = seam_ratio(edges, count, *orientation);
    for (int other = 0; *ratio > CLIFF_RATIO && other < ORIENTATION_COUNT; other++) {
        if (seam_ratio(edges, count, other) < CLIFF_RATIO / 2) {
            *orientation = other;
            *ratio = seam_ratio(edges, count, other);
            report_note(set->reporter,
                        "%s: the tiles' edges only meet with columns by the %s number, rising %s, "
                        "and rows rising %s",
                        set->tiles[0].path, other & TRANSPOSE ? "y or second" : "x or first",
                        other & MIRROR_X ? "westward" : "eastward",
                        other & MIRROR_Z ? "northward" : "southward");
        }
    }
    return status;
}

/// A z/x/y pyramid of encoded heights or of imagery is a web map.
static void place_on_web_map(tile_layout *set, int zoom, int orientation, scarp_texel size) {
    double tile_m = ldexp(WEB_MERCATOR_WIDTH_M, -zoom);
    double half_m = WEB_MERCATOR_WIDTH_M / 2;
    if (zoom >= 0 && (set->imagery || set->desc->encoding != SCARP_ENCODING_GREY) &&
        !(orientation & ~MIRROR_Z)) {
        double north_m = orientation & MIRROR_Z ? tile_m - half_m : half_m;
        set->georef = (scarp_georef){
            true,
            {-half_m, tile_m / (double)size.x, 0, north_m, 0, -tile_m / (double)size.z},
            WEB_MERCATOR_WKT};
    }
}

static scarp_status place(tile_layout *set, tile_name *names, scarp_error *error) {
    int zoom = -1;
    scarp_texel size = {0};
    for (int i = 0; i < set->count; i++) {
        const mosaic_tile *tile = &set->tiles[i];
        bool needed = tile->doubt <= set->tiles[0].doubt;
        names[i] = parse_name(tile->path);
        if (!names[i].valid && needed) {
            return fail(error, SCARP_BAD_INPUT,
                        "%s: cannot be placed among the tiles: all need georeferencing, or all a "
                        "name like tile_x0_y0",
                        tile->path);
        }
        zoom = needed ? (int)max_i64(zoom, names[i].zoom) : zoom;
        size =
            needed ? (scarp_texel){max_i64(size.x, tile->cols), max_i64(size.z, tile->rows)} : size;
    }
    for (int i = 0; i < set->count; i++) {
        names[i].valid &= names[i].zoom == zoom;
    }
    int orientation = set->desc->flip_rows && !set->imagery ? MIRROR_Z : 0;
    double ratio = NAN;
    scarp_status status = measure_seams(set, names, &orientation, &ratio, error);
    // Sizes such as 513 or 1009 are usually a number of cells plus a shared edge.
    bool odd = size.x % 2 && size.z % 2;
    bool shared = ratio <= CLIFF_RATIO ? ratio < (odd ? 0.6 : 0.1) : odd;
    scarp_box whole = {0};
    for (int i = 0; i < set->count; i++) {
        mosaic_tile *tile = &set->tiles[i];
        scarp_texel min = orient(names[i].position, orientation);
        min = (scarp_texel){min.x * (size.x - shared), min.z * (size.z - shared)};
        tile->box = names[i].valid ? (scarp_box){min, {min.x + tile->cols, min.z + tile->rows}}
                                   : (scarp_box){0};
        whole = box_enclose(whole, tile->box);
    }
    for (const mosaic_tile *tile = set->tiles; status == SCARP_OK && tile < set->tiles + set->count;
         tile++) {
        // Only the last column and row may be cut short.
        if (!box_is_empty(tile->box) && tile->doubt <= set->tiles[0].doubt &&
            ((tile->cols < size.x && tile->box.max.x < whole.max.x) ||
             (tile->rows < size.z && tile->box.max.z < whole.max.z))) {
            return fail(error, SCARP_BAD_INPUT, "%s: it is smaller than the other tiles",
                        tile->path);
        }
    }
    place_on_web_map(set, shared ? -1 : zoom, orientation, size);
    return status;
}

scarp_status tiles_place_by_name(tile_layout *set, scarp_error *error) {
    tile_name *names = calloc((size_t)set->count, sizeof *names);
    scarp_status status = names ? place(set, names, error) : fail_memory(error, set->tiles[0].path);
    free(names);
    return status;
}
