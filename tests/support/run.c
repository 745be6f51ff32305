#define _XOPEN_SOURCE 700
#include "support/run.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[1024];

int scratch_enter(void **state) {
    (void)state;
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/scarp-test-XXXXXX", parent ? parent : "/tmp");
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    return mkdtemp(folder) && chdir(folder) == 0 ? setenv("XDG_CACHE_HOME", folder, 1) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int scratch_leave(void **state) {
    (void)state;
    return chdir("/") == 0 ? nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) : -1;
}

static void take_stream(const char *path, char *text, size_t room) {
    char *all = read_bytes(path, NULL);
    snprintf(text, room, "%s", all);
    free(all);
    remove(path);
}

run_result run_scarp(const char *format, ...) {
    char line[4096];
    int used = snprintf(line, sizeof line, "'%s' >.out 2>.err ", SCARP_PROGRAM);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + used, sizeof line - (size_t)used, format, arguments);
    va_end(arguments);
    int status = system(line);
    run_result result = {.status =
                             WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
    take_stream(".out", result.out, sizeof result.out);
    take_stream(".err", result.err, sizeof result.err);
    return result;
}

void run_check(const run_result *result, int expected, const char *file, int line) {
    if (result->status != expected) {
        test_fail(file, line, "the exit status is %d, not %d:\n%s", result->status, expected,
                  result->err);
    }
}

void text_check(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) {
        test_fail(file, line, "'%s' is not in:\n%s", part, text);
    }
}

void write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) {
        fail_msg("cannot write %s", path);
    }
}

void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

char *read_bytes(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *bytes = length >= 0 ? calloc((size_t)length + 1, 1) : NULL;
    if (!bytes || fseek(file, 0, SEEK_SET) != 0 ||
        fread(bytes, 1, (size_t)length, file) != (size_t)length) {
        fail_msg("cannot read %s", path);
    }
    fclose(file);
    if (size) {
        *size = (size_t)length;
    }
    return bytes;
}
