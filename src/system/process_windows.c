#include "system/process.h"

#include "system/handles_windows.h"
#include "system/search_windows.h"
#include "system/text_buffer.h"

enum { PIPE_BYTES = 1 << 20 };

const char *const STANDARD_OUTPUT_PATH = NULL;

/// Quotes as Microsoft's C library splits: backslashes are doubled only before a quote.
static bool append_word(char line[WIDE_LIMIT], const char *word) {
    text_append(line, line[0] ? " \"" : "\"", WIDE_LIMIT);
    for (const char *at = word; *at; at++) {
        char after = at[strspn(at, "\\")];
        bool is_escaped = after == '"' || !after;
        text_append(line, (char[]){'\\', *at, 0} + !is_escaped, WIDE_LIMIT);
    }
    errno = E2BIG;
    return text_append(line, "\"", WIDE_LIMIT) < WIDE_LIMIT;
}

static HANDLE inheritable_copy(HANDLE handle) {
    HANDLE self = GetCurrentProcess();
    HANDLE copy = NULL;
    return DuplicateHandle(self, handle, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS) ? copy : NULL;
}

static bool spawn(process *child, const char *const *words, HANDLE input, HANDLE output) {
    char name[MAX_PATH];
    char path[PATH_LIMIT];
    char line[WIDE_LIMIT] = "";
    wchar_t program[WIDE_LIMIT];
    wchar_t wide_line[WIDE_LIMIT];
    // Never a batch file, which would split the line its own way.
    snprintf(name, sizeof name, "%s.exe", words[0]);
    bool ready = search_file(name, path) && wide_path(path, program);
    for (const char *const *word = words; ready && *word; word++) {
        ready = append_word(line, *word);
    }
    if (!ready || !wide_text(line, wide_line)) {
        return false;
    }
    STARTUPINFOW setup = {.cb = sizeof setup,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = inheritable_copy(input),
                          .hStdOutput = inheritable_copy(output),
                          .hStdError = inheritable_copy(handle_of(_fileno(stderr)))};
    PROCESS_INFORMATION started;
    DWORD flags = GetConsoleOutputCP() ? 0 : CREATE_NO_WINDOW;
    if (succeeded(CreateProcessW(program, wide_line, NULL, NULL, TRUE, flags, NULL, NULL, &setup,
                                 &started))) {
        CloseHandle(started.hThread);
        child->id = (intptr_t)started.hProcess;
    }
    CloseHandle(setup.hStdInput);
    CloseHandle(setup.hStdOutput);
    CloseHandle(setup.hStdError);
    return child->id != 0;
}

int process_start(process *child, const char *const *words, FILE *output) {
    *child = (process){0};
    int ends[2];
    if (_pipe(ends, PIPE_BYTES, _O_BINARY | _O_NOINHERIT) != 0) {
        return errno;
    }
    child->input = descriptor_stream(ends[1]);
    bool started =
        child->input && spawn(child, words, handle_of(ends[0]), handle_of(_fileno(output)));
    int failure = started ? 0 : errno;
    _close(ends[0]);
    _close(ends[1]);
    return failure;
}

void process_kill(const process *child) {
    if (child->id) {
        TerminateProcess((HANDLE)child->id, 1);
    }
}

bool process_finish(process *child) {
    bool flushed = !child->input || fclose(child->input) == 0;
    DWORD status = child->id != 0;
    if (child->id) {
        WaitForSingleObject((HANDLE)child->id, INFINITE);
        GetExitCodeProcess((HANDLE)child->id, &status);
        CloseHandle((HANDLE)child->id);
    }
    *child = (process){0};
    return flushed && status == 0;
}
