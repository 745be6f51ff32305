// Grids of XYZ points.
#include "fuzz/dataset_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = fuzz_file("input.xyz", data, size);
    if (fuzz_format(path, xyz_open)) {
        fuzz_dataset(path, (scarp_dataset_desc){0});
    }
    return 0;
}
