#include "app/common/io/command.h"

#include <string.h>

/// The row whose field is at `text`, between backquotes; or NULL.
static const option_row *row_named(const char *text) {
    for (const command *const *each = COMMANDS; *text == '`' && *each; each++) {
        for (const option_group *group = (*each)->groups; group->rows; group++) {
            for (const option_row *row = group->rows; row->name; row++) {
                size_t length = row->field ? strlen(row->field) : 0;
                if (length && !strncmp(text + 1, row->field, length) && text[length + 1] == '`') {
                    return row;
                }
            }
        }
    }
    return NULL;
}

void command_name_flags(const char *message, char *text, size_t room) {
    text[0] = '\0';
    for (size_t used = 0; *message && used < room;) {
        const option_row *row = row_named(message);
        char plain = *message;
        message += row ? strlen(row->field) + 2 : 1;
        const char *value = row && row->value && !*message ? row->value : ""; // It asks for one.
        used += (size_t)(row ? snprintf(text + used, room - used, "--%s%s%s", row->name,
                                        *value ? " " : "", value)
                             : snprintf(text + used, room - used, "%c", plain));
    }
}
