#include "app/viewer/replay.h"

#include "app/common/scene/path.h"
#include "base/status.h"

#include <math.h>

enum { REPLAY_VERSION = 3 };
enum {
    TIME,
    FORWARD,
    STRAFE,
    YAW,
    PITCH,
    RUN,
    JUMP,
    RISE,
    FLY,
    WATER,
    X,
    Y,
    Z,
    LINEAR,
    VERSION,
    ANCHORED,
    OBSTACLE_X,
    OBSTACLE_Y,
    OBSTACLE_Z,
    OBSTACLE_RADIUS,
    OBSTACLE_HEIGHT,
    WORLD
};

const table_column REPLAY_COLUMNS[] = {
    [TIME] = {"t", .max = 1e6, .rising = true},
    [FORWARD] = {"forward", .min = -1, .max = 1},
    [STRAFE] = {"strafe", .min = -1, .max = 1},
    [YAW] = {"yaw", .min = -1e9, .max = 1e9},
    [PITCH] = {"pitch", .min = -90, .max = 90},
    [RUN] = {"run", .max = 1},
    [JUMP] = {"jump", .max = 1},
    [RISE] = {"rise", .min = -1, .max = 1, .optional = true},
    [FLY] = {"fly", .max = 1, .optional = true},
    [WATER] = {"water_y", .min = -MAX_COORDINATE_M, .max = MAX_COORDINATE_M, .optional = true},
    [X] = {"x", .min = -MAX_COORDINATE_M, .max = MAX_COORDINATE_M, .optional = true},
    [Y] = {"y", .min = -MAX_COORDINATE_M, .max = MAX_COORDINATE_M, .optional = true},
    [Z] = {"z", .min = -MAX_COORDINATE_M, .max = MAX_COORDINATE_M, .optional = true},
    [LINEAR] = {"linear_braking", .max = 1, .optional = true},
    [VERSION] = {"version", .min = 1, .max = 1e9, .optional = true},
    [ANCHORED] = {"anchored", .max = 1, .optional = true},
    [OBSTACLE_X] = {"obstacle_x", .min = -MAX_COORDINATE_M, .max = MAX_COORDINATE_M,
                    .optional = true},
    [OBSTACLE_Y] = {"obstacle_y", .min = -MAX_COORDINATE_M, .max = MAX_COORDINATE_M,
                    .optional = true},
    [OBSTACLE_Z] = {"obstacle_z", .min = -MAX_COORDINATE_M, .max = MAX_COORDINATE_M,
                    .optional = true},
    [OBSTACLE_RADIUS] = {"obstacle_radius", .max = 1e3, .optional = true},
    [OBSTACLE_HEIGHT] = {"obstacle_height", .max = 1e3, .optional = true},
    [WORLD] = {"world", .max = 2, .optional = true},
    {0},
};

static bool check_rows(const table *rows, const char *name, scarp_error *error) {
    for (size_t row = 0; row < rows->row_count; row++) {
        const double *cells = table_row(rows, row);
        if (cells[VERSION] > REPLAY_VERSION) {
            return failed(error, SCARP_BAD_INPUT,
                          "%s is a version %g replay; it needs a newer Scarp", name,
                          cells[VERSION]);
        }
        if (!isnan(cells[X]) != !isnan(cells[Z]) || (isnan(cells[X]) && !isnan(cells[Y]))) {
            return failed(error, SCARP_BAD_INPUT, "%s: the place at t = %g needs both x and z",
                          name, cells[TIME]);
        }
    }
    return true;
}

bool replay_from_table(replay *opened, table rows, const char *name, scarp_error *error) {
    *opened = (replay){.rows = rows};
    if (!check_rows(&rows, name, error)) {
        replay_close(opened);
        return false;
    }
    return true;
}

bool replay_open(replay *opened, const char *path, scarp_error *error) {
    table rows;
    return table_read(&rows, path, REPLAY_COLUMNS, error) &&
           replay_from_table(opened, rows, path, error);
}

void replay_close(replay *opened) {
    table_free(&opened->rows);
}

double replay_end_s(const replay *from) {
    return table_row(&from->rows, from->rows.row_count - 1)[TIME];
}

int replay_world(const replay *from) {
    double world = table_row(&from->rows, 0)[WORLD];
    return isnan(world) ? 1 : (int)world;
}

static tick_input input_of_row(const double *cells) {
    return (tick_input){
        .controls = {.forward = cells[FORWARD],
                     .strafe = cells[STRAFE],
                     .rise = isnan(cells[RISE]) ? 0 : cells[RISE],
                     .yaw_deg = cells[YAW],
                     .pitch_deg = cells[PITCH],
                     .run = cells[RUN] > 0,
                     .jump = cells[JUMP] > 0,
                     .fly = cells[FLY] > 0},
        .swims = !isnan(cells[WATER]),
        .water_m = cells[WATER],
        .is_anchored = cells[ANCHORED] > 0,
        .obstacle = {.foot_m = {cells[OBSTACLE_X], cells[OBSTACLE_Y], cells[OBSTACLE_Z]},
                     .radius_m = cells[OBSTACLE_RADIUS],
                     .height_m = cells[OBSTACLE_HEIGHT]},
        .teleports = !isnan(cells[X]),
        .teleport_m = {cells[X], cells[Y], cells[Z]}};
}

tick_input replay_start(const replay *from, scarp_braking *braking) {
    const double *cells = table_row(&from->rows, 0);
    if (!isnan(cells[LINEAR])) {
        *braking = cells[LINEAR] > 0 ? SCARP_BRAKING_LINEAR : SCARP_BRAKING_EXPONENTIAL;
    }
    return input_of_row(cells);
}

tick_input replay_input_at(replay *from, double time_s) {
    time_s += 1e-6; // Times are written to the microsecond.
    tick_input placed = {0};
    while (from->row + 1 < from->rows.row_count &&
           table_row(&from->rows, from->row + 1)[TIME] <= time_s) {
        tick_input passed = input_of_row(table_row(&from->rows, ++from->row));
        placed = passed.teleports ? passed : placed;
    }
    const double *cells = table_row(&from->rows, from->row);
    tick_input now = input_of_row(cells);
    now.teleports = placed.teleports;
    now.teleport_m = placed.teleport_m;
    if (cells[TIME] > time_s) {
        // The first row has yet to begin.
        now.controls = (scarp_controls){
            .yaw_deg = cells[YAW], .pitch_deg = cells[PITCH], .fly = now.controls.fly};
    }
    return now;
}

bool recorder_open(recorder *opened, const char *path, int world, scarp_error *error) {
    *opened = (recorder){.world = world};
    if (!output_open_log(&opened->log, path, error)) {
        return false;
    }
    for (const table_column *column = REPLAY_COLUMNS; column->name; column++) {
        fprintf(opened->log.file, "%s%c", column->name, column[1].name ? ',' : '\n');
    }
    return true;
}

static void write_row(recorder *into, const character *actor, const tick_input *given) {
    const scarp_controls *now = &given->controls;
    FILE *log = into->log.file;
    fprintf(log, "%.6f,%.13g,%.13g,%.13g,%.13g,%d,%d,%.13g,%d,", character_time_s(actor),
            now->forward, now->strafe, now->yaw_deg, now->pitch_deg, now->run, now->jump, now->rise,
            now->fly);
    if (given->swims) {
        fprintf(log, "%.17g", given->water_m);
    }
    fprintf(log, ",");
    scarp_vec3 teleport_m = given->teleports ? given->teleport_m : actor->player.feet_m;
    if (!given->teleports && into->has_rows) {
        fprintf(log, ",,");
    } else if (isnan(teleport_m.y)) {
        fprintf(log, "%.17g,,%.17g", teleport_m.x, teleport_m.z);
    } else {
        fprintf(log, "%.17g,%.17g,%.17g", teleport_m.x, teleport_m.y, teleport_m.z);
    }
    if (into->has_rows) {
        fprintf(log, ",,");
    } else {
        fprintf(log, ",%d,%d", actor->player.braking == SCARP_BRAKING_LINEAR, REPLAY_VERSION);
    }
    fprintf(log, ",%d", given->is_anchored);
    const scarp_scatter_item *near = &given->obstacle;
    if (near->radius_m > 0) {
        fprintf(log, ",%.17g,%.17g,%.17g,%.17g,%.17g", near->foot_m.x, near->foot_m.y,
                near->foot_m.z, near->radius_m, near->height_m);
    } else {
        fprintf(log, ",,,,,");
    }
    fprintf(log, into->has_rows ? ",\n" : ",%d\n", into->world);
    output_check(&into->log);
    into->last = *given;
    into->last.teleports = false;
    into->has_rows = true;
}

static bool is_same_obstacle(const scarp_scatter_item *a, const scarp_scatter_item *b) {
    return (!(a->radius_m > 0) && !(b->radius_m > 0)) ||
           (a->radius_m == b->radius_m && a->height_m == b->height_m &&
            a->foot_m.x == b->foot_m.x && a->foot_m.y == b->foot_m.y && a->foot_m.z == b->foot_m.z);
}

void recorder_note(recorder *into, const character *actor, tick_input *given) {
    if (!into->log.file) {
        return;
    }
    scarp_controls *now = &given->controls;
    const scarp_controls *last = &into->last.controls;
    double *axes[] = {&now->forward, &now->strafe, &now->rise, &now->yaw_deg, &now->pitch_deg};
    const double before[] = {last->forward, last->strafe, last->rise, last->yaw_deg,
                             last->pitch_deg};
    bool differs = now->run != last->run || now->jump != last->jump || now->fly != last->fly ||
                   given->is_anchored != into->last.is_anchored;
    differs |=
        given->swims != into->last.swims || (given->swims && given->water_m != into->last.water_m);
    differs |= !is_same_obstacle(&given->obstacle, &into->last.obstacle);
    for (int i = 0; i < 5; i++) {
        *axes[i] = round(*axes[i] * 1e4) / 1e4;
        differs |= *axes[i] != before[i];
    }
    if (differs || given->teleports || !into->has_rows) {
        write_row(into, actor, given);
    }
}

bool recorder_close(recorder *opened, const character *actor, scarp_error *error) {
    if (opened->log.file) {
        tick_input last = opened->last;
        write_row(opened, actor, &last);
    }
    return output_close(&opened->log, error);
}
