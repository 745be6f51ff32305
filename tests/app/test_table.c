#include "app/common/io/table.h"
#include "support/test.h"

#include <math.h>
#include <string.h>

static const table_column COLUMNS[] = {
    {"t", .max = 100, .rising = true},
    {"x", .min = -1e6, .max = 1e6},
    {"fly", .max = 1, .optional = true},
    {0},
};

static void assert_reads_as_clean(const char *text, size_t size) {
    table read;
    scarp_error error;
    if (!table_parse(&read, "a.csv", text, size, COLUMNS, &error)) {
        fail_msg("%s, in:\n%s", error.message, text);
    }
    assert_int_equal(read.row_count, 2);
    assert_near(table_row(&read, 0)[0], 0.5, 0);
    assert_near(table_row(&read, 0)[1], -1234, 0);
    assert_near(table_row(&read, 1)[0], 1.125, 0);
    assert_near(table_row(&read, 1)[1], 7, 0);
    assert_true(isnan(table_row(&read, 1)[2]));
    table_free(&read);
}

static void every_usual_spelling_reads_like_the_clean_file(void **state) {
    (void)state;
    const char *const texts[] = {
        "t,x\n0.5,-1234\n1.125,7\n",
        "\xef\xbb\xbft,x\r\n0.5,-1234\r\n1.125,7",
        "t,x\r0.5,-1234\r1.125,7\r",
        "My walk, day 1\n\n T , X \n\n0.5, -1234\n,\n# a pause\n1.125, +7e0\n\n",
        "sep=;\nt;x\n0,5;-1234\n1,125;7\n",
        "t;x\n0,5;-1.234\n1,125;7\n",
        "t\tx\n0,5\t\u22121 234\n1,125\t7\n",
        "\"t\",\"x\"\n\"0,5\",\"-1234\"\n\"1,125\",\"7\"\n",
        "t,x\n0.5,\"-1,234\"\n1.125,7\n",
        "note,x,fly,t,\n\"a, b\",-1234,TRUE,0.5,\nc,7,,1.125,,\n",
        "t,x,\"a\nnote\"\r\n0.5,-1234,\"low,\r\n\r\n9,\"\"high\"\"\"\r\n1.125,7,end\r\n",
        "note,t,x\n5\" up,0.5,-1234\n\"left open,1.125,7\n",
        "# t    x\n  0.5  -1234\n  1.125  7 \n",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        assert_reads_as_clean(texts[i], strlen(texts[i]));
    }
}

static void utf_16_is_read_in_both_byte_orders(void **state) {
    (void)state;
    const char text[] = "t\tx\r\n0.5\t-1234\r\n1.125\t7\r\n";
    for (size_t low = 0; low < 2; low++) {
        char wide[2 * sizeof text] = {0};
        wide[low] = '\xff';
        wide[1 - low] = '\xfe';
        for (size_t i = 0; text[i]; i++) {
            wide[2 + 2 * i + low] = text[i];
        }
        assert_reads_as_clean(wide, sizeof wide);
    }
}

static void an_error_names_the_line_and_the_cause(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"", "a.csv: there is no header; start the file with the line t,x"},
        {"0,1\n", "there is no header"},
        {"title\nt,y\n0,1\n", "line 2: the header has no column 'x'"},
        {"t,x,T\n0,1,2\n", "line 1: there are two columns named 't'"},
        {"t,x\n", "no rows"},
        {"t,x\r\n0,1\r\n\r\n1,abc\r\n", "line 4: x 'abc' is not a number"},
        {"t,x,note\n0,1,\"a\nb\"\n1,abc\n", "line 4: x 'abc' is not a number"},
        {"t,x\n0,nan\n", "line 2: x 'nan' is not a number"},
        {"t,x\n#DIV/0!,1\n1,1\n", "line 2: t '#DIV/0!' is not a number"},
        {"t,x\n0,1e999\n", "is not a number"},
        {"t,x\n0,1.2.3\n", "is not a number"},
        {"t,x\n0\n", "line 2: x is missing"},
        {"t,x\n0,5,1,5\n", "line 2 has 4 cells, but the header has 2"},
        {"t,x\n0,\"1,234\"\n", "line 2: x '1,234' may be a fraction or thousands"},
        {"t,x\n2,0\n1,0\n", "line 3: t '1' is less than in the row above"},
        {"t,x\n101,0\n", "line 2: t '101' is not from 0 to 100"},
        {"t,x\n0,0.00000000000000000000000000000000000000000000000000000000000000000000000000000000"
         "1e82\n",
         "is not a number"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        table read;
        scarp_error error;
        assert_false(
            table_parse(&read, "a.csv", cases[i][0], strlen(cases[i][0]), COLUMNS, &error));
        assert_int_equal(error.status, SCARP_BAD_INPUT);
        if (!strstr(error.message, cases[i][1])) {
            fail_msg("'%s' lacks '%s'", error.message, cases[i][1]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_usual_spelling_reads_like_the_clean_file),
        cmocka_unit_test(utf_16_is_read_in_both_byte_orders),
        cmocka_unit_test(an_error_names_the_line_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
