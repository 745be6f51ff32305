// What `bench fly` records, and the reports that are made of it.
#pragma once

#include "app/bench/report.h"

#include <scarp/renderer.h>

typedef struct frame_record {
    double path_s;               ///< The row's time.
    double start_ms;             ///< Since the first frame began.
    double frame_ms;             ///< Wall time, through the wait for the GPU.
    double cpu_ms;               ///< Of all threads, since the frame before ended.
    double other_threads_cpu_ms; ///< The part of that which the workers and the driver took.
    double finish_ms;
    double control_us;    ///< 0 unless the control ran after this frame.
    const char *activity; ///< Of a visit, or NULL.
    scarp_stats stats;
    scarp_stats gpu; ///< Of the later frame that read this one's GPU timers; zeros if none did.
} frame_record;

typedef struct flight_log {
    /// `frame_count` for each repeat. A repeat's first waits until it is loaded, and counts in no
    /// statistic. What is not a statistic is of the first repeat.
    frame_record *frames;
    int frame_count, repeats;
    double first_frame_ms, peak_mib;
    double busy_share;   ///< Of all cores, by other processes; NaN if it is not known.
    double last_load_ms; ///< What the last view still needed to become sharp.
    double *still_cpu_ms;
    int still_count;
} flight_log;

/// Adds the flight's figures to a report. Fails only for lack of memory.
bool flight_log_summarise(const flight_log *log, cJSON *report, scarp_error *error);

/// An array with an object for each frame.
cJSON *flight_log_frames(const flight_log *log);

void flight_print_table(const cJSON *report);

/// Writes the frames in the Trace Event format, which Perfetto opens.
void flight_log_write_trace(const flight_log *log, FILE *out);
