// Fills in templates, and shows URLs without their secrets. No address here is opened.
#include "support/run.h"

#include "app/common/io/shell_line.h"
#include "system/url.h"

#include <stdlib.h>

static void a_url_is_shown_without_its_secrets(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"https://me:word@host:8080/a.tif", "https://***@host:8080/a.tif"},
        {"https://me:wo/r#d@host/a.tif", "https://***@host/a.tif"},
        {"https://token@host/a.tif#part", "https://***@host/a.tif"},
        {"s3://me:word@bucket/a.tif", "s3://***@bucket/a.tif"},
        {"https://host/{z}/{x}/{y}?k=word&z={z}&word", "https://host/{z}/{x}/{y}?k=***&z={z}&***"},
        {"https://host/0f3a9c1d5e7b2468/{z}/{x}/{y}.png", "https://host/***/{z}/{x}/{y}.png"},
        {"https://host/123e4567-e89b-12d3-a456-426614174000/a.json", "https://host/***/a.json"},
        {"https://host/v1/GetYourOwnKeyHere/a.json", "https://host/v1/***/a.json"},
        {"https://host/token/word/a.json", "https://host/token/***/a.json"},
        {"host/{z}/{x}/{y}?key=word", "host/{z}/{x}/{y}?key=***"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char shown[URL_NAME_LIMIT];
        url_redact(cases[i][0], shown, sizeof shown);
        assert_string_equal(shown, cases[i][1]);
    }
}

static void names_and_paths_are_shown_as_they_are(void **state) {
    (void)state;
    const char *const cases[] = {"https://host/terrain-rgb-v2/12/3423/1763@2x.webp",
                                 "http://[::1]:80/Copernicus_DSM_COG_10_N46_00_E007_00_DEM.tif",
                                 "maps/0f3a9c1d5e7b2468/what?.tif"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char shown[URL_NAME_LIMIT];
        url_redact(cases[i], shown, sizeof shown);
        assert_string_equal(shown, cases[i]);
    }
}

static void messages_and_copied_commands_lose_the_secrets(void **state) {
    (void)state;
    char shown[URL_NAME_LIMIT];
    url_redact_text("no use for 'http://me:word@host/a?k=word', or  b", shown, sizeof shown);
    assert_string_equal(shown, "no use for 'http://***@host/a?k=***', or  b");
    shell_line line = shell_line_start();
    shell_line_add_word(&line, "https://host/a.json?key=word");
    assert_contains(line.text, "https://host/a.json?key=***");
    free(line.text);
}

static void a_template_takes_the_fields_of_other_programs(void **state) {
    (void)state;
    // The quadkey is the example of Microsoft's "Bing Maps Tile System".
    const char *const cases[][2] = {{"{s}/{z}/{x}/{y}{ratio}.png", "a/3/3/5.png"},
                                    {"{Z}/{X}/{-y}{r}", "3/3/2"},
                                    {"{TileMatrix}/{TileRow}/{TileCol}", "3/5/3"},
                                    {"{prefix}/{quadkey}", "35/213"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char url[URL_LIMIT];
        assert_true(url_is_template(cases[i][0]) && url_expand(cases[i][0], 3, 3, 5, url));
        assert_string_equal(url, cases[i][1]);
        assert_null(url_unknown_field(cases[i][0]));
    }
    assert_string_equal(url_unknown_field("{z}/{x}/{y}?key={apikey}"), "{apikey}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_url_is_shown_without_its_secrets),
        cmocka_unit_test(names_and_paths_are_shown_as_they_are),
        cmocka_unit_test(messages_and_copied_commands_lose_the_secrets),
        cmocka_unit_test(a_template_takes_the_fields_of_other_programs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
