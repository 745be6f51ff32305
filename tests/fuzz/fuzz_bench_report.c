// The reports that `bench compare` reads. A zero byte splits the input into two of them.
#include "app/bench/compare.h"
#include "fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *split = memchr(data, 0, size);
    size_t skipped = split ? (size_t)(split + 1 - data) : 0;
    cJSON *before = compare_load(fuzz_file("before.json", data, size), NULL);
    cJSON *after = compare_load(fuzz_file("after.json", data + skipped, size - skipped), NULL);
    if (before && after) {
        comparison found;
        compare_reports(before, after, 0.1, stdout, &found, NULL);
        if (!split && (found.compared == 0 || found.worse + found.better + found.unmatched > 0)) {
            abort(); // A report differs from itself.
        }
    }
    cJSON_Delete(before);
    cJSON_Delete(after);
    return 0;
}
