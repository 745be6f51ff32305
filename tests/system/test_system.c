// What the system layer promises on every system. The program starts itself to have a child.
#define _POSIX_C_SOURCE 200809L
#include "support/posix.h"
#include "support/terrain_files.h"

#include "app/common/io/shell_line.h"
#include "system/atomic_file.h"
#include "system/charset.h"
#include "system/folders.h"
#include "system/process.h"
#include "system/text_buffer.h"

static char own_path[PATH_LIMIT];

static void assert_file_holds(const char *path, const char *text) {
    char *content = read_bytes(path, NULL);
    assert_string_equal(content, text);
    free(content);
}

static void save(const char *path, const char *text) {
    atomic_file file;
    assert_int_equal(atomic_file_begin(&file, path, NULL), SCARP_OK);
    scarp_status status = atomic_file_append(&file, text, strlen(text), NULL);
    assert_int_equal(atomic_file_end(&file, status, NULL), SCARP_OK);
}

static int count_files(const char *folder) {
    path_list found = {0};
    assert_int_equal(path_list_add_folder(&found, folder, NULL, NULL), SCARP_OK);
    int count = found.count;
    path_list_free(&found);
    return count;
}

/// Leaves the child's output in child.txt. The first word is filled in.
static bool run_child(const char **words) {
    FILE *output = stream_open("child.txt", "wb");
    process child;
    words[0] = ON_WINDOWS ? "test_system" : own_path;
    assert_int_equal(process_start(&child, words, output), 0);
    bool ended_well = process_finish(&child);
    fclose(output);
    return ended_well;
}

static int be_child(char **words) {
    atomic_file file;
    if (strcmp(words[0], "die") == 0 && atomic_file_begin(&file, words[1], NULL) == SCARP_OK &&
        atomic_file_append(&file, "half", 4, NULL) == SCARP_OK) {
        printf("dying");
        fflush(stdout);
        _Exit(1);
    }
    for (; *words; words++) {
        printf("<%s>", *words);
    }
    return 0;
}

static void a_file_is_replaced_while_its_reader_keeps_the_old_one(void **state) {
    (void)state;
    make_folders("open/a");
    save("open/a", "old");
    input_file reader;
    assert_int_equal(input_file_open(&reader, "open/a", NULL), SCARP_OK);
    save("open/a", "newer");
    char read[4] = "";
    assert_int_equal(input_file_read(&reader, 0, read, 3, NULL), SCARP_OK);
    assert_string_equal(read, "old");
    assert_file_holds("open/a", "newer");
    input_file_close(&reader);
    assert_int_equal(count_files("open"), 1);
}

static void a_writer_that_dies_leaves_the_earlier_file(void **state) {
    (void)state;
    make_folders("died/a");
    save("died/a", "precious");
    assert_false(run_child((const char *[]){"", "die", "died/a", NULL}));
    assert_file_holds("child.txt", "dying");
    assert_file_holds("died/a", "precious");
#ifndef __APPLE__ // There a draft has a name from the start.
    assert_int_equal(count_files("died"), 1);
#endif
}

static void a_long_path_in_any_script_is_written_read_and_listed(void **state) {
    (void)state;
    char path[PATH_LIMIT] = "";
    for (int i = 0; i < 8; i++) {
        text_append(path, "富士山 Эльбрус ⛰ and a name that is long enough 🗻/", sizeof path);
        assert_true(path_make_folder(path));
    }
    char folder[PATH_LIMIT];
    path_split(path, folder);
    text_append(path, "جبل.r32", sizeof path);
    save(path, "1234");
    path_list found = {0};
    assert_int_equal(path_list_add_folder(&found, folder, "r32", NULL), SCARP_OK);
    assert_int_equal(found.count, 1);
    assert_string_equal(found.paths[0], path);
    assert_file_holds(path, "1234");
    path_list_free(&found);

    write_bytes(path, (float[]){1, 2, 3, 4321}, sizeof(float[4]));
    run_result run = run_scarp("info '%s'", path);
    assert_status(run, 0);
    assert_contains(run.out, "4321");
    assert_contains(run.err, "جبل.r32");
}

static void offsets_pass_four_gigabytes(void **state) {
    (void)state;
    const int64_t offset = (INT64_C(1) << 32) + 5;
    atomic_file file;
    char read[4] = "";
    assert_int_equal(atomic_file_begin(&file, "sparse", NULL), SCARP_OK);
    assert_int_equal(atomic_file_write_at(&file, offset, "far", 3, NULL), SCARP_OK);
    assert_int_equal(input_file_read(&file.draft, offset, read, 3, NULL), SCARP_OK);
    assert_string_equal(read, "far");
    assert_int_equal(descriptor_facts(file.draft.descriptor).size_bytes, offset + 3);
    atomic_file_end(&file, SCARP_CANCELLED, NULL);
}

static void a_child_gets_each_word_as_it_is(void **state) {
    (void)state;
    assert_true(run_child(
        (const char *[]){"", "a b", "", "\"q\"", "end\\", "\\\\\"", "%PATH% & $x", "山", NULL}));
    assert_file_holds("child.txt", "<a b><><\"q\"><end\\><\\\\\"><%PATH% & $x><山>");
}

static void a_word_is_quoted_for_powershell(void **state) {
    (void)state;
    shell_line line = shell_line_start();
    line.kind = SHELL_WINDOWS;
    const char *const words[] = {"C:\\a.tif", "it's $a`.tif", "1,2", "my tiles\\", "a\"b"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        shell_line_add_word(&line, words[i]);
    }
    assert_string_equal(line.text,
                        " C:\\a.tif \"it's `$a``.tif\" \"1,2\" \"my tiles/\" \"a$([char]34)b\"");
    free(line.text);
}

static void text_is_converted_to_utf_8(void **state) {
    (void)state;
    const struct {
        const char *encoding, *bytes;
        size_t size;
        const char *text;
        int64_t strays;
    } cases[] = {{"UTF-16", "\xfe\xff\xd8\x3d\xdd\xfb", 6, "🗻", 0},
                 {"ISO-8859-2", "\xa9n", 2, "Šn", 0},
                 {"UTF-8", "山\xfc", 4, "山ü", 1},
                 {"no-such", "a", 1, "", -1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[32] = "";
        assert_int_equal(
            charset_to_utf_8(cases[i].encoding, cases[i].bytes, cases[i].size, &(char *){text}),
            cases[i].strays);
        assert_string_equal(text, cases[i].text);
    }
}

int main(int argc, char **argv) {
    if (argc > 1) {
        return be_child(argv + 1);
    }
    path_absolute(argv[0], own_path);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_replaced_while_its_reader_keeps_the_old_one),
        cmocka_unit_test(a_writer_that_dies_leaves_the_earlier_file),
        cmocka_unit_test(a_long_path_in_any_script_is_written_read_and_listed),
        cmocka_unit_test(offsets_pass_four_gigabytes),
        cmocka_unit_test(a_child_gets_each_word_as_it_is),
        cmocka_unit_test(a_word_is_quoted_for_powershell),
        cmocka_unit_test(text_is_converted_to_utf_8),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
