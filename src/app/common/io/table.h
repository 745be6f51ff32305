// Reads a CSV file of numbers, as people and spreadsheets write it.
//
// The header is the first line that names every required column, in any order and letter case.
// Lines before it, blank lines, # comments and unknown columns are skipped. Commas, semicolons,
// tabs, bars or spaces separate the cells, which may have decimal commas. A quoted cell may hold
// separators and line breaks.
#pragma once

#include <scarp/base.h>

enum { TABLE_MAX_COLUMNS = 24, TABLE_MAX_ROWS = 4000000, TABLE_MAX_MIB = 256 };

/// A list of columns ends with zeros.
typedef struct table_column {
    const char *name;
    double min, max;
    bool rising;   ///< No value may be less than the one above it.
    bool optional; ///< The column may be missing and its cells empty; they read as NaN.
} table_column;

typedef struct table {
    size_t row_count; ///< At least 1.
    int column_count;
    double *values; ///< Row by row, in the order of the caller's columns.
} table;

bool table_read(table *into, const char *path, const table_column *columns, scarp_error *error);

/// The same from memory. `name` is for error messages.
bool table_parse(table *into, const char *name, const void *bytes, size_t size,
                 const table_column *columns, scarp_error *error);

/// A zeroed table is left alone.
void table_free(table *from);

static inline const double *table_row(const table *from, size_t row) {
    return from->values + row * (size_t)from->column_count;
}
