#include "support/allocations.h"

#include <stdatomic.h>
#include <stddef.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *old, size_t size);

static atomic_long made;
static atomic_long failing;

void *__wrap_malloc(size_t size) {
    return ++made == failing ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return ++made == failing ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size) {
    return ++made == failing ? NULL : __real_realloc(old, size);
}

void allocations_restart(long failing_one) {
    made = 0;
    failing = failing_one;
}

long allocations_finish(void) {
    failing = 0;
    return made;
}
