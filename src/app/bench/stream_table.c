#include "app/bench/stream_table.h"

#include "app/bench/timing.h"
#include "base/status.h"

#include <string.h>

enum { NAME_BYTES = 128 };

void stream_describe(const cJSON *result, char *text, size_t capacity) {
    double levels = report_number(result, "levels");
    snprintf(text, capacity, "%.0f %s, %.0f level%s, multiple %.0f, %s, speed %.0f",
             report_number(result, "size"), report_text(result, "format"), levels,
             levels == 1 ? "" : "s", report_number(result, "multiple_texels"),
             report_text(result, "motion"), report_number(result, "speed_texels"));
}

bool stream_check(const cJSON *report, scarp_error *error) {
    for (const cJSON *result = report_find(report, "results")->child; result;
         result = result->next) {
        char name[128];
        stream_describe(result, name, sizeof name);
        const char *method = report_text(result, "method");
        double wrong = report_number(result, "wrong_texels");
        double sent = report_number(result, "bytes_per_frame");
        double needed = report_number(result, "new_bytes_per_frame");
        if (wrong != 0) {
            fail(error, SCARP_BAD_INPUT, "%s left %.0f wrong texels at %s", method, wrong, name);
            return false;
        }
        if (sent != needed && strcmp(method, "full") != 0) {
            fail(error, SCARP_BAD_INPUT, "%s sent %.10g bytes a frame for %.10g new ones at %s",
                 method, sent, needed, name);
            return false;
        }
    }
    return true;
}

/// The first result that is not of the same case as `first`, or NULL.
static const cJSON *next_case(const cJSON *first) {
    char name[NAME_BYTES];
    stream_describe(first, name, sizeof name);
    for (const cJSON *result = first->next; result; result = result->next) {
        char other[NAME_BYTES];
        stream_describe(result, other, sizeof other);
        if (strcmp(name, other) != 0) {
            return result;
        }
    }
    return NULL;
}

static const cJSON *full_of(const cJSON *first) {
    for (const cJSON *result = first, *end = next_case(first); result && result != end;
         result = result->next) {
        if (strcmp(report_text(result, "method"), "full") == 0) {
            return result;
        }
    }
    return NULL;
}

static timing times_of(const cJSON *result, const char *name) {
    timing times;
    timing_from_json(result, name, &times);
    return times;
}

static double mean_us(const cJSON *result, const char *name) {
    return times_of(result, name).value.of[STAT_MEAN];
}

static bool is_clearly_faster(const cJSON *result, const cJSON *other, const char *name) {
    timing mine = times_of(result, name);
    timing theirs = times_of(other, name);
    return timing_is_below(&mine, &theirs, STAT_MEAN);
}

/// The case's fastest result by one clock, leaving out `except`.
static const cJSON *fastest(const cJSON *first, const char *name, const cJSON *except) {
    const cJSON *best = NULL;
    for (const cJSON *result = first, *end = next_case(first); result && result != end;
         result = result->next) {
        if (result != except && (!best || mean_us(result, name) < mean_us(best, name))) {
            best = result;
        }
    }
    return best;
}

static void write_verdict(const cJSON *first, char *text, size_t capacity) {
    const cJSON *best = fastest(first, "upload_us", NULL);
    const cJSON *second = fastest(first, "upload_us", best);
    const cJSON *best_frame = fastest(first, "frame_us", NULL);
    const cJSON *full = full_of(first);
    char name[NAME_BYTES];
    char gain[64] = "";
    char caveat[64] = "";
    stream_describe(first, name, sizeof name);
    if (full && full != best) {
        snprintf(gain, sizeof gain, ", %.1f times faster than full",
                 mean_us(full, "upload_us") / mean_us(best, "upload_us"));
    }
    // A method can look quick only because the driver does its work later.
    if (is_clearly_faster(best_frame, best, "frame_us")) {
        snprintf(caveat, sizeof caveat, "; but whole frames are faster with %s",
                 report_text(best_frame, "method"));
    } else if (second && !is_clearly_faster(best, second, "upload_us")) {
        snprintf(caveat, sizeof caveat, "; %s is within the noise", report_text(second, "method"));
    }
    snprintf(text, capacity, "%s: %s, at %.1f us a frame%s%s (%s).",
             second ? "Fastest upload" : "Upload", report_text(best, "method"),
             mean_us(best, "upload_us"), gain, caveat, name);
}

void stream_add_verdict(cJSON *report) {
    const cJSON *first = report_find(report, "results")->child;
    while (report_number(first, "new_bytes_per_frame") == 0 && next_case(first)) {
        first = next_case(first);
    }
    scarp_error error;
    char verdict[sizeof error.message + 16];
    if (stream_check(report, &error)) {
        write_verdict(first, verdict, sizeof verdict);
    } else {
        snprintf(verdict, sizeof verdict, "FAILED: %s.", error.message);
    }
    cJSON_AddStringToObject(report, "verdict", verdict);
}

static void print_result(const cJSON *result, const cJSON *full) {
    timing upload = times_of(result, "upload_us");
    char gain[16] = "";
    if (full && full != result && report_number(result, "bytes_per_frame") > 0) {
        snprintf(gain, sizeof gain, "%.1fx",
                 mean_us(full, "upload_us") / upload.value.of[STAT_MEAN]);
    }
    printf("  %-7s%9.1f%6.0f%%%9.1f%9.1f%9s%9.1f%9.1f%8.2f%11.0f%7.0f\n",
           report_text(result, "method"), upload.value.of[STAT_MEAN],
           100 * timing_spread(&upload, STAT_MEAN), upload.value.of[STAT_P50],
           upload.value.of[STAT_P99], gain, mean_us(result, "frame_us"), mean_us(result, "gpu_us"),
           mean_us(result, "bounds_us"), report_number(result, "bytes_per_frame"),
           report_number(result, "wrong_texels"));
}

void stream_print_table(const cJSON *report) {
    report_print_machine(report);
    printf("Microseconds a frame: the median of %.0f repeats of %.0f frames, with overlap %s.\n\n",
           report_number(report, "settings.repeats"), report_number(report, "settings.frames"),
           cJSON_IsTrue(report_find(report, "settings.overlap")) ? "on" : "off");
    printf("  %-7s%9s%7s%9s%9s%9s%9s%9s%8s%11s%7s\n", "method", "upload", "+-", "p50", "p99",
           "vs full", "frame", "GPU", "bounds", "bytes", "wrong");
    for (const cJSON *result = report_find(report, "results")->child; result;) {
        char name[NAME_BYTES];
        stream_describe(result, name, sizeof name);
        puts(name);
        const cJSON *full = full_of(result);
        for (const cJSON *end = next_case(result); result != end; result = result->next) {
            print_result(result, full);
        }
    }
    report_print_verdict(report);
}
