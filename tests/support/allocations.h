// Counts the project's own allocations, and makes one fail. A test that includes this is linked so
// that they pass through here.
#pragma once

/// Counts from zero again. `failing_one` is counted from 1; with 0, none fails.
void allocations_restart(long failing_one);

/// Lets all succeed again, and returns how many were tried.
long allocations_finish(void);
