#include "system/files.h"

#include "base/hash.h"
#include "system/handles_windows.h"

#include <ctype.h>
#include <wchar.h>

enum { TICKS_PER_S = 10000000, TRANSFER_LIMIT_BYTES = 16 << 20 };

const char PATH_SEPARATORS[] = "/\\";

/// Windows counts from 1601.
static const int64_t EPOCH_S = 11644473600;

static bool final_path(HANDLE file, char path[PATH_LIMIT]) {
    wchar_t name[WIDE_LIMIT];
    DWORD length = GetFinalPathNameByHandleW(file, name, WIDE_LIMIT, 0);
    return succeeded(length > 0 && length < WIDE_LIMIT) && narrow_path(name, path, PATH_LIMIT);
}

static file_facts facts_of(HANDLE file) {
    BY_HANDLE_FILE_INFORMATION about;
    FILE_BASIC_INFO times;
    if (GetFileType(file) != FILE_TYPE_DISK) {
        return (file_facts){.kind = KIND_SPECIAL};
    }
    if (!succeeded(GetFileInformationByHandle(file, &about) &&
                   GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times))) {
        return (file_facts){0};
    }
    // FAT keeps no time of change, and some network drives give every file the number 0.
    int64_t changed = (times.ChangeTime.QuadPart ? times.ChangeTime : times.LastWriteTime).QuadPart;
    uint64_t inode = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow;
    char path[PATH_LIMIT];
    if (inode == 0 && final_path(file, path)) {
        inode = hash_bytes(HASH_START, path, strlen(path));
    }
    int64_t size_bytes = (int64_t)((uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow);
    return (file_facts){
        .kind = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? KIND_FOLDER : KIND_REGULAR,
        .size_bytes = size_bytes,
        .disk_bytes = (size_bytes + 4095) / 4096 * 4096,
        .accessed_s = times.LastAccessTime.QuadPart / TICKS_PER_S - EPOCH_S,
        .modified_s = times.LastWriteTime.QuadPart / TICKS_PER_S - EPOCH_S,
        .changed_s = changed / TICKS_PER_S - EPOCH_S,
        .changed_ns = changed % TICKS_PER_S * 100,
        .device = about.dwVolumeSerialNumber,
        .inode = inode,
    };
}

int descriptor_open(const char *path) {
    return descriptor_of(handle_open(path, GENERIC_READ, OPEN_EXISTING));
}

int descriptor_duplicate(int descriptor) {
    HANDLE self = GetCurrentProcess();
    HANDLE copy = NULL;
    succeeded(
        DuplicateHandle(self, handle_of(descriptor), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS));
    return descriptor_of(copy);
}

void descriptor_close(int descriptor) {
    if (descriptor >= 0) { // Microsoft's C library may end a process that closes -1.
        _close(descriptor);
    }
}

file_facts descriptor_facts(int descriptor) {
    return facts_of(handle_of(descriptor));
}

FILE *descriptor_stream(int descriptor) {
    int copy = descriptor_duplicate(descriptor);
    FILE *stream = copy >= 0 ? _fdopen(copy, "wb") : NULL;
    if (!stream) {
        descriptor_close(copy);
    }
    return stream;
}

static OVERLAPPED position(int64_t offset) {
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

static DWORD portion(size_t count) {
    return count < TRANSFER_LIMIT_BYTES ? (DWORD)count : TRANSFER_LIMIT_BYTES;
}

int64_t descriptor_read_at(int descriptor, int64_t offset, void *bytes, size_t count) {
    OVERLAPPED at = position(offset);
    DWORD done = 0;
    BOOL read = ReadFile(handle_of(descriptor), bytes, portion(count), &done, &at);
    return succeeded(read || GetLastError() == ERROR_HANDLE_EOF) ? (int64_t)done : -1;
}

int64_t descriptor_write_at(int descriptor, int64_t offset, const void *bytes, size_t count) {
    OVERLAPPED at = position(offset);
    DWORD done = 0;
    BOOL written = WriteFile(handle_of(descriptor), bytes, portion(count), &done, &at);
    return succeeded(written) ? (int64_t)done : -1;
}

void descriptor_touch(int descriptor, int64_t modified_s) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    int64_t ticks = (modified_s + EPOCH_S) * TICKS_PER_S;
    FILETIME modified = {(DWORD)ticks, (DWORD)(ticks >> 32)};
    // Through the handle that wrote, the time is kept when it closes. One that reads has no right.
    if (!SetFileTime(handle_of(descriptor), NULL, &now, modified_s ? &modified : NULL)) {
        HANDLE again = ReOpenFile(handle_of(descriptor), FILE_WRITE_ATTRIBUTES, SHARE_ALL, 0);
        if (again != INVALID_HANDLE_VALUE) {
            SetFileTime(again, NULL, &now, modified_s ? &modified : NULL);
            CloseHandle(again);
        }
    }
}

file_facts path_facts(const char *path) {
    wchar_t name[WIDE_LIMIT];
    // A device or a pipe. Opening a pipe would use up one of its connections.
    if (wide_path(path, name) && wcsncmp(name, L"\\\\.\\", 4) == 0) {
        return (file_facts){.kind = KIND_SPECIAL};
    }
    HANDLE file = handle_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (!file) {
        return (file_facts){0};
    }
    file_facts facts = facts_of(file);
    CloseHandle(file);
    return facts;
}

static DWORD attributes_of(const char *path) {
    wchar_t name[WIDE_LIMIT];
    return wide_path(path, name) ? GetFileAttributesW(name) : INVALID_FILE_ATTRIBUTES;
}

bool path_exists(const char *path) {
    return attributes_of(path) != INVALID_FILE_ATTRIBUTES;
}

bool path_is_writable(const char *path) {
    HANDLE file = handle_open(path, GENERIC_WRITE, OPEN_EXISTING);
    // Whoever has it open now may have closed it by the time that it is replaced.
    return file ? CloseHandle(file) : errno == EBUSY;
}

bool path_remove(const char *path) {
    wchar_t name[WIDE_LIMIT];
    return wide_path(path, name) && succeeded(DeleteFileW(name));
}

bool path_make_folder(const char *path) {
    wchar_t name[WIDE_LIMIT];
    return wide_path(path, name) && succeeded(CreateDirectoryW(name, NULL));
}

bool path_resolve(const char *path, char absolute[PATH_LIMIT]) {
    HANDLE file = handle_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (!file) {
        return false;
    }
    // Some virtual drives cannot name a file by its handle.
    bool found = final_path(file, absolute) || path_absolute(path, absolute);
    CloseHandle(file);
    return found;
}

bool path_absolute(const char *path, char absolute[PATH_LIMIT]) {
    wchar_t name[WIDE_LIMIT];
    return wide_path(path, name) && narrow_path(name, absolute, PATH_LIMIT);
}

const char *path_name(const char *path) {
    const char *name = isalpha((unsigned char)path[0]) && path[1] == ':' ? path + 2 : path;
    for (const char *slash; (slash = strpbrk(name, PATH_SEPARATORS));) {
        name = slash + 1;
    }
    return name;
}

double folder_free_bytes(const char *folder) {
    wchar_t name[WIDE_LIMIT];
    ULARGE_INTEGER bytes;
    return wide_path(folder, name) && GetDiskFreeSpaceExW(name, &bytes, NULL, NULL)
               ? (double)bytes.QuadPart
               : 0;
}

bool folder_visit(const char *folder, bool (*visit)(void *user, const char *name), void *user) {
    char name[PATH_LIMIT + 2];
    wchar_t pattern[WIDE_LIMIT];
    WIN32_FIND_DATAW entry;
    snprintf(name, sizeof name, "%s%s*", folder, *path_name(folder) ? "/" : "");
    if (!wide_path(name, pattern)) {
        return false;
    }
    HANDLE entries = FindFirstFileW(pattern, &entry);
    if (entries == INVALID_HANDLE_VALUE) {
        return succeeded(GetLastError() == ERROR_FILE_NOT_FOUND); // An empty drive lacks even ".".
    }
    for (bool goes_on = true; goes_on;) {
        bool is_hidden =
            entry.cFileName[0] == '.' || entry.dwFileAttributes & FILE_ATTRIBUTE_HIDDEN;
        goes_on =
            (is_hidden || !narrow_path(entry.cFileName, name, PATH_LIMIT) || visit(user, name)) &&
            FindNextFileW(entries, &entry);
    }
    FindClose(entries);
    return true;
}

static bool folder_in_variable(const wchar_t *variable, char folder[PATH_LIMIT]) {
    wchar_t name[WIDE_LIMIT];
    DWORD length = GetEnvironmentVariableW(variable, name, WIDE_LIMIT);
    return length > 2 && length < WIDE_LIMIT && narrow_path(name, folder, PATH_LIMIT) &&
           (folder[0] == '/' || strncmp(folder + 1, ":/", 2) == 0);
}

bool folder_for_cache(char folder[PATH_LIMIT]) {
    return folder_in_variable(L"XDG_CACHE_HOME", folder) ||
           folder_in_variable(L"LOCALAPPDATA", folder);
}

bool folder_for_temporary_files(char folder[PATH_LIMIT]) {
    wchar_t name[WIDE_LIMIT];
    return succeeded(GetTempPathW(WIDE_LIMIT, name) > 0) && narrow_path(name, folder, PATH_LIMIT);
}
