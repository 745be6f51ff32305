#include "app/common/io/options.h"

#include "app/common/io/utf8.h"
#include "base/status.h"

#include <SDL_stdinc.h>
#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CODE = 256, HELP_COLUMN = 30, HELP_WIDTH = 100 };

/// A command's tables as one list, and in the form that getopt wants.
typedef struct parser {
    option_list list;
    void *fields[MAX_OPTIONS];
    const scarp_reporter *reporter;
    struct option longs[MAX_OPTIONS + 2];
    char shorts[2 * MAX_OPTIONS + 4];
} parser;

/// 0 for a character that has no plain twin.
static char plain_twin(uint32_t code) {
    bool is_space = code == 0xa0 || (code >= 0x2000 && code <= 0x200f) ||
                    (code >= 0x202a && code <= 0x202f) || code == 0x3000 || code == 0xfeff ||
                    (code >= '\t' && code <= '\r');
    bool is_minus = (code >= 0x2010 && code <= 0x2013) || code == 0x2212;
    return (char)(is_space ? ' ' : is_minus ? '-' : code == 0xff0c ? ',' : 0);
}

bool options_plain_text(const char *text, char plain[PLAIN_TEXT_BYTES]) {
    if (strlen(text) >= PLAIN_TEXT_BYTES) {
        return false;
    }
    while (*text) {
        const char *start = text;
        char twin = plain_twin(utf8_next(&text));
        size_t size = twin ? 1 : (size_t)(text - start);
        memcpy(plain, twin ? &twin : start, size);
        plain += size;
    }
    *plain = '\0';
    return true;
}

int options_split_numbers(const char *text, char separator, double *values, int most) {
    char plain[PLAIN_TEXT_BYTES];
    text = options_plain_text(text, plain) ? plain : "";
    for (int count = 0; count < most; text++) {
        // Cut the number out first, or "0x10" would be read as hexadecimal.
        char number[64];
        size_t length = strcspn(text, (char[]){separator, 0});
        if (length >= sizeof number) {
            return 0;
        }
        memcpy(number, text, length);
        number[length] = 0;
        char *end = NULL;
        values[count] = strtod(number, &end);
        if (end == number || end[strspn(end, " ")] || !isfinite(values[count++])) {
            return 0;
        }
        text += length;
        if (!*text) {
            return count;
        }
    }
    return 0;
}

static bool has_range(const option_row *row) {
    return row->min != 0 || row->max != 0;
}

static bool read_numbers(const option_row *row, const char *text, option_numbers *numbers) {
    int least = 1;
    int most = 1;
    if (row->type == OPTION_NUMBERS) {
        bool optional = false;
        for (const char *at = row->value; *at; at++) {
            optional |= *at == '[';
            most += *at == ',';
            least += *at == ',' && !optional;
        }
        if (strstr(row->value, "...")) {
            least = 1;
            most = OPTION_MAX_NUMBERS;
        }
    }
    numbers->count = options_split_numbers(text, ',', numbers->values, most);
    for (int i = 0; i < numbers->count && has_range(row); i++) {
        if (numbers->values[i] < row->min || numbers->values[i] > row->max) {
            return false;
        }
    }
    return numbers->count >= least;
}

static bool read_choice(const option_row *row, const char *text, int *choice) {
    const char *word = row->value;
    for (int place = 0; *word; place++) {
        size_t length = strcspn(word, "|");
        if (strlen(text) == length && SDL_strncasecmp(word, text, length) == 0) {
            *choice = (int)row->min + place;
            return true;
        }
        word += length + (word[length] == '|');
    }
    return false;
}

const char *options_choice_word(const option_row *row, int choice, int *length) {
    const char *word = choice < row->min ? "default" : row->value;
    for (int place = (int)row->min; place < choice; place++) {
        word = strchr(word, '|') + 1;
    }
    *length = (int)strcspn(word, "|");
    return word;
}

static bool add_path(option_paths *list, const char *text) {
    bool is_taken = *text && list->count < OPTION_MAX_PATHS;
    if (is_taken) {
        list->paths[list->count++] = text;
    }
    return is_taken;
}

static bool read_value(const option_row *row, const char *text, void *field) {
    option_numbers one;
    switch (row->type) {
    case OPTION_FLAG:
        *(bool *)field = true;
        return true;
    case OPTION_TEXT:
    case OPTION_INPUT:
    case OPTION_OUTPUT:
        *(const char **)field = text;
        return *text;
    case OPTION_INPUTS:
        return add_path(field, text);
    case OPTION_NUMBER:
        if (!read_numbers(row, text, &one)) {
            return false;
        }
        *(double *)field = one.values[0];
        return true;
    case OPTION_INTEGER:
        if (!read_numbers(row, text, &one) || one.values[0] != floor(one.values[0]) ||
            fabs(one.values[0]) > INT_MAX) {
            return false;
        }
        *(int *)field = (int)one.values[0];
        return true;
    case OPTION_CHOICE:
        return read_choice(row, text, field);
    case OPTION_NUMBERS:
        return read_numbers(row, text, field);
    case OPTION_CUSTOM:
        return row->parse(text, field);
    }
    return false;
}

static void refuse_value(const option_row *row, const char *text, scarp_error *error) {
    const char *expected = row->expected                 ? row->expected
                           : row->type == OPTION_NUMBER  ? "a number"
                           : row->type == OPTION_INTEGER ? "a whole number"
                                                         : row->value;
    char range[80] = "";
    if (row->type != OPTION_CHOICE && has_range(row)) {
        snprintf(range, sizeof range, "%s from %.10g to %.10g",
                 row->type == OPTION_NUMBERS ? ", each" : "", row->min, row->max);
    }
    if (row->type == OPTION_INPUTS && *text) {
        fail(error, SCARP_BAD_ARGUMENT, "--%s may be given up to %d times", row->name,
             OPTION_MAX_PATHS);
        return;
    }
    fail(error, SCARP_BAD_ARGUMENT, "--%s needs %s%s, not '%s'", row->name, expected, range, text);
}

bool options_read_value(const option_row *row, const char *text, void *field, scarp_error *error) {
    bool is_read = read_value(row, text, field);
    if (!is_read) {
        refuse_value(row, text, error);
    }
    return is_read;
}

const char *options_given(const option_list *given, const char *name) {
    for (int i = 0; i < given->count; i++) {
        if (strcmp(given->rows[i]->name, name) == 0) {
            return given->texts[i];
        }
    }
    return NULL;
}

static void add_row(parser *into, const option_row *row, void *field) {
    int argument = row->type == OPTION_FLAG ? no_argument : required_argument;
    into->list.rows[into->list.count] = row;
    into->fields[into->list.count] = field;
    into->longs[into->list.count + 1] =
        (struct option){row->name, argument, NULL, FIRST_CODE + into->list.count};
    into->list.count++;
    if (row->letter) {
        char *end = into->shorts + strlen(into->shorts);
        end[0] = row->letter;
        end[1] = argument == no_argument ? '\0' : ':';
    }
    if (row->preset) {
        read_value(row, row->preset, field);
    }
}

static int row_of_code(const parser *from, int code) {
    for (int i = 0; i < from->list.count; i++) {
        if (code == FIRST_CODE + i || (code && code == from->list.rows[i]->letter)) {
            return i;
        }
    }
    return -1;
}

/// Reads the option at `words[*at]`, and moves past it and its value.
static options_result read_option(parser *from, int count, char **words, int *at,
                                  scarp_error *error) {
    // Showing getopt one option at a time leaves it to us to say what an operand is.
    const char *word = words[*at];
    optind = 0;
    opterr = 0;
    optopt = 0;
    int code = getopt_long(count - *at + 1, words + *at - 1, from->shorts, from->longs, NULL);
    *at += optind > 1 ? optind - 1 : 1;
    if (code == 'h') {
        return OPTIONS_WANT_HELP;
    }
    int index = row_of_code(from, code);
    if (index >= 0) {
        const char *text = from->list.texts[index] = optarg ? optarg : "";
        if (options_read_value(from->list.rows[index], text, from->fields[index], error)) {
            if (from->list.rows[index]->explain) {
                from->list.rows[index]->explain(text, from->fields[index], from->reporter);
            }
            return OPTIONS_READ;
        }
    } else if ((index = row_of_code(from, optopt)) < 0) {
        fail(error, SCARP_BAD_ARGUMENT, "there is no option %s", word);
    } else if (code == ':' && from->list.rows[index]->value) {
        fail(error, SCARP_BAD_ARGUMENT, "%s needs a value: %s", word,
             from->list.rows[index]->value);
    } else {
        fail(error, SCARP_BAD_ARGUMENT, "--%s takes no value", from->list.rows[index]->name);
    }
    return OPTIONS_WRONG;
}

static bool is_option(const char *word) {
    return word[0] == '-' && word[1] && word[1] != '.' && !isdigit((unsigned char)word[1]);
}

static options_result check_required(const parser *from, scarp_error *error) {
    for (int i = 0; i < from->list.count; i++) {
        const option_row *row = from->list.rows[i];
        if (row->required && !from->list.texts[i]) {
            fail(error, SCARP_BAD_ARGUMENT, "-%s%s %s is missing", row->letter ? "" : "-",
                 row->letter ? (char[]){row->letter, 0} : row->name, row->value);
            return OPTIONS_WRONG;
        }
    }
    return OPTIONS_READ;
}

options_result options_read(const option_group *groups, int count, char **words, void *settings,
                            option_list *given, const char **operands, int *operand_count,
                            const scarp_reporter *reporter, scarp_error *error) {
    parser from = {
        .longs = {{"help", no_argument, NULL, 'h'}}, .shorts = "+:h", .reporter = reporter};
    for (const option_group *group = groups; group->rows; group++) {
        for (const option_row *row = group->rows; row->name && from.list.count < MAX_OPTIONS;
             row++) {
            add_row(&from, row, (char *)settings + group->offset + row->offset);
        }
    }
    *operand_count = 0;
    bool options_ended = false;
    for (int at = 1; at < count;) {
        if (options_ended || !is_option(words[at])) {
            operands[(*operand_count)++] = words[at++];
        } else if (strcmp(words[at], "--") == 0) {
            options_ended = true;
            at++;
        } else {
            options_result result = read_option(&from, count, words, &at, error);
            if (result != OPTIONS_READ) {
                return result;
            }
        }
    }
    *given = from.list;
    return check_required(&from, error);
}

static void print_row(const option_row *row, FILE *out) {
    int column = fprintf(out, "  ");
    if (row->letter) {
        column += fprintf(out, "-%c, ", row->letter);
    }
    column +=
        fprintf(out, "--%s%s%s", row->name, row->value ? " " : "", row->value ? row->value : "");
    char text[400];
    snprintf(text, sizeof text, "%s%s%s%s", row->help, row->preset ? " (default " : "",
             row->preset ? row->preset : "", row->preset ? ")" : "");
    if (column + 2 > HELP_COLUMN) {
        column = HELP_WIDTH;
    }
    for (const char *word = text; *word; word += strspn(word, " ")) {
        int length = (int)strcspn(word, " ");
        if (column + 1 + length > HELP_WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        int gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += fprintf(out, "%*s%.*s", gap, "", length, word);
        word += length;
    }
    fputc('\n', out);
}

void options_print_help(const option_group *groups, FILE *out) {
    for (const option_group *group = groups; group->rows; group++) {
        fprintf(out, "\n%s:\n", group->title);
        for (const option_row *row = group->rows; row->name; row++) {
            print_row(row, out);
        }
    }
}
