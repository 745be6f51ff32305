#include "dataset/remote/ranged_file.h"

#include "base/box.h"
#include "base/hash.h"
#include "base/reporter.h"
#include "base/status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static scarp_status open_local(ranged_file *file, const char *path, scarp_error *error) {
    scarp_status status = input_file_open(&file->local, path, error);
    file->size_bytes = file->local.size_bytes;
    size_t count = (size_t)min_i64(file->size_bytes, HEAD_BYTES);
    if (status == SCARP_OK) {
        status = ranged_file_load(file, 0, count, &file->head.body, error);
    }
    file->head.size = status == SCARP_OK ? count : 0;
    return status;
}

scarp_status ranged_file_open(ranged_file *file, const char *url, http_client *http,
                              scarp_error *error) {
    *file = (ranged_file){.http = http};
    snprintf(file->url, sizeof file->url, "%s", url);
    url_name(url, file->name);
    if (!http) {
        return open_local(file, url, error);
    }
    http_request request = {url, .count = HEAD_BYTES, .is_index = true};
    scarp_status status = http_get(http, &request, &file->head, error);
    const http_headers *headers = &file->head.headers;
    if (status == SCARP_OK && http_is_absent(&file->head)) {
        return fail(error, SCARP_IO_FAILED, "%s: HTTP %d", file->name, headers->status);
    }
    file->size_bytes = max_i64(headers->total_bytes, (int64_t)file->head.size);
    return status;
}

void ranged_file_close(ranged_file *file) {
    input_file_close(&file->local);
    free(file->head.body);
    file->head = (http_response){0};
}

static uint64_t version_of(const http_headers *headers) {
    const char *validator = headers->etag[0] ? headers->etag : headers->last_modified;
    return hash_bytes((uint64_t)headers->total_bytes, validator, strlen(validator));
}

static scarp_status download_range(const ranged_file *file, int64_t offset, size_t count,
                                   uint8_t **bytes, scarp_error *error) {
    http_request request = {file->url, offset, count, .version = version_of(&file->head.headers)};
    http_response response;
    scarp_status status = http_get(file->http, &request, &response, error);
    if (status != SCARP_OK) {
        return status;
    }
    const http_headers *headers = &response.headers;
    bool is_range = headers->status == 206 && headers->first_byte == offset;
    if (is_range && response.size == count && version_of(headers) == request.version) {
        *bytes = response.body;
        return SCARP_OK;
    }
    free(response.body);
    http_forget(&request);
    return fail(error, SCARP_IO_FAILED, "%s: HTTP %d, but %s", file->name, headers->status,
                is_range ? "the file has changed since it was opened"
                         : "not the range that was asked for");
}

scarp_status ranged_file_load(const ranged_file *file, uint64_t offset, uint64_t count,
                              uint8_t **bytes, scarp_error *error) {
    uint64_t size = (uint64_t)file->size_bytes;
    *bytes = NULL;
    if (offset > size || count > size - offset || count > HTTP_BODY_LIMIT) {
        return fail(error, SCARP_BAD_INPUT, "%s: %s", file->name,
                    count > HTTP_BODY_LIMIT ? "a part of it is larger than 32 MiB"
                                            : "the file is cut short");
    }
    bool in_head = file->head.body && offset + count <= file->head.size;
    if (file->http && !in_head && count > 0) {
        return download_range(file, (int64_t)offset, count, bytes, error);
    }
    uint8_t *read = malloc(count + 1);
    scarp_status status = read ? SCARP_OK : fail_memory(error, file->name);
    if (read && count > 0 && in_head) {
        memcpy(read, file->head.body + offset, count);
    } else if (read && count > 0) {
        status = input_file_read(&file->local, (int64_t)offset, read, count, error);
    }
    if (status == SCARP_OK) {
        *bytes = read;
    } else {
        free(read);
    }
    return status;
}

bool ranged_file_starts_with(const ranged_file *file, const char *magic, size_t length) {
    return file->head.size >= length && memcmp(file->head.body, magic, length) == 0;
}
