#include "app/common/io/notation.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/// One of a place's two angles.
typedef struct angle {
    double parts[3]; ///< Degrees, minutes and seconds.
    int count;
    char sign, letter; ///< 0 if there is none.
} angle;

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " ");
}

/// Skips the mark of a unit, and sets `unit` to 0 for degrees, 1 for minutes and 2 for seconds.
static const char *skip_mark(const char *text, int *unit) {
    static const char *const MARKS[][4] = {
        {"°", "º", "˚", "d"}, {"'", "′", "’", "´"}, {"\"", "″", "”", "''"}};
    text = skip_spaces(text);
    for (int own = 2; own >= 0; own--) {
        for (int i = 0; i < 4; i++) {
            if (strncmp(text, MARKS[own][i], strlen(MARKS[own][i])) == 0) {
                *unit = own;
                return text + strlen(MARKS[own][i]);
            }
        }
    }
    return text + (*text == ':');
}

static const char *skip_letter(const char *text, angle *into) {
    if (into->letter || !*text || !strchr("NSEWnsew", *text)) {
        return text;
    }
    into->letter = (char)toupper((unsigned char)*text);
    return skip_spaces(text + 1);
}

/// Reads digits with an optional fraction, but no exponent: an E means east. NULL if there are
/// none.
static const char *read_decimal(const char *text, double *value) {
    char digits[40] = "";
    size_t length = strspn(text, "0123456789.");
    char *end = NULL;
    *value = strtod(memcpy(digits, text, length < sizeof digits ? length : 0), &end);
    return end > digits && !*end ? text + length : NULL;
}

/// Reads up to `most` parts, and stops before one that is marked as another unit.
static const char *read_angle(const char *text, int most, angle *into) {
    *into = (angle){0};
    text = skip_letter(skip_spaces(text), into);
    if (*text == '-' || *text == '+') {
        into->sign = *text++;
    }
    while (into->count < most) {
        double value = 0;
        int unit = into->count;
        const char *after = read_decimal(text, &value);
        after = after ? skip_mark(after, &unit) : NULL;
        if (!after || unit != into->count) {
            break;
        }
        into->parts[into->count++] = value;
        text = skip_spaces(after);
    }
    return skip_letter(text, into);
}

/// NaN if the angle is not well formed. `letters` are the positive one and the negative one.
static double degrees_of(const angle *read, const char letters[2]) {
    bool valid = read->count > 0 && !(read->sign && read->letter) &&
                 (!read->letter || read->letter == letters[0] || read->letter == letters[1]);
    for (int i = 1; i < read->count; i++) {
        valid = valid && read->parts[i] < 60 && read->parts[i - 1] == floor(read->parts[i - 1]);
    }
    double size_deg = read->parts[0] + read->parts[1] / 60 + read->parts[2] / 3600;
    return !valid ? NAN : read->sign == '-' || read->letter == letters[1] ? -size_deg : size_deg;
}

/// With `most` parts in the first angle. Unless a letter or a comma parts the two angles, they must
/// have as many parts as each other.
static bool read_angles(const char *text, int most, scarp_degrees *place) {
    angle both[2];
    text = read_angle(text, most, &both[0]);
    bool is_parted = *text == ',' || both[0].letter;
    text = read_angle(text + (*text == ','), 3, &both[1]);
    bool is_swapped = both[0].letter == 'E' || both[0].letter == 'W';
    *place =
        (scarp_degrees){degrees_of(&both[is_swapped], "NS"), degrees_of(&both[!is_swapped], "EW")};
    return !*text && (is_parted || both[0].count == both[1].count) &&
           fabs(place->latitude_deg) <= 90 && fabs(place->longitude_deg) <= 360;
}

static bool read_with_points(const char *text, scarp_degrees *place) {
    double plain[2];
    if (options_split_numbers(text, ',', plain, 2) == 2) {
        *place = (scarp_degrees){plain[0], plain[1]};
        return fabs(plain[0]) <= 90 && fabs(plain[1]) <= 360;
    }
    return read_angles(text, 3, place) || read_angles(text, 2, place) ||
           read_angles(text, 1, place);
}

static bool is_between_digits(const char *text, const char *at) {
    return at > text && isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[1]);
}

/// Makes points of the commas between digits, but for the middle one of three.
static void take_commas_as_decimal(char *text) {
    int count = 0;
    for (char *at = text; (at = strchr(at, ',')); at++) {
        count += is_between_digits(text, at);
    }
    int seen = 0;
    for (char *at = text; (at = strchr(at, ',')); at++) {
        if (is_between_digits(text, at) && (++seen != 2 || count != 3)) {
            *at = '.';
        }
    }
}

/// Brackets go, and a semicolon or a slash parts the angles as a comma does.
static bool read_parted(char *text, scarp_degrees *place) {
    for (char *at = text; (at = strpbrk(at, "()[];/")); at++) {
        *at = strchr(";/", *at) ? ',' : ' ';
    }
    return read_with_points(text, place);
}

bool read_place(const char *text, scarp_degrees *place) {
    char as_typed[PLAIN_TEXT_BYTES];
    char with_points[PLAIN_TEXT_BYTES];
    if (!options_plain_text(text, as_typed)) {
        return false;
    }
    memcpy(with_points, as_typed, strlen(as_typed) + 1);
    take_commas_as_decimal(with_points);
    bool may_have_commas = !strchr(as_typed, '.') && strchr(with_points, '.');
    scarp_degrees other;
    if (!may_have_commas || !read_parted(with_points, &other)) {
        return read_parted(as_typed, place);
    }
    // "46,5 8" may be either, and so is refused.
    bool is_ambiguous = read_parted(as_typed, place);
    *place = other;
    return !is_ambiguous;
}

/// Reads exactly `count` digits, up to `most`, and then an optional `separator`. Returns -1 if not.
static int read_digits(const char **text, int count, int most, char separator) {
    int value = 0;
    for (int i = 0; i < count; i++, ++*text) {
        if (!isdigit((unsigned char)**text)) {
            return -1;
        }
        value = 10 * value + **text - '0';
    }
    *text += separator && **text == separator && isdigit((unsigned char)(*text)[1]);
    return value <= most ? value : -1;
}

/// To the first of a month in the Gregorian calendar. Years start in March, so leap days come last.
static int days_since_1970(int year, int month) {
    year -= month < 3;
    int months = (month + 9) % 12;
    return 365 * year + year / 4 - year / 100 + year / 400 + (153 * months + 2) / 5 - 719468;
}

/// Each of these gives seconds, or NaN.
static double read_date_s(const char **text) {
    int year = read_digits(text, 4, 9999, '-');
    int month = read_digits(text, 2, 12, '-');
    int day = read_digits(text, 2, 31, 0);
    int days = days_since_1970(year, month) + day - 1;
    bool valid = year > 0 && month > 0 && day > 0 && days < days_since_1970(year, month + 1);
    return valid ? 86400.0 * days : NAN;
}

static double read_clock_s(const char **text) {
    int hours = read_digits(text, 2, 24, ':');
    int minutes = isdigit((unsigned char)**text) ? read_digits(text, 2, 59, ':') : 0;
    double seconds = 0;
    const char *after = isdigit((unsigned char)**text) ? read_decimal(*text, &seconds) : NULL;
    *text = after ? after : *text;
    double time_s = 3600.0 * hours + 60.0 * minutes + seconds;
    return hours >= 0 && minutes >= 0 && seconds < 61 && time_s <= 86401 ? time_s : NAN;
}

static double read_offset_s(const char **text) {
    *text = skip_spaces(*text);
    char sign = **text;
    *text += sign != 0;
    double size_s = sign == '+' || sign == '-'   ? read_clock_s(text)
                    : sign == 'Z' || sign == 'z' ? 0
                                                 : NAN;
    return size_s > 15 * 3600 ? NAN : sign == '-' ? -size_s : size_s;
}

bool read_moment(const char *text, void *utc_s) {
    if (strcmp(text, "now") == 0) {
        *(double *)utc_s = (double)time(NULL);
        return true;
    }
    double moment_s = read_date_s(&text);
    if (*text != 'T' && *text != 't' && *text != ' ') {
        return false;
    }
    text++;
    moment_s += read_clock_s(&text);
    moment_s -= read_offset_s(&text);
    *(double *)utc_s = moment_s == 0 ? 1e-3 : moment_s; // To the renderer, 0 means none.
    return !*text && !isnan(moment_s);
}

double moment_zone_h(const char *text) {
    if (!text || isnan(read_date_s(&text)) || !*text++) {
        return NAN;
    }
    read_clock_s(&text);
    return read_offset_s(&text) / 3600;
}

void print_moment(const void *utc_s, char text[OPTION_TEXT_BYTES]) {
    double ms = round(*(const double *)utc_s * 1e3);
    time_t seconds = (time_t)floor(ms / 1e3);
    const struct tm *utc = ms != 0 ? gmtime(&seconds) : NULL;
    if (utc) {
        size_t used = strftime(text, OPTION_TEXT_BYTES, "%Y-%m-%dT%H:%M:%S", utc);
        snprintf(text + used, OPTION_TEXT_BYTES - used, ".%03.0fZ", ms - 1e3 * (double)seconds);
    }
}

void print_moment_in_zone(double utc_s, double zone_h, char text[OPTION_TEXT_BYTES]) {
    int minutes = (int)lround(60 * zone_h);
    print_moment(&(double){utc_s + 60 * minutes}, text);
    size_t used = strcspn(text, "Z");
    snprintf(text + used, OPTION_TEXT_BYTES - used, "%c%02d:%02d", minutes < 0 ? '-' : '+',
             abs(minutes) / 60, abs(minutes) % 60);
}
