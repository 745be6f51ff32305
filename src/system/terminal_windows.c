#include "system/terminal.h"

#include "system/handles_windows.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

// The console's handlers have no other way to speak than through globals.
static atomic_bool interrupted;
static UINT earlier_code_page;
static bool errors_are_lost;

static void restore_code_page(void) {
    fflush(stdout);
    SetConsoleOutputCP(earlier_code_page);
}

/// Returns whether the stream leads anywhere.
static bool connect_stream(FILE *stream, const char *console, const char *mode) {
    bool connected =
        (_fileno(stream) >= 0 && GetFileType(handle_of(_fileno(stream))) != FILE_TYPE_UNKNOWN) ||
        (earlier_code_page && freopen(console, mode, stream));
    if (connected || freopen("NUL", mode, stream)) {
        _setmode(_fileno(stream), _O_BINARY);
    }
    return connected;
}

void terminal_prepare(void) {
    AttachConsole(ATTACH_PARENT_PROCESS); // scarp.exe has no console of its own.
    earlier_code_page = GetConsoleOutputCP();
    if (earlier_code_page) {
        SetConsoleOutputCP(CP_UTF8);
        atexit(restore_code_page);
    }
    connect_stream(stdin, "CONIN$", "r");
    connect_stream(stdout, "CONOUT$", "w+");
    errors_are_lost = !connect_stream(stderr, "CONOUT$", "w+");
    setvbuf(stderr, NULL, _IONBF, 0);
}

bool terminal_shows_errors(void) {
    HANDLE errors = handle_of(_fileno(stderr));
    DWORD mode = 0;
    return GetConsoleMode(errors, &mode) &&
           SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool terminal_loses_errors(void) {
    return errors_are_lost;
}

static BOOL WINAPI note_interrupt(DWORD event) {
    atomic_store(&interrupted, true);
    // When its console closes, the process has a few seconds, unless this returns sooner.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(INFINITE);
    }
    return TRUE;
}

void interrupt_catch(void) {
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

bool interrupt_requested(void) {
    return atomic_load(&interrupted);
}
