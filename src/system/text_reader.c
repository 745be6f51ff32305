#include "system/text_reader.h"

#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "system/charset.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { END = -1, LOOKAHEAD = 1024, BUFFER_BYTES = 1 << 16 };
enum { AMBIGUOUS_COMMA, AMBIGUOUS_POINT };

/// Moves what is left to the front and reads more.
static void refill(text_reader *text) {
    if (!text->file || text->offset == text->file->size_bytes || text->failure.status != SCARP_OK) {
        return;
    }
    text->end -= text->at;
    memmove(text->buffer, text->buffer + text->at, text->end);
    text->at = 0;
    int64_t count =
        min_i64((int64_t)(BUFFER_BYTES - text->end), text->file->size_bytes - text->offset);
    if (!input_file_read(text->file, text->offset, text->buffer + text->end, (size_t)count,
                         &text->failure)) {
        text->offset += count;
        text->end += (size_t)count;
    }
}

static inline int peek(text_reader *text) {
    if (text->at == text->end) {
        refill(text);
    }
    return text->at < text->end ? (unsigned char)text->buffer[text->at] : END;
}

static bool is_utf_16(const void *bytes, size_t size) {
    return size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
}

static void skip_byte_order_mark(text_reader *text) {
    text->at = text->end >= 3 && memcmp(text->buffer, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

scarp_status text_open_memory(text_reader *text, const char *name, const void *bytes, size_t size,
                              scarp_error *error) {
    bool wide = is_utf_16(bytes, size);
    size_t room = wide ? 3 * size : size;
    *text = (text_reader){
        .name = name, .buffer = calloc(room + 1, 1), .end = size, .spaces_delimit = true};
    if (!text->buffer) {
        return fail_memory(error, name);
    }
    if (wide) {
        char *out = text->buffer;
        if (charset_to_utf_8("UTF-16", bytes, size / 2 * 2, &out) != 0) {
            return fail(error, SCARP_BAD_INPUT, "%s: its UTF-16 text is damaged", name);
        }
        text->end = (size_t)(out - text->buffer);
    } else {
        memcpy(text->buffer, bytes, size);
    }
    skip_byte_order_mark(text);
    return SCARP_OK;
}

scarp_status text_open(text_reader *text, const input_file *file, scarp_error *error) {
    *text = (text_reader){file->path, file, .spaces_delimit = true};
    uint8_t mark[2] = {0};
    input_file_read(file, 0, mark, sizeof mark, NULL);
    if (is_utf_16(mark, sizeof mark)) {
        uint8_t *bytes = NULL;
        scarp_status status = input_file_load(file, &bytes, error);
        if (status == SCARP_OK) {
            status = text_open_memory(text, file->path, bytes, (size_t)file->size_bytes, error);
        }
        free(bytes);
        return status;
    }
    text->buffer = malloc(BUFFER_BYTES);
    if (!text->buffer) {
        return fail_memory(error, file->path);
    }
    refill(text);
    skip_byte_order_mark(text);
    return SCARP_OK;
}

static int64_t recode(const text_reader *text, const char *encoding, char **out) {
    return charset_to_utf_8(encoding, text->buffer + text->at, text->end - text->at, out);
}

scarp_status text_make_utf_8(text_reader *text, const char *encoding, scarp_error *error) {
    char *buffer = malloc(3 * text->end + 1);
    if (!buffer) {
        return fail_memory(error, text->name);
    }
    char *end = buffer;
    if (recode(text, "UTF-8", &end) > 0 && encoding[0] && strncasecmp(encoding, "UTF", 3) != 0) {
        char *own_end = buffer;
        end = recode(text, encoding, &own_end) < 0 ? end : own_end;
    }
    *end = '\0';
    free(text->buffer);
    text->buffer = buffer;
    text->at = 0;
    text->end = (size_t)(end - buffer);
    return SCARP_OK;
}

void text_close(text_reader *text) {
    free(text->buffer);
    text->buffer = NULL;
}

static inline bool ends_line(int c) {
    return c == '\n' || c == '\r' || c == END;
}

/// Control characters, such as the end-of-file mark of DOS, and the two bytes of a no-break space.
static inline bool is_blank(int c) {
    return (c <= ' ' && !ends_line(c)) || c == 0xc2 || c == 0xa0;
}

static inline bool is_digit(int c) {
    return c >= '0' && c <= '9';
}

static inline bool is_delimiter(const text_reader *text, int c) {
    if (text->delimiter) {
        return c == text->delimiter;
    }
    return c == ';' || c == '|' || (c == ',' && text->comma_delimits);
}

static void skip_blanks(text_reader *text) {
    for (int c; is_blank(c = peek(text)) && (c != '\t' || text->delimiter != '\t');) {
        text->at++;
    }
}

/// Brings the start of the line into the buffer, and returns how much of it there is.
static size_t look_ahead(text_reader *text) {
    if (text->end - text->at < LOOKAHEAD) {
        refill(text);
    }
    size_t length = 0;
    while (length < LOOKAHEAD && text->at + length < text->end &&
           !ends_line((unsigned char)text->buffer[text->at + length])) {
        length++;
    }
    return length;
}

/// Such as #REF! or #N/A, which must not pass for a comment.
static bool is_spreadsheet_error(const char *start, size_t length) {
    size_t end = 1;
    while (end < length && start[end] >= 'A' && start[end] <= 'Z') {
        end++;
    }
    return end > 1 && end < length && (start[end] == '!' || start[end] == '?' || start[end] == '/');
}

static bool line_is_empty(text_reader *text) {
    int first = peek(text);
    if (is_digit(first)) {
        return false;
    }
    size_t length = look_ahead(text);
    if (first == '#') {
        return !is_spreadsheet_error(text->buffer + text->at, length);
    }
    for (size_t i = 0; i < length; i++) {
        int c = (unsigned char)text->buffer[text->at + i];
        if (!is_blank(c) && !strchr(",;|\"", c)) {
            return false;
        }
    }
    return true;
}

bool text_next_raw_line(text_reader *text) {
    if (text->line > 0) {
        while (!ends_line(peek(text))) {
            text->at++;
        }
        int last = peek(text);
        text->at += last != END;
        text->at += last == '\r' && peek(text) == '\n';
    }
    text->line_ended = false;
    text->line += peek(text) != END;
    return peek(text) != END;
}

bool text_next_line(text_reader *text) {
    while (text_next_raw_line(text)) {
        skip_blanks(text);
        if (!line_is_empty(text)) {
            return true;
        }
    }
    return false;
}

/// Gives ASCII for the minus, dash or space of typography, and moves to its last byte.
static char take_non_ascii(text_reader *text) {
    static const char *const SIGNS[] = {"-\u2212", "-\u2013", " \u202f", " \u200b", " \ufeff"};
    bool fits = look_ahead(text) >= 3;
    for (size_t i = 0; fits && i < sizeof SIGNS / sizeof *SIGNS; i++) {
        if (memcmp(text->buffer + text->at, SIGNS[i] + 1, 3) == 0) {
            text->at += 2;
            return SIGNS[i][0];
        }
    }
    return '?';
}

/// Where the field's closing quote is, if the reader is at an opening one; else 0. A quote that is
/// not closed at the end of a field, such as a sign for inches, is only a character.
static size_t find_closing_quote(const text_reader *text) {
    const char *at = text->buffer + text->at;
    if (*at != '"') {
        return 0;
    }
    for (at++; (at = strchr(at, '"')) && at[1] == '"';) {
        at += 2;
    }
    const char *next = at ? at + 1 + strspn(at + 1, text->delimiter == ' ' ? "" : " ") : NULL;
    return next && (*next == text->delimiter || (unsigned char)*next < ' ')
               ? (size_t)(at - text->buffer)
               : 0;
}

/// Most fields between blanks are only a number, whose characters need no other test. Returns how
/// many it took.
static size_t take_digits(text_reader *text, text_field *field) {
    const char *start = text->buffer + text->at;
    size_t most = (size_t)min_i64((int64_t)(text->end - text->at), TEXT_FIELD_LIMIT - 1);
    size_t length = 0;
    for (; !text->delimiter && length < most && start[length] >= '-' && start[length] <= '9';
         length++) {
        field->text[length] = start[length];
    }
    text->at += length;
    return length;
}

bool text_next_field(text_reader *text, text_field *field) {
    if (text->line_ended) {
        return false;
    }
    bool quoted = false;
    skip_blanks(text);
    size_t closing = text->delimiter ? find_closing_quote(text) : 0;
    size_t length = take_digits(text, field);
    size_t trimmed = length;
    for (int c; !ends_line(c = peek(text)) || text->at < closing; text->at++) {
        quoted = text->delimiter ? text->at < closing : quoted;
        text->line += c == '\n' || (c == '\r' && text->buffer[text->at + 1] != '\n');
        bool gap = !text->delimiter && (c == '\t' || (text->spaces_delimit && is_blank(c)));
        if (!quoted && (gap || is_delimiter(text, c))) {
            break;
        }
        quoted ^= c == '"';
        char ascii = (char)(is_blank(c) || ends_line(c) ? ' ' : c < 127 ? c : take_non_ascii(text));
        bool kept = ascii != ' ' || (text->delimiter && length > 0 && length == trimmed);
        if (kept && c != '"' && length + 1 < TEXT_FIELD_LIMIT) {
            field->text[length++] = ascii;
            trimmed = ascii == ' ' ? trimmed : length;
        }
    }
    field->text[trimmed] = 0;
    skip_blanks(text);
    bool divided = is_delimiter(text, peek(text));
    text->at += divided;
    text->line_ended = !divided && ends_line(peek(text));
    return true;
}

/// The parts of a number as it is written.
typedef struct numeral {
    double value;
    char mark;             ///< Before the decimals, or 0.
    bool may_be_thousands; ///< Like 1,234.
} numeral;

static const char *read_digits(const char *at, double *digits, int *count) {
    for (*count = 0; is_digit(*at); at++, ++*count) {
        *digits = *digits * 10 + (*at - '0');
    }
    return at;
}

static double power_of_ten(int exponent) {
    static const double SMALL[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    return exponent < 10 ? SMALL[exponent] : pow(10, exponent);
}

/// Correctly rounded up to 15 digits, and far closer than a float can tell beyond them.
static bool read_numeral(const char *at, numeral *number) {
    double sign = *at == '-' ? -1 : 1;
    at += *at == '-' || *at == '+';
    bool starts_with_zero = *at == '0';
    double digits = 0;
    int whole = 0;
    int decimals = 0;
    *number = (numeral){0};
    at = read_digits(at, &digits, &whole);
    if (*at == '.' || *at == ',') {
        number->mark = *at;
        at = read_digits(at + 1, &digits, &decimals);
    }
    number->may_be_thousands =
        decimals == 3 && whole >= 1 && whole <= 3 && !starts_with_zero && !*at;
    int exponent = -decimals;
    if (*at && strchr("eEdD", *at)) {
        double power = 0;
        int length = 0;
        bool negative = at[1] == '-';
        at = read_digits(at + 1 + (negative || at[1] == '+'), &power, &length);
        exponent += (int)fmin(power, 230) * (negative ? -1 : 1);
        whole = length ? whole : -decimals;
    }
    number->value =
        sign * (exponent < 0 ? digits / power_of_ten(-exponent) : digits * power_of_ten(exponent));
    return !*at && whole + decimals > 0;
}

double text_to_number(const char *start, size_t length) {
    for (; length > 0 && (unsigned char)*start <= ' '; length--) {
        start++;
    }
    while (length > 0 && (unsigned char)start[length - 1] <= ' ') {
        length--;
    }
    char digits[TEXT_FIELD_LIMIT] = "";
    memcpy(digits, start, length < sizeof digits ? length : 0);
    numeral number;
    return read_numeral(digits, &number) ? number.value : NAN;
}

bool text_number(text_reader *text, const text_field *field, double *value) {
    numeral number;
    if (!read_numeral(field->text, &number)) {
        static const char *const MISSING[] = {"nan", "-nan", "na", "n/a", "#n/a", "null", "nodata"};
        *value = NAN;
        for (size_t i = 0; i < sizeof MISSING / sizeof *MISSING; i++) {
            if (strcasecmp(field->text, MISSING[i]) == 0) {
                return true;
            }
        }
        return false;
    }
    int kind = number.mark == ',' ? AMBIGUOUS_COMMA : AMBIGUOUS_POINT;
    if (number.may_be_thousands && !text->ambiguous_line[kind]) {
        text->ambiguous_line[kind] = text->line;
        text->ambiguous[kind] = *field;
    }
    text->decimal_commas |= number.mark == ',' && !number.may_be_thousands;
    *value = number.value;
    return true;
}

bool text_take_word(text_reader *text, const char *word) {
    size_t length = strlen(word);
    size_t quote = peek(text) == '"';
    size_t held = look_ahead(text);
    const char *start = text->buffer + text->at + quote;
    if (held <= quote + length || strncasecmp(start, word, length) != 0 ||
        !(is_blank((unsigned char)start[length]) || strchr("\",;:=|", start[length]))) {
        return false;
    }
    text->at += 2 * quote + length;
    for (int c; is_blank(c = peek(text)) || (c > 0 && strchr(",;:=|", c));) {
        text->at++;
    }
    return true;
}

void text_detect_delimiters(text_reader *text) {
    size_t length = look_ahead(text);
    const char *line = text->buffer + text->at;
    // A comma between digits marks decimals if something else stands between numbers too.
    int commas = 0;
    int tabs = 0;
    bool loose_comma = false;
    bool semicolons = false;
    bool gaps = false;
    bool quoted = false;
    int last = 0;
    for (size_t i = 0; i < length; i++) {
        int c = (unsigned char)line[i];
        int before = i > 0 ? (unsigned char)line[i - 1] : ' ';
        quoted ^= c == '"';
        if (c == ',' && !quoted && i + 1 < LOOKAHEAD) {
            commas++;
            loose_comma |= !(is_digit(before) && i + 1 < length && is_digit(line[i + 1]));
        }
        tabs += c == '\t' && !is_blank(before);
        semicolons |= (c == ';' || c == '|') && i + 1 < length;
        gaps |= is_blank(before) && !is_blank(c) && c != ',' && last && last != ',';
        last = is_blank(c) ? last : c;
    }
    text->comma_delimits = !semicolons && (loose_comma || !gaps);
    text->spaces_delimit = !semicolons && tabs < 2 && !(text->comma_delimits && commas >= 2);
}

scarp_status text_fail(const text_reader *text, scarp_error *error, const char *format, ...) {
    if (text->failure.status != SCARP_OK) {
        return fail(error, text->failure.status, "%s", text->failure.message);
    }
    char what[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    return fail(error, SCARP_BAD_INPUT, "%s: line %" PRId64 ": %s", text->name, text->line, what);
}

scarp_status text_finish(text_reader *text, scarp_error *error) {
    int kind = text->decimal_commas ? AMBIGUOUS_POINT : AMBIGUOUS_COMMA;
    if (text->failure.status == SCARP_OK && !text->ambiguous_line[kind]) {
        return SCARP_OK;
    }
    text->line = text->ambiguous_line[kind];
    return text_fail(text, error,
                     "'%s' could have decimals or thousands; write the numbers with a decimal "
                     "point and nothing between thousands",
                     text->ambiguous[kind].text);
}

scarp_status text_progress(const text_reader *text, const scarp_reporter *reporter,
                           scarp_error *error) {
    return text->file
               ? report_progress(reporter, "parsing", text->offset, text->file->size_bytes, error)
               : SCARP_OK;
}

float text_height(double value) {
    return fabs(value) < 1e38 ? (float)value : NAN;
}
