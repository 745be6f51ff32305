// Tracks and places as devices, websites, scripts and people write them.
#include "support/gis_files.h"
#include "support/posix.h"
#include "support/tile_server.h"
#include "system/text_buffer.h"

#include <scarp/vectors.h>
#include <stdlib.h>
#include <zlib.h>

/// Nearly every file here has this line, and this point.
static const scarp_degrees LINE[] = {{46.5, -8.25}, {46.51, -8.24}, {46.52, -8.26}};
static const scarp_degrees POINT = {46.54, -8.3};

#define WPT(name) "<wpt lat='46.54' lon='-8.3'><name>" name "</name></wpt>"
#define FIX_1 "<trkpt lat='46.5' lon='-8.25'/>"
#define FIX_2 "<trkpt lat='46.51' lon='-8.24'/>"
#define FIX_3 "<trkpt lat='46.52' lon='-8.26'/>"
#define TRK(fixes) "<trk><name>Walk</name><trkseg>" fixes "</trkseg></trk>"
#define WALK TRK(FIX_1 FIX_2 FIX_3)
#define GPX(name) "<gpx>" WPT(name) WALK "</gpx>"
#define PIN "<Point><coordinates>-8.3,46.54</coordinates></Point>"
#define KML(line) \
    "<kml><Placemark><name>Hut</name>" PIN "</Placemark><Placemark>" line "</Placemark></kml>"
#define LINE_STRING(text) "<LineString><coordinates>" text "</coordinates></LineString>"
#define POSITION(latitude, longitude)                                                         \
    "<Position><LatitudeDegrees>" #latitude "</LatitudeDegrees><LongitudeDegrees>" #longitude \
    "</LongitudeDegrees></Position>"
#define TCX_FIX(latitude, longitude) "<Trackpoint>" POSITION(latitude, longitude) "</Trackpoint>"
#define FEATURE(properties, type, coordinates)                                      \
    "{'type': 'Feature', 'properties': " properties ", 'geometry': {'type': '" type \
    "', 'coordinates': " coordinates "}}"
#define JSON_PIN(properties) FEATURE(properties, "Point", "[-8.3, 46.54]")
#define JSON_WALK FEATURE("null", "LineString", "[[-8.25, 46.5], [-8.24, 46.51], [-8.26, 46.52]]")
#define COLLECTION(features) "{'type': 'FeatureCollection', 'features': [" features "]}"

static char notes[1024];

static void keep_note(void *user, const char *line) {
    (void)user;
    text_append(notes, line, sizeof notes);
}

/// Apostrophes become double quotes.
static void write_quoted(const char *path, const char *text) {
    char quoted[2048];
    text_copy(quoted, text, sizeof quoted);
    for (char *at = quoted; (at = strchr(at, '\''));) {
        *at = '"';
    }
    write_text(path, quoted);
}

static scarp_vectors read_vectors(const char *path) {
    scarp_vectors file;
    scarp_error error;
    notes[0] = '\0';
    if (scarp_vectors_read(&file, path, &(scarp_reporter){.note = keep_note}, &error)) {
        fail_msg("%s", error.message);
    }
    return file;
}

static bool is_at(scarp_degrees got, scarp_degrees wanted) {
    return hypot(got.latitude_deg - wanted.latitude_deg, got.longitude_deg - wanted.longitude_deg) <
           1e-6;
}

/// `name` is NULL for a file with no point, and `note` for one that needs no word.
static void assert_walk(const char *path, const char *name, const char *note) {
    scarp_vectors file = read_vectors(path);
    bool is_right =
        file.vertex_count == 3 && file.point_count == (name != NULL) &&
        (!name || (is_at(file.points->place, POINT) && !strcmp(file.points->name, name)));
    for (int i = 0; is_right && i < 3; i++) {
        is_right =
            is_at(file.vertices[i].place, LINE[i]) && file.vertices[i].starts_line == (i == 0);
    }
    if (!is_right || (note ? !strstr(notes, note) : notes[0] != '\0')) {
        fail_msg("%s has %d vertices and %d points, '%s'. %s", path, file.vertex_count,
                 file.point_count, file.point_count ? file.points->name : "", notes);
    }
    scarp_vectors_free(&file);
}

typedef struct walk_case {
    const char *path, *text, *name, *note;
} walk_case;

#define assert_walks(...) check_walks((const walk_case[]){__VA_ARGS__, {0}})

static void check_walks(const walk_case *each) {
    for (; each->path; each++) {
        write_quoted(each->path, each->text);
        assert_walk(each->path, each->name, each->note);
    }
}

static void gpx_is_read_as_it_is_really_written(void **state) {
    (void)state;
    assert_walks(
        {"leading.gpx", "\xef\xbb\xbf\n  <?xml version='1.0'?><!-- A <wpt> & more -->" GPX("Hut"),
         "Hut", NULL},
        {"warned.gpx", "Notice: undefined index\n" GPX("Hut"), "Hut", NULL},
        {"unescaped.gpx", GPX("B & B &amp; caf&eacute; < 5&#8364;"), "B & B & café < 5€", NULL},
        {"cdata.xml", GPX("\n\t<![CDATA[<b>A &amp; B]]>\n"), "<b>A &amp; B", NULL},
        {"joined.gpx",
         "<?xml version='1.0'?><gpx>" WPT("Hut") "</gpx><?xml version='1.0'?><gpx>" WALK "</gpx>",
         "Hut", NULL},
        {"prefixed.gpx",
         "<g:gpx><g:trk><g:trkpt lat='46,5' lon='-8,25'/><g:trkpt lon=' -8,24 ' lat='+46,51'>"
         "<course>3</course></g:trkpt><g:trkpt lat='4.652e1' lon='-8,26'/></g:trk></g:gpx>",
         NULL, NULL},
        {"garmin.gpx",
         "<gpx><rte><rtept lat='46.5' lon='-8.25'><name>Start</name><extensions>"
         "<x:rpt lat='46.5' lon='-8.25'/><x:rpt lat='46.51' lon='-8.24'/></extensions></rtept>"
         "<rtept lat='46.52' lon='-8.26'/></rte></gpx>",
         NULL, NULL},
        {"html.gpx",
         "<gpx><wpt lat='46.54' lon='-8.3'><desc><a href=x>Up</br></p></p></a></desc>"
         "<name>Hut</name></wpt>" WALK "</gpx>",
         "Hut", NULL},
        {"unclosed.gpx",
         "<gpx><wpt lat='46.54' lon='-8.3'><type>Up<br>down</type><name>A &amp; B</name></wpt>" WALK
         "</gpx>",
         "A & B", "line 1 is damaged"});
}

static void names_are_utf_8_whatever_the_file_is_in(void **state) {
    (void)state;
    assert_walks(
        {"cyrillic.gpx",
         " <?xml version='1.0' encoding='windows-1251'?>" GPX("\xcf\xf0\xe8\xfe\xf2"), "Приют",
         NULL},
        {"japanese.gpx", "<?xml version='1.0' encoding='Shift_JIS'?>" GPX("\x8e\x52"), "山", NULL},
        {"western.gpx", "<?xml version='1.0' encoding='UTF-8'?>" GPX("H\xfctte \x8a"), "Hütte Š",
         NULL},
        {"dotnet.gpx", "<?xml version='1.0' encoding='utf-16'?>" GPX("Hütte"), "Hütte", NULL},
        {"western.geojson", COLLECTION(JSON_PIN("{'name': 'H\xfctte'}") "," JSON_WALK), "Hütte",
         NULL});
    const char text[] = "<?xml version='1.0' encoding='UTF-16'?>" GPX("H\xfctte");
    char wide[2 * sizeof text] = "\xff\xfe";
    for (size_t i = 0; text[i]; i++) {
        wide[2 + 2 * i] = text[i];
    }
    write_bytes("wide.gpx", wide, sizeof wide);
    assert_walk("wide.gpx", "Hütte", NULL);
}

static void kml_and_tcx_are_read_in_any_version(void **state) {
    (void)state;
    // clang-format off
    assert_walks(
        {"spaced.kml", KML(LINE_STRING("\n\t-8.25, 46.5, 0\n\t-8.24 ,46.51 -8.26,46.52,7\n")),
         "Hut", NULL},
        {"run_on.kml", KML(LINE_STRING("-8.25,46.5,0,-8.24,46.51,0,-8.26,46.52,0")), "Hut", NULL},
        {"track.kml",
         KML("<MultiTrack xmlns='http://www.opengis.net/kml/2.3'><Track>"
             "<coord>-8.25 46.5 1</coord><gx:coord/><coord>-8,24 46,51</coord>"
             "<gx:coord>-8.26 46.52 3</gx:coord></Track></MultiTrack>"),
         "Hut", "left out"},
        {"fields.kml",
         "<kml><Folder><name>All</name><Placemark>"
         "<MultiGeometry>" PIN LINE_STRING("-8.25,46.5 -8.24,46.51 -8.26,46.52") "</MultiGeometry>"
         "<ExtendedData><Data name='Title'><displayName>No</displayName><value>Hut</value></Data>"
         "</ExtendedData></Placemark><Placemark>" PIN "</Placemark>"
         "<GroundOverlay><gx:LatLonQuad><coordinates>1,1 2,2</coordinates></gx:LatLonQuad>"
         "</GroundOverlay></Folder></kml>",
         "Hut", NULL},
        {"laps.tcx",
         "<TrainingCenterDatabase><Course><Name>Walk</Name>"
         "<Track>" TCX_FIX(46.5, -8.25) "<Trackpoint/></Track>"
         "<Track>" TCX_FIX(46.51, -8.24) TCX_FIX(46.52, -8.26) "</Track>"
         "<CoursePoint><Name>Hut</Name>" POSITION(46.54, -8.3) "</CoursePoint>"
         "</Course></TrainingCenterDatabase>",
         "Hut", NULL});
    // clang-format on
}

static void geojson_is_read_as_scripts_write_it(void **state) {
    (void)state;
    assert_walks(
        {"heights.geojson",
         COLLECTION(JSON_PIN("{'name': 'NaN, ]'}") "," FEATURE(
             "{'ele': -Infinity}", "MultiLineString",
             "[[[-8.25, 46.5, null], [-8.24, 46.51, NaN], ['-8.26', '46.52'],]]")),
         "NaN, ]", NULL},
        {"nested.json",
         COLLECTION(JSON_PIN("{'name': null, 'tags': {'name': 'Hut'}}") "," JSON_WALK), "Hut",
         NULL},
        {"sequence.json", "\x1e" JSON_PIN("{'Label': 12}") "\n\x1e" JSON_WALK "\n", "12", NULL},
        {"list.json", "[{'type': 'Feature', 'geometry': null}," JSON_WALK "]", NULL, NULL},
        {"unnamed.json", COLLECTION(JSON_PIN("{'name': {'en': 1}}") "," JSON_WALK), NULL, NULL});
}

static void a_table_gives_points_if_it_has_names_and_else_a_line(void **state) {
    (void)state;
    assert_walks({"logger.csv",
                  "time,lon,lat,name\n1,-8.25,46.5\n,-8.3,46.54,'«A», "
                  "''B''\nC'\n\n2,-8.24,46.51,\n3,-8.26,46.52",
                  "«A», \"B\" C", NULL},
                 {"sheet.csv",
                  "My walk\r\nX;Latitude (°);Longitude (°)\r\n"
                  "1;46,5°;−8,25°\r\n;;\r\n2;46,51;-8,24\r\n3;46,52;-8,26\r\n",
                  NULL, NULL});
    write_text("places.txt", "Name\tLat\tLng\nH\xfctte\t46.54\t-8.3\n\t1\t1\n\t2\t2\n#2\t46\t8\n");
    scarp_vectors file = read_vectors("places.txt");
    assert_true(file.vertex_count == 0 && file.point_count == 2 &&
                is_at(file.points->place, POINT));
    assert_string_equal(file.points->name, "Hütte");
    scarp_vectors_free(&file);
}

/// By Garmin's description of the protocol. A semicircle is 180 / 2^31 degrees.
static void the_logs_of_watches_and_gliders_are_read(void **state) {
    (void)state;
    // clang-format off
    uint8_t fit[] = {
        12, 0x20, 0, 0, 97, 0, 0, 0, '.', 'F', 'I', 'T',
        // Records with a developer's field: no fix, the first, and the second with a time offset.
        0x61, 0, 0, 20, 0, 2, 0, 4, 0x85, 1, 4, 0x85, 1, 0, 1, 0,
        0x01, 0xff, 0xff, 0xff, 0x7f, 0xff, 0xff, 0xff, 0x7f, 9,
        0x01, 0x11, 0x11, 0x11, 0x21, 0x22, 0x22, 0x22, 0xfa, 9,
        0xa5, 0x1a, 0xe3, 0x12, 0x21, 0x2b, 0xf4, 0x23, 0xfa, 9,
        // The same, big-endian and with the longitude first.
        0x42, 0, 1, 0, 20, 2, 1, 4, 0x85, 0, 4, 0x85,
        0x02, 0xfa, 0x20, 0x50, 0x19, 0x21, 0x14, 0xb5, 0x22,
        // A point of a course.
        0x40, 0, 0, 32, 0, 3, 2, 4, 0x85, 3, 4, 0x85, 6, 6, 0x07,
        0x00, 0x34, 0x59, 0x18, 0x21, 0xf7, 0x07, 0x19, 0xfa, 'H', 'u', 't', 0, 0, 0,
        0, 0};
    // clang-format on
    write_bytes("ride.fit", fit, sizeof fit);
    assert_walk("ride.fit", "Hut", NULL);
    fit[4] = 0;
    write_bytes("flat_battery.fit", fit, sizeof fit - 9);
    assert_walk("flat_battery.fit", NULL, "cut short");
    assert_walks({"flight.igc",
                  "AXXX001\r\nHFDTE010726\r\nB0759000000000N00000000EV0000000000\r\n"
                  "B0800004630000N00815000WA0170001700\r\nB0801004630600N00814400WA0170001700\r\n"
                  "LXXXB\r\nB0802004631200N00815600WA0170001700\r\nB08030046",
                  NULL, "left out"});
}

static void positions_without_a_fix_are_left_out_with_a_note(void **state) {
    (void)state;
    assert_walks(
        {"zeros.gpx",
         "<gpx><wpt lat='0' lon='0'><name>No</name></wpt>" TRK(
             "<trkpt lat='0.0' lon='0.0'/>" FIX_1 "<trkpt lat='' lon=''/>" FIX_2
             "<trkpt lat='180' lon='180'/><trkpt lat='NaN'/>" FIX_3) "</gpx>",
         NULL, "far astray: 5"},
        {"strays.gpx",
         "<gpx>" TRK("<trkpt lat='51' lon='0'/><trkpt lat='51' lon='0'/>" FIX_1 FIX_2
                     "<trkpt lat='0' lon='-8'/>" FIX_3 "<trkpt lat='-90' lon='-180'/>") "</gpx>",
         NULL, "far astray: 3"});
    write_quoted("border.json", FEATURE("{}", "LineString", "[[25, 22], [36, 22], [36, 22.001]]"));
    scarp_vectors drawn = read_vectors("border.json");
    assert_int_equal(drawn.vertex_count, 3);
    scarp_vectors_free(&drawn);
}

static void a_file_cut_anywhere_gives_the_start_of_its_line_and_says_so(void **state) {
    (void)state;
    const char *const texts[] = {GPX("Hut"),
                                 KML(LINE_STRING("-8.25,46.5 -8.24,46.51 -8.26,46.52"))};
    for (int way = 0; way < 2; way++) {
        const char *text = texts[way];
        for (size_t size = (size_t)(strstr(text, "46.52") - text); size < strlen(text); size++) {
            write_bytes("cut.xml", text, size);
            scarp_vectors file = read_vectors("cut.xml");
            assert_in_range(file.vertex_count, 2, 3);
            assert_true(
                is_at(file.vertices[file.vertex_count - 1].place, LINE[file.vertex_count - 1]));
            assert_contains(notes, "cut short");
            scarp_vectors_free(&file);
        }
    }
}

static void a_gzipped_track_is_unpacked(void **state) {
    (void)state;
    gzFile out = gzopen("walk.gpx.gz", "wb");
    assert_non_null(out);
    gzputs(out, "<gpx>" WPT("Hut"));
    for (int i = 0; i < 30000; i++) {
        gzputs(out, "<!-- More than one step of unpacking. -->\n");
    }
    gzflush(out, Z_FINISH); // What follows is a second member.
    gzputs(out, WALK "</gpx>");
    gzclose(out);
    assert_walk("walk.gpx.gz", "Hut", NULL);
}

static void no_entity_is_fetched_or_expanded(void **state) {
    (void)state;
    tile_server server = {0};
    tile_server_start(&server);
    write_text("other.txt", "Other");
    char text[1024];
    snprintf(text, sizeof text,
             "<!DOCTYPE gpx SYSTEM '%s/other.txt' [<!ENTITY a SYSTEM 'other.txt'>"
             "<!ENTITY b SYSTEM '%s/other.txt'><!ENTITY c 'Own'>]>" GPX("&a; &b; &c;"),
             server.url, server.url);
    write_text("entities.gpx", text);
    assert_walk("entities.gpx", "&a; &b; &c;", NULL);
    tile_server_stop(&server);
    assert_int_equal(server.requests, 0);
}

static void what_cannot_be_read_is_refused_with_the_cause(void **state) {
    (void)state;
    static const char *const FILES[][3] = {
        {"empty.gpx", "", "the file is empty"},
        {"page.gpx", "<!DOCTYPE html><html>Log in</html>", "no line and no named point"},
        {"indoors.gpx", "<gpx>" TRK("<trkpt lat='0' lon='0'/>") "</gpx>", "missing or 0,0"},
        {"metres.json", FEATURE("{}", "LineString", "[[5e5, 6e6], [5e5, 7e6]]"),
         "500000, 7000000 is not a longitude and a latitude"},
        {"cut.json", "{\n'type': 'LineString',\n'coordinates': [[1, ",
         "line 3: the JSON is damaged"},
        {"system.json", "{'crs': {'properties': {'name': 'EPSG:1'}}}", "EPSG:1, is unknown"},
        {"minutes.csv", "name,lat,lon\nHut,46°32,8\n", "line 2: the latitude"},
        {"commas.csv", "name,lat,lon\nHut,46,5,8,3\n", "line 2: it has more cells"},
        {"note.txt", "Dear all", "a header such as name,lat,lon"},
        {"http://me:secret@127.0.0.1/a.gpx", NULL, "127.0.0.1/a.gpx: a track must be a file"}};
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++) {
        if (FILES[i][1]) {
            write_quoted(FILES[i][0], FILES[i][1]);
        }
        scarp_error error;
        assert_int_not_equal(scarp_vectors_read(&(scarp_vectors){0}, FILES[i][0], NULL, &error),
                             SCARP_OK);
        assert_contains(error.message, FILES[i][2]);
        assert_null(strstr(error.message, "secret"));
    }
}

#ifdef SCARP_GDAL_LIBRARY
#include "dataset/import/gdal_library.h"
#include "system/shared_library.h"

#include <gdal_utils.h>

/// Does what `ogr2ogr OPTIONS path source` does.
static void convert(const char *path, const char *options, const char *source) {
    __typeof__(GDALVectorTranslateOptionsNew) *parse = NULL;
    __typeof__(GDALVectorTranslateOptionsFree) *release = NULL;
    __typeof__(GDALVectorTranslate) *translate_vectors = NULL;
    void *library = shared_library_open(SCARP_GDAL_LIBRARY);
    shared_library_find(library, "GDALVectorTranslateOptionsNew", &parse);
    shared_library_find(library, "GDALVectorTranslateOptionsFree", &release);
    shared_library_find(library, "GDALVectorTranslate", &translate_vectors);
    const gdal_library *gdal = gdal_load();
    char **words = gdal->CSLTokenizeString2(options, " ", 0);
    GDALVectorTranslateOptions *parsed = parse(words, NULL);
    GDALDatasetH from = gdal->GDALOpenEx(source, GDAL_OF_VECTOR, NULL, NULL, NULL);
    GDALDatasetH made = translate_vectors(path, NULL, 1, &from, parsed, NULL);
    assert_non_null(made);
    gdal->GDALClose(made);
    gdal->GDALClose(from);
    release(parsed);
    gdal->CSLDestroy(words);
}

static void gis_files_and_archives_are_read_in_any_coordinate_system(void **state) {
    (void)state;
    write_quoted("both.json", COLLECTION(JSON_PIN("{'name': 'Hütte'}") "," JSON_WALK));
    write_quoted("line.json", JSON_WALK);
    const char *const both[] = {"a.gpkg", "a.fgb", "a.geojson"};
    for (int i = 0; i < 3; i++) {
        convert(both[i], "-t_srs EPSG:32629", "both.json");
        assert_walk(both[i], "Hütte", NULL);
    }
    const char *const lines[] = {"a.shp", "a.shp.zip"};
    for (int i = 0; i < 2; i++) {
        convert(lines[i], "-t_srs EPSG:3035", "line.json");
        assert_walk(lines[i], NULL, NULL);
    }
    write_text("doc.kml", KML(LINE_STRING("-8.25,46.5 -8.24,46.51 -8.26,46.52")));
    assert_int_equal(system(SCARP_CMAKE " -E tar cf a.kmz --format=zip doc.kml"), 0);
    assert_walk("a.kmz", "Hut", NULL);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gpx_is_read_as_it_is_really_written),
        cmocka_unit_test(names_are_utf_8_whatever_the_file_is_in),
        cmocka_unit_test(kml_and_tcx_are_read_in_any_version),
        cmocka_unit_test(geojson_is_read_as_scripts_write_it),
        cmocka_unit_test(a_table_gives_points_if_it_has_names_and_else_a_line),
        cmocka_unit_test(the_logs_of_watches_and_gliders_are_read),
        cmocka_unit_test(positions_without_a_fix_are_left_out_with_a_note),
        cmocka_unit_test(a_file_cut_anywhere_gives_the_start_of_its_line_and_says_so),
        cmocka_unit_test(a_gzipped_track_is_unpacked),
        cmocka_unit_test(no_entity_is_fetched_or_expanded),
        cmocka_unit_test(what_cannot_be_read_is_refused_with_the_cause),
#ifdef SCARP_GDAL_LIBRARY
        cmocka_unit_test(gis_files_and_archives_are_read_in_any_coordinate_system),
#endif
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
