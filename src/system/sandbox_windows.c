#include "system/sandbox.h"

sandbox_outcome sandbox_run(void (*task)(void *user), void *user) {
    (void)task, (void)user;
    return SANDBOX_UNSUPPORTED;
}
