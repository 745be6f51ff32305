// Inputs as a table: read to replay a walk, and written to record one.
#pragma once

#include "app/common/io/output.h"
#include "app/common/io/table.h"
#include "app/viewer/character.h"

extern const table_column REPLAY_COLUMNS[];

/// All zeros is no replay.
typedef struct replay {
    table rows;
    size_t row; ///< The one that holds now.
} replay;

bool replay_open(replay *opened, const char *path, scarp_error *error);

/// Takes over a table of `REPLAY_COLUMNS`, or frees it and fails. `name` is for error messages.
bool replay_from_table(replay *opened, table rows, const char *name, scarp_error *error);
void replay_close(replay *opened);

double replay_end_s(const replay *from);

/// The procedural world that it was made in: 1 if it does not say, and 0 for another terrain.
int replay_world(const replay *from);

/// The first row, whose place is where the walk starts. Sets `braking` if the row has one.
tick_input replay_start(const replay *from, scarp_braking *braking);

/// The input at `time_s`, which never goes back. A row's place is given once.
tick_input replay_input_at(replay *from, double time_s);

/// All zeros records nothing.
typedef struct recorder {
    output log;
    tick_input last;
    bool has_rows;
    int world;
} recorder;

bool recorder_open(recorder *opened, const char *path, int world, scarp_error *error);

/// Rounds `given` to what the file can hold, so that the walk is the one that will be replayed, and
/// writes a row if it differs from the last. Call it before each tick.
void recorder_note(recorder *into, const character *actor, tick_input *given);

/// Writes the row that ends the replay.
bool recorder_close(recorder *opened, const character *actor, scarp_error *error);
