#include "app/table.h"

#include "base/status.h"

#include <SDL_stdinc.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CELL_BYTES = 80 };

static const char DIGITS[] = "0123456789";

typedef struct reader {
    const char *name;
    const table_column *columns;
    int column_count;
    const char *line; ///< Ends at '\n' or at the text's end.
    size_t line_number;
    char separator;
    int places[TABLE_MAX_COLUMNS]; ///< Of each column among a line's cells; -1 if it is missing.
    int header_cells;
    bool has_decimal_points, has_decimal_commas; ///< Beyond doubt, in some cell.
} reader;

/// Takes one character from UTF-8, or from UTF-16 whose high byte is at `high`.
static unsigned take_character(const uint8_t *bytes, size_t size, size_t *at, int high) {
    const uint8_t *next = bytes + *at;
    size_t left = size - *at;
    if (high >= 0) {
        *at += 2;
        return left < 2 ? ' ' : (unsigned)next[high] << 8 | next[1 - high];
    }
    size_t length = next[0] >= 0xe0 ? 3 : next[0] >= 0xc0 ? 2 : 1;
    unsigned code = next[0] & (length == 3 ? 0x0fU : 0x1fU);
    size_t used = 1;
    while (used < length && used < left && (next[used] & 0xc0) == 0x80) {
        code = code << 6 | (next[used++] & 0x3fU);
    }
    bool whole = length > 1 && used == length;
    *at += whole ? length : 1;
    return whole ? code : next[0];
}

static char nearest_ascii(unsigned code) {
    if (code == 0xfeff || code == 0xa0 || code == 0x202f || code == 0x200b || code == 0x1a) {
        return ' '; // A byte-order mark, the spaces of typography, and DOS's end of file.
    }
    if (code == 0x2212 || code == 0x2013) {
        return '-';
    }
    return (char)(code == '\n' || code == '\t' || (code >= ' ' && code < 127) ? code : '?');
}

/// Returns the text as printable ASCII with '\n' line ends, or NULL if there is no memory.
static char *plain_text(const uint8_t *bytes, size_t size) {
    char *text = calloc(size + 1, 1);
    int high = size < 2                               ? -1
               : bytes[0] == 0xff && bytes[1] == 0xfe ? 1
               : bytes[0] == 0xfe && bytes[1] == 0xff ? 0
                                                      : -1;
    unsigned previous = 0;
    for (size_t at = 0, length = 0; text && at < size;) {
        unsigned code = take_character(bytes, size, &at, high);
        if (code != '\n' || previous != '\r') {
            text[length++] = nearest_ascii(code == '\r' ? '\n' : code);
        }
        previous = code;
    }
    return text;
}

static bool ends_line(char character) {
    return character == '\n' || character == '\0';
}

static bool is_padding(char character, char separator) {
    return character == ' ' || (character == '\t' && separator != '\t');
}

/// Copies the cell at `at` without its quotes and padding. Returns the next cell, or NULL.
static const char *take_cell(const char *at, char separator, char cell[CELL_BYTES]) {
    size_t length = 0;
    size_t trimmed = 0;
    while (is_padding(*at, separator)) {
        at++;
    }
    for (bool quoted = false; !ends_line(*at) && (quoted || *at != separator); at++) {
        if (*at == '"') {
            quoted = !quoted;
        } else if (length < CELL_BYTES - 1 && (length > 0 || *at != ' ')) {
            cell[length++] = *at;
            trimmed = is_padding(*at, 0) ? trimmed : length;
        } else if (length > 0 && *at != ' ') {
            cell[length - 1] = '?'; // Cut short, so it must not pass for a number.
            trimmed = length;
        }
    }
    cell[trimmed] = '\0';
    return ends_line(*at) ? NULL : at + 1;
}

static bool next_line(reader *from) {
    const char *end = strchr(from->line, '\n');
    if (end) {
        from->line = end + 1;
        from->line_number++;
    }
    return end;
}

/// Moves to the next line that holds something.
static bool next_row(reader *from) {
    while (next_line(from)) {
        const char *first = from->line + strspn(from->line, " \t,;|\"`");
        // A spreadsheet's #DIV/0!, #N/A or ### is a bad cell, not a comment.
        bool is_comment = first[0] == '#' && first[1] != '#' && !isupper((unsigned char)first[1]);
        if (!ends_line(*first) && !is_comment) {
            return true;
        }
    }
    return false;
}

/// Takes the line as the header, and returns how many required columns it lacks.
static int place_columns(reader *from, const char **twice) {
    memset(from->places, -1, sizeof from->places);
    from->header_cells = 0;
    *twice = NULL;
    for (const char *at = from->line + strspn(from->line, "# "); at; from->header_cells++) {
        char cell[CELL_BYTES];
        at = take_cell(at, from->separator, cell);
        for (int i = 0; i < from->column_count; i++) {
            if (SDL_strcasecmp(cell, from->columns[i].name) == 0) {
                *twice = from->places[i] >= 0 ? from->columns[i].name : *twice;
                from->places[i] = from->header_cells;
            }
        }
    }
    int missing = 0;
    for (int i = 0; i < from->column_count; i++) {
        missing += from->places[i] < 0 && !from->columns[i].optional;
    }
    return missing;
}

static void explain_missing_header(const reader *nearest, scarp_error *error) {
    char header[200] = "";
    const char *missing = NULL;
    bool has_any = false;
    for (int i = 0; i < nearest->column_count; i++) {
        const table_column *column = &nearest->columns[i];
        if (!column->optional) {
            size_t used = strlen(header);
            snprintf(header + used, sizeof header - used, "%s%s", used ? "," : "", column->name);
            has_any |= nearest->places[i] >= 0;
            missing = !missing && nearest->places[i] < 0 ? column->name : missing;
        }
    }
    if (has_any) {
        fail(error, SCARP_BAD_INPUT, "%s: line %zu: the header has no column '%s'; it needs %s",
             nearest->name, nearest->line_number, missing, header);
    } else {
        fail(error, SCARP_BAD_INPUT, "%s: there is no header; start the file with the line %s",
             nearest->name, header);
    }
}

static bool find_header(reader *from, scarp_error *error) {
    enum { MAX_TITLE_LINES = 1000 };
    reader nearest = *from;
    int fewest = TABLE_MAX_COLUMNS + 1;
    do {
        for (const char *separator = ",;\t| "; *separator; separator++) {
            const char *twice = NULL;
            from->separator = *separator;
            int missing = place_columns(from, &twice);
            if (missing == 0) {
                if (twice) {
                    fail(error, SCARP_BAD_INPUT, "%s: line %zu: there are two columns named '%s'",
                         from->name, from->line_number, twice);
                }
                return !twice;
            }
            if (missing < fewest) {
                fewest = missing;
                nearest = *from;
            }
        }
    } while (from->line_number < MAX_TITLE_LINES && next_line(from));
    explain_missing_header(&nearest, error);
    return false;
}

/// Cuts the line into the wanted cells. Returns how many cells it has, less empty ones at its end.
static int split_row(const reader *from, char cells[][CELL_BYTES]) {
    int filled = 0;
    for (int i = 0; i < from->column_count; i++) {
        cells[i][0] = '\0';
    }
    const char *at = from->line;
    for (int place = 0; at; place++) {
        char cell[CELL_BYTES];
        at = take_cell(at, from->separator, cell);
        filled = cell[0] ? place + 1 : filled;
        for (int i = 0; i < from->column_count; i++) {
            if (from->places[i] == place) {
                memcpy(cells[i], cell, strlen(cell) + 1);
            }
        }
    }
    return filled;
}

/// The last point or comma, unless there are several of that kind; else 0.
static char last_mark(const char *cell) {
    const char *point = strrchr(cell, '.');
    const char *comma = strrchr(cell, ',');
    const char *last = !point || (comma && comma > point) ? comma : point;
    return (char)(last && strchr(cell, *last) == last ? *last : '\0');
}

/// Whether the cell is like 1,234 or 1.234, which may be a fraction or a thousand and more.
static bool is_ambiguous(const char *cell) {
    cell += *cell == '-' || *cell == '+';
    size_t whole = strspn(cell, DIGITS);
    return whole >= 1 && whole <= 3 && cell[0] != '0' && strlen(cell) == whole + 4 &&
           strchr(".,", cell[whole]) && strspn(cell + whole + 1, DIGITS) == 3;
}

/// Counts the rows, and learns the file's decimal mark from the cells that leave no doubt.
static size_t survey_rows(reader *from) {
    size_t count = 0;
    for (reader rows = *from; count <= TABLE_MAX_ROWS && next_row(&rows); count++) {
        char cells[TABLE_MAX_COLUMNS][CELL_BYTES];
        split_row(&rows, cells);
        for (int i = 0; i < from->column_count; i++) {
            if (!is_ambiguous(cells[i])) {
                from->has_decimal_points |= last_mark(cells[i]) == '.';
                from->has_decimal_commas |= last_mark(cells[i]) == ',';
            }
        }
    }
    return count;
}

static bool read_number(const char *cell, char decimal_mark, double *value) {
    char plain[CELL_BYTES];
    size_t length = 0;
    bool in_fraction = false;
    for (const char *at = cell; *at; at++) {
        if (*at == decimal_mark) {
            plain[length++] = '.';
            in_fraction = true;
        } else if (strchr("0123456789+-eE", *at)) {
            plain[length++] = *at;
        } else if (in_fraction || !strchr(".,' ", *at) || at == cell ||
                   !isdigit((unsigned char)at[-1]) || strspn(at + 1, DIGITS) != 3) {
            return false; // It does not set thousands apart either.
        }
    }
    plain[length] = '\0';
    char *end = NULL;
    *value = strtod(plain, &end); // The program never leaves the C locale.
    return length > 0 && !*end && isfinite(*value);
}

/// Returns what is wrong with the cell, or NULL.
static const char *read_cell(const reader *from, const char *cell, double *value) {
    static const char *const TRUTHS[] = {"false", "true", "no", "yes"};
    for (int i = 0; i < 4; i++) {
        if (SDL_strcasecmp(cell, TRUTHS[i]) == 0) {
            *value = i % 2;
            return NULL;
        }
    }
    char mark = last_mark(cell);
    if (is_ambiguous(cell)) {
        if (from->has_decimal_commas != from->has_decimal_points) {
            mark = from->has_decimal_commas ? ',' : '.';
        } else if (mark == ',' && from->separator != ';') {
            return "may be a fraction or thousands; write it with a point, or with no comma";
        }
    }
    return read_number(cell, mark, value) ? NULL : "is not a number";
}

static bool read_row(const reader *from, const double *above, double *values, scarp_error *error) {
    char cells[TABLE_MAX_COLUMNS][CELL_BYTES];
    int count = split_row(from, cells);
    if (count > from->header_cells) {
        fail(error, SCARP_BAD_INPUT, "%s: line %zu has %d cells, but the header has %d%s",
             from->name, from->line_number, count, from->header_cells,
             from->separator == ',' ? "; with decimal commas, put semicolons between cells" : "");
        return false;
    }
    for (int i = 0; i < from->column_count; i++) {
        const table_column *column = &from->columns[i];
        values[i] = NAN;
        if (!cells[i][0] && !column->optional) {
            fail(error, SCARP_BAD_INPUT, "%s: line %zu: %s is missing", from->name,
                 from->line_number, column->name);
            return false;
        }
        char range[80];
        const char *fault = cells[i][0] ? read_cell(from, cells[i], &values[i]) : NULL;
        if (!fault && (values[i] < column->min || values[i] > column->max)) {
            snprintf(range, sizeof range, "is not from %g to %g", column->min, column->max);
            fault = range;
        } else if (!fault && column->rising && above && values[i] < above[i]) {
            fault = "is less than in the row above; sort the rows by it";
        }
        if (fault) {
            fail(error, SCARP_BAD_INPUT, "%s: line %zu: %s '%s' %s", from->name, from->line_number,
                 column->name, cells[i], fault);
            return false;
        }
    }
    return true;
}

static bool read_rows(reader *from, table *into, scarp_error *error) {
    size_t count = survey_rows(from);
    if (count == 0) {
        fail(error, SCARP_BAD_INPUT, "%s: there are no rows under the header", from->name);
        return false;
    }
    if (count > TABLE_MAX_ROWS) {
        fail(error, SCARP_BAD_INPUT, "%s: there are more rows than the limit of %d", from->name,
             TABLE_MAX_ROWS);
        return false;
    }
    size_t width = (size_t)from->column_count;
    double *values = calloc(count * width + 1, sizeof *values);
    if (!values) {
        fail(error, SCARP_NO_MEMORY, "%s: out of memory", from->name);
        return false;
    }
    for (double *row = values; next_row(from); row += width) {
        if (!read_row(from, row == values ? NULL : row - width, row, error)) {
            free(values);
            return false;
        }
    }
    *into = (table){count, from->column_count, values};
    return true;
}

bool table_parse(table *into, const char *name, const void *bytes, size_t size,
                 const table_column *columns, scarp_error *error) {
    *into = (table){0};
    char *text = plain_text(bytes, size);
    if (!text) {
        fail(error, SCARP_NO_MEMORY, "%s: out of memory", name);
        return false;
    }
    reader from = {.name = name, .columns = columns, .line = text, .line_number = 1};
    while (from.column_count < TABLE_MAX_COLUMNS && columns[from.column_count].name) {
        from.column_count++;
    }
    bool read = find_header(&from, error) && read_rows(&from, into, error);
    free(text);
    return read;
}

/// Reads in growing steps, since a pipe cannot say how long it is.
static uint8_t *read_all(FILE *file, const char *path, size_t *size, scarp_error *error) {
    uint8_t *bytes = NULL;
    *size = 0;
    for (size_t room = 1 << 16; room <= (size_t)TABLE_MAX_MIB << 20; room *= 2) {
        uint8_t *grown = realloc(bytes, room);
        if (!grown) {
            fail(error, SCARP_NO_MEMORY, "%s: out of memory", path);
            free(bytes);
            return NULL;
        }
        bytes = grown;
        *size += fread(bytes + *size, 1, room - *size, file);
        if (ferror(file)) {
            fail(error, SCARP_IO_FAILED, "%s: cannot read: %s", path, strerror(errno));
            free(bytes);
            return NULL;
        }
        if (*size < room) {
            return bytes;
        }
    }
    fail(error, SCARP_BAD_INPUT, "%s is larger than the limit of %d MiB", path, TABLE_MAX_MIB);
    free(bytes);
    return NULL;
}

bool table_read(table *into, const char *path, const table_column *columns, scarp_error *error) {
    *into = (table){0};
    FILE *file = fopen(path, "rb");
    if (!file) {
        fail(error, SCARP_IO_FAILED, "%s: cannot read: %s", path, strerror(errno));
        return false;
    }
    size_t size = 0;
    uint8_t *bytes = read_all(file, path, &size, error);
    fclose(file);
    bool read = bytes && table_parse(into, path, bytes, size, columns, error);
    free(bytes);
    return read;
}

void table_free(table *from) {
    free(from->values);
    *from = (table){0};
}
