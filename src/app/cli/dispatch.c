#include "app/cli/dispatch.h"

#include "app/cli/overwrite_check.h"
#include "app/common/io/command.h"
#include "app/common/io/console.h"
#include "app/common/scene/reading.h"
#include "base/status.h"
#include "system/terminal.h"
#include "system/url.h"

#include <SDL_messagebox.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

// clang-format off
extern const command VIEW_COMMAND;
extern const command RENDER_COMMAND;
extern const command INFO_COMMAND;
extern const command SAMPLE_COMMAND;
extern const command HORIZON_COMMAND;
extern const command PACK_COMMAND;
extern const command EXPORT_COMMAND;
extern const command GPUS_COMMAND;
extern const command BENCH_ALL_COMMAND;
extern const command BENCH_FLY_COMMAND;
extern const command BENCH_STREAM_COMMAND;
extern const command BENCH_KERNELS_COMMAND;
extern const command BENCH_COMPARE_COMMAND;

const command *const COMMANDS[] = {
    &VIEW_COMMAND,
    &RENDER_COMMAND,
    &INFO_COMMAND,
    &SAMPLE_COMMAND,
    &HORIZON_COMMAND,
    &PACK_COMMAND,
    &EXPORT_COMMAND,
    &GPUS_COMMAND,
    &BENCH_ALL_COMMAND,
    &BENCH_FLY_COMMAND,
    &BENCH_STREAM_COMMAND,
    &BENCH_KERNELS_COMMAND,
    &BENCH_COMPARE_COMMAND,
    NULL,
};
// clang-format on

static bool is_first_word(const char *name, const char *word) {
    size_t length = strcspn(name, " ");
    return strlen(word) == length && strncmp(name, word, length) == 0;
}

/// Finds the command that `words` start with, and says how many of them name it.
static const command *find_command(int count, const char *const *words, int *used) {
    for (const command *const *each = COMMANDS; count > 0 && *each; each++) {
        const char *second = strchr((*each)->name, ' ');
        if (is_first_word((*each)->name, words[0]) &&
            (!second || (count > 1 && strcmp(second + 1, words[1]) == 0))) {
            *used = second ? 2 : 1;
            return *each;
        }
    }
    return NULL;
}

static void print_overview(void) {
    printf("Usage: scarp [COMMAND] [TERRAIN] [OPTION]...\n\n"
           "Draws terrain of any size. TERRAIN is an elevation file, a folder of tiles, a pack,\n"
           "a URL, or 'earth' for tiles from the network; without one it is an endless procedural\n"
           "world. Without a command, it is '%s'.\n\n"
           "Commands:\n",
           VIEW_COMMAND.name);
    for (const command *const *each = COMMANDS; *each; each++) {
        printf("  %-16s%s\n", (*each)->name, (*each)->summary);
    }
    printf("\n'scarp COMMAND --help' lists a command's options, and 'scarp --version' gives the "
           "version.\n\nExample:\n  scarp canyon.tif\n");
}

static void print_help(const command *chosen) {
    printf("Usage: scarp %s %s%s[OPTION]...\n\n%s.\n", chosen->name,
           chosen->operands ? chosen->operands : "", chosen->operands ? " " : "", chosen->summary);
    if (chosen->details) {
        printf("%s\n", chosen->details);
    }
    options_print_help(chosen->groups, stdout);
    printf("\nExample:\n  %s\n", chosen->example);
}

static bool check_operands(const command *chosen, const invocation *call, scarp_error *error) {
    if (call->operand_count < chosen->min_operands) {
        return failed(error, SCARP_BAD_ARGUMENT, "%s needs %s", chosen->name, chosen->operands);
    }
    if (call->operand_count > chosen->max_operands) {
        return failed(error, SCARP_BAD_ARGUMENT, "%s has no use for '%s'", chosen->name,
                      call->operands[chosen->max_operands]);
    }
    return true;
}

/// Fills in what the call reads, and checks what the options say that it will write.
static bool check_files(const command *chosen, const char *settings, invocation *call,
                        scarp_error *error) {
    path_list outputs = {0};
    bool listed = true;
    for (int i = 0; i < call->operand_count; i++) {
        listed &= path_list_add(&call->inputs, call->operands[i]);
    }
    for (const option_group *group = chosen->groups; group->rows; group++) {
        const char *fields = settings + group->offset;
        if (group->rows == READING_OPTIONS) {
            call->terrain = reading_desc((const void *)fields, call, call->operand_count);
            call->terrain.reporter = (scarp_reporter){0};
        }
        for (const option_row *row = group->rows; row->name; row++) {
            const char *const *path = (const void *)(fields + row->offset);
            if ((row->type == OPTION_INPUT || row->type == OPTION_OUTPUT) && *path) {
                listed &=
                    path_list_add(row->type == OPTION_INPUT ? &call->inputs : &outputs, *path);
            }
            const option_paths *list = (const void *)path;
            for (int i = 0; row->type == OPTION_INPUTS && i < list->count; i++) {
                listed &= path_list_add(&call->inputs, list->paths[i]);
            }
        }
    }
    if (!listed) {
        fail(error, SCARP_NO_MEMORY, "out of memory");
    }
    bool safe = listed && overwrite_check(call, &outputs, error);
    path_list_free(&outputs);
    return safe;
}

/// `words[0]` is skipped, like a program's name.
static bool run_command(const command *chosen, int count, char **words, scarp_error *error) {
    void *settings = calloc(1, chosen->settings_bytes + 1);
    const char **operands = calloc((size_t)count, sizeof *operands);
    console terminal = {0};
    invocation call = {.operands = operands, .reporter = console_reporter(&terminal)};
    bool done = false;
    if (!settings || !operands) {
        fail(error, SCARP_NO_MEMORY, "out of memory");
    } else {
        options_result result = options_read(chosen->groups, count, words, settings, &call.given,
                                             operands, &call.operand_count, &call.reporter, error);
        if (result == OPTIONS_WANT_HELP) {
            print_help(chosen);
            done = true;
        } else if (result == OPTIONS_READ) {
            done = check_operands(chosen, &call, error) &&
                   check_files(chosen, settings, &call, error) &&
                   chosen->run(settings, &call, error);
        }
    }
    console_finish(&terminal);
    path_list_free(&call.inputs);
    free(operands);
    free(settings);
    return done;
}

/// Refuses the first word of two-word commands, and names the second words. False for other words.
static bool refuse_half_a_name(const char *word, scarp_error *error) {
    char rest[200] = "";
    for (const command *const *each = COMMANDS; *each; each++) {
        if (is_first_word((*each)->name, word)) {
            size_t used = strlen(rest);
            snprintf(rest + used, sizeof rest - used, "%s%s", used ? "," : "",
                     (*each)->name + strlen(word));
        }
    }
    return rest[0] && fail(error, SCARP_BAD_ARGUMENT, "%s needs one of:%s", word, rest);
}

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static bool dispatch(int argc, char **argv, const command **chosen, scarp_error *error) {
    const char *const *words = (const char *const *)argv + 1;
    int used = 0;
    if (argc > 1 && strcmp(words[0], "--version") == 0) {
        printf("scarp %s\n", scarp_version());
        return true;
    }
    *chosen = find_command(argc - 1, words, &used);
    if (!*chosen && argc > 1 && (is_help(words[0]) || (argc == 3 && is_help(words[1])))) {
        const command *asked = find_command(argc - 2, words + 1, &used);
        if (asked) {
            print_help(asked);
        } else {
            print_overview();
        }
        return true;
    }
    if (!*chosen && argc > 1 && refuse_half_a_name(words[0], error)) {
        return false;
    }
    if (!*chosen) {
        *chosen = &VIEW_COMMAND;
    }
    return run_command(*chosen, argc - used, argv + used, error);
}

int dispatch_command_line(int argc, char **argv) {
    const command *chosen = NULL;
    scarp_error error = {0};
    if (dispatch(argc, argv, &chosen, &error)) {
        if (fflush(stdout) == 0 && !ferror(stdout)) {
            return EXIT_SUCCESS;
        }
        fail(&error, SCARP_IO_FAILED, "cannot write the output: %s", strerror(errno));
    }
    fflush(stdout);
    if (chosen == &VIEW_COMMAND && terminal_loses_errors()) {
        char shown[sizeof error.message];
        url_redact_text(error.message, shown, sizeof shown);
        SDL_ShowSimpleMessageBox(SDL_MESSAGEBOX_ERROR, "Scarp", shown, NULL);
    }
    if (error.status == SCARP_BAD_ARGUMENT) {
        char line[sizeof error.message + 64];
        snprintf(line, sizeof line, "%s; see 'scarp %s%s--help'", error.message,
                 chosen ? chosen->name : "", chosen ? " " : "");
        console_print(line);
        return EXIT_USAGE;
    }
    console_print(error.message);
    return EXIT_FAILURE;
}
