// A CSV file with columns for latitude and longitude. Its named rows are points, and if most rows
// have no name, as in a logger's file, those make a line.
#include "base/status.h"
#include "dataset/vectors/vector_readers.h"
#include "system/text_buffer.h"

#include <math.h>

enum { LONGITUDE, LATITUDE, NAME, PLACE_COLUMNS, MOST_TITLE_LINES = 1000, CELL_BYTES = 256 };

/// Each has the best first.
static const char *const *const HEADINGS[PLACE_COLUMNS] = {
    (const char *const[]){"longitude", "lon", "lng", "long", "x", NULL},
    (const char *const[]){"latitude", "lat", "y", NULL}, NAME_FIELDS};

typedef struct place_header {
    int places[PLACE_COLUMNS]; ///< Of each column among a line's cells; -1 if it is missing.
    int cell_count;
} place_header;

/// Takes the line as the header. A heading may go on with a unit, as "Latitude (deg)" does.
static bool read_header(text_reader *text, place_header *header) {
    *header = (place_header){.places = {-1, -1, -1}};
    const char *const *best[PLACE_COLUMNS] = {0};
    text->at += strspn(text->buffer + text->at, "# ");
    text_field cell;
    for (; text_next_field(text, &cell); header->cell_count++) {
        text_lower(cell.text)[strcspn(cell.text, " ([_?")] = '\0';
        for (int i = 0; i < PLACE_COLUMNS; i++) {
            for (const char *const *known = HEADINGS[i]; *known && known != best[i]; known++) {
                if (strcmp(cell.text, *known) == 0) {
                    best[i] = known;
                    header->places[i] = header->cell_count;
                    break;
                }
            }
        }
    }
    return best[LONGITUDE] && best[LATITUDE];
}

static bool find_header(text_reader *text, place_header *header) {
    while (text->line < MOST_TITLE_LINES && text_next_raw_line(text)) {
        for (const char *separator = ",;\t|"; *separator; separator++) {
            text_reader line = *text;
            line.delimiter = *separator;
            if (read_header(&line, header)) {
                *text = line;
                return true;
            }
        }
    }
    return false;
}

/// Copies a cell as the file has it, since a `text_field` is only ASCII, and takes its quotes off.
static void copy_name(const char *at, const char *end, char name[CELL_BYTES]) {
    at += strspn(at, " ");
    bool is_quoted = at < end && *at == '"';
    size_t length = 0;
    for (at += is_quoted; at < end && length + 1 < CELL_BYTES; at++) {
        if (!is_quoted || *at != '"' || (++at < end && *at == '"')) {
            name[length++] = *at;
        }
    }
    name[length] = '\0';
}

/// False if the cell is no number. An empty one leaves the angle as it is.
static bool read_angle(text_reader *text, text_field cell, double *angle_deg) {
    char *sign = strstr(cell.text, " ?"); // What a `text_field` makes of a degree sign.
    if (sign && !sign[2]) {
        *sign = '\0';
    }
    return !cell.text[0] || text_number(text, &cell, angle_deg);
}

typedef struct place_row {
    double degrees[2];
    char name[CELL_BYTES];
} place_row;

static scarp_status read_row(text_reader *text, const place_header *header, place_row *row,
                             scarp_error *error) {
    *row = (place_row){.degrees = {NAN, NAN}};
    const char *start = text->buffer + text->at;
    text_field cell;
    for (int place = 0; text_next_field(text, &cell); place++) {
        if (place >= header->cell_count && cell.text[0]) {
            return text_fail(text, error,
                             "it has more cells than the header; quote those that hold a '%c'",
                             text->delimiter);
        }
        if (place == header->places[NAME]) {
            copy_name(start, text->buffer + text->at - !text->line_ended, row->name);
        }
        start = text->buffer + text->at;
        for (int i = LONGITUDE; i <= LATITUDE; i++) {
            if (place == header->places[i] && !read_angle(text, cell, &row->degrees[i])) {
                return text_fail(text, error,
                                 "the %s '%s' is not a number of degrees, such as -12.3456",
                                 HEADINGS[i][0], cell.text);
            }
        }
    }
    return SCARP_OK;
}

void place_table_read(vector_builder *into, text_reader *text) {
    place_header header;
    if (!find_header(text, &header)) {
        fail(&into->failure, SCARP_BAD_INPUT,
             "%s: it is in no known format of tracks; a CSV file needs a header such as "
             "name,lat,lon",
             into->path);
        return;
    }
    int unnamed_lead = 0;
    while (into->failure.status == SCARP_OK && text_next_raw_line(text)) {
        place_row row;
        bool is_comment = strncmp(text->buffer + text->at, "# ", 2) == 0;
        if (!is_comment && read_row(text, &header, &row, &into->failure) == SCARP_OK &&
            !(isnan(row.degrees[LONGITUDE]) && isnan(row.degrees[LATITUDE]))) {
            (row.name[0] ? builder_add_point : builder_add_vertex)(into, row.degrees[LONGITUDE],
                                                                   row.degrees[LATITUDE]);
            builder_name_points(into, row.name);
            unnamed_lead += row.name[0] ? -1 : 1;
        }
    }
    if (unnamed_lead <= 0) {
        into->file->vertex_count = into->line_start;
    }
    builder_end_line(into, true);
}
