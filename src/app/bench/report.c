#include "app/bench/report.h"

#include "app/bench/report_formats.h"
#include "app/common/gl/context.h"
#include "app/common/io/console.h"
#include "app/common/io/output.h"
#include "app/common/io/utf8.h"
#include "system/host.h"

#include <SDL_cpuinfo.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

#ifdef __OPTIMIZE__
#define OPTIMISATION "optimised"
#else
#define OPTIMISATION "not optimised"
#endif

#define FIELD(name) .offset = offsetof(report_options, name)

const option_row REPORT_OPTIONS[] = {
    {"json", NULL, "Prints JSON in place of the table", OPTION_FLAG, FIELD(json)},
    {"csv", "OUT.csv", "Also writes a line for each result, or each frame of a flight",
     OPTION_OUTPUT, FIELD(csv_path)},
    {"html", "OUT.html", "Also writes a page with plots", OPTION_OUTPUT, FIELD(html_path)},
    {0},
};

static void *allocate_or_end(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory) {
        fputs("scarp: out of memory for the report\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static void add_gl_string(cJSON *machine, const char *key, GLenum name) {
    const char *text = (const char *)glGetString(name);
    cJSON_AddStringToObject(machine, key, text ? text : "unknown");
}

cJSON *report_begin(const char *benchmark, bool with_gl) {
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = allocate_or_end, .free_fn = free});
    cJSON *report = cJSON_CreateObject();
    cJSON_AddStringToObject(report, "benchmark", benchmark);
    cJSON_AddNumberToObject(report, "version", REPORT_VERSION);

    cJSON *machine = cJSON_AddObjectToObject(report, "machine");
    if (with_gl) {
        add_gl_string(machine, "gl_renderer", GL_RENDERER);
        add_gl_string(machine, "gl_vendor", GL_VENDOR);
        add_gl_string(machine, "gl_driver", GL_VERSION);
    }
    if (with_gl && context_is_software()) {
        cJSON_AddStringToObject(
            report, "warning",
            "This driver draws on the CPU, so its figures say nothing of a GPU; see 'scarp gpus'.");
    }
    char name[256];
    host_cpu_name(name, sizeof name);
    cJSON_AddStringToObject(machine, "cpu", name);
    cJSON_AddNumberToObject(machine, "cpu_threads", SDL_GetCPUCount());
    host_system_name(name, sizeof name);
    cJSON_AddStringToObject(machine, "system", name);
    cJSON_AddStringToObject(machine, "build",
                            "scarp " SCARP_VERSION ", " COMPILER ", " OPTIMISATION);
    cJSON_AddArrayToObject(report, "unsupported");
    return report;
}

static cJSON *choice_value(const option_row *row, int choice) {
    int length = 0;
    const char *start = options_choice_word(row, choice, &length);
    char word[32];
    snprintf(word, sizeof word, "%.*s", length, start);
    return cJSON_CreateString(word);
}

static cJSON *option_value(const option_row *row, const void *field) {
    switch (row->type) {
    case OPTION_FLAG:
        return cJSON_CreateBool(*(const bool *)field);
    case OPTION_NUMBER:
        return cJSON_CreateNumber(*(const double *)field);
    case OPTION_INTEGER:
        return cJSON_CreateNumber(*(const int *)field);
    case OPTION_CHOICE:
        return choice_value(row, *(const int *)field);
    case OPTION_TEXT:
    case OPTION_INPUT:
        return cJSON_CreateString(*(const char *const *)field ? *(const char *const *)field : "");
    default:
        return NULL;
    }
}

void report_add_options(cJSON *settings, const option_row *rows, const void *values) {
    for (const option_row *row = rows; row->name; row++) {
        char key[32];
        snprintf(key, sizeof key, "%s", row->name);
        for (char *dash = key; (dash = strchr(dash, '-'));) {
            *dash = '_';
        }
        if (!cJSON_HasObjectItem(settings, key)) {
            cJSON_AddItemToObject(settings, key,
                                  option_value(row, (const char *)values + row->offset));
        }
    }
}

void report_add_unsupported(cJSON *report, const char *name, const char *reason) {
    cJSON *list = cJSON_GetObjectItemCaseSensitive(report, "unsupported");
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "name", name);
    cJSON_AddStringToObject(entry, "reason", reason);
    for (const cJSON *known = list->child; known; known = known->next) {
        if (cJSON_Compare(known, entry, true)) {
            cJSON_Delete(entry);
            return;
        }
    }
    cJSON_AddItemToArray(list, entry);
}

void report_append(char *text, size_t size, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

const cJSON *report_find(const cJSON *object, const char *path) {
    while (object && *path) {
        char key[64];
        size_t length = strcspn(path, ".");
        snprintf(key, sizeof key, "%.*s", (int)length, path);
        object = cJSON_GetObjectItemCaseSensitive(object, key);
        path += length + (path[length] == '.');
    }
    return object;
}

double report_number(const cJSON *object, const char *path) {
    return cJSON_GetNumberValue(report_find(object, path));
}

const char *report_text(const cJSON *object, const char *path) {
    const char *text = cJSON_GetStringValue(report_find(object, path));
    return text ? text : "";
}

void report_print_heading(const cJSON *report) {
    puts(report_text(report, "verdict"));
    if (report_find(report, "warning")) {
        puts(report_text(report, "warning"));
    }
    for (const cJSON *lack = report_find(report, "unsupported")->child; lack; lack = lack->next) {
        printf("Not measured: %s (%s).\n", report_text(lack, "name"), report_text(lack, "reason"));
    }
    putchar('\n');
    const cJSON *machine = report_find(report, "machine");
    if (report_find(machine, "gl_renderer")) {
        printf("%s; OpenGL %s\n", report_text(machine, "gl_renderer"),
               report_text(machine, "gl_driver"));
    }
    printf("%s, %.0f threads; %s; %s\n", report_text(machine, "cpu"),
           report_number(machine, "cpu_threads"), report_text(machine, "system"),
           report_text(machine, "build"));
}

void report_print_cell(double value, int width, int decimals, const char *unit) {
    if (isfinite(value)) {
        printf("%*.*f%s", width - (int)strlen(unit), decimals, value, unit);
    } else {
        printf("%*s", width, "-");
    }
}

static bool save_csv(const char *path, const cJSON *report, const cJSON *rows, scarp_error *error) {
    output out;
    if (!output_open(&out, path, error)) {
        return false;
    }
    report_write_csv(out.file, report, rows);
    return output_close(&out, error);
}

static bool save_html(const char *path, cJSON *report, cJSON *frames, scarp_error *error) {
    output out;
    if (!output_open(&out, path, error)) {
        return false;
    }
    cJSON_AddItemReferenceToObject(report, "frames", frames);
    report_write_html(out.file, report);
    cJSON_DeleteItemFromObjectCaseSensitive(report, "frames");
    return output_close(&out, error);
}

bool report_publish(const report_options *options, cJSON *report, cJSON *frames,
                    void (*print_table)(const cJSON *report), scarp_error *error) {
    if (options->json) {
        char *text = cJSON_Print(report);
        for (const char *each = text; *each;) {
            utf8_copy_next(&each, stdout);
        }
        putchar('\n');
        cJSON_free(text);
        if (report_find(report, "warning")) {
            console_print(report_text(report, "warning"));
        }
    } else {
        print_table(report);
    }
    const cJSON *rows = frames ? frames : report_find(report, "results");
    bool csv_saved = !options->csv_path || save_csv(options->csv_path, report, rows, error);
    bool html_saved = !options->html_path || save_html(options->html_path, report, frames, error);
    return csv_saved && html_saved;
}
