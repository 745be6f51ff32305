#include "system/shared_library.h"

#include "base/wide_windows.h"
#include "system/search_windows.h"
#include "system/text_buffer.h"

/// The DLLs that it needs are looked for beside it, and then as the system does.
static void *load(const char *path) {
    wchar_t name[WIDE_LIMIT];
    DWORD earlier_mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &earlier_mode); // No message box for a bad one.
    HMODULE library =
        wide_path(path, name) ? LoadLibraryExW(name, NULL, LOAD_WITH_ALTERED_SEARCH_PATH) : NULL;
    SetThreadErrorMode(earlier_mode, NULL);
    return library;
}

void *shared_library_open(const char *name) {
    char path[PATH_LIMIT];
    return search_file(name, path) ? load(path) : NULL;
}

typedef struct library_search {
    const char *stem;
    char folder[PATH_LIMIT];
    void *library;
} library_search;

static bool try_name(void *user, const char *name) {
    library_search *search = user;
    const char *rest = _strnicmp(name, "lib", 3) == 0 ? name + 3 : name;
    size_t length = strlen(search->stem);
    if (_strnicmp(rest, search->stem, length) == 0 &&
        _stricmp(rest + length + strspn(rest + length, "-0123456789"), ".dll") == 0) {
        char path[2 * PATH_LIMIT];
        snprintf(path, sizeof path, "%s%s", search->folder, name);
        search->library = load(path);
    }
    return !search->library;
}

void *shared_library_open_any(const char *stem) {
    library_search search = {.stem = stem};
    for (int i = 0; !search.library && search_folder_on_path(i, search.folder); i++) {
        folder_visit(search.folder, try_name, &search);
    }
    return search.library;
}

bool shared_library_find(void *library, const char *name, void *function) {
    FARPROC address = GetProcAddress(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

bool shared_library_data(void *library, const char *name, char folder[PATH_LIMIT]) {
    return search_folder_of(library, folder) &&
           text_append(folder, name, PATH_LIMIT) < PATH_LIMIT &&
           path_facts(folder).kind == KIND_FOLDER;
}
