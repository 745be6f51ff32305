#include "app/bench/report_formats.h"

#include "app/common/io/utf8.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/// The files in page/, joined at build time.
extern const unsigned char report_page[];

static void write_quoted(FILE *out, const char *text) {
    fputc('"', out);
    for (; *text; text++) {
        fprintf(out, *text == '"' ? "%c\"" : "%c", *text);
    }
    fputc('"', out);
}

typedef struct csv_line {
    FILE *out;
    bool is_header;
    int cells;
} csv_line;

/// The only arrays within a row are pairs of a low and a high value.
static void write_cells(csv_line *line, const cJSON *parent, const char *prefix) {
    for (const cJSON *item = parent ? parent->child : NULL; item; item = item->next) {
        char name[128];
        const char *end = item->next ? "low" : "high";
        snprintf(name, sizeof name, "%s%s%s", prefix, *prefix ? "_" : "",
                 item->string ? item->string : end);
        if (item->child) {
            write_cells(line, item, name);
            continue;
        }
        fputs(line->cells++ ? "," : "", line->out);
        if (line->is_header) {
            fputs(name, line->out);
        } else if (cJSON_IsString(item)) {
            write_quoted(line->out, item->valuestring);
        } else if (!cJSON_IsNumber(item) || isfinite(item->valuedouble)) {
            fprintf(line->out, "%.15g",
                    cJSON_IsNumber(item) ? item->valuedouble : cJSON_IsTrue(item));
        }
    }
}

static void write_line(csv_line line, const cJSON *report, const cJSON *row) {
    write_cells(&line, row, "");
    write_cells(&line, cJSON_GetObjectItemCaseSensitive(report, "machine"), "");
    fputc('\n', line.out);
}

void report_write_csv(FILE *out, const cJSON *report, const cJSON *rows) {
    write_line((csv_line){.out = out, .is_header = true}, report, rows->child);
    for (const cJSON *row = rows->child; row; row = row->next) {
        write_line((csv_line){.out = out}, report, row);
    }
}

void report_write_html(FILE *out, const cJSON *report) {
    static const char slot[] = "/* report.json */";
    const char *page = (const char *)report_page;
    const char *at = strstr(page, slot);
    fwrite(page, 1, (size_t)(at - page), out);

    // With no "<" in it, no name can end the script element that holds the JSON.
    char *json = cJSON_PrintUnformatted(report);
    for (const char *each = json; *each;) {
        if (*each == '<') {
            fputs("\\u003c", out);
            each++;
        } else {
            utf8_copy_next(&each, out);
        }
    }
    cJSON_free(json);
    fputs(at + strlen(slot), out);
}
