#include "app/bench/stream_limits.h"

#include "app/bench/stream_levels.h"
#include "app/bench/stream_sweep.h"
#include "app/bench/timing.h"
#include "base/clock.h"
#include "base/status.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/// The first tries fault the pages in, and fill each segment of a ring once.
enum { SIDE = 2048, BYTES = SIDE * SIDE * 4, TRIES = 6 };

static double gb_s_since(double start_ms) {
    return BYTES / (clock_ms() - start_ms) / 1e6;
}

/// Returns 0 if there is no memory.
static double copy_gb_s(void) {
    void *(*volatile copy)(void *, const void *, size_t) = memcpy; // So that it is not elided.
    unsigned char *memory = calloc(2, BYTES);
    double best = 0;
    for (size_t i = 0; memory && i < TRIES; i++) {
        double start_ms = clock_ms();
        copy(memory + i % 2 * BYTES, memory + (1 - i % 2) * BYTES, BYTES);
        best = fmax(best, gb_s_since(start_ms));
    }
    free(memory);
    return best;
}

/// Replaces a whole texture, through to glFinish. Returns 0 if the driver cannot.
static double upload_gb_s(scarp_upload_method method) {
    stream_case config = {.method = method,
                          .format = FORMAT_R32F,
                          .motion = MOTION_TELEPORT,
                          .size_texels = SIDE,
                          .multiple_texels = SIDE,
                          .levels = 1};
    stream_levels levels;
    scarp_status status = stream_levels_init(&levels, &config, 0, 1, &(scarp_error){0});
    double best = 0;
    for (int i = 0; status == SCARP_OK && i < TRIES; i++) {
        double start_ms = clock_ms();
        start_ms += stream_levels_step(&levels, WORK_BOTH).produce_ms;
        glFinish();
        best = fmax(best, gb_s_since(start_ms));
    }
    stream_levels_free(&levels);
    return best;
}

bool stream_add_limits(cJSON *report, scarp_error *error) {
    static const scarp_upload_method methods[] = {SCARP_UPLOAD_DIRECT, SCARP_UPLOAD_ORPHAN,
                                                  SCARP_UPLOAD_RING, SCARP_UPLOAD_MAPPED};
    double copy = copy_gb_s();
    double upload = 0;
    scarp_upload_method fastest = SCARP_UPLOAD_DIRECT;
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        double gb_s = upload_gb_s(methods[i]);
        fastest = gb_s > upload ? methods[i] : fastest;
        upload = fmax(upload, gb_s);
    }
    if (copy == 0 || upload == 0) {
        return failed(error, SCARP_NO_MEMORY, "out of memory for a copy or an upload of %d MiB",
                      BYTES >> 20);
    }
    cJSON *limits = cJSON_AddObjectToObject(report, "limits");
    cJSON_AddNumberToObject(limits, "bytes", BYTES);
    cJSON_AddNumberToObject(limits, "copy_gb_s", timing_rounded(copy));
    cJSON_AddNumberToObject(limits, "upload_gb_s", timing_rounded(upload));
    cJSON_AddStringToObject(limits, "upload_method", sweep_method_name(fastest));
    for (cJSON *result = report_find(report, "results")->child; result; result = result->next) {
        double gb_s = report_number(result, "gb_s");
        cJSON_AddNumberToObject(result, "share_of_copy", timing_rounded(gb_s / copy));
        cJSON_AddNumberToObject(result, "share_of_upload", timing_rounded(gb_s / upload));
    }
    return true;
}
