// Threads that share a frame's work with the caller.
#pragma once

typedef struct crew crew;

/// `size` counts the caller too. Returns NULL if memory runs out; a thread that cannot start only
/// makes the crew smaller.
crew *crew_create(int size);
void crew_destroy(crew *hands);

/// Calls `task` once for each index below `count`, and returns when all are done. The caller takes
/// whatever the other threads are too busy to start.
void crew_run(crew *hands, int count, void (*task)(void *user, int index), void *user);
