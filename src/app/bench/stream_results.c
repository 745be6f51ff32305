#include "app/bench/stream_results.h"

#include "base/status.h"

#include <string.h>

void stream_describe(const cJSON *result, char *text, size_t capacity) {
    double levels = report_number(result, "levels");
    // Reports of 0.1.0 name no storage and no tiles, and must match those that name the defaults.
    const char *storage = report_text(result, "storage");
    storage = strcmp(storage, "mutable") == 0 ? "" : storage;
    snprintf(text, capacity, "%.0f %s%s%s, %.0f level%s, %s %.0f, %s, speed %.0f",
             report_number(result, "size"), report_text(result, "format"), *storage ? " " : "",
             storage, levels, levels == 1 ? "" : "s",
             report_number(result, "tile_texels") > 0 ? "tiles of" : "multiple",
             report_number(result, "multiple_texels"), report_text(result, "motion"),
             report_number(result, "speed_texels"));
}

const cJSON *stream_next_case(const cJSON *first) {
    char name[STREAM_NAME_BYTES];
    stream_describe(first, name, sizeof name);
    for (const cJSON *result = first->next; result; result = result->next) {
        char other[STREAM_NAME_BYTES];
        stream_describe(result, other, sizeof other);
        if (strcmp(name, other) != 0) {
            return result;
        }
    }
    return NULL;
}

bool stream_check(const cJSON *report, scarp_error *error) {
    for (const cJSON *result = report_find(report, "results")->child; result;
         result = result->next) {
        char name[STREAM_NAME_BYTES];
        stream_describe(result, name, sizeof name);
        const char *method = report_text(result, "method");
        double wrong = report_number(result, "wrong_texels");
        double sent = report_number(result, "bytes_per_frame");
        double needed = report_number(result, "new_bytes_per_frame");
        if (wrong != 0) {
            return failed(error, SCARP_BAD_INPUT, "%s left %.0f wrong texels at %s", method, wrong,
                          name);
        }
        if (sent != needed && strcmp(method, "full") != 0) {
            return failed(error, SCARP_BAD_INPUT,
                          "%s sent %.10g bytes a frame for %.10g new ones at %s", method, sent,
                          needed, name);
        }
    }
    return true;
}
