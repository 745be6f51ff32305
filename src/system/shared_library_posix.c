#include "system/shared_library.h"

#include <dlfcn.h>
#include <string.h>

void *shared_library_open(const char *name) {
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

bool shared_library_find(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

void *shared_library_open_any(const char *stem) {
    (void)stem;
    return NULL;
}

bool shared_library_data(void *library, const char *name, char folder[PATH_LIMIT]) {
    (void)library, (void)name;
    folder[0] = 0;
    return false;
}
