// The logs of receivers: Garmin's FIT, and the IGC files of gliders.
#include "dataset/vectors/vector_readers.h"
#include "system/byte_cursor.h"

#include <math.h>

enum { FIT_HEADER_BYTES = 12, FIT_CRC_BYTES = 2, FIT_LOCAL_TYPES = 16, NO_FIELD = -1 };

/// Bits of a record's first byte.
enum { HAS_TIME_OFFSET = 0x80, IS_DEFINITION = 0x40, HAS_DEVELOPER_FIELDS = 0x20 };

/// The messages that have a position, and the numbers of their fields.
typedef struct fit_message {
    int number, latitude, longitude, name;
} fit_message;

static const fit_message MESSAGES[] = {
    {20, 0, 1, NO_FIELD}, // A record of a track.
    {32, 2, 3, 6},        // A point of a course.
    {29, 1, 2, 0},        // A saved location.
};

/// How the records of a local type are laid out. Each field has a number, a size and a type.
typedef struct fit_definition {
    const fit_message *message; ///< NULL if it has no position.
    bool is_big_endian;
    const uint8_t *fields; ///< NULL until it is defined.
    size_t field_count, developer_bytes;
} fit_definition;

bool fit_is_header(const uint8_t *bytes, size_t size) {
    return size >= FIT_HEADER_BYTES && bytes[0] >= FIT_HEADER_BYTES &&
           !memcmp(bytes + 8, ".FIT", 4);
}

static uint32_t take_number(byte_cursor *from, size_t size, bool is_big_endian) {
    const uint8_t *bytes = cursor_take(from, size);
    uint32_t value = 0;
    for (size_t i = 0; bytes && i < size; i++) {
        value = value << 8 | bytes[is_big_endian ? i : size - 1 - i];
    }
    return value;
}

static fit_definition take_definition(byte_cursor *from, bool has_developer_fields) {
    cursor_take(from, 1); // Reserved.
    fit_definition layout = {.is_big_endian = take_number(from, 1, false)};
    int number = (int)take_number(from, 2, layout.is_big_endian);
    for (size_t i = 0; i < sizeof MESSAGES / sizeof *MESSAGES; i++) {
        layout.message = MESSAGES[i].number == number ? &MESSAGES[i] : layout.message;
    }
    layout.field_count = take_number(from, 1, false);
    layout.fields = cursor_take(from, 3 * layout.field_count);
    for (uint32_t left = has_developer_fields ? take_number(from, 1, false) : 0; left > 0; left--) {
        const uint8_t *field = cursor_take(from, 3);
        layout.developer_bytes += field ? field[1] : 0;
    }
    return layout;
}

static void take_record(vector_builder *into, byte_cursor *from, const fit_definition *layout) {
    const fit_message *message = layout->message;
    scarp_degrees place = {NAN, NAN};
    char name[UINT8_MAX + 1] = "";
    for (size_t i = 0; i < layout->field_count; i++) {
        int number = layout->fields[3 * i];
        size_t size = layout->fields[3 * i + 1];
        if (message && size == 4 && (number == message->latitude || number == message->longitude)) {
            int32_t semicircles = (int32_t)take_number(from, size, layout->is_big_endian);
            *(number == message->latitude ? &place.latitude_deg : &place.longitude_deg) =
                semicircles == INT32_MAX ? NAN : semicircles * (180.0 / 0x1p31);
        } else {
            const uint8_t *bytes = cursor_take(from, size);
            if (bytes && message && number == message->name) {
                memcpy(name, bytes, size);
            }
        }
    }
    cursor_take(from, layout->developer_bytes);
    // A watch also logs while it has no fix.
    if (!message || from->failed || isnan(place.latitude_deg)) {
        return;
    }
    (message->name == NO_FIELD ? builder_add_vertex : builder_add_point)(into, place.longitude_deg,
                                                                         place.latitude_deg);
    builder_name_points(into, name);
}

static void take_records(vector_builder *into, byte_cursor *from) {
    fit_definition layouts[FIT_LOCAL_TYPES] = {0};
    while (from->left > 0 && !from->failed) {
        uint32_t head = take_number(from, 1, false);
        fit_definition *layout = &layouts[head & HAS_TIME_OFFSET ? head >> 5 & 3 : head & 15];
        if ((head & (HAS_TIME_OFFSET | IS_DEFINITION)) == IS_DEFINITION) {
            *layout = take_definition(from, head & HAS_DEVELOPER_FIELDS);
        } else {
            from->failed |= !layout->fields;
            take_record(into, from, layout);
        }
    }
    builder_end_line(into, true);
}

/// Files may be chained. A device that lost power leaves a size of 0, or too large a one.
void fit_read(vector_builder *into, const uint8_t *bytes, size_t size) {
    byte_cursor file = cursor_to_read(bytes, size);
    bool is_damaged = false;
    while (!file.failed && fit_is_header(file.at, file.left)) {
        byte_cursor size_field = cursor_to_read(file.at + 4, 4);
        size_t stated = take_number(&size_field, 4, false);
        cursor_take(&file, file.at[0]);
        size_t held = stated == 0 || stated > file.left ? file.left : stated;
        byte_cursor records = cursor_to_read(file.at, held);
        take_records(into, &records);
        is_damaged |= records.failed || held != stated;
        cursor_take(&file, held + FIT_CRC_BYTES);
    }
    if (is_damaged) {
        builder_note_damage(into, "it is damaged or cut short");
    }
}

/// Degrees, five digits for thousandths of a minute, and the letter of a hemisphere.
static double igc_degrees(const char *at, size_t degree_digits, const char letters[2]) {
    char letter = at[degree_digits + 5];
    double size_deg =
        text_to_number(at, degree_digits) + text_to_number(at + degree_digits, 5) / 60e3;
    return letter == letters[0] ? size_deg : letter == letters[1] ? -size_deg : NAN;
}

void igc_read(vector_builder *into, text_reader *text) {
    enum { LATITUDE_AT = 7, LONGITUDE_AT = 15, FIX_BYTES = 24 };
    while (text_next_raw_line(text)) {
        const char *line = text->buffer + text->at;
        if (line[0] == 'B' && strcspn(line, "\r\n") >= FIX_BYTES) {
            builder_add_vertex(into, igc_degrees(line + LONGITUDE_AT, 3, "EW"),
                               igc_degrees(line + LATITUDE_AT, 2, "NS"));
        }
    }
    builder_end_line(into, true);
}
