#define _XOPEN_SOURCE 700
#include "support/run.h"

#include "support/posix.h"
#include "support/shell.h"
#include "system/files.h"
#include "system/text_buffer.h"

#include <ftw.h>

#ifdef __linux__
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

/// As in some containers, neither this process nor its children can add a seccomp filter.
static void withhold_seccomp(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_prctl, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PR_SET_SECCOMP, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EINVAL),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
    prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER,
          &(struct sock_fprog){sizeof rules / sizeof *rules, rules});
}
#endif

static char folder[PATH_LIMIT];

int scratch_enter(void **state) {
    (void)state;
#ifdef __linux__
    if (getenv("SCARP_TEST_NO_SANDBOX")) {
        withhold_seccomp();
    }
#endif
    folder_for_temporary_files(folder);
    text_append(folder, "/scarp-test-XXXXXX", sizeof folder);
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    bool entered = shell_make_folder(folder) && chdir(folder) == 0;
    return entered ? setenv("XDG_CACHE_HOME", folder, 1) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path) == 0 ? 0 : rmdir(path);
}

int scratch_leave(void **state) {
    (void)state;
    bool removed = chdir("/") == 0 && nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0;
    return removed || ON_WINDOWS ? 0 : -1; // There a skipped test may have left a file open.
}

static void take_stream(const char *path, char *text, size_t room) {
    char *all = read_bytes(path, NULL);
    snprintf(text, room, "%s", all);
    free(all);
    remove(path);
}

run_result run_scarp(const char *format, ...) {
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    run_result result = {.status = shell_run_scarp(line)};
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
    FILE *file = stream_open(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) {
        fail_msg("cannot write %s", path);
    }
}

void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

char *read_bytes(const char *path, size_t *size) {
    FILE *file = stream_open(path, "rb");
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

cJSON *read_json(const char *path) {
    char *text = read_bytes(path, NULL);
    cJSON *json = cJSON_Parse(text);
    free(text);
    assert_non_null(json);
    return json;
}
