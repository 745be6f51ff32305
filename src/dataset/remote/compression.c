#include "dataset/remote/compression.h"

#include "base/box.h"
#include "dataset/remote/http_response.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

/// A little more than deflate can achieve.
enum { EXPANSION_LIMIT = 1100 };

static bool is_gzip(const uint8_t *bytes, size_t size) {
    return size > 3 && memcmp(bytes, "\x1f\x8b\x08", 3) == 0;
}

bool is_compressed(const uint8_t *bytes, size_t size) {
    return is_gzip(bytes, size) || (size > 4 && memcmp(bytes, "\x28\xb5\x2f\xfd", 4) == 0);
}

/// `size` is the room in `out`, and then what was written there.
static bool expand(uint8_t *in, size_t count, uint8_t *out, size_t *size) {
    if (!is_gzip(in, count)) {
        *size = ZSTD_decompress(out, *size, in, count);
        return !ZSTD_isError(*size);
    }
    z_stream stream = {
        .next_in = in, .avail_in = (uInt)count, .next_out = out, .avail_out = (uInt)*size};
    bool done =
        inflateInit2(&stream, 16 + MAX_WBITS) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
    *size = stream.total_out;
    inflateEnd(&stream);
    return done;
}

bool decompress(uint8_t **bytes, size_t *size) {
    size_t room = (size_t)min_i64(EXPANSION_LIMIT * (int64_t)(*size + 1), HTTP_BODY_LIMIT);
    uint8_t *content = malloc(room);
    if (!content || !expand(*bytes, *size, content, &room)) {
        free(content);
        return false;
    }
    free(*bytes);
    *bytes = content;
    *size = room;
    return true;
}
