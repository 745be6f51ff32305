// Windows has no fork.
#include "system/fork_guard.h"

void fork_guard_enter(void) {
}

void fork_guard_leave(void) {
}
