#include "base/platform.h"

#include "base/wide_windows.h"

#include <stdlib.h>

int platform_core_count(void) {
    return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

void *huge_calloc(size_t count, size_t item_bytes) {
    return calloc(count, item_bytes);
}

FILE *stream_open(const char *path, const char *mode) {
    wchar_t name[WIDE_LIMIT];
    wchar_t wide_mode[WIDE_LIMIT];
    return wide_path(path, name) && wide_text(mode, wide_mode) ? _wfopen(name, wide_mode) : NULL;
}
