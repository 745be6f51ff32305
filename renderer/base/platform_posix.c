#define _DEFAULT_SOURCE // madvise
#define _FILE_OFFSET_BITS 64
#include "base/platform.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

int platform_core_count(void) {
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

void *huge_calloc(size_t count, size_t item_bytes) {
    char *memory = calloc(count, item_bytes);
#ifdef MADV_HUGEPAGE
    size_t lead_bytes = -(uintptr_t)memory % HUGE_PAGE_BYTES;
    if (memory && count * item_bytes >= lead_bytes + HUGE_PAGE_BYTES) {
        size_t pages = (count * item_bytes - lead_bytes) / HUGE_PAGE_BYTES;
        madvise(memory + lead_bytes, pages * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    }
#endif
    return memory;
}

FILE *stream_open(const char *path, const char *mode) {
    return fopen(path, mode);
}
