// What Scarp itself parses of a picture: its chunks and its size.
#include "fuzz/dataset_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 8 || (memcmp(data, PNG_MAGIC, 8) != 0 && memcmp(data, "\xff\xd8\xff", 3) != 0)) {
        return 0;
    }
    raster grid;
    raster_open(&grid, fuzz_file("input.png", data, size), &(scarp_dataset_desc){0}, RASTER_HEADER,
                NULL);
    raster_close(&grid);
    return 0;
}
