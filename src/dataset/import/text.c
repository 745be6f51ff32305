#include "dataset/import/text.h"

#include "base/box.h"
#include "base/status.h"
#include "dataset/raster/reporter.h"

#include <SDL_stdinc.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { END = -1, LOOKAHEAD = 1024 };
enum { DOUBTFUL_COMMA, DOUBTFUL_POINT };

/// Moves what is left to the front and reads more. UTF-16 keeps only its ASCII.
static void refill(text_reader *text) {
    text->end -= text->at;
    memmove(text->buffer, text->buffer + text->at, text->end);
    text->at = 0;
    char *fresh = text->buffer + text->end;
    int64_t unit = text->unit_bytes;
    int64_t count =
        min_i64((int64_t)(TEXT_BUFFER_BYTES - text->end), text->file->size_bytes - text->offset) /
        unit;
    if (text->failure.status != SCARP_OK ||
        input_file_read(text->file, text->offset, fresh, (size_t)(count * unit), &text->failure)) {
        return;
    }
    for (int64_t i = 0; unit == 2 && i < count; i++) {
        fresh[i] = (char)(fresh[2 * i + !text->big_endian] ? '?' : fresh[2 * i + text->big_endian]);
    }
    text->offset += count * unit;
    text->end += (size_t)count;
}

static inline int peek(text_reader *text) {
    if (text->at == text->end) {
        refill(text);
    }
    return text->at < text->end ? (unsigned char)text->buffer[text->at] : END;
}

void text_begin(text_reader *text, const input_file *file) {
    memset(text, 0, sizeof *text);
    uint8_t mark[3] = {0};
    input_file_read(file, 0, mark, sizeof mark, NULL);
    text->file = file;
    text->spaces_divide = true;
    text->big_endian = memcmp(mark, "\xfe\xff", 2) == 0;
    text->unit_bytes = text->big_endian || memcmp(mark, "\xff\xfe", 2) == 0 ? 2 : 1;
    text->offset = text->unit_bytes == 2 ? 2 : memcmp(mark, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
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

static inline bool divides(const text_reader *text, int c) {
    return c == ';' || c == '|' || (c == ',' && text->comma_divides);
}

static void skip_blanks(text_reader *text) {
    while (is_blank(peek(text))) {
        text->at++;
    }
}

/// Brings the start of the line into the buffer, and returns how much of it there is.
static size_t look_ahead(text_reader *text) {
    if (text->end - text->at < LOOKAHEAD && text->offset < text->file->size_bytes) {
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

bool text_next_line(text_reader *text) {
    do {
        if (text->line > 0) {
            while (!ends_line(peek(text))) {
                text->at++;
            }
            int last = peek(text);
            text->at += last != END;
            text->at += last == '\r' && peek(text) == '\n';
        }
        skip_blanks(text);
        if (peek(text) == END) {
            return false;
        }
        text->line++;
    } while (line_is_empty(text));
    text->line_ended = false;
    return true;
}

bool text_next_field(text_reader *text, text_field *field) {
    if (text->line_ended) {
        return false;
    }
    size_t length = 0;
    bool quoted = false;
    for (int c; !ends_line(c = peek(text)); text->at++) {
        if (c == '"') {
            quoted = !quoted;
        } else if (!quoted &&
                   (c == '\t' || divides(text, c) || (text->spaces_divide && is_blank(c)))) {
            break;
        } else if (length + 1 < TEXT_FIELD_LIMIT && !is_blank(c)) {
            field->text[length++] = (char)c;
        }
    }
    field->text[length] = 0;
    skip_blanks(text);
    bool divided = divides(text, peek(text));
    text->at += divided;
    skip_blanks(text);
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
    bool typeset_minus = strncmp(at, "\xe2\x88\x92", 3) == 0;
    double sign = *at == '-' || typeset_minus ? -1 : 1;
    at += typeset_minus ? 3 : *at == '-' || *at == '+';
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

bool text_number(text_reader *text, const text_field *field, double *value) {
    numeral number;
    if (!read_numeral(field->text, &number)) {
        static const char *const MISSING[] = {"nan", "-nan", "na", "n/a", "#n/a", "null", "nodata"};
        *value = NAN;
        for (size_t i = 0; i < sizeof MISSING / sizeof *MISSING; i++) {
            if (SDL_strcasecmp(field->text, MISSING[i]) == 0) {
                return true;
            }
        }
        return false;
    }
    int kind = number.mark == ',' ? DOUBTFUL_COMMA : DOUBTFUL_POINT;
    if (number.may_be_thousands && !text->doubtful_line[kind]) {
        text->doubtful_line[kind] = text->line;
        text->doubtful[kind] = *field;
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
    if (held <= quote + length || SDL_strncasecmp(start, word, length) != 0 ||
        !(is_blank((unsigned char)start[length]) || strchr("\",;:=|", start[length]))) {
        return false;
    }
    text->at += 2 * quote + length;
    for (int c; is_blank(c = peek(text)) || (c > 0 && strchr(",;:=|", c));) {
        text->at++;
    }
    return true;
}

void text_learn_dividers(text_reader *text) {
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
    text->comma_divides = !semicolons && (loose_comma || !gaps);
    text->spaces_divide = !semicolons && tabs < 2 && !(text->comma_divides && commas >= 2);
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
    return fail(error, SCARP_BAD_INPUT, "%s: line %" PRId64 ": %s", text->file->path, text->line,
                what);
}

scarp_status text_finish(text_reader *text, scarp_error *error) {
    int kind = text->decimal_commas ? DOUBTFUL_POINT : DOUBTFUL_COMMA;
    if (text->failure.status == SCARP_OK && !text->doubtful_line[kind]) {
        return SCARP_OK;
    }
    text->line = text->doubtful_line[kind];
    return text_fail(text, error,
                     "'%s' could have decimals or thousands; write the numbers with a decimal "
                     "point and nothing between thousands",
                     text->doubtful[kind].text);
}

scarp_status text_progress(const text_reader *text, const scarp_reporter *reporter,
                           scarp_error *error) {
    return report_progress(reporter, "parsing", text->offset, text->file->size_bytes, error);
}

float text_height(double value) {
    return fabs(value) < 1e38 ? (float)value : NAN;
}
