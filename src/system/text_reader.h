// The tokeniser for text grids and CSV tables. It reads lines of numbers as people and spreadsheets
// write them: with any line ends, a byte-order mark, quotes, and spaces, tabs, commas or semicolons
// between numbers that may have decimal commas.
#pragma once

#include "base/status.h"
#include "system/input_file.h"

#include <scarp/dataset.h>

enum { TEXT_FIELD_LIMIT = 80 };

typedef struct text_field {
    char text[TEXT_FIELD_LIMIT]; ///< Printable ASCII, cut to fit.
} text_field;

/// A copy of a reader of memory is a bookmark.
typedef struct text_reader {
    const char *name;
    const input_file *file; ///< NULL if all of the text is in the buffer.
    int64_t offset;         ///< In the file, of what follows the buffer.
    char *buffer;
    size_t at, end;
    int64_t line;
    bool line_ended; ///< The line has no more fields.
    /// Only for a reader of memory. If set, the only one. A field may then hold spaces, and between
    /// quotes also line breaks.
    char delimiter;
    bool comma_delimits; ///< Rather than marking decimals.
    bool spaces_delimit; ///< Rather than standing between thousands.
    bool decimal_commas; ///< A number has shown that commas mark decimals, and not thousands.
    /// The first line with a number such as 1,234 or 1.234, and that number.
    int64_t ambiguous_line[2];
    text_field ambiguous[2];
    scarp_error failure; ///< Of reading the file.
} text_reader;

/// Close the reader whatever the outcome.
scarp_status text_open(text_reader *text, const input_file *file, scarp_error *error);
scarp_status text_open_memory(text_reader *text, const char *name, const void *bytes, size_t size,
                              scarp_error *error);
void text_close(text_reader *text);

/// Makes the rest of a reader of memory valid UTF-8. If it is not, it is read in `encoding`. Where
/// that is "" or of no help, each stray byte is read as Windows-1252.
scarp_status text_make_utf_8(text_reader *text, const char *encoding, scarp_error *error);

/// Moves to the start of the next line, whatever it holds. False at the end.
bool text_next_raw_line(text_reader *text);

/// Moves to the next line that has a field and is no comment. False at the end.
bool text_next_line(text_reader *text);

/// If the line starts with `word`, in any letter case, moves to the field after it.
bool text_take_word(text_reader *text, const char *word);

/// Decides from the current line what commas and spaces mean.
void text_detect_delimiters(text_reader *text);

/// False at the end of the line. A field is empty between two commas or semicolons.
bool text_next_field(text_reader *text, text_field *field);

/// Reads a number, or NaN for "nan", "NA" and "null". False for anything else.
bool text_number(text_reader *text, const text_field *field, double *value);

/// Reads a number with a decimal point or comma, and any spaces around it, in any locale. NaN for
/// anything else.
double text_to_number(const char *start, size_t length);

/// Fails with "PATH: line N: ...", unless reading itself has failed.
PRINTF_LIKE(3, 4)
scarp_status text_fail(const text_reader *text, scarp_error *error, const char *format, ...);

/// Fails if reading did, or if the numbers could have been meant in two ways.
scarp_status text_finish(text_reader *text, scarp_error *error);

/// Reports how much of the file has been read.
scarp_status text_progress(const text_reader *text, const scarp_reporter *reporter,
                           scarp_error *error);

/// Rounds to a float, with NaN for what no float can hold.
float text_height(double value);
