#include "app/common/io/shell_line.h"

#include "app/common/io/utf8.h"
#include "system/url.h"

#include <SDL_platform.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define PLAIN "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+./:"

shell_line shell_line_start(void) {
    bool is_windows = strcmp(SDL_GetPlatform(), "Windows") == 0;
    return (shell_line){is_windows ? SHELL_WINDOWS : SHELL_POSIX, calloc(1, 1), 0};
}

void shell_line_add(shell_line *line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t added = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *longer = line->text ? realloc(line->text, line->size + added + 1) : NULL;
    if (longer) {
        va_start(arguments, format);
        vsnprintf(longer + line->size, added + 1, format, arguments);
        va_end(arguments);
        line->size += added;
    } else {
        free(line->text);
    }
    line->text = longer;
}

static void add_posix_word(shell_line *line, const char *word) {
    shell_line_add(line, " '");
    while (*word) {
        const char *start = word;
        bool is_control = utf8_is_control(utf8_next(&word));
        for (; start < word; start++) {
            if (is_control) {
                shell_line_add(line, "'$'\\%03o''", (unsigned char)*start);
            } else {
                shell_line_add(line, *start == '\'' ? "'\\%c'" : "%c", *start);
            }
        }
    }
    shell_line_add(line, "'");
}

/// No quote appears inside the word's own, so that the Command Prompt runs no part of it either.
static void add_windows_word(shell_line *line, const char *word) {
    shell_line_add(line, " \"");
    while (*word) {
        const char *start = word;
        uint32_t code = utf8_next(&word);
        // PowerShell takes typographic quotes for plain ones.
        if (utf8_is_control(code) || code == '"' || (code >= 0x201c && code <= 0x201e)) {
            shell_line_add(line, "$([char]%u)", (unsigned)code);
        } else if (code == '\\' && !*word) {
            shell_line_add(line, "/"); // The program would take the closing quote as escaped.
        } else {
            shell_line_add(line, "%s%.*s", code == '$' || code == '`' ? "`" : "",
                           (int)(word - start), start);
        }
    }
    shell_line_add(line, "\"");
}

void shell_line_add_word(shell_line *line, const char *text) {
    char word[URL_LIMIT];
    url_redact(text, word, sizeof word);
    bool is_posix = line->kind == SHELL_POSIX;
    if (word[0] && !word[strspn(word, is_posix ? PLAIN ",@%" : PLAIN "\\")]) {
        shell_line_add(line, " %s", word);
    } else {
        (is_posix ? add_posix_word : add_windows_word)(line, word);
    }
}
