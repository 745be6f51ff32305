#include "dataset/remote/tilejson.h"

#include "dataset/remote/mercator.h"
#include "system/text_buffer.h"

#include <cJSON.h>
#include <string.h>

/// The bytes of the UTF-8 character at `text`, or 0 if it is broken or a control character.
static size_t printable_length(const unsigned char *text) {
    size_t length = text[0] < 0x80 ? 1 : text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    bool valid = length == 1 ? text[0] >= ' ' && text[0] != 0x7f
                             : text[0] > 0xc2 || (text[0] == 0xc2 && text[1] >= 0xa0);
    for (size_t i = 1; valid && i < length; i++) {
        valid = (text[i] & 0xc0) == 0x80;
    }
    return valid ? length : 0;
}

/// Writes the character that `html` starts with, and returns how many bytes stood for it. A tag is
/// no character, and what cannot be printed is a space.
static size_t next_character(const char *html, char character[5]) {
    static const char *const ENTITIES[][2] = {{"&copy;", "©"}, {"&#169;", "©"}, {"&amp;", "&"},
                                              {"&lt;", "<"},   {"&gt;", ">"},   {"&quot;", "\""},
                                              {"&#39;", "'"},  {"&nbsp;", " "}, {"&mdash;", "-"}};
    memset(character, 0, 5);
    if (*html == '<') {
        size_t length = strcspn(html, ">");
        return length + (html[length] != 0);
    }
    for (size_t i = 0; i < sizeof ENTITIES / sizeof *ENTITIES; i++) {
        if (strncmp(html, ENTITIES[i][0], strlen(ENTITIES[i][0])) == 0) {
            text_copy(character, ENTITIES[i][1], 5);
            return strlen(ENTITIES[i][0]);
        }
    }
    size_t length = printable_length((const unsigned char *)html);
    memcpy(character, length ? html : " ", length ? length : 1);
    return length ? length : 1;
}

static void html_to_text(const char *html, char text[ATTRIBUTION_LIMIT]) {
    size_t used = 0;
    text[0] = 0;
    while (*html && used + 4 < ATTRIBUTION_LIMIT) {
        char character[5];
        html += next_character(html, character);
        if (character[0] != ' ' || (used > 0 && text[used - 1] != ' ')) {
            used = text_append(text, character, ATTRIBUTION_LIMIT);
        }
    }
}

static const char *text_of(const cJSON *item) {
    return cJSON_IsString(item) ? item->valuestring : "";
}

/// Reads a number, an array of them, or text with commas as MBTiles has it. Leaves what is missing.
static void read_numbers(const cJSON *item, double *numbers, int count) {
    const char *text = text_of(item);
    for (int i = 0; i < count; i++) {
        const cJSON *part = cJSON_IsArray(item) ? cJSON_GetArrayItem(item, i) : item;
        text += strspn(text, " ,[");
        cJSON *parsed = cJSON_ParseWithOpts(text, &text, false);
        double number = cJSON_GetNumberValue(parsed ? parsed : part);
        numbers[i] = isfinite(number) ? number : numbers[i];
        cJSON_Delete(parsed);
    }
}

static void read_zoom(const cJSON *item, int *zoom) {
    double value = -1;
    read_numbers(item, &value, 1);
    *zoom = value >= 0 ? (int)fmin(value, ZOOM_LIMIT) : *zoom;
}

/// A field's text in lower case.
static char *read_word(const cJSON *root, const char *name, char word[32]) {
    text_copy(word, text_of(cJSON_GetObjectItem(root, name)), 32);
    return text_lower(word);
}

static void read_encoding(const cJSON *root, tileset_metadata *metadata) {
    static const char *const FACTORS[] = {"redFactor", "greenFactor", "blueFactor"};
    char word[32];
    read_word(root, "format", word);
    metadata->has_vectors |= strcmp(word, "pbf") == 0 || strcmp(word, "mvt") == 0 ||
                             cJSON_GetArraySize(cJSON_GetObjectItem(root, "vector_layers")) > 0;
    read_word(root, "encoding", word);
    if (strcmp(word, "terrarium") == 0) {
        metadata->encoding = SCARP_ENCODING_TERRARIUM;
    } else if (strcmp(word, "mapbox") == 0 || strcmp(word, "terrain-rgb") == 0 ||
               strcmp(word, "terrainrgb") == 0) {
        metadata->encoding = SCARP_ENCODING_TERRAIN_RGB;
    } else {
        text_copy(metadata->other_encoding, word, sizeof metadata->other_encoding);
    }
    for (int i = 0; i < 3; i++) {
        metadata->factors_m[i] = 1;
        read_numbers(cJSON_GetObjectItem(root, FACTORS[i]), &metadata->factors_m[i], 1);
    }
    read_numbers(cJSON_GetObjectItem(root, "baseShift"), &metadata->base_shift_m, 1);
}

void tileset_metadata_set_bounds(tileset_metadata *metadata, const double degrees[4]) {
    if (fabs(degrees[0]) <= 180 && fabs(degrees[2]) <= 180 && degrees[0] != degrees[2] &&
        degrees[1] >= -90 && degrees[1] < degrees[3] && degrees[3] <= 90) {
        metadata->bounds_uv = mercator_area((scarp_degrees){degrees[1], degrees[0]},
                                            (scarp_degrees){degrees[3], degrees[2]});
    }
}

static void read_fields(const cJSON *root, tileset_metadata *metadata) {
    const char *pattern = text_of(cJSON_GetArrayItem(cJSON_GetObjectItem(root, "tiles"), 0));
    text_copy(metadata->pattern, strlen(pattern) < URL_LIMIT ? pattern : "", URL_LIMIT);
    metadata->rows_from_south = strcmp(read_word(root, "scheme", (char[32]){0}), "tms") == 0;
    read_zoom(cJSON_GetObjectItem(root, "minzoom"), &metadata->min_zoom);
    read_zoom(cJSON_GetObjectItem(root, "maxzoom"), &metadata->max_zoom);
    double degrees[4] = {NAN, NAN, NAN, NAN};
    read_numbers(cJSON_GetObjectItem(root, "bounds"), degrees, 4);
    tileset_metadata_set_bounds(metadata, degrees);
    degrees[0] = degrees[1] = NAN;
    read_numbers(cJSON_GetObjectItem(root, "center"), degrees, 2);
    if (fabs(degrees[0]) <= 180 && fabs(degrees[1]) <= 85) {
        metadata->has_centre = true;
        metadata->centre = (scarp_degrees){degrees[1], degrees[0]};
    }
    read_encoding(root, metadata);
    html_to_text(text_of(cJSON_GetObjectItem(root, "attribution")), metadata->attribution);
}

bool tilejson_read(const uint8_t *text, size_t size, tileset_metadata *metadata) {
    cJSON *root = cJSON_ParseWithLength((const char *)text, size);
    bool is_object = cJSON_IsObject(root);
    if (is_object) {
        read_fields(root, metadata);
    }
    cJSON_Delete(root);
    return is_object;
}
