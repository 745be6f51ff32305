// Command-line options, described by tables that drive both the parser and the help.
#pragma once

#include <scarp/dataset.h>
#include <stdio.h>

/// What an option's text means, and the type of the field that it is stored in.
typedef enum option_type {
    OPTION_FLAG,    ///< bool
    OPTION_TEXT,    ///< const char *
    OPTION_INPUT,   ///< const char *: a path that is read.
    OPTION_INPUTS,  ///< option_paths: the same, for an option that may be repeated.
    OPTION_OUTPUT,  ///< const char *: a path that is written, and so checked against the others.
    OPTION_NUMBER,  ///< double
    OPTION_INTEGER, ///< int
    OPTION_CHOICE,  ///< int or an enum: `min` plus the word's place in `value`, such as "a|b|c".
    OPTION_NUMBERS, ///< option_numbers: as many as `value` shows, such as "X,Z" or "X[,Z]".
                    ///< Any number of them if `value` has "...".
    OPTION_CUSTOM,  ///< Whatever `parse` writes.
} option_type;

enum { OPTION_MAX_NUMBERS = 16, OPTION_MAX_GROUPS = 6, MAX_OPTIONS = 96, OPTION_TEXT_BYTES = 64 };

typedef struct option_numbers {
    int count; ///< 0 if the option was not given.
    double values[OPTION_MAX_NUMBERS];
} option_numbers;

enum { OPTION_MAX_PATHS = 4096 };

typedef struct option_paths {
    int count;
    const char *paths[OPTION_MAX_PATHS];
} option_paths;

/// One row of a table. A table ends with a row of zeros.
typedef struct option_row {
    const char *name;  ///< Without the dashes.
    const char *value; ///< How the help shows the value; NULL for a flag.
    const char *help;
    option_type type;
    char letter; ///< The short form, if any.
    bool required;
    size_t offset;      ///< Of the field, in the table's struct.
    const char *preset; ///< The default, as it would be typed. Without one the field is zero.
    double min, max;    ///< The range of each number, unless both are 0.
    const char *field;  ///< What the library's messages call it, between backquotes.
    bool (*parse)(const char *text, void *field);
    const char *expected; ///< What `parse` takes, for the error message.
    /// For a custom value that the viewer can change: writes it as it would be typed, or "".
    void (*print)(const void *field, char text[OPTION_TEXT_BYTES]);
    /// Optional. Says how a valid value was read, if the user may have meant something else.
    void (*explain)(const char *text, const void *field, const scarp_reporter *reporter);
} option_row;

/// A table, and where its struct lies in a command's settings. A list ends with zeros.
typedef struct option_group {
    const char *title;
    const option_row *rows;
    size_t offset;
} option_group;

/// A command's rows, with the text that each was given: NULL for none, and "" for a flag.
typedef struct option_list {
    int count;
    const option_row *rows[MAX_OPTIONS];
    const char *texts[MAX_OPTIONS];
} option_list;

typedef enum options_result { OPTIONS_READ, OPTIONS_WANT_HELP, OPTIONS_WRONG } options_result;

/// Reads `words[1..count)` into zeroed `settings`. What is not an option goes to `operands`, which
/// needs room for `count`. A word that starts like a negative number is not an option.
options_result options_read(const option_group *groups, int count, char **words, void *settings,
                            option_list *given, const char **operands, int *operand_count,
                            const scarp_reporter *reporter, scarp_error *error);

void options_print_help(const option_group *groups, FILE *out);

/// Reads one value into its field, as if it followed the option.
bool options_read_value(const option_row *row, const char *text, void *field, scarp_error *error);

/// The text that an option was given, or NULL.
const char *options_given(const option_list *given, const char *name);

/// The word of a choice's value, which is as long as `*length`.
const char *options_choice_word(const option_row *row, int choice, int *length);

enum { PLAIN_TEXT_BYTES = 512 };

/// Copies typed or pasted text, with ASCII for the spaces, commas and minus signs of typography.
/// False if it does not fit.
bool options_plain_text(const char *text, char plain[PLAIN_TEXT_BYTES]);

/// Reads up to `most` finite numbers between `separator`s. Returns how many; 0 for other text.
int options_split_numbers(const char *text, char separator, double *values, int most);
