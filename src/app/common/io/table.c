#include "app/common/io/table.h"

#include "base/status.h"
#include "system/text_reader.h"

#include <SDL_stdinc.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

typedef struct reader {
    text_reader text;
    const table_column *columns;
    int column_count;
    int places[TABLE_MAX_COLUMNS]; ///< Of each column among a line's cells; -1 if it is missing.
    int header_cells;
    bool has_decimal_points, has_decimal_commas; ///< Beyond doubt, in some cell.
} reader;

/// Moves to the next line that holds something.
static bool next_row(reader *from) {
    while (text_next_raw_line(&from->text)) {
        const char *first = from->text.buffer + from->text.at;
        first += strspn(first, " \t,;|\"`\x1a\xc2\xa0");
        // A spreadsheet's #DIV/0!, #N/A or ### is a bad cell, not a comment.
        bool is_comment = first[0] == '#' && first[1] != '#' && !isupper((unsigned char)first[1]);
        bool is_empty =
            first == from->text.buffer + from->text.end || *first == '\r' || *first == '\n';
        if (!is_empty && !is_comment) {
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
    from->text.at += strspn(from->text.buffer + from->text.at, "# ");
    for (text_field cell; text_next_field(&from->text, &cell); from->header_cells++) {
        for (int i = 0; i < from->column_count; i++) {
            if (SDL_strcasecmp(cell.text, from->columns[i].name) == 0) {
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
        text_fail(&nearest->text, error, "the header has no column '%s'; it needs %s", missing,
                  header);
    } else {
        fail(error, SCARP_BAD_INPUT, "%s: there is no header; start the file with the line %s",
             nearest->text.name, header);
    }
}

static bool find_header(reader *from, scarp_error *error) {
    enum { MAX_TITLE_LINES = 1000 };
    reader nearest = *from;
    int fewest = TABLE_MAX_COLUMNS + 1;
    text_next_raw_line(&from->text);
    do {
        for (const char *separator = ",;\t| "; *separator; separator++) {
            const char *twice = NULL;
            text_reader line_start = from->text;
            from->text.delimiter = *separator;
            int missing = place_columns(from, &twice);
            if (missing == 0) {
                if (twice) {
                    text_fail(&from->text, error, "there are two columns named '%s'", twice);
                }
                return !twice;
            }
            if (missing < fewest) {
                fewest = missing;
                nearest = *from;
            }
            from->text = line_start;
        }
    } while (from->text.line < MAX_TITLE_LINES && text_next_raw_line(&from->text));
    explain_missing_header(&nearest, error);
    return false;
}

/// Cuts the row into the wanted cells. Returns how many cells it has, less empty ones at its end.
static int split_row(reader *from, text_field *cells) {
    int filled = 0;
    for (int i = 0; i < TABLE_MAX_COLUMNS; i++) {
        cells[i].text[0] = '\0';
    }
    text_field cell;
    for (int place = 0; text_next_field(&from->text, &cell); place++) {
        filled = cell.text[0] ? place + 1 : filled;
        for (int i = 0; i < from->column_count; i++) {
            if (from->places[i] == place) {
                cells[i] = cell;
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
static size_t scan_rows(reader *from) {
    size_t count = 0;
    for (reader rows = *from; count <= TABLE_MAX_ROWS && next_row(&rows); count++) {
        text_field cells[TABLE_MAX_COLUMNS];
        split_row(&rows, cells);
        for (int i = 0; i < from->column_count; i++) {
            if (!is_ambiguous(cells[i].text)) {
                from->has_decimal_points |= last_mark(cells[i].text) == '.';
                from->has_decimal_commas |= last_mark(cells[i].text) == ',';
            }
        }
    }
    return count;
}

static bool read_number(const char *cell, char decimal_mark, double *value) {
    char plain[TEXT_FIELD_LIMIT];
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
    bool is_cut = strlen(cell) == TEXT_FIELD_LIMIT - 1;
    return length > 0 && !is_cut && !*end && isfinite(*value);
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
        } else if (mark == ',' && from->text.delimiter != ';') {
            return "may be a fraction or thousands; write it with a point, or with no comma";
        }
    }
    return read_number(cell, mark, value) ? NULL : "is not a number";
}

static bool read_row(reader *from, const double *above, double *values, scarp_error *error) {
    text_field cells[TABLE_MAX_COLUMNS];
    int count = split_row(from, cells);
    if (count > from->header_cells) {
        return failed(error, SCARP_BAD_INPUT, "%s: line %zu has %d cells, but the header has %d%s",
                      from->text.name, (size_t)from->text.line, count, from->header_cells,
                      from->text.delimiter == ','
                          ? "; with decimal commas, put semicolons between cells"
                          : "");
    }
    for (int i = 0; i < from->column_count; i++) {
        const table_column *column = &from->columns[i];
        values[i] = NAN;
        if (!cells[i].text[0] && !column->optional) {
            text_fail(&from->text, error, "%s is missing", column->name);
            return false;
        }
        char range[80];
        const char *fault = cells[i].text[0] ? read_cell(from, cells[i].text, &values[i]) : NULL;
        if (!fault && (values[i] < column->min || values[i] > column->max)) {
            snprintf(range, sizeof range, "is not from %g to %g", column->min, column->max);
            fault = range;
        } else if (!fault && column->rising && above && values[i] < above[i]) {
            fault = "is less than in the row above; sort the rows by it";
        }
        if (fault) {
            text_fail(&from->text, error, "%s '%s' %s", column->name, cells[i].text, fault);
            return false;
        }
    }
    return true;
}

static bool read_rows(reader *from, table *into, scarp_error *error) {
    size_t count = scan_rows(from);
    if (count == 0) {
        return failed(error, SCARP_BAD_INPUT, "%s: there are no rows under the header",
                      from->text.name);
    }
    if (count > TABLE_MAX_ROWS) {
        return failed(error, SCARP_BAD_INPUT, "%s: there are more rows than the limit of %d",
                      from->text.name, TABLE_MAX_ROWS);
    }
    size_t width = (size_t)from->column_count;
    double *values = calloc(count * width + 1, sizeof *values);
    if (!values) {
        return failed(error, SCARP_NO_MEMORY, "%s: out of memory", from->text.name);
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
    reader from = {.columns = columns};
    while (from.column_count < TABLE_MAX_COLUMNS && columns[from.column_count].name) {
        from.column_count++;
    }
    bool read = text_open_memory(&from.text, name, bytes, size, error) == SCARP_OK &&
                find_header(&from, error) && read_rows(&from, into, error);
    text_close(&from.text);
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
    FILE *file = stream_open(path, "rb");
    if (!file) {
        return failed(error, SCARP_IO_FAILED, "%s: cannot read: %s", path, strerror(errno));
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
