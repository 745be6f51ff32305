// Tracks and places, in the formats that need no GDAL.
#include "fuzz/fuzz.h"

#include <math.h>
#include <scarp/vectors.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bool is_for_gdal =
        size >= 12 && memcmp(data + 8, ".FIT", 4) != 0 && data[0] != '<' && memchr(data, 0, size);
    scarp_vectors file;
    if (is_for_gdal || scarp_vectors_read(&file, fuzz_file("track", data, size), NULL, NULL)) {
        return 0;
    }
    bool holds = file.vertex_count == 0 || file.vertices[0].starts_line;
    for (int i = 0; i < file.vertex_count; i++) {
        holds &= fabs(file.vertices[i].place.latitude_deg) <= 90;
    }
    for (int i = 0; i < file.point_count; i++) {
        holds &= file.points[i].name[0] && !strchr(file.points[i].name, '\n');
    }
    if (!holds) {
        abort();
    }
    scarp_vectors_free(&file);
    return 0;
}
