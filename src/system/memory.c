#define _DEFAULT_SOURCE // madvise
#include "system/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

void *memory_allocate_large(size_t bytes) {
#ifdef MADV_HUGEPAGE
    const size_t page_bytes = (size_t)2 << 20;
    void *memory = NULL;
    if (bytes >= page_bytes && posix_memalign(&memory, page_bytes, bytes) == 0) {
        madvise(memory, bytes / page_bytes * page_bytes, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return malloc(bytes);
}
