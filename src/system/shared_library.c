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
