#include "system/draft.h"

#include "system/handles_windows.h"

#include <stdlib.h>
#include <wchar.h>

enum { RENAME_ATTEMPTS = 8 };

static bool mark_for_deletion(HANDLE file, bool marked) {
    FILE_DISPOSITION_INFO mark = {marked};
    return succeeded(SetFileInformationByHandle(file, FileDispositionInfo, &mark, sizeof mark));
}

/// Creates an empty file under the first draft name that is free.
static HANDLE take_name(const char *target, char name[PATH_LIMIT]) {
    HANDLE file = NULL;
    for (int number = 0; number < DRAFT_NAME_COUNT && draft_name(target, number, name); number++) {
        file = handle_open(name, GENERIC_READ | GENERIC_WRITE, CREATE_NEW);
        // A name stays taken, and denied, for as long as its marked file is open.
        if (file || (errno != EEXIST && errno != EACCES)) {
            break;
        }
    }
    return file;
}

/// The mark has a handle of its own, since few programs can open a file while some handle has the
/// right to delete it.
int draft_open(draft_names *names) {
    char name[PATH_LIMIT];
    HANDLE file = take_name(names->target, name);
    if (!file) {
        return -1;
    }
    names->own = _strdup(name);
    names->doom = handle_open(name, DELETE, OPEN_EXISTING);
    if (names->doom) {
        mark_for_deletion(names->doom, true);
    }
    if (!names->own) {
        CloseHandle(file);
        return -1;
    }
    return descriptor_of(file);
}

bool draft_keep(draft_names *names, int descriptor) {
    (void)descriptor;
    if (names->doom && mark_for_deletion(names->doom, false)) {
        CloseHandle(names->doom);
        names->doom = NULL;
    }
    return !names->doom;
}

bool draft_path(draft_names *names, int descriptor, char path[PATH_LIMIT]) {
    return draft_keep(names, descriptor) && path_absolute(names->own, path);
}

/// One atomic step that works on an open target, but only NTFS has it.
static bool rename_as_posix_does(const char *from, const char *to) {
    enum { RENAME_INFO_EX = 22, REPLACE_IF_EXISTS = 1, POSIX_SEMANTICS = 2 };
    struct {
        DWORD flags;
        HANDLE root;
        DWORD name_bytes;
        wchar_t name[WIDE_LIMIT];
    } request = {.flags = REPLACE_IF_EXISTS | POSIX_SEMANTICS};
    HANDLE file = wide_path(to, request.name) ? handle_open(from, DELETE, OPEN_EXISTING) : NULL;
    if (!file) {
        return false;
    }
    request.name_bytes = (DWORD)(wcslen(request.name) * sizeof(wchar_t));
    bool renamed = SetFileInformationByHandle(file, (FILE_INFO_BY_HANDLE_CLASS)RENAME_INFO_EX,
                                              &request, sizeof request);
    CloseHandle(file);
    return renamed;
}

static bool move(const char *from, const char *to) {
    wchar_t old_name[WIDE_LIMIT];
    wchar_t new_name[WIDE_LIMIT];
    return wide_path(from, old_name) && wide_path(to, new_name) &&
           succeeded(
               MoveFileExW(old_name, new_name, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
}

/// Elsewhere an open file can be moved but not replaced. A crash in between leaves both files
/// whole, under draft names.
static bool move_after_moving_aside(const char *from, const char *to) {
    char aside[PATH_LIMIT];
    HANDLE placeholder = take_name(to, aside);
    if (!placeholder) {
        return false;
    }
    CloseHandle(placeholder);
    bool is_aside = move(to, aside);
    bool moved = is_aside && move(from, to);
    int cause = errno;
    if (is_aside && !moved) {
        move(aside, to);
    } else {
        path_remove(aside);
    }
    errno = cause;
    return moved;
}

bool draft_publish(draft_names *names, int descriptor) {
    if (!succeeded(FlushFileBuffers(handle_of(descriptor))) || !draft_keep(names, descriptor)) {
        return false;
    }
    for (int attempt = 1;; attempt++) {
        if (rename_as_posix_does(names->own, names->target)) {
            FlushFileBuffers(handle_of(descriptor)); // For the new name.
            return true;
        }
        if (move(names->own, names->target) ||
            (errno == EACCES && move_after_moving_aside(names->own, names->target))) {
            return true;
        }
        // Virus scanners and indexers hold a new file for a moment.
        if ((errno != EBUSY && errno != EACCES) || attempt == RENAME_ATTEMPTS) {
            return false;
        }
        Sleep(4U << attempt);
    }
}

void draft_drop(draft_names *names) {
    if (names->doom) {
        mark_for_deletion(names->doom, true);
        CloseHandle(names->doom);
    } else if (names->own) {
        path_remove(names->own);
    }
}
