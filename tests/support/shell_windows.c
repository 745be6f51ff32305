#include "support/shell.h"

#include "support/posix.h"
#include "system/handles_windows.h"
#include "system/search_windows.h"

int skip_call(int first, ...) {
    skip();
    return first;
}

int symlink(const char *target, const char *name) {
    return CreateHardLinkA(name, target, NULL) ? 0 : -1;
}

bool shell_make_folder(char *path) {
    snprintf(path + strlen(path) - 6, 7, "%06lx",
             (GetCurrentProcessId() << 12 ^ GetTickCount()) & 0xffffff);
    return path_make_folder(path);
}

static HANDLE create_inherited(const char *path) {
    HANDLE file = handle_open(path, GENERIC_WRITE, CREATE_ALWAYS);
    SetHandleInformation(file, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return file;
}

int shell_run_scarp(const char *arguments) {
    char line[WIDE_LIMIT];
    snprintf(line, sizeof line, "scarp %s", arguments);
    char quote = 0;
    for (char *at = line; *at; at++) {
        if (quote ? *at == quote : *at == '\'' || *at == '"') {
            quote = quote ? 0 : *at;
            *at = '"';
        } else if (!quote && strchr("<>&|;$", *at)) {
            skip();
        }
    }
    char path[PATH_LIMIT];
    wchar_t program[WIDE_LIMIT];
    wchar_t wide_line[WIDE_LIMIT];
    assert_true(search_file("scarp.exe", path) && wide_path(path, program) &&
                wide_text(line, wide_line));
    STARTUPINFOW setup = {.cb = sizeof setup,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdOutput = create_inherited(".out"),
                          .hStdError = create_inherited(".err")};
    PROCESS_INFORMATION child;
    assert_true(
        CreateProcessW(program, wide_line, NULL, NULL, TRUE, 0, NULL, NULL, &setup, &child));
    DWORD status = 0;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    HANDLE used[] = {setup.hStdOutput, setup.hStdError, child.hThread, child.hProcess};
    for (size_t i = 0; i < sizeof used / sizeof *used; i++) {
        CloseHandle(used[i]);
    }
    return (int)status;
}
