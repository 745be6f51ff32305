// Points of a regular grid, one a line and in any order: east, north and height. The file is read
// twice, first to find the grid and then to fill it.
#include "dataset/import/readers.h"

#include "base/angles.h"
#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/raster/spool.h"
#include "system/text_reader.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    COLUMN_LIMIT = 16,
    /// Scattered points also lie on a grid, that of their last digit, but they leave it near empty.
    GAP_RATIO_LIMIT = 50,
    POINTS_PER_REPORT = 1 << 14,
};

/// How far from its grid line a point may be, in cells: coordinates are often rounded.
static const double GRID_TOLERANCE = 0.2;

/// The coordinates that occur along one axis, and then the grid lines that they make.
typedef struct axis {
    double *values;
    size_t count, capacity;
    size_t sorted_count; ///< The first of them are in order.
    double first, step, lines;
} axis;

typedef struct point_file {
    raster *grid;
    text_reader text;
    int columns[3]; ///< Of east, north and height.
    bool named;     ///< By a line of headings.
    axis axes[2];
    int64_t point_count;
} point_file;

typedef scarp_status point_visitor(point_file *file, const double point[3], scarp_error *error);

/// Which of east, north and height a heading names, or -1.
static int heading_meaning(const char *heading) {
    static const char *const NAMES[3][8] = {
        {"x", "e", "east", "easting", "lon", "long", "longitude"},
        {"y", "n", "north", "northing", "lat", "latitude"},
        {"z", "h", "height", "elev", "elevation", "alt", "altitude"}};
    size_t length = strcspn(heading, "_([");
    for (int meaning = 0; meaning < 3; meaning++) {
        for (const char *const *name = NAMES[meaning]; *name; name++) {
            if (strlen(*name) == length && strncasecmp(heading, *name, length) == 0) {
                return meaning;
            }
        }
    }
    return -1;
}

/// A title may hold a year, but a line with more numbers is a point with a mistake in it.
/// After the names of the columns, only their units may still come.
static bool is_heading(const text_field *fields, int count, bool after_names) {
    int numbers = 0;
    for (int i = 0; i < count; i++) {
        if (after_names && strpbrk(fields[i].text, "0123456789")) {
            return false;
        }
        const char *digits = fields[i].text + (fields[i].text[0] == '-');
        numbers += digits[0] && !digits[strspn(digits, "0123456789.,")];
    }
    return count < 3 || numbers < 2 || (count > 3 && numbers < count - 1);
}

/// Follows a line of headings that names all three columns.
static void read_headings(point_file *file, const text_field *fields, int count) {
    int columns[3] = {-1, -1, -1};
    for (int i = 0, column = 0; i < count; i++) {
        int meaning = heading_meaning(fields[i].text);
        if (meaning >= 0 && columns[meaning] < 0) {
            columns[meaning] = column;
        }
        // A unit in brackets belongs to the heading before it.
        column += fields[i].text[0] != '(' && fields[i].text[0] != '[';
    }
    if (columns[0] >= 0 && columns[1] >= 0 && columns[2] >= 0) {
        memcpy(file->columns, columns, sizeof columns);
        file->named = true;
    }
}

/// Returns the first of the three columns that is not a number, or 3. An empty height is no data.
static int read_point(point_file *file, const text_field *fields, int count, double point[3]) {
    for (int i = 0; i < 3; i++) {
        const text_field *field = &fields[file->columns[i]];
        point[i] = NAN;
        bool read = file->columns[i] < count &&
                    ((i == 2 && !field->text[0]) || text_number(&file->text, field, &point[i]));
        if (!read || (i < 2 && !(fabs(point[i]) < 1e12))) {
            return i;
        }
    }
    return 3;
}

static scarp_status visit_points(point_file *file, const input_file *input, point_visitor *visit,
                                 scarp_error *error) {
    text_reader *text = &file->text;
    text_close(text);
    memcpy(file->columns, (int[]){0, 1, 2}, sizeof file->columns);
    file->named = false;
    file->point_count = 0;
    scarp_status status = text_open(text, input, error);
    while (status == SCARP_OK && text_next_line(text)) {
        if (file->point_count == 0) {
            text_detect_delimiters(text);
        }
        text_field fields[COLUMN_LIMIT];
        int count = 0;
        while (count < COLUMN_LIMIT && text_next_field(text, &fields[count])) {
            count += count > 0 || fields[0].text[0] || file->named;
        }
        double point[3];
        int wrong = read_point(file, fields, count, point);
        if (wrong == 3) {
            status = visit(file, point, error);
            if (status == SCARP_OK && ++file->point_count % POINTS_PER_REPORT == 0) {
                status = text_progress(text, &file->grid->reporter, error);
            }
        } else if (file->point_count == 0 && wrong < 2 && is_heading(fields, count, file->named)) {
            read_headings(file, fields, count);
        } else if (file->columns[wrong] < count) {
            return text_fail(text, error, "'%s' is not a number",
                             fields[file->columns[wrong]].text);
        } else {
            return text_fail(text, error, "a point needs x, y and z");
        }
    }
    return status == SCARP_OK ? text_finish(text, error) : status;
}

static void keep_distinct(axis *along) {
    qsort(along->values, along->count, sizeof *along->values, compare_doubles);
    size_t kept = 1;
    for (size_t i = 1; i < along->count; i++) {
        if (along->values[i] != along->values[kept - 1]) {
            along->values[kept++] = along->values[i];
        }
    }
    along->count = along->sorted_count = kept;
}

static scarp_status not_a_grid(const raster *grid, scarp_error *error) {
    return fail(error, SCARP_BAD_INPUT,
                "%s: its points do not lie on a regular grid; gdal_grid can put them on one",
                grid->path);
}

static scarp_status note_coordinates(point_file *file, const double point[3], scarp_error *error) {
    for (int i = 0; i < 2; i++) {
        axis *along = &file->axes[i];
        if (along->count > 0 && (along->values[along->count - 1] == point[i] ||
                                 bsearch(&point[i], along->values, along->sorted_count,
                                         sizeof(double), compare_doubles))) {
            continue;
        }
        if (along->count == along->capacity) {
            if (along->count > 0) {
                keep_distinct(along);
            }
            if (along->count > SIDE_LIMIT) {
                return not_a_grid(file->grid, error);
            }
            along->capacity = 2 * along->count + 64;
            double *values = realloc(along->values, along->capacity * sizeof *values);
            if (!values) {
                return fail_memory(error, file->grid->path);
            }
            along->values = values;
        }
        along->values[along->count++] = point[i];
    }
    return SCARP_OK;
}

static bool find_lines(axis *along) {
    keep_distinct(along);
    const double *values = along->values;
    double span = values[along->count - 1] - values[0];
    // Two coordinates closer than a grid within the limit allows are one line, rounded two ways.
    double smallest = span;
    for (size_t i = 1; i < along->count; i++) {
        double gap = values[i] - values[i - 1];
        smallest = gap > span / (4.0 * SIDE_LIMIT) ? fmin(smallest, gap) : smallest;
    }
    double cells = 0;
    for (size_t i = 1; i < along->count; i++) {
        double step = cells > 0 ? (values[i - 1] - values[0]) / cells : smallest;
        cells += round((values[i] - values[i - 1]) / step);
    }
    along->first = values[0];
    along->step = cells > 0 ? span / cells : 0;
    along->lines = cells + 1;
    for (size_t i = 1; i < along->count; i++) {
        if (!(fabs(remainder(values[i] - values[0], along->step)) <=
              GRID_TOLERANCE * along->step)) {
            return false;
        }
    }
    return true;
}

static scarp_status find_grid(point_file *file, scarp_error *error) {
    raster *grid = file->grid;
    axis *x = &file->axes[0];
    axis *y = &file->axes[1];
    if (file->point_count == 0) {
        return fail(error, SCARP_BAD_INPUT, "%s: no line has the three numbers x, y and z",
                    grid->path);
    }
    if (!find_lines(x) || !find_lines(y) ||
        x->lines * y->lines > (double)file->point_count * GAP_RATIO_LIMIT) {
        return not_a_grid(grid, error);
    }
    double either = fmax(x->step, y->step) > 0 ? fmax(x->step, y->step) : 1;
    x->step = x->step > 0 ? x->step : either;
    y->step = y->step > 0 ? y->step : either;
    // The first row is the southern one, as the step says.
    grid->georef = (scarp_georef){
        true, {x->first - x->step / 2, x->step, 0, y->first - y->step / 2, 0, y->step}, NULL};
    return raster_set_size(grid, x->lines, y->lines, error);
}

static scarp_status store_point(point_file *file, const double point[3], scarp_error *error) {
    const raster *grid = file->grid;
    scarp_texel at = {texel_floor((point[0] - file->axes[0].first) / file->axes[0].step + 0.5),
                      texel_floor((point[1] - file->axes[1].first) / file->axes[1].step + 0.5)};
    if (!box_holds((scarp_box){.max = {grid->cols, grid->rows}}, at.x, at.z)) {
        return text_fail(&file->text, error, "the file changed while it was read");
    }
    scarp_box box = {at, {at.x + 1, at.z + 1}};
    float height = text_height(point[2]);
    float earlier = NAN;
    scarp_status status = spool_read(grid->state, box, &earlier, 1, error);
    if (!isnan(earlier) && earlier != height) {
        return text_fail(&file->text, error, "an earlier line gives this point another height");
    }
    return status == SCARP_OK ? spool_write(grid->state, box, &height, error) : status;
}

static scarp_status clear(raster *grid, scarp_error *error) {
    float *row = malloc((size_t)grid->cols * sizeof *row);
    if (!row) {
        return fail_memory(error, grid->path);
    }
    for (int64_t x = 0; x < grid->cols; x++) {
        row[x] = NAN;
    }
    scarp_status status = spool_attach(grid, MEMORY_SAMPLES, error);
    for (int64_t z = 0; status == SCARP_OK && z < grid->rows; z++) {
        status = spool_write(grid->state, (scarp_box){{0, z}, {grid->cols, z + 1}}, row, error);
    }
    free(row);
    return status;
}

scarp_status xyz_open(raster *grid, raster_request *request, scarp_error *error) {
    point_file *file = &(point_file){.grid = grid};
    scarp_status status = visit_points(file, &request->file, note_coordinates, error);
    status = status == SCARP_OK ? find_grid(file, error) : status;
    if (status == SCARP_OK && !request->header_only) {
        status = clear(grid, error);
        status =
            status == SCARP_OK ? visit_points(file, &request->file, store_point, error) : status;
    }
    free(file->axes[0].values);
    free(file->axes[1].values);
    text_close(&file->text);
    return status;
}
