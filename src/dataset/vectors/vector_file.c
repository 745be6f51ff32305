// Unpacks a file of tracks or places, and tells its format.
#include <scarp/vectors.h>

#include "base/reporter.h"
#include "base/status.h"
#include "dataset/import/source_file.h"
#include "dataset/vectors/vector_readers.h"
#include "system/url.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { MOST_MIB = 256, MOST_BYTES = MOST_MIB << 20 };

#define XML_EXTENSIONS "gpx kml tcx"

void scarp_vectors_free(scarp_vectors *file) {
    free(file->vertices);
    free(file->points);
    *file = (scarp_vectors){0};
}

static void fail_too_large(vector_builder *into) {
    fail(&into->failure, SCARP_BAD_INPUT, "%s: a track may have at most %d MiB", into->path,
         MOST_MIB);
}

static bool is_gzip(const uint8_t *bytes, size_t size) {
    return size >= 2 && bytes[0] == 0x1f && bytes[1] == 0x8b;
}

/// Replaces the bytes with what they unpack to.
static void gunzip(vector_builder *into, uint8_t **bytes, size_t *size) {
    z_stream stream = {.next_in = *bytes, .avail_in = (uInt)*size};
    uint8_t *plain = NULL;
    int outcome = inflateInit2(&stream, 16 + MAX_WBITS);
    size_t room = 0;
    for (*size = 0; outcome == Z_OK && *size < MOST_BYTES;) {
        if (*size == room) {
            room = room ? 2 * room : 1 << 16;
            uint8_t *grown = realloc(plain, room);
            if (!grown) {
                outcome = Z_MEM_ERROR;
                break;
            }
            plain = grown;
        }
        stream.next_out = plain + *size;
        stream.avail_out = (uInt)(room - *size);
        outcome = inflate(&stream, Z_NO_FLUSH);
        *size = room - stream.avail_out;
        if (outcome == Z_STREAM_END && is_gzip(stream.next_in, stream.avail_in)) {
            outcome = inflateReset(&stream); // Gzipped files may be joined.
        }
    }
    free(*bytes);
    *bytes = plain;
    inflateEnd(&stream);
    if (outcome == Z_MEM_ERROR) {
        fail_memory(&into->failure, into->path);
    } else if (*size == MOST_BYTES) {
        fail_too_large(into);
    } else if (outcome != Z_STREAM_END) {
        builder_note_damage(into, "its gzip data is damaged or cut short");
    }
}

/// The encoding that an XML declaration names, or "".
static void find_encoding(const char *start, char encoding[32]) {
    char head[128];
    snprintf(head, sizeof head, "%.127s", start);
    const char *word = strncmp(head, "<?xml", 5) == 0 ? strstr(head, "encoding") : NULL;
    if (!word || sscanf(word, "encoding = %*1[\"']%31[A-Za-z0-9_.-]", encoding) != 1) {
        encoding[0] = '\0';
    }
}

static void read_text(vector_builder *into, text_reader *text) {
    char name[PATH_LIMIT];
    char encoding[32];
    source_plain_name(into->path, name);
    // A sequence of GeoJSON texts may have a record separator before each.
    const char *start = text->buffer + text->at + strspn(text->buffer + text->at, " \t\r\n\x1e");
    void (*read)(vector_builder *, text_reader *) = place_table_read;
    if (*start == '{' || *start == '[') {
        read = geojson_read;
    } else if (*start == '<' || path_has_extension(name, XML_EXTENSIONS)) {
        read = xml_tracks_read;
    } else if (path_has_extension(name, "igc") || strstr(start, "\nHFDTE")) {
        read = igc_read;
    } else if (strlen(text->buffer) < text->end) {
        gdal_vectors_read(into);
        return;
    }
    find_encoding(start, encoding);
    if (text_make_utf_8(text, encoding, &into->failure) == SCARP_OK) {
        read(into, text);
    }
}

static void read_bytes(vector_builder *into, const uint8_t *bytes, size_t size) {
    text_reader text = {0};
    if (size == 0) {
        fail(&into->failure, SCARP_BAD_INPUT, "%s: the file is empty", into->path);
    } else if (fit_is_header(bytes, size)) {
        fit_read(into, bytes, size);
    } else if (text_open_memory(&text, into->path, bytes, size, &into->failure) == SCARP_OK) {
        read_text(into, &text);
    }
    text_close(&text);
}

static void read_file(vector_builder *into, const char *path, bool is_member) {
    scarp_error *failure = &into->failure;
    input_file file = {0};
    uint8_t *bytes = NULL;
    into->path = path;
    (is_member ? source_open : input_file_open)(&file, path, failure);
    size_t size = (size_t)file.size_bytes;
    if (file.size_bytes > MOST_BYTES) {
        fail_too_large(into);
    } else if (file.path && input_file_load(&file, &bytes, failure) == SCARP_OK &&
               is_gzip(bytes, size)) {
        gunzip(into, &bytes, &size);
    }
    if (failure->status == SCARP_OK) {
        read_bytes(into, bytes, size);
    }
    builder_set_crs(into, NULL);
    input_file_close(&file);
    free(bytes);
}

/// Such as a KMZ, or a zipped shapefile.
static void read_archive(vector_builder *into, const char *path) {
    path_list members = {0};
    source_list_archive(path, &members, &into->failure);
    for (int i = 0; i < members.count && into->failure.status == SCARP_OK; i++) {
        char name[PATH_LIMIT];
        source_plain_name(members.paths[i], name);
        if (path_has_extension(name, XML_EXTENSIONS " fit igc geojson shp gpkg fgb")) {
            read_file(into, members.paths[i], true);
        }
    }
    into->path = path;
    path_list_free(&members);
}

scarp_status scarp_vectors_read(scarp_vectors *file, const char *path,
                                const scarp_reporter *reporter, scarp_error *error) {
    *file = (scarp_vectors){0};
    vector_builder found = {file, path, .reporter = reporter ? reporter : &(scarp_reporter){0}};
    if (strstr(path, "://") && !path_exists(path)) {
        char name[URL_NAME_LIMIT];
        url_redact(path, name, sizeof name);
        return fail(error, SCARP_UNSUPPORTED, "%s: a track must be a file; download it first",
                    name);
    }
    if (path_exists(path) && source_is_archive(path)) {
        read_archive(&found, path);
    } else {
        read_file(&found, path, false);
    }
    if (found.failure.status != SCARP_OK) {
        scarp_vectors_free(file);
        return fail(error, found.failure.status, "%s", found.failure.message);
    }
    if (file->vertex_count + file->point_count == 0) {
        scarp_vectors_free(file);
        scarp_vec2 off = found.off_globe;
        return off.x != 0 || off.z != 0
                   ? fail(error, SCARP_BAD_INPUT,
                          "%s: %.10g, %.10g is not a longitude and a latitude; save the file in "
                          "WGS 84",
                          path, off.x, off.z)
                   : fail(error, SCARP_BAD_INPUT, "%s: it has no line and no named point%s", path,
                          found.left_out_count ? ", as its positions are missing or 0,0" : "");
    }
    if (found.left_out_count > 0) {
        report_note(found.reporter, "%s: positions left out as missing, 0,0 or far astray: %d",
                    path, found.left_out_count);
    }
    return SCARP_OK;
}
