// Raw heightmaps. The first two bytes choose the extension and the reading options.
#include "fuzz/dataset_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const NAMES[] = {"input.raw", "input.r8", "input.r16", "input.r32"};
    // GDAL's and stb's decoders are fuzzed by their own projects.
    if (size < 3 || strchr("IM\x89", data[2])) {
        return 0;
    }
    size_t depth = (size_t[]){2, 1, 2, 4}[data[0] & 3];
    scarp_dataset_desc desc = {.big_endian = data[0] & 4,
                               .flip_rows = data[0] & 8,
                               .has_nodata = data[0] & 16,
                               .height_scale = data[0] & 32 ? -0.25 : 0,
                               .spacing_m = {data[0] & 64 ? 30 : 0, 0},
                               .raw_cols = data[1],
                               .raw_rows =
                                   data[1] ? (int64_t)((size - 3) / depth / data[1] + 1) : 0};
    fuzz_dataset(fuzz_file(NAMES[data[0] & 3], data + 2, size - 2), desc);
    return 0;
}
