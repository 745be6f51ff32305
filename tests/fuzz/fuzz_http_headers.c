#include "dataset/remote/http_response.h"
#include "fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const int64_t now_s = 1800000000;
    http_headers headers = {0};
    for (size_t start = 0, at = 0; at < size; at++) {
        if (data[at] == '\n' || at + 1 == size) {
            http_headers_add(&headers, (const char *)data + start, at + 1 - start, now_s);
            start = at + 1;
        }
    }
    http_headers_lifetime_s(&headers, now_s);
    // A validator is sent back, and must not start another header.
    if (headers.retry_after_s < 0 || headers.total_bytes < 0 || strpbrk(headers.etag, "\r\n") ||
        strpbrk(headers.last_modified, "\r\n")) {
        abort();
    }
    return 0;
}
