#include "app/common/io/notation.h"
#include "support/test.h"

static void a_place_is_read_as_maps_and_receivers_write_it(void **state) {
    (void)state;
    const char *const texts[] = {"36.0617,-112.1078",
                                 " 36.0617, -112.1078 ",
                                 "36.0617 −112.1078",
                                 "36.0617N 112.1078W",
                                 "36.0617°n, 112.1078°w",
                                 "112.1078W 36.0617N",
                                 "N 36.0617 W 112.1078",
                                 "36°03'42.12\"N 112°06'28.08\"W",
                                 "36° 3′ 42.12″ N, 112° 6′ 28.08″ W",
                                 "36d03'42.12''N112d06'28.08''W",
                                 "36:03:42.12,-112:06:28.08",
                                 "36 03 42.12 -112 06 28.08",
                                 "N36 03.702 W112 06.468",
                                 "36,0617 -112,1078",
                                 "36,0617, -112,1078",
                                 "36,0617;-112,1078",
                                 "36.0617; -112.1078",
                                 "N36 03,702 W112 06,468",
                                 "36°03'42,12\"N, 112°06'28,08\"W",
                                 "36.0617,\u00a0\u2013112.1078\n",
                                 "\u200e36.0617\u202f° N\t112.1078\u202f° W",
                                 "(36.0617, -112.1078)",
                                 "36.0617/-112.1078",
                                 "36.0617\uff0c-112.1078"};
    scarp_degrees place;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        if (!read_place(texts[i], &place)) {
            fail_msg("%s is refused", texts[i]);
        }
        assert_near(place.latitude_deg, 36.0617, 1e-9);
        assert_near(place.longitude_deg, -112.1078, 1e-9);
    }
    assert_true(read_place("-0 30 0 15", &place));
    assert_true(place.latitude_deg == -0.5 && place.longitude_deg == 0.25);
    assert_true(read_place("46,5,8,25", &place));
    assert_true(place.latitude_deg == 46.5 && place.longitude_deg == 8.25);
    assert_true(read_place("46,5", &place));
    assert_true(place.latitude_deg == 46 && place.longitude_deg == 5);
    assert_true(read_place("43S 7E", &place));
    assert_true(place.latitude_deg == -43 && place.longitude_deg == 7);
}

static void what_is_not_one_place_is_refused(void **state) {
    (void)state;
    const char *const texts[] = {
        "",          "36",          "36,",           "91,0",     "0,361",     "36N 112N",
        "-36N 112W", "36 61 112 0", "36.5 30 112 0", "36 3 112", "36,06,112", "1.2.3,4",
        "nan,0",     "36N 112Wx",   "36'N 112W",     "46,5 8",   "46;5;8"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        if (read_place(texts[i], &(scarp_degrees){0})) {
            fail_msg("%s is taken", texts[i]);
        }
    }
}

// The seconds are from `date -u -d TEXT +%s`.
static void a_moment_needs_a_real_date_and_a_zone(void **state) {
    (void)state;
    const struct {
        const char *text;
        double utc_s;
    } moments[] = {{"2003-10-17T12:30:30-07:00", 1066419030},
                   {"2003-10-17 19:30:30.5Z", 1066419030.5},
                   {"20031018T011530+0545", 1066419030},
                   {"2000-02-29T01:00+01", 951782400},
                   {"1969-12-31T23:00Z", -3600}};
    double utc_s = 0;
    for (size_t i = 0; i < sizeof moments / sizeof *moments; i++) {
        assert_true(read_moment(moments[i].text, &utc_s));
        assert_near(utc_s, moments[i].utc_s, 0);
    }
    const char *const wrong[] = {"",
                                 "2026-06-21",
                                 "2026-06-21T06:30",
                                 "2100-02-29T00:00Z",
                                 "2026-13-01T00:00Z",
                                 "2026-04-31T00:00Z",
                                 "2026-06-21T24:30Z",
                                 "2026-06-21T06:60Z",
                                 "2026-06-21T06:30+",
                                 "2026-06-21T06:30+16",
                                 "2026-06-21T06.5Z",
                                 "2026-06-21T06:30Zulu"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        if (read_moment(wrong[i], &utc_s)) {
            fail_msg("%s is taken", wrong[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_place_is_read_as_maps_and_receivers_write_it),
        cmocka_unit_test(what_is_not_one_place_is_refused),
        cmocka_unit_test(a_moment_needs_a_real_date_and_a_zone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
