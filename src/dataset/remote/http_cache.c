#include "dataset/remote/http_cache.h"

#include "base/box.h"
#include "dataset/remote/url_echoes.h"
#include "system/atomic_file.h"
#include "system/byte_cursor.h"
#include "system/eviction.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <zlib.h>

enum { DEFAULT_LIMIT_MIB = 1024, EVICTIONS_PER_LIMIT = 32 };

/// What follows the body in a file, before a CRC-32 of both.
enum { RECORD_BYTES = 29 + 2 * HTTP_VALIDATOR_LIMIT, TAIL_BYTES = RECORD_BYTES + 4 };

static bool entry_path(uint64_t name, bool to_write, char path[PATH_LIMIT]) {
    char file[40];
    snprintf(file, sizeof file, "tiles/%016" PRIx64 ".http", name);
    return cache_path(file, to_write, path);
}

static void move_record(byte_cursor *cursor, http_headers *headers, int64_t *fresh_until_s,
                        bool *has_echoes) {
    uint8_t flags = (uint8_t)(headers->must_revalidate | *has_echoes << 1);
    CURSOR_FIELD(cursor, *fresh_until_s);
    CURSOR_FIELD(cursor, headers->status);
    CURSOR_FIELD(cursor, headers->first_byte);
    CURSOR_FIELD(cursor, headers->total_bytes);
    CURSOR_FIELD(cursor, flags);
    CURSOR_FIELD(cursor, headers->etag);
    CURSOR_FIELD(cursor, headers->last_modified);
    headers->must_revalidate = flags & 1;
    *has_echoes = flags & 2;
    headers->etag[HTTP_VALIDATOR_LIMIT - 1] = headers->last_modified[HTTP_VALIDATOR_LIMIT - 1] = 0;
}

static uint32_t checksum(const http_response *response, const uint8_t *record) {
    return (uint32_t)crc32(crc32(0, response->body, (uInt)response->size), record, RECORD_BYTES);
}

bool http_cache_load(uint64_t name, const char *url, http_response *response, bool *is_fresh) {
    char path[PATH_LIMIT];
    input_file file = {0};
    *response = (http_response){0};
    bool found = entry_path(name, false, path) && input_file_open(&file, path, NULL) == SCARP_OK &&
                 file.size_bytes >= TAIL_BYTES && file.size_bytes <= HTTP_BODY_LIMIT + TAIL_BYTES &&
                 input_file_load(&file, &response->body, NULL) == SCARP_OK;
    if (found) {
        descriptor_touch(file.descriptor, 0); // For the order of eviction.
        response->size = (size_t)file.size_bytes - TAIL_BYTES;
        byte_cursor cursor = cursor_to_read(response->body + response->size, TAIL_BYTES);
        int64_t fresh_until_s = 0;
        uint32_t sum = 0;
        bool has_echoes = false;
        move_record(&cursor, &response->headers, &fresh_until_s, &has_echoes);
        CURSOR_FIELD(&cursor, sum);
        found = sum == checksum(response, response->body + response->size);
        if (found && has_echoes) {
            url_echoes_restore(url, response->body, response->size);
        }
        *is_fresh = time(NULL) < fresh_until_s;
    }
    input_file_close(&file);
    if (!found) {
        free(response->body);
        *response = (http_response){0};
    }
    return found;
}

static int64_t limit_bytes(void) {
    const char *given = getenv("SCARP_TILE_CACHE_MIB");
    char *end = NULL;
    int64_t mib = given ? strtoll(given, &end, 10) : 0;
    return (end != given ? clamp_i64(mib, 0, INT32_MAX) : DEFAULT_LIMIT_MIB) << 20;
}

void http_cache_store(http_cache *cache, uint64_t name, const char *url, http_response *response) {
    char path[PATH_LIMIT];
    atomic_file file;
    if (response->headers.no_store || limit_bytes() == 0) {
        http_cache_remove(name);
        return;
    }
    if (!entry_path(name, true, path) || atomic_file_begin(&file, path, NULL) != SCARP_OK) {
        return;
    }
    uint8_t tail[TAIL_BYTES];
    byte_cursor cursor = cursor_to_write(tail, sizeof tail);
    http_headers headers = response->headers;
    int64_t now_s = time(NULL);
    bool has_echoes = url_echoes_hide(url, response->body, response->size);
    move_record(&cursor, &headers, &(int64_t){now_s + http_headers_lifetime_s(&headers, now_s)},
                &has_echoes);
    uint32_t sum = checksum(response, tail);
    CURSOR_FIELD(&cursor, sum);
    scarp_status status = atomic_file_append(&file, response->body, response->size, NULL);
    if (has_echoes) {
        url_echoes_restore(url, response->body, response->size);
    }
    status = status == SCARP_OK ? atomic_file_append(&file, tail, sizeof tail, NULL) : status;
    atomic_file_end(&file, status, NULL);

    // Evicting lists the whole folder, so it leaves room for what is stored until the next time.
    int64_t room_bytes = limit_bytes() / EVICTIONS_PER_LIMIT;
    int64_t stored_bytes = (int64_t)response->size + TAIL_BYTES;
    if (atomic_fetch_sub(&cache->bytes_until_eviction, stored_bytes) < stored_bytes) {
        cache->bytes_until_eviction = room_bytes;
        evict_beside(path, "http", limit_bytes() - room_bytes);
    }
}

void http_cache_remove(uint64_t name) {
    char path[PATH_LIMIT];
    if (entry_path(name, false, path)) {
        path_remove(path);
    }
}
