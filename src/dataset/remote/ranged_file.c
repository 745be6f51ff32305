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
    url_redact(url, file->name, sizeof file->name);
    if (!http) {
        return open_local(file, url, error);
    }
    http_request request = {url, .count = HEAD_BYTES, .is_index = true};
    scarp_status status = http_get(http, &request, &file->head, error);
    const http_headers *headers = &file->head.headers;
    if (status == SCARP_OK && http_is_absent(&file->head)) {
        return fail(error, SCARP_IO_FAILED, "%s: HTTP %d%s", file->name, headers->status,
                    headers->status == 200 ? ", but the file is empty" : "");
    }
    // Some servers send the range as if it were the whole.
    bool may_go_on = headers->total_bytes == 0 && file->head.size == HEAD_BYTES;
    file->size_bytes =
        may_go_on ? UNKNOWN_SIZE : max_i64(headers->total_bytes, (int64_t)file->head.size);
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

/// Weak ETags may differ between the answers for one file (RFC 9110, 8.8.1), as may the dates of
/// its mirrors.
static bool has_changed(const http_headers *before, const http_headers *now) {
    bool by_etag = before->etag[0] || now->etag[0];
    const char *was = by_etag ? before->etag : before->last_modified;
    const char *is = by_etag ? now->etag : now->last_modified;
    bool are_strong = was[0] && is[0] && strncmp(was, "W/", 2) != 0 && strncmp(is, "W/", 2) != 0;
    return (are_strong && strcmp(was, is) != 0) ||
           (before->total_bytes && now->total_bytes && before->total_bytes != now->total_bytes);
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
    bool is_range =
        response.size == count && (headers->status == 200 || headers->first_byte == offset);
    bool is_same_file = !has_changed(&file->head.headers, headers);
    if (is_range && is_same_file) {
        *bytes = response.body;
        return SCARP_OK;
    }
    free(response.body);
    http_forget(&request);
    return fail(error, SCARP_IO_FAILED, "%s: HTTP %d, but %s", file->name, headers->status,
                is_same_file ? "not the range that was asked for"
                             : "the file has changed since it was opened");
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

scarp_status ranged_file_load_all(ranged_file *file, scarp_error *error) {
    http_response *head = &file->head;
    uint8_t *all = realloc(head->body, (size_t)file->size_bytes);
    if (!all) {
        return fail_memory(error, file->name);
    }
    head->body = all;
    while ((int64_t)head->size < file->size_bytes) {
        size_t count = (size_t)min_i64(file->size_bytes - (int64_t)head->size, HTTP_BODY_LIMIT / 2);
        uint8_t *part = NULL;
        scarp_status status = ranged_file_load(file, head->size, count, &part, error);
        if (!part) {
            return status;
        }
        memcpy(all + head->size, part, count);
        head->size += count;
        free(part);
    }
    return SCARP_OK;
}

bool ranged_file_starts_with(const ranged_file *file, const char *magic, size_t length) {
    return file->head.size >= length && memcmp(file->head.body, magic, length) == 0;
}

/// Loads the block that has the byte at `start`, or all up to `end` if that is more than a block.
static scarp_status load_block(block_reader *reader, int64_t start, int64_t end,
                               scarp_error *error) {
    if (end - start < reader->block_bytes) {
        start -= start % reader->block_bytes;
        end = min_i64(start + reader->block_bytes, reader->file->size_bytes);
    }
    free(reader->block);
    scarp_status status = ranged_file_load(reader->file, (uint64_t)start, (uint64_t)(end - start),
                                           &reader->block, error);
    reader->block_start = start;
    reader->block_end = reader->block ? end : start;
    return status;
}

scarp_status block_reader_read(block_reader *reader, int64_t offset, void *bytes, int64_t count,
                               scarp_error *error) {
    for (int64_t at = offset, end = offset + count; at < end;) {
        bool is_held = at >= reader->block_start && at < reader->block_end;
        scarp_status status = is_held ? SCARP_OK : load_block(reader, at, end, error);
        if (!reader->block) {
            return status;
        }
        int64_t length = min_i64(end, reader->block_end) - at;
        memcpy((uint8_t *)bytes + (at - offset), reader->block + (at - reader->block_start),
               (size_t)length);
        at += length;
    }
    return SCARP_OK;
}
