#include "app/bench/fly.h"

#include "app/bench/flight_control.h"
#include "app/bench/flight_log.h"
#include "app/bench/frame_fences.h"
#include "app/bench/timing.h"
#include "app/bench/visit.h"
#include "app/common/io/output.h"
#include "app/common/scene/path.h"
#include "base/clock.h"
#include "base/status.h"
#include "system/host.h"
#include "system/url.h"
#include "system/usage.h"

#include <SDL_cpuinfo.h>
#include <SDL_timer.h>
#include <math.h>
#include <stdlib.h>

/// The control runs after a frame if this much time has passed, so it takes about 3% of a flight.
#define CONTROL_PERIOD_MS 16.0

typedef struct flight_run {
    const fly_settings *settings;
    const invocation *call;
    scene world;
    table path;
    flight_log log;
    frame_record *frames; ///< In the log, of the repeat under way.
    frame_fences fences;
    int placed_row;
} flight_run;

static void show_progress(const flight_run *flight, const char *task, int done, int count) {
    flight->call->reporter.progress(flight->call->reporter.user, task, (double)done / count);
}

/// A view that is drawn again stays as it is, so that a visit does not paint it twice.
static bool place_row(flight_run *flight, int row, frame_record *frame, scarp_error *error) {
    const fly_settings *settings = flight->settings;
    frame->path_s = path_place_camera(&flight->path, (size_t)row, &flight->world.view.camera);
    flight->world.look.clock_s = frame->path_s;
    if (settings->path || settings->flight != FLIGHT_VISIT || row == flight->placed_row) {
        return true;
    }
    flight->placed_row = row;
    double share = row / (flight->log.frame_count - 1.0);
    frame->activity = visit_activity(share);
    return visit_act(&flight->world, &settings->scene.drawing, share, error);
}

/// Fills in all of `frame` but its CPU time. Its start is by `clock_ms`.
static bool draw_row(flight_run *flight, int row, bool wait, frame_record *frame,
                     scarp_error *error) {
    frame->start_ms = clock_ms();
    if (!place_row(flight, row, frame, error) ||
        !scene_draw(&flight->world, wait ? FRAME_LOADED : FRAME_LIVE, error)) {
        return false;
    }
    double submitted_ms = clock_ms();
    if (wait) {
        frame_fences_drain(&flight->fences);
    } else {
        frame_fences_end_frame(&flight->fences);
    }
    double end_ms = clock_ms();
    frame->finish_ms = end_ms - submitted_ms;
    frame->frame_ms = end_ms - frame->start_ms;
    frame->stats = scarp_renderer_stats(flight->world.renderer);
    int64_t timed = frame->stats.gpu_frame;
    if (timed > 0 && timed <= flight->log.frame_count) {
        flight->frames[timed - 1].gpu = frame->stats;
    }
    return true;
}

/// Sleeps until a row is due, counting from the end of the first frame.
static void wait_until_due(const flight_run *flight, int row, double zero_ms) {
    const frame_record *first = flight->frames;
    double due_ms = (table_row(&flight->path, (size_t)row)[PATH_T] - first->path_s) * 1e3;
    double early_ms = zero_ms + first->frame_ms + due_ms - clock_ms();
    SDL_Delay((Uint32)fmin(fmax(early_ms, 0), UINT32_MAX));
}

/// Each frame's CPU time starts where the last one's ended, so work between frames counts too. Only
/// the control's time is taken out.
static bool fly_rows(flight_run *flight, const flight_control *control, scarp_error *error) {
    flight_log *log = &flight->log;
    flight->fences.in_flight = flight->settings->in_flight;
    flight->placed_row = 0;
    double zero_ms = clock_ms();
    double control_due_ms = zero_ms;
    double cpu_ms = usage_cpu_ms();
    double thread_ms = usage_thread_cpu_ms();
    for (int row = 0; row < log->frame_count; row++) {
        frame_record *frame = &flight->frames[row];
        if (row > 0 && flight->settings->real_time) {
            wait_until_due(flight, row, zero_ms);
        }
        if (!draw_row(flight, row, row == 0, frame, error)) {
            return false;
        }
        frame->start_ms -= zero_ms;
        frame->cpu_ms = usage_cpu_ms() - cpu_ms;
        cpu_ms += frame->cpu_ms;
        double own_ms = usage_thread_cpu_ms() - thread_ms;
        thread_ms += own_ms;
        frame->other_threads_cpu_ms = fmax(frame->cpu_ms - own_ms, 0);
        if (frame == log->frames) {
            log->first_frame_ms = host_process_age_ms();
        }
        if (row > 0 && clock_ms() >= control_due_ms) {
            frame->control_us = flight_control_us(control);
            control_due_ms = clock_ms() + CONTROL_PERIOD_MS;
            double spent_ms = usage_thread_cpu_ms() - thread_ms;
            thread_ms += spent_ms;
            cpu_ms = fmin(cpu_ms + fmax(spent_ms, frame->control_us / 1e3), usage_cpu_ms());
        }
        show_progress(flight, "flying", row + 1, log->frame_count);
    }
    frame_fences_drain(&flight->fences);
    flight->fences.in_flight = 0;
    GLenum code = glGetError();
    return code == GL_NO_ERROR ||
           failed(error, SCARP_UNSUPPORTED, "the flight raised GL error 0x%04x", code);
}

static bool fly(flight_run *flight, scarp_error *error) {
    flight_control control;
    bool done = flight_control_start(&control, flight->settings->in_flight > 0, error) &&
                fly_rows(flight, &control, error);
    flight_control_stop(&control);
    return done;
}

/// Saves the last frame's depth and the peak memory, then times the loading of the last view.
static bool finish_flight(flight_run *flight, scarp_error *error) {
    flight_log *log = &flight->log;
    if (flight->settings->depth_path &&
        !scene_write_depth(&flight->world, flight->settings->depth_path, error)) {
        return false;
    }
    log->peak_mib = usage_peak_mib();
    frame_record loaded = {0};
    bool done = log->frames[log->frame_count - 1].stats.loaded ||
                draw_row(flight, log->frame_count - 1, true, &loaded, error);
    log->last_load_ms = loaded.frame_ms;
    return done;
}

/// The renderer reads its timers some updates late, so the last frames need a few more.
static bool read_last_timers(flight_run *flight, scarp_error *error) {
    int last = flight->log.frame_count - 1;
    bool done = true;
    for (int i = 0; i < MAX_FRAMES_IN_FLIGHT && done && !flight->frames[last].gpu.gpu_frame; i++) {
        done = draw_row(flight, last, false, &(frame_record){0}, error);
    }
    return done;
}

static bool workers_are_idle(void) {
    enum { NAP_MS = 5 };
    double cpu_ms = usage_cpu_ms();
    SDL_Delay(NAP_MS);
    return usage_cpu_ms() - cpu_ms < 0.1 * NAP_MS;
}

/// Redraws the view until the workers are idle and the caches warm, then times one more frame.
static bool time_still(flight_run *flight, int row, double *cpu_ms, scarp_error *error) {
    enum { MAX_SETTLING_FRAMES = 100 };
    frame_record frame;
    bool done = draw_row(flight, row, true, &frame, error);
    for (int i = 0; i < MAX_SETTLING_FRAMES && done; i++) {
        bool idle = workers_are_idle();
        done = draw_row(flight, row, false, &frame, error);
        if (done && idle && frame.stats.uploaded_bytes == 0) {
            break;
        }
    }
    double start_ms = usage_cpu_ms();
    done = done && draw_row(flight, row, false, &frame, error);
    *cpu_ms = usage_cpu_ms() - start_ms;
    return done;
}

/// Takes the middle view of every `still_every` rows.
static bool time_stills(flight_run *flight, scarp_error *error) {
    flight_log *log = &flight->log;
    int every = SDL_min(flight->settings->still_every, log->frame_count);
    for (int row = every / 2; every > 0 && row < log->frame_count; row += every) {
        if (!time_still(flight, row, &log->still_cpu_ms[log->still_count++], error)) {
            return false;
        }
        show_progress(flight, "redrawing still views", SDL_min(row + every, log->frame_count),
                      log->frame_count);
    }
    return true;
}

static void add_pair(cJSON *object, const char *key, double first, double second) {
    cJSON_AddItemToObject(object, key, cJSON_CreateDoubleArray((double[]){first, second}, 2));
}

/// Reports get shared, so an address loses its key.
static void add_input(cJSON *used, const char *field, const char *path) {
    char name[URL_LIMIT];
    url_redact(path, name, sizeof name);
    cJSON_DeleteItemFromObject(used, field);
    cJSON_AddStringToObject(used, field, name);
}

/// Every option that changes what is drawn, so that `bench compare` can tell two workloads apart.
static void add_scene_settings(cJSON *used, const scene_options *options) {
    const scarp_look *look = &options->drawing.look;
    const scarp_dataset_desc *dataset = &options->reading;
    report_add_options(used, DRAWING_OPTIONS, &options->drawing);
    report_add_options(used, READING_OPTIONS, &options->reading);
    if (dataset->imagery_path) {
        add_input(used, "imagery", dataset->imagery_path);
    }
    cJSON_DeleteItemFromObject(used, "fov"); // Both are there with their units.
    cJSON_DeleteItemFromObject(used, "pixel_error");
    cJSON_AddNumberToObject(used, "time", look->time_h);
    cJSON_AddNumberToObject(used, "sea_level", look->no_sea ? NAN : look->sea_level_m);
    add_pair(used, "wind", look->wind_m_s.x, look->wind_m_s.z);
    add_pair(used, "spacing", dataset->spacing_m.x, dataset->spacing_m.z);
    add_pair(used, "raw_size", (double)dataset->raw_cols, (double)dataset->raw_rows);
    cJSON_AddNumberToObject(used, "height_scale", dataset->height_scale);
    cJSON_AddNumberToObject(used, "nodata", dataset->has_nodata ? dataset->nodata : NAN);
}

static void add_settings(cJSON *report, const flight_run *flight) {
    const fly_settings *settings = flight->settings;
    const drawing_options *drawing = &settings->scene.drawing;
    char seed[24];
    snprintf(seed, sizeof seed, "%llu", (unsigned long long)drawing->seed);
    cJSON *used = cJSON_AddObjectToObject(report, "settings");
    add_input(used, "terrain",
              flight->call->operand_count ? flight->call->operands[0] : PROCEDURAL_TERRAIN);
    cJSON_AddStringToObject(used, "path",
                            settings->path ? settings->path : flight_name(settings->flight));
    cJSON_AddNumberToObject(used, "frames", flight->log.frame_count);
    cJSON_AddBoolToObject(used, "real_time", settings->real_time);
    cJSON_AddNumberToObject(used, "repeats", settings->repeats);
    cJSON_AddNumberToObject(used, "in_flight", settings->in_flight);
    cJSON_AddStringToObject(used, "mesh",
                            flight->log.frames->stats.mesh == SCARP_MESH_GPU ? "gpu" : "cpu");
    cJSON_AddNumberToObject(used, "width_px", drawing->view.width_px);
    cJSON_AddNumberToObject(used, "height_px", drawing->view.height_px);
    cJSON_AddNumberToObject(used, "fov_deg", drawing->view.camera.fov_deg);
    cJSON_AddNumberToObject(used, "pixel_error_px", drawing->view.error_px);
    cJSON_AddStringToObject(used, "seed", seed);
    cJSON_AddBoolToObject(used, "full_shading", drawing->look.shading == SCARP_SHADING_FULL);
    scene_options resolved = settings->scene;
    resolved.drawing.world = flight->world.version;
    add_scene_settings(used, &resolved);
}

static bool save_trace(const flight_log *log, const char *path, scarp_error *error) {
    output out;
    if (!output_open(&out, path, error)) {
        return false;
    }
    flight_log_write_trace(log, out.file);
    return output_close(&out, error);
}

static bool read_path(flight_run *flight, scarp_error *error) {
    const char *path = flight->settings->path;
    if (!table_read(&flight->path, path, PATH_COLUMNS, error)) {
        return false;
    }
    if (flight->path.row_count < 2) {
        return failed(error, SCARP_BAD_INPUT,
                      "%s: a flight needs two rows or more, as the first is not timed", path);
    }
    return true;
}

static bool start_log(flight_log *log, size_t frames, int repeats, scarp_error *error) {
    *log = (flight_log){.frames = calloc(frames * (size_t)repeats, sizeof *log->frames),
                        .still_cpu_ms = calloc(frames, sizeof *log->still_cpu_ms),
                        .frame_count = (int)frames,
                        .repeats = repeats};
    if (!log->frames || !log->still_cpu_ms) {
        return failed(error, SCARP_NO_MEMORY, "out of memory for the times of %zu frames", frames);
    }
    return true;
}

static bool fly_first(flight_run *flight, scarp_error *error) {
    const fly_settings *settings = flight->settings;
    if (!(settings->path || flight_make(&flight->path, settings->flight, settings->frames,
                                        flight->world.terrain, error)) ||
        !start_log(&flight->log, flight->path.row_count, settings->repeats, error)) {
        return false;
    }
    flight->frames = flight->log.frames;
    return fly(flight, error) && finish_flight(flight, error) && read_last_timers(flight, error) &&
           time_stills(flight, error);
}

/// Opens the scene anew, so that no cache is warmer than it was for the first flight.
static bool fly_again(flight_run *flight, scarp_error *error) {
    scene_close(&flight->world);
    flight->frames += flight->log.frame_count;
    return scene_open(&flight->world, &flight->settings->scene, flight->call, NULL, error) &&
           fly(flight, error) && read_last_timers(flight, error);
}

/// The CPU time that other processes have used.
static double others_busy_ms(void) {
    return host_busy_ms() - usage_cpu_ms();
}

static cJSON *measure(flight_run *flight, scarp_error *error) {
    const fly_settings *settings = flight->settings;
    double start_ms = clock_ms();
    double others_ms = others_busy_ms();
    bool done = (!settings->path || read_path(flight, error)) &&
                scene_open(&flight->world, &settings->scene, flight->call, NULL, error) &&
                fly_first(flight, error);
    for (int repeat = 1; repeat < settings->repeats && done; repeat++) {
        done = fly_again(flight, error);
    }
    if (!done) {
        return NULL;
    }
    double share = (others_busy_ms() - others_ms) / (clock_ms() - start_ms) / SDL_GetCPUCount();
    flight->log.busy_share = SDL_clamp(share, 0, 1); // The system counts in ticks.
    cJSON *report = report_begin("fly", true);
    add_settings(report, flight);
    if (!flight_log_summarise(&flight->log, report, error)) {
        cJSON_Delete(report);
        return NULL;
    }
    return report;
}

static void free_flight(flight_run *flight) {
    scene_close(&flight->world);
    free(flight->log.frames);
    free(flight->log.still_cpu_ms);
    table_free(&flight->path);
}

cJSON *fly_measure(const fly_settings *settings, const invocation *call, scarp_error *error) {
    flight_run flight = {.settings = settings, .call = call};
    cJSON *report = measure(&flight, error);
    free_flight(&flight);
    return report;
}

static bool run(const void *options, const invocation *call, scarp_error *error) {
    const fly_settings *settings = options;
    flight_run flight = {.settings = settings, .call = call};
    cJSON *report = measure(&flight, error);
    cJSON *frames = report && (settings->report.csv_path || settings->report.html_path)
                        ? flight_log_frames(&flight.log)
                        : NULL;
    bool done = report &&
                report_publish(&settings->report, report, frames, flight_print_table, error) &&
                (!settings->trace_path || save_trace(&flight.log, settings->trace_path, error));
    cJSON_Delete(frames);
    cJSON_Delete(report);
    free_flight(&flight);
    return done;
}

#define FIELD(name) .offset = offsetof(fly_settings, name)

static const option_row OPTIONS[] = {
    {"flight", FLIGHT_NAMES, "A built-in path", OPTION_CHOICE, FIELD(flight), .preset = "low"},
    {"frames", "N", "Of a built-in path", OPTION_INTEGER, FIELD(frames), .preset = "600", .min = 2,
     .max = TABLE_MAX_ROWS},
    {"path", "PATH.csv", "Draws each row of t,x,y,z,yaw,pitch instead", OPTION_INPUT, FIELD(path)},
    {"real-time", NULL, "Draws no frame before its time, as a display would", OPTION_FLAG,
     FIELD(real_time)},
    {"repeats", "N", "Flies N times, each with a new renderer, to measure the noise",
     OPTION_INTEGER, FIELD(repeats), .preset = "1", .min = 1, .max = TIMING_MAX_REPEATS},
    {"in-flight", "N", "Lets N frames overlap, with fences in place of glFinish", OPTION_INTEGER,
     FIELD(in_flight), .min = 1, .max = MAX_FRAMES_IN_FLIGHT},
    {"still", "N", "Then redraws every Nth view fully loaded, to show what moving costs",
     OPTION_INTEGER, FIELD(still_every), .min = 1, .max = TABLE_MAX_ROWS},
    {"depth", "OUT.pfm", "Writes the depth of the last frame, as it was drawn in flight",
     OPTION_OUTPUT, FIELD(depth_path)},
    {"perfetto", "OUT.json", "Writes a trace of the frames", OPTION_OUTPUT, FIELD(trace_path)},
    {0},
};

const command BENCH_FLY_COMMAND = {
    .name = "bench fly",
    .operands = "[TERRAIN]",
    .summary = "Measures frames along a camera path",
    .details =
        "Only the first frame waits until it is loaded, and it counts toward start-up alone.",
    .example = "scarp bench fly canyon.scarp --flight cruise --still 20 --html flight.html",
    .max_operands = ANY_OPERANDS,
    .settings_bytes = sizeof(fly_settings),
    .groups = {{"Options", OPTIONS, 0},
               {"Output", REPORT_OPTIONS, offsetof(fly_settings, report)},
               SCENE_GROUPS(fly_settings)},
    .run = run,
};
