// Gets what is at an address: from the cache while that is fresh, else from the server with
// retries, else from the cache however old it is.
#pragma once

#include "dataset/remote/transfers.h"

typedef struct http_client http_client;

typedef struct http_request {
    const char *url;
    int64_t offset;
    size_t count;     ///< 0 for the whole.
    uint64_t version; ///< Keeps ranges of different editions of a file apart in the cache.
    bool is_index;    ///< It says where other data is, so it is checked with the server every time.
    /// Optional: a URL that is known to exist. Some servers refuse what they lack, as S3 does with
    /// 403. If this one is still served, then the key is good, and a refusal counts as a 404.
    const char *witness_url;
} http_request;

/// For one service. Returns NULL on failure, with a message that starts with `name`.
http_client *http_create(const char *name, scarp_error *error);
void http_destroy(http_client *client);

/// Makes all calls of `http_get` return soon. `client` may be NULL.
void http_stop(http_client *client);

/// Succeeds with the content, or with an answer for which `http_is_absent`. The caller then frees
/// the body. A whole file that is compressed comes decompressed. Safe from several threads at once.
scarp_status http_get(http_client *client, const http_request *request, http_response *response,
                      scarp_error *error);

/// Takes an answer that turned out to be useless out of the cache.
void http_forget(const http_request *request);
