#include "app/common/io/console.h"

#include "app/common/io/command.h"
#include "app/common/io/utf8.h"
#include "base/clock.h"
#include "system/terminal.h"
#include "system/url.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { BAR_CELLS = 30, QUIET_MS = 400, REDRAW_MS = 100 };

static void erase_bar(console *terminal) {
    if (terminal->bar_open) {
        fputs("\r\033[K", stderr);
        terminal->bar_open = false;
    }
}

void console_print(const char *message) {
    char redacted[1024];
    char flagged[sizeof redacted];
    url_redact_text(message, redacted, sizeof redacted);
    command_name_flags(redacted, flagged, sizeof flagged);
    const char *line = flagged;
    char shown[sizeof flagged];
    size_t size = 0;
    while (*line && size + 4 < sizeof shown) {
        const char *start = line;
        if (utf8_is_control(utf8_next(&line))) {
            shown[size++] = '?';
        } else {
            memcpy(shown + size, start, (size_t)(line - start));
            size += (size_t)(line - start);
        }
    }
    fprintf(stderr, "scarp: %.*s\n", (int)size, shown);
}

static void note(void *user, const char *line) {
    console *terminal = user;
    SDL_AtomicLock(&terminal->lock);
    erase_bar(terminal);
    console_print(line);
    SDL_AtomicUnlock(&terminal->lock);
}

static void draw_bar(console *terminal, double share, double elapsed_ms) {
    char cells[BAR_CELLS + 1] = "";
    memset(cells, '-', BAR_CELLS);
    memset(cells, '#', (size_t)(share * BAR_CELLS));
    char left[32] = "";
    if (share > 0.02) {
        snprintf(left, sizeof left, ", %.0f s left", ceil(elapsed_ms * (1 / share - 1) / 1e3));
    }
    fprintf(stderr, "\r%.28s [%s] %2.0f%%%s\033[K", terminal->task, cells, floor(share * 100),
            left);
    terminal->bar_open = true;
}

static bool progress(void *user, const char *task, double share) {
    console *terminal = user;
    SDL_AtomicLock(&terminal->lock);
    double now_ms = clock_ms();
    if (strncmp(task, terminal->task, sizeof terminal->task - 1) != 0) {
        snprintf(terminal->task, sizeof terminal->task, "%s", task);
        terminal->started_ms = now_ms;
        terminal->shown = false;
    }
    double elapsed_ms = now_ms - terminal->started_ms;
    if (share >= 1) {
        erase_bar(terminal);
    } else if (elapsed_ms > QUIET_MS && now_ms - terminal->drawn_ms > REDRAW_MS) {
        if (terminal_shows_errors()) {
            draw_bar(terminal, fmax(share, 0), elapsed_ms);
        } else if (!terminal->shown) {
            fprintf(stderr, "scarp: %s...\n", task);
        }
        terminal->shown = true;
        terminal->drawn_ms = now_ms;
    }
    SDL_AtomicUnlock(&terminal->lock);
    return !interrupt_requested();
}

scarp_reporter console_reporter(console *terminal) {
    return (scarp_reporter){.note = note, .progress = progress, .user = terminal};
}

void console_finish(console *terminal) {
    erase_bar(terminal);
}
