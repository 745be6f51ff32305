// What the Windows files of this folder share. Failures set `errno`.
#pragma once

#include "base/wide_windows.h"

#include <fcntl.h>
#include <io.h>
#include <stdint.h>

/// Others may still read, write, rename and remove the file.
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

/// Returns NULL if it fails.
static inline HANDLE handle_open(const char *path, DWORD access, DWORD creation) {
    wchar_t name[WIDE_LIMIT];
    if (!wide_path(path, name)) {
        return NULL;
    }
    HANDLE file =
        CreateFileW(name, access, SHARE_ALL, NULL, creation, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return succeeded(file != INVALID_HANDLE_VALUE) ? file : NULL;
}

static inline HANDLE handle_of(int descriptor) {
    return (HANDLE)_get_osfhandle(descriptor);
}

/// Takes over the handle, which may be NULL.
static inline int descriptor_of(HANDLE file) {
    int descriptor = file ? _open_osfhandle((intptr_t)file, _O_BINARY | _O_NOINHERIT) : -1;
    if (file && descriptor < 0) {
        CloseHandle(file);
    }
    return descriptor;
}

/// In units of 100 ns.
static inline int64_t ticks_of(FILETIME time) {
    return (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}
