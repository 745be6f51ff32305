#define _DEFAULT_SOURCE // madvise
#include "base/huge_pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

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
