#include "base/wide_windows.h"

#include <errno.h>
#include <string.h>
#include <wchar.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_SHARE_PREFIX L"\\\\?\\UNC"

static bool starts_with(const wchar_t *text, const wchar_t *start) {
    return wcsncmp(text, start, wcslen(start)) == 0;
}

bool wide_text(const char *text, wchar_t wide[WIDE_LIMIT]) {
    return succeeded(
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, WIDE_LIMIT) > 0);
}

bool wide_path(const char *path, wchar_t wide[WIDE_LIMIT]) {
    enum { ROOM = WIDE_LIMIT - 8, SHORT_LIMIT = MAX_PATH - 12 }; // A folder's limit is the lower.
    wchar_t given[WIDE_LIMIT];
    if (!wide_text(path, given)) {
        return false;
    }
    DWORD length = GetFullPathNameW(given, ROOM, wide, NULL);
    if (length == 0 || length >= ROOM) {
        errno = length ? ENAMETOOLONG : ENOENT;
        return false;
    }
    if (length >= SHORT_LIMIT && !starts_with(wide, LONG_PREFIX)) {
        bool is_share = starts_with(wide, L"\\\\");
        wcscpy(given, wide + is_share);
        wcscat(wcscpy(wide, is_share ? LONG_SHARE_PREFIX : LONG_PREFIX), given);
    }
    return true;
}

bool narrow_path(const wchar_t *wide, char *path, int capacity) {
    bool is_share = starts_with(wide, LONG_SHARE_PREFIX L"\\");
    wide += is_share                         ? wcslen(LONG_SHARE_PREFIX)
            : starts_with(wide, LONG_PREFIX) ? wcslen(LONG_PREFIX)
                                             : 0;
    path[0] = '/'; // The first of a share's two.
    if (!succeeded(WideCharToMultiByte(CP_UTF8, 0, wide, -1, path + is_share, capacity - is_share,
                                       NULL, NULL) > 0)) {
        return false;
    }
    for (char *slash = path; (slash = strchr(slash, '\\'));) {
        *slash = '/';
    }
    return true;
}

static int errno_of(DWORD code) {
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_DIRECTORY:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_DELETE_PENDING:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_FILE_TOO_LARGE:
        return EFBIG;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_PARAMETER:
        return EINVAL;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_TOO_MANY_OPEN_FILES:
        return EMFILE;
    default:
        return EIO;
    }
}

bool succeeded(BOOL result) {
    if (!result) {
        errno = errno_of(GetLastError());
    }
    return result;
}
