// ESRI ASCII grids.
#include "fuzz/dataset_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = fuzz_file("input.asc", data, size);
    if (fuzz_format(path, esri_ascii_open)) {
        fuzz_dataset(path, (scarp_dataset_desc){0});
    }
    return 0;
}
