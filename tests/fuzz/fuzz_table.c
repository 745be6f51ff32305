// Reads the input as a camera path and as a replay, and plays what is accepted.
#include "app/common/scene/path.h"
#include "app/viewer/replay.h"
#include "fuzz/fuzz.h"

#include <math.h>
#include <string.h>

static void require(bool holds) {
    if (!holds) {
        abort();
    }
}

/// Either every cell keeps its column's promises, or there is one line that says why not.
static bool parse(table *rows, const uint8_t *data, size_t size, const table_column *columns) {
    scarp_error error = {0};
    if (!table_parse(rows, "input", data, size, columns, &error)) {
        require(error.status != SCARP_OK && error.message[0] && !strchr(error.message, '\n'));
        return false;
    }
    require(rows->row_count > 0);
    for (size_t row = 0; row < rows->row_count; row++) {
        for (int i = 0; i < rows->column_count; i++) {
            double value = table_row(rows, row)[i];
            require(isnan(value) ? columns[i].optional
                                 : value >= columns[i].min && value <= columns[i].max);
            require(!columns[i].rising || row == 0 || value >= table_row(rows, row - 1)[i]);
        }
    }
    return true;
}

static void fill_folds(void *user, int level, scarp_box box, void *texels) {
    (void)user, (void)level;
    float *height_m = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            *height_m++ = x % 16 == 15 ? NAN : (float)(x * z % 5);
        }
    }
}

static void play(replay *inputs) {
    enum { TICKS = 24 };
    scarp_source source = {.fill = fill_folds, .cols = 40, .rows = 40};
    scarp_terrain *terrain = scarp_terrain_create(&(scarp_terrain_desc){.base = &source}, NULL);
    scarp_braking braking = SCARP_BRAKING_EXPONENTIAL;
    tick_input start = replay_start(inputs, &braking);
    character actor = character_make(terrain, start.teleport_m, braking);
    for (int tick = 0; tick <= TICKS; tick++) {
        tick_input given = replay_input_at(inputs, replay_end_s(inputs) * tick / TICKS);
        character_tick(&actor, &given);
        require(isfinite(actor.player.feet_m.x + actor.player.feet_m.y + actor.player.feet_m.z));
    }
    scarp_terrain_destroy(terrain);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    table rows;
    if (parse(&rows, data, size, PATH_COLUMNS)) {
        table_free(&rows);
    }
    replay inputs;
    if (parse(&rows, data, size, REPLAY_COLUMNS) &&
        replay_from_table(&inputs, rows, "input", NULL)) {
        play(&inputs);
        replay_close(&inputs);
    }
    return 0;
}
