// GPX, KML and TCX, through libxml2 in its recovering mode. Namespaces and versions do not count.
//
// The parser is shown no DOCTYPE and no entity, so it has nothing to fetch or to expand.
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/vectors/vector_readers.h"
#include "system/shared_library.h"
#include "system/text_buffer.h"

#include <ctype.h>
#include <libxml/HTMLparser.h>
#include <libxml/parser.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

// clang-format off
#define XML_FUNCTIONS(F) \
    F(htmlEntityLookup) F(xmlCreateIOParserCtxt) F(xmlCtxtUseOptions) F(xmlFreeParserCtxt) \
    F(xmlInitParser) F(xmlParseDocument) F(xmlStrcasecmp)
// clang-format on

/// Loaded at run time: with ICU, it would slow the start of every command.
static struct {
#define XML_MEMBER(name) __typeof__(name) *(name);
    XML_FUNCTIONS(XML_MEMBER)
#undef XML_MEMBER
    bool is_loaded;
} xml;

static void load_libxml2(void) {
    void *library = shared_library_open(SCARP_XML_LIBRARY);
    bool found = library != NULL;
#define XML_FIND(name) found = found && shared_library_find(library, #name, &xml.name);
    XML_FUNCTIONS(XML_FIND)
#undef XML_FIND
    if (found) {
        xml.xmlInitParser();
    }
    xml.is_loaded = found;
}

typedef enum element_kind {
    ELEMENT_OTHER,
    ELEMENT_WAYPOINT,  ///< A point, with attributes for its position.
    ELEMENT_PLACE,     ///< Has a name, and holds its positions.
    ELEMENT_VERTEX,    ///< With attributes for its position.
    ELEMENT_ROUTE,     ///< Holds a line.
    ELEMENT_RECORDING, ///< Holds a line that a receiver recorded.
    ELEMENT_POINT,
    ELEMENT_NAME,
    ELEMENT_FIELD, ///< Its attribute says whether it is a name.
    ELEMENT_VALUE,
    ELEMENT_COORDINATES,
    ELEMENT_COORD,
    ELEMENT_POSITION,
    ELEMENT_LATITUDE,
    ELEMENT_LONGITUDE,
} element_kind;

/// A list ends with zeros. The names of one format may mean something else in another.
typedef struct known_element {
    const char *name;
    element_kind kind;
} known_element;

// Garmin keeps the roads between a route's stops in `rpt`.
static const known_element GPX[] = {
    {"trkpt", ELEMENT_VERTEX},  {"rtept", ELEMENT_VERTEX},     {"rpt", ELEMENT_VERTEX},
    {"wpt", ELEMENT_WAYPOINT},  {"name", ELEMENT_NAME},        {"rte", ELEMENT_ROUTE},
    {"trk", ELEMENT_RECORDING}, {"trkseg", ELEMENT_RECORDING}, {0}};

static const known_element KML[] = {
    {"Placemark", ELEMENT_PLACE},  {"name", ELEMENT_NAME},
    {"Point", ELEMENT_POINT},      {"coordinates", ELEMENT_COORDINATES},
    {"Track", ELEMENT_RECORDING},  {"coord", ELEMENT_COORD},
    {"SimpleData", ELEMENT_FIELD}, {"Data", ELEMENT_FIELD},
    {"value", ELEMENT_VALUE},      {0}};

static const known_element TCX[] = {
    {"Activity", ELEMENT_RECORDING},         {"Course", ELEMENT_RECORDING},
    {"CoursePoint", ELEMENT_PLACE},          {"Name", ELEMENT_NAME},
    {"Position", ELEMENT_POSITION},          {"LatitudeDegrees", ELEMENT_LATITUDE},
    {"LongitudeDegrees", ELEMENT_LONGITUDE}, {0}};

typedef struct xml_reader {
    vector_builder *into;
    const char *at, *end;      ///< What the parser has yet to be given.
    const char *verbatim_end;  ///< Of the comment or the CDATA section that `at` is in.
    bool has_begun, has_ended; ///< The parser has had the outermost tags.
    char damage[160];

    const known_element *format;
    int depth;
    bool is_in_place, is_in_point, is_recording;
    int name_depth, best_name_depth; ///< Of the name being read, and of the place's name so far.
    char name[2 * sizeof((scarp_vector_point){0}.name)];
    scarp_degrees position;
    char *text; ///< Since the start of the last known element.
    size_t text_bytes, text_room;
} xml_reader;

/// A description often holds HTML that was not escaped, whose stray tags would end its place.
static void blank_descriptions(char *text) {
    static const char *const OPENINGS[] = {"<desc>", "<cmt>", "<description>"};
    for (size_t i = 0; i < sizeof OPENINGS / sizeof *OPENINGS; i++) {
        for (char *at = text; (at = strstr(at, OPENINGS[i]));) {
            at += strlen(OPENINGS[i]);
            const char *next = strstr(at, OPENINGS[i] + 1);
            for (bool is_closed = next && next[-1] == '/'; is_closed && at < next - 2; at++) {
                *at = *at == '\n' ? '\n' : ' ';
            }
        }
    }
}

enum { LONGEST_MENDING = 16 };

/// Gives the character of a named entity by its number, since libxml2 drops even &amp; once it has
/// seen an error. Any other ampersand stands for itself.
static unsigned take_entity(xml_reader *self) {
    char name[12];
    size_t length = 0;
    for (; length + 1 < sizeof name && isalnum((unsigned char)self->at[length]); length++) {
        name[length] = self->at[length];
    }
    name[length] = '\0';
    const htmlEntityDesc *known =
        self->at[length] == ';' ? xml.htmlEntityLookup((const xmlChar *)name) : NULL;
    self->at += known ? length + 1 : 0;
    return known ? known->value : '&';
}

/// Whether the '<' before `self->at` starts a tag, a comment or a CDATA section.
static bool starts_markup(xml_reader *self) {
    const char *at = self->at;
    const char *closing = *at != '!'                    ? NULL
                          : !strncmp(at, "!--", 3)      ? "-->"
                          : !strncmp(at, "![CDATA[", 8) ? "]]>"
                                                        : NULL;
    if (closing) {
        const char *found = strstr(at, closing);
        self->verbatim_end = found ? found : self->end;
    }
    return closing || isalpha((unsigned char)*at) || *at == '/' || *at == '_' || (*at & 0x80);
}

/// Feeds the parser, and escapes what the file's writer should have. One element goes around it
/// all, so that text may come before the document, and another document after it.
static int feed(void *user, char *out, int room) {
    xml_reader *self = user;
    int used = self->has_begun ? 0 : snprintf(out, LONGEST_MENDING, "<file>");
    self->has_begun = true;
    while (self->at < self->end && used + 2 * LONGEST_MENDING < room) {
        bool is_verbatim = self->at < self->verbatim_end;
        char c = *self->at++;
        if (!is_verbatim &&
            ((c == '&' && *self->at != '#') || (c == '<' && !starts_markup(self)))) {
            used +=
                snprintf(out + used, LONGEST_MENDING, "&#%u;", c == '&' ? take_entity(self) : '<');
        } else {
            out[used++] = (char)((unsigned char)c < ' ' && c != '\n' && c != '\r' ? ' ' : c);
        }
    }
    if (self->at == self->end && !self->has_ended) {
        used += snprintf(out + used, LONGEST_MENDING, "</file>");
        self->has_ended = true;
    }
    return used;
}

static bool is_named(const xmlChar *name, const char *wanted) {
    return xml.xmlStrcasecmp(name, (const xmlChar *)wanted) == 0;
}

static element_kind kind_of(const xml_reader *self, const xmlChar *name) {
    const known_element *known = self->format;
    while (known->name && !is_named(name, known->name)) {
        known++;
    }
    return known->kind;
}

/// libxml2 has five pointers for each attribute, of which the last two enclose the value.
static text_field find_attribute(const xmlChar **attributes, int count, const char *name) {
    text_field value = {""};
    for (; count > 0; count--, attributes += 5) {
        if (is_named(attributes[0], name)) {
            size_t length = (size_t)(attributes[4] - attributes[3]);
            memcpy(value.text, attributes[3], length < sizeof value.text ? length : 0);
            break;
        }
    }
    return value;
}

static double number_in(const char *text) {
    return text_to_number(text, strlen(text));
}

static bool is_name_field(const char *field) {
    const char *const *known = NAME_FIELDS;
    while (*known && !is_named((const xmlChar *)field, *known)) {
        known++;
    }
    return *known;
}

static void end_place(xml_reader *self) {
    builder_name_points(self->into, self->name);
    self->name[0] = '\0';
    self->best_name_depth = INT_MAX;
    self->is_in_place = false;
}

static void end_line(xml_reader *self) {
    builder_end_line(self->into, self->is_recording);
}

/// In a damaged file an element may not end where it should, so the next one's start ends it too.
static void start_element(void *user, const xmlChar *name, const xmlChar *prefix,
                          const xmlChar *uri, int namespace_count, const xmlChar **namespaces,
                          int count, int defaulted_count, const xmlChar **attributes) {
    (void)prefix, (void)uri, (void)namespace_count, (void)namespaces, (void)defaulted_count;
    xml_reader *self = user;
    self->format = is_named(name, "gpx")                      ? GPX
                   : is_named(name, "kml")                    ? KML
                   : is_named(name, "TrainingCenterDatabase") ? TCX
                                                              : self->format;
    element_kind kind = kind_of(self, name);
    self->depth++;
    self->text_bytes = kind == ELEMENT_OTHER ? self->text_bytes : 0;
    if (kind == ELEMENT_WAYPOINT || kind == ELEMENT_PLACE) {
        end_place(self);
        self->is_in_place = true;
    }
    if (kind == ELEMENT_WAYPOINT || kind == ELEMENT_VERTEX) {
        (kind == ELEMENT_VERTEX ? builder_add_vertex : builder_add_point)(
            self->into, number_in(find_attribute(attributes, count, "lon").text),
            number_in(find_attribute(attributes, count, "lat").text));
    } else if (kind == ELEMENT_ROUTE || kind == ELEMENT_RECORDING) {
        end_line(self);
        self->is_recording = kind != ELEMENT_ROUTE;
    } else if (kind == ELEMENT_NAME ||
               (kind == ELEMENT_FIELD &&
                is_name_field(find_attribute(attributes, count, "name").text))) {
        self->name_depth = self->depth;
    } else if (kind == ELEMENT_POSITION) {
        self->position = (scarp_degrees){NAN, NAN};
    }
    self->is_in_point |= kind == ELEMENT_POINT;
}

/// Tuples of "longitude,latitude[,height]" between spaces, which may also stand by the commas.
static void read_coordinates(xml_reader *self, const char *text) {
    end_line(self);
    while (*(text += strspn(text, " \r\n,"))) {
        double tuple[3] = {NAN, NAN, NAN};
        bool has_more = true;
        for (int i = 0; i < 3 && has_more; i++) {
            size_t length = strcspn(text, " \r\n,");
            tuple[i] = text_to_number(text, length);
            text += length + strspn(text + length, " \r\n");
            has_more = *text == ',';
            text += has_more + strspn(text + has_more, " ");
        }
        (self->is_in_point ? builder_add_point : builder_add_vertex)(self->into, tuple[0],
                                                                     tuple[1]);
    }
    builder_end_line(self->into, false);
}

/// "longitude latitude height"
static void read_coord(xml_reader *self, const char *text) {
    const char *gaps = strchr(text, '.') ? " \r\n," : " \r\n";
    double pair[2];
    for (int i = 0; i < 2; i++) {
        text += strspn(text, gaps);
        size_t length = strcspn(text, gaps);
        pair[i] = text_to_number(text, length);
        text += length;
    }
    builder_add_vertex(self->into, pair[0], pair[1]);
}

static void end_element(void *user, const xmlChar *name, const xmlChar *prefix,
                        const xmlChar *uri) {
    (void)prefix, (void)uri;
    xml_reader *self = user;
    element_kind kind = kind_of(self, name);
    const char *text = self->text_bytes ? self->text : "";
    if (self->depth == self->name_depth) {
        text += strspn(text, " \r\n");
        if (self->is_in_place && *text && self->depth < self->best_name_depth) {
            text_copy(self->name, text, sizeof self->name);
            self->best_name_depth = self->depth;
        }
        self->name_depth = 0;
    } else if (kind == ELEMENT_WAYPOINT || kind == ELEMENT_PLACE) {
        end_place(self);
    } else if (kind == ELEMENT_COORDINATES && self->is_in_place) {
        read_coordinates(self, text);
    } else if (kind == ELEMENT_COORD) {
        read_coord(self, text);
    } else if (kind == ELEMENT_LATITUDE) {
        self->position.latitude_deg = number_in(text);
    } else if (kind == ELEMENT_LONGITUDE) {
        self->position.longitude_deg = number_in(text);
    } else if (kind == ELEMENT_POSITION) {
        (self->is_in_place ? builder_add_point : builder_add_vertex)(
            self->into, self->position.longitude_deg, self->position.latitude_deg);
    }
    self->is_in_point &= kind != ELEMENT_POINT;
    self->depth--;
}

static void add_text(void *user, const xmlChar *text, int count) {
    xml_reader *self = user;
    size_t size = self->text_bytes + (size_t)count;
    if (size >= self->text_room) {
        char *grown = realloc(self->text, 2 * size + 1);
        if (!grown) {
            fail_memory(&self->into->failure, self->into->path);
            return;
        }
        self->text = grown;
        self->text_room = 2 * size + 1;
    }
    memcpy(self->text + self->text_bytes, text, (size_t)count);
    self->text[size] = '\0';
    self->text_bytes = size;
}

#if LIBXML_VERSION < 21200
static void keep_error(void *user, xmlError *error) {
#else
static void keep_error(void *user, const xmlError *error) {
#endif
    xml_reader *self = user;
    if (error->level == XML_ERR_FATAL && error->message && !self->damage[0]) {
        snprintf(self->damage, sizeof self->damage, "line %d is damaged or cut short (%.*s)",
                 error->line, (int)strcspn(error->message, "\n"), error->message);
    }
}

void xml_tracks_read(vector_builder *into, text_reader *text) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_libxml2);
    if (!xml.is_loaded) {
        fail(&into->failure, SCARP_UNSUPPORTED, "%s: its format needs %s, which is not installed",
             into->path, SCARP_XML_LIBRARY);
        return;
    }
    char *start = text->buffer + text->at;
    blank_descriptions(start);
    // A file that is cut short may end in half a number. KML is also found without its root.
    const char *end = text->buffer + text->end;
    while (end > start && end[-1] != '>' && !isspace((unsigned char)end[-1])) {
        end--;
    }
    xml_reader self = {into, start, end, .verbatim_end = start, .format = KML};
    xmlSAXHandler handlers = {.initialized = XML_SAX2_MAGIC,
                              .startElementNs = start_element,
                              .endElementNs = end_element,
                              .characters = add_text,
                              .ignorableWhitespace = add_text,
                              .cdataBlock = add_text,
                              .serror = keep_error};
    xmlParserCtxt *parser =
        xml.xmlCreateIOParserCtxt(&handlers, &self, feed, NULL, &self, XML_CHAR_ENCODING_NONE);
    if (!parser) {
        fail_memory(&into->failure, into->path);
        return;
    }
    xml.xmlCtxtUseOptions(parser, XML_PARSE_RECOVER | XML_PARSE_NONET | XML_PARSE_HUGE);
    xml.xmlParseDocument(parser);
    xml.xmlFreeParserCtxt(parser);
    free(self.text);
    end_place(&self);
    end_line(&self);
    if (!self.has_ended) {
        fail(&into->failure, SCARP_BAD_INPUT, "%s: %s", into->path, self.damage);
    } else if (self.damage[0]) {
        builder_note_damage(into, self.damage);
    }
}
