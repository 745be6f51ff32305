// One of the program's commands. Each is defined in its own file, and listed in cli/dispatch.c.
#pragma once

#include "app/common/io/options.h"
#include "system/folders.h"

#include <scarp/dataset.h>

enum { ANY_OPERANDS = 1 << 30 };

/// What a command gets besides its options.
typedef struct invocation {
    const char *const *operands;
    int operand_count;
    scarp_reporter reporter;    ///< To standard error.
    path_list inputs;           ///< The operands, and the value of each input option.
    scarp_dataset_desc terrain; ///< With no paths if the command reads no terrain.
    option_list given;
} invocation;

typedef struct command {
    const char *name;     ///< One word or two, such as "bench fly".
    const char *operands; ///< How the help shows them.
    const char *summary;  ///< One line.
    const char *details;  ///< Optional lines for the command's own help.
    const char *example;  ///< A whole command line.
    int min_operands, max_operands;
    size_t settings_bytes;
    option_group groups[OPTION_MAX_GROUPS + 1];
    /// Returns false with `error` filled, which is then printed. The exit status is 2 for
    /// SCARP_BAD_ARGUMENT, and 1 for any other.
    bool (*run)(const void *settings, const invocation *call, scarp_error *error);
} command;

/// In the order of the help, and ending with NULL.
extern const command *const COMMANDS[];

/// Copies a message of the library, with the flag of each `field` that it names.
void command_name_flags(const char *message, char *text, size_t room);
