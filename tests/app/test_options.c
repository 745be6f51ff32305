#include "app/common/io/options.h"
#include "support/run.h"

#include <string.h>

typedef struct settings {
    bool quiet;
    const char *output;
    double gain;
    int count, mode;
    option_numbers pair;
    const char *operands[16];
    int operand_count;
} settings;

#define FIELD(name) .offset = offsetof(settings, name)

static const option_row ROWS[] = {
    {"quiet", NULL, "", OPTION_FLAG, FIELD(quiet)},
    {"output", "FILE", "", OPTION_TEXT, FIELD(output), .letter = 'o'},
    {"gain", "X", "", OPTION_NUMBER, FIELD(gain), .preset = "1.5", .min = -2, .max = 2},
    {"count", "N", "", OPTION_INTEGER, FIELD(count)},
    {"mode", "slow|fast", "", OPTION_CHOICE, FIELD(mode), .min = 1},
    {"pair", "X[,Z]", "", OPTION_NUMBERS, FIELD(pair)},
    {0},
};

/// Splits `line` at its spaces, in place.
static options_result parse(char *line, settings *into, scarp_error *error) {
    char *words[16] = {line};
    int count = 1;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
        words[count++] = word;
    }
    *into = (settings){0};
    return options_read((option_group[]){{"Options", ROWS, 0}, {0}}, count, words, into,
                        &(option_list){0}, into->operands, &into->operand_count, NULL, error);
}

static void options_and_operands_mix_and_negative_numbers_are_not_options(void **state) {
    (void)state;
    char line[] = "a --pair -1,2e1 -5,3 -oout --mode=FAST -.5,1 --quiet -- --count";
    settings got;
    assert_int_equal(parse(line, &got, NULL), OPTIONS_READ);
    assert_int_equal(got.pair.count, 2);
    assert_near(got.pair.values[0], -1, 0);
    assert_near(got.pair.values[1], 20, 0);
    assert_near(got.gain, 1.5, 0);
    assert_string_equal(got.output, "out");
    assert_int_equal(got.mode, 2);
    assert_true(got.quiet);
    assert_int_equal(got.operand_count, 4);
    assert_string_equal(got.operands[1], "-5,3");
    assert_string_equal(got.operands[3], "--count");
}

static void a_wrong_option_is_named_with_what_it_takes(void **state) {
    (void)state;
    struct {
        char line[32];
        const char *message;
    } cases[] = {
        {"--loud", "there is no option --loud"},
        {"-x", "there is no option -x"},
        {"--gain", "--gain needs a value"},
        {"--quiet=1", "--quiet takes no value"},
        {"--gain 3", "--gain needs a number from -2 to 2, not '3'"},
        {"--gain nan", "not 'nan'"},
        {"--gain 1,5", "not '1,5'"},
        {"--count 1.5", "a whole number"},
        {"--count 1e10", "a whole number"},
        {"--mode fas", "--mode needs slow|fast"},
        {"--pair 1,", "--pair needs X[,Z]"},
        {"--pair 1,2,3", "--pair needs X[,Z]"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        settings got;
        scarp_error error;
        assert_int_equal(parse(cases[i].line, &got, &error), OPTIONS_WRONG);
        assert_contains(error.message, cases[i].message);
    }
}

static void every_command_has_help_with_an_example(void **state) {
    (void)state;
    run_result overview = run_scarp("--help");
    assert_status(overview, 0);
    int count = 0;
    for (const char *line = strstr(overview.out, "Commands:\n") + 10; *line == ' '; count++) {
        run_result help = run_scarp("%.16s --help", line + 2);
        assert_status(help, 0);
        assert_contains(help.out, "Example:\n  scarp ");
        line = strchr(line, '\n') + 1;
    }
    assert_true(count >= 6);
}

static void a_mistake_gets_one_line_and_the_right_exit_status(void **state) {
    (void)state;
    write_text("in.png", "");
    write_text("odd.r16", "123456");
    const struct {
        const char *line;
        int status;
        const char *message;
    } cases[] = {
        {"bench", 2, "fly"},
        {"render", 2, "-o OUT.png is missing"},
        {"render -o a.gif", 2, ".png"},
        {"render -o a.png --size 0x5", 2, "--size"},
        {"render -o a.png --time 12:60", 2, "--time"},
        {"render -o a.png --camera 0,0,0,0,91", 2, "pitch"},
        {"render in.png -o ./in.png", 2, "is an input"},
        {"--headless", 2, "--replay"},
        {"--replay in.png --trace in.png", 2, "is an input"},
        {"render nowhere.r32 -o a.png", 1, "nowhere.r32"},
        {"--headless --replay nowhere.csv", 1, "nowhere.csv"},
        {"info odd.r16", 1, "not a square grid; give --raw-size WxH"},
#ifdef __linux__ // Other systems always have one.
        {"", 1, "no display"},
#endif
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        run_result run = run_scarp("%s", cases[i].line);
        assert_status(run, cases[i].status);
        assert_contains(run.err, cases[i].message);
        assert_string_equal(strchr(run.err, '\n'), "\n");
        assert_string_equal(run.out, "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_and_operands_mix_and_negative_numbers_are_not_options),
        cmocka_unit_test(a_wrong_option_is_named_with_what_it_takes),
        cmocka_unit_test(every_command_has_help_with_an_example),
        cmocka_unit_test(a_mistake_gets_one_line_and_the_right_exit_status),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
