// GeoJSON (RFC 7946), also with the `crs` of its first edition, and sequences of it (RFC 8142).
#include "base/status.h"
#include "dataset/vectors/vector_readers.h"

#include <cJSON.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

/// Blanks out what scripts write and JSON forbids: NaN and Infinity become empty lists, and a comma
/// at the end of a list or an object goes.
static void mend(char *at) {
    for (bool is_quoted = false; *at; at++) {
        if (is_quoted || *at == '"') {
            is_quoted ^= *at == '"';
            at += at[0] == '\\' && at[1];
        } else if (*at == ',') {
            char next = at[1 + strspn(at + 1, " \t\r\n")];
            *at = next == ']' || next == '}' ? ' ' : ',';
        } else if (*at == 'N' || *at == 'I' || (at[0] == '-' && at[1] == 'I')) {
            size_t length = strspn(at, "-NaInfity");
            if (length >= 3) {
                memset(at, ' ', length);
                at[0] = '[';
                at[1] = ']';
            }
        }
    }
}

static double number_of(const cJSON *item) {
    return cJSON_IsString(item) ? text_to_number(item->valuestring, strlen(item->valuestring))
                                : cJSON_GetNumberValue(item);
}

/// `depth` is how many lists lie around each position.
static void add_positions(vector_builder *into, const cJSON *list, int depth, bool are_points) {
    if (depth == 0) {
        (are_points ? builder_add_point : builder_add_vertex)(
            into, number_of(cJSON_GetArrayItem(list, 0)), number_of(cJSON_GetArrayItem(list, 1)));
        return;
    }
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, list) {
        add_positions(into, item, depth - 1, are_points);
    }
    builder_end_line(into, false);
}

static void add_geometry(vector_builder *into, const cJSON *geometry) {
    static const struct {
        const char *name;
        int depth;
        bool are_points;
    } TYPES[] = {{"Point", 0, true},       {"MultiPoint", 1, true},
                 {"LineString", 1, false}, {"MultiLineString", 2, false},
                 {"Polygon", 2, false},    {"MultiPolygon", 3, false}};
    const char *type = cJSON_GetStringValue(cJSON_GetObjectItem(geometry, "type"));
    for (size_t i = 0; type && i < sizeof TYPES / sizeof *TYPES; i++) {
        if (strcmp(type, TYPES[i].name) == 0) {
            add_positions(into, cJSON_GetObjectItem(geometry, "coordinates"), TYPES[i].depth,
                          TYPES[i].are_points);
        }
    }
    const cJSON *parts = cJSON_GetObjectItem(geometry, "geometries");
    const cJSON *part = NULL;
    cJSON_ArrayForEach(part, parts) {
        add_geometry(into, part);
    }
}

/// The name may lie deeper, as among OpenStreetMap's `tags`, and may be a number. NULL for none.
static const cJSON *find_name(const cJSON *properties) {
    const cJSON *name = NULL;
    for (const char *const *field = NAME_FIELDS; *field; field++) {
        name = cJSON_GetObjectItem(properties, *field);
        if (cJSON_IsNumber(name) || (cJSON_IsString(name) && name->valuestring[0])) {
            return name;
        }
    }
    name = NULL;
    for (const cJSON *inner = properties ? properties->child : NULL; inner && !name;
         inner = inner->next) {
        name = cJSON_IsObject(inner) ? find_name(inner) : NULL;
    }
    return name;
}

static void name_points(vector_builder *into, const cJSON *feature) {
    const cJSON *name = find_name(cJSON_GetObjectItem(feature, "properties"));
    char number[32] = "";
    if (cJSON_IsNumber(name)) {
        snprintf(number, sizeof number, "%.15g", name->valuedouble);
    }
    builder_name_points(into, cJSON_IsString(name) ? name->valuestring : number);
}

/// Such as "EPSG:2056" or "urn:ogc:def:crs:EPSG::2056".
static void set_crs(vector_builder *into, const cJSON *crs) {
    const char *name =
        cJSON_GetStringValue(cJSON_GetObjectItem(cJSON_GetObjectItem(crs, "properties"), "name"));
    if (!name || !strstr(name, "EPSG")) {
        return;
    }
    const char *digits = name + strlen(name);
    while (isdigit((unsigned char)digits[-1])) {
        digits--;
    }
    char code[24];
    snprintf(code, sizeof code, "EPSG:%.12s", digits);
    if (!builder_set_crs(into, strcmp(digits, "4326") == 0 ? NULL : code)) {
        fail(&into->failure, SCARP_UNSUPPORTED,
             "%s: its coordinate system, %s, is unknown or needs GDAL; save the file in WGS 84",
             into->path, code);
    }
}

/// A collection, a feature, a geometry or a list of those.
static void add_object(vector_builder *into, const cJSON *object) {
    set_crs(into, cJSON_GetObjectItem(object, "crs"));
    const cJSON *geometry = cJSON_GetObjectItem(object, "geometry");
    add_geometry(into, geometry ? geometry : object);
    name_points(into, object);
    const cJSON *parts = cJSON_IsArray(object) ? object : cJSON_GetObjectItem(object, "features");
    const cJSON *part = NULL;
    cJSON_ArrayForEach(part, parts) {
        add_object(into, part);
    }
}

void geojson_read(vector_builder *into, text_reader *text) {
    mend(text->buffer + text->at);
    const char *end = text->buffer + text->end;
    for (const char *at = text->buffer + text->at; *(at += strspn(at, " \t\r\n\x1a\x1e"));) {
        cJSON *root = cJSON_ParseWithLengthOpts(at, (size_t)(end - at), &at, false);
        if (!root) {
            for (text->line = 1; at > text->buffer; at--) {
                text->line += at[-1] == '\n';
            }
            text_fail(text, &into->failure, "the JSON is damaged or cut short");
            return;
        }
        add_object(into, root);
        cJSON_Delete(root);
    }
}
