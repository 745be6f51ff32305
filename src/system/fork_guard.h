// Holds a fork back while another thread is in code that must not be forked. In version 9.1,
// PROJ's fork handler takes a mutex in the child, and waits for good if another thread had it.
// Any library may fork: D-Bus does as SDL starts, and so do some GL drivers.
#pragma once

/// The calls may nest.
void fork_guard_enter(void);
void fork_guard_leave(void);
