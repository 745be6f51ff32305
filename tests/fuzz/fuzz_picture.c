// What Scarp itself parses of a picture: its chunks, its size and its world file. The input is the
// world file, a zero byte, and the picture.
#include "dataset/import/georeference.h"
#include "fuzz/dataset_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *zero = memchr(data, 0, size);
    size_t left = zero ? size - (size_t)(zero + 1 - data) : 0;
    if (left < 8 ||
        (memcmp(zero + 1, PNG_MAGIC, 8) != 0 && memcmp(zero + 1, "\xff\xd8\xff", 3) != 0)) {
        return 0;
    }
    fuzz_file("input.wld", data, (size_t)(zero - data));
    raster grid;
    const scarp_dataset_desc desc = {.height_scale = 1, .spacing_m = {zero == data, 0}};
    const char *path = fuzz_file("input.png", zero + 1, left);
    if (raster_open(&grid, path, &desc, RASTER_HEADER, NULL) == SCARP_OK && grid.georef.known) {
        georeference_resolve(&grid, &desc, &(terrain_metadata){0}, NULL);
    }
    raster_close(&grid);
    return 0;
}
