#include "system/search_windows.h"

#include "base/wide_windows.h"
#include "system/text_buffer.h"

#include <wchar.h>

enum { VARIABLE_LIMIT = 32768 };

bool search_folder_of(void *module, char folder[PATH_LIMIT]) {
    static const wchar_t OWN_DATA = 0;
    HMODULE found = module;
    if (!found) {
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                               GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                           &OWN_DATA, &found);
    }
    wchar_t name[WIDE_LIMIT];
    if (!GetModuleFileNameW(found, name, WIDE_LIMIT) || !narrow_path(name, folder, PATH_LIMIT)) {
        return false;
    }
    folder[path_name(folder) - folder] = 0;
    return true;
}

bool search_folder_on_path(int index, char folder[PATH_LIMIT]) {
    wchar_t list[VARIABLE_LIMIT] = L"";
    GetEnvironmentVariableW(L"PATH", list, VARIABLE_LIMIT);
    for (wchar_t *entry = list, *next; *entry; entry = next) {
        entry += *entry == '"';
        wchar_t *end = entry + wcscspn(entry, L"\";");
        next = end + wcsspn(end, L"\"");
        next += *next == ';';
        *end = 0;
        bool is_absolute = end - entry > 2 && (entry[1] == ':' || entry[1] == '\\');
        if (is_absolute && narrow_path(entry, folder, PATH_LIMIT - 1) && index-- == 0) {
            text_append(folder, *path_name(folder) ? "/" : "", PATH_LIMIT);
            return true;
        }
    }
    return false;
}

bool search_file(const char *name, char path[PATH_LIMIT]) {
    for (int i = -1; i < 0 ? search_folder_of(NULL, path) : search_folder_on_path(i, path); i++) {
        if (text_append(path, name, PATH_LIMIT) < PATH_LIMIT &&
            path_facts(path).kind == KIND_REGULAR) {
            return true;
        }
    }
    errno = ENOENT;
    return false;
}
