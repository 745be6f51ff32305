#include "dataset/remote/http.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/remote/compression.h"
#include "dataset/remote/http_cache.h"
#include "system/text_buffer.h"
#include "system/url.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    ATTEMPT_LIMIT = 4,
    FIRST_BACKOFF_MS = 250,
    PATIENCE_MS = 12000, ///< No attempt starts later than this after the first.
    FIRST_OUTAGE_MS = 1000,
    LONGEST_OUTAGE_MS = 8000,
};

/// A request that some thread is seeing to. Others who want the same wait, and find it cached.
typedef struct claim {
    uint64_t name;
    struct claim *next;
} claim;

struct http_client {
    transfers *wire;
    http_cache cache;

    pthread_mutex_t lock; ///< Guards all that follows.
    pthread_cond_t changed;
    claim *claims;
    double resume_ms; ///< No request goes out before this.
    /// A circuit breaker: after the server could not be reached, requests fail at once for a
    /// growing time, so that what is cached does not queue behind them.
    double outage_ms, outage_end_ms;
    char outage_cause[PROBLEM_LIMIT];
    bool stopping;
};

http_client *http_create(const char *name, scarp_error *error) {
    http_client *client = calloc(1, sizeof *client);
    if (!client) {
        fail_memory(error, name);
        return NULL;
    }
    pthread_mutex_init(&client->lock, NULL);
    pthread_cond_init(&client->changed, NULL);
    if ((client->wire = transfers_create(name, error))) {
        return client;
    }
    http_destroy(client);
    return NULL;
}

void http_destroy(http_client *client) {
    if (client) {
        transfers_destroy(client->wire);
        pthread_cond_destroy(&client->changed);
        pthread_mutex_destroy(&client->lock);
        free(client);
    }
}

void http_stop(http_client *client) {
    if (client) {
        pthread_mutex_lock(&client->lock);
        client->stopping = true;
        pthread_cond_broadcast(&client->changed);
        pthread_mutex_unlock(&client->lock);
        transfers_stop(client->wire);
    }
}

/// All of the URL counts, as any part of it may choose the data.
static uint64_t cache_name(const http_request *request) {
    const uint64_t numbers[] = {(uint64_t)request->offset, request->count, request->version};
    uint8_t bytes[sizeof numbers];
    memcpy(bytes, numbers, sizeof bytes);
    return hash_bytes(hash_bytes(HASH_START, request->url, strlen(request->url)), bytes,
                      sizeof bytes);
}

void http_forget(const http_request *request) {
    http_cache_remove(cache_name(request));
}

static void take_claim(http_client *client, claim *own) {
    pthread_mutex_lock(&client->lock);
    for (const claim *other = client->claims; other;) {
        if (other->name == own->name) {
            pthread_cond_wait(&client->changed, &client->lock);
            other = client->claims;
        } else {
            other = other->next;
        }
    }
    own->next = client->claims;
    client->claims = own;
    pthread_mutex_unlock(&client->lock);
}

static void drop_claim(http_client *client, const claim *own) {
    pthread_mutex_lock(&client->lock);
    claim **link = &client->claims;
    while (*link != own) {
        link = &(*link)->next;
    }
    *link = own->next;
    pthread_cond_broadcast(&client->changed);
    pthread_mutex_unlock(&client->lock);
}

/// One request's way through its attempts.
typedef struct attempts {
    int left;
    double next_ms, last_ms, backoff_ms;
    char cause[PROBLEM_LIMIT]; ///< Of the latest failure.
} attempts;

/// Waits out the backoff and any Retry-After. False if there is to be no other attempt.
static bool await_turn(http_client *client, attempts *tries) {
    pthread_mutex_lock(&client->lock);
    bool may_go = false;
    while (tries->left > 0 && !client->stopping && !may_go) {
        double start_ms = fmax(tries->next_ms, client->resume_ms);
        double now_ms = clock_ms();
        if (now_ms < client->outage_end_ms || start_ms > tries->last_ms) {
            if (!tries->cause[0]) {
                text_copy(tries->cause, client->outage_cause, sizeof tries->cause);
            }
            break;
        }
        may_go = now_ms >= start_ms;
        if (!may_go) {
            cond_wait_ms(&client->changed, &client->lock, start_ms - now_ms);
        }
    }
    tries->left = client->outage_ms > 0 ? 0 : tries->left - 1;
    pthread_mutex_unlock(&client->lock);
    return may_go;
}

static void note_outcome(http_client *client, const attempts *tries, const http_headers *headers) {
    double now_ms = clock_ms();
    pthread_mutex_lock(&client->lock);
    if (tries->cause[0]) {
        text_copy(client->outage_cause, tries->cause, sizeof client->outage_cause);
        client->resume_ms = fmax(client->resume_ms, now_ms + 1e3 * (double)headers->retry_after_s);
    }
    if (headers->status != 0) {
        client->outage_ms = client->outage_end_ms = 0;
    } else if ((tries->left == 0 || now_ms > tries->last_ms) && now_ms >= client->outage_end_ms) {
        client->outage_ms = fmin(fmax(2 * client->outage_ms, FIRST_OUTAGE_MS), LONGEST_OUTAGE_MS);
        client->outage_end_ms = now_ms + client->outage_ms;
    }
    pthread_mutex_unlock(&client->lock);
}

/// One transfer, and a second where its answer needs that to be understood.
static transfer_outcome ask(http_client *client, const http_request *request,
                            const http_headers *known, http_response *response) {
    transfer_desc desc = {request->url, request->offset, request->count, known};
    transfer_outcome outcome = transfers_run(client->wire, &desc, response);
    int status = response->headers.status;
    if (status == 416 && desc.offset == 0) { // Some refuse a range that passes the file's end.
        free(response->body);
        desc.count = 0;
        return transfers_run(client->wire, &desc, response);
    }
    if (request->witness_url && (status == 400 || status == 403 || status == 422)) {
        free(response->body);
        outcome = transfers_run(client->wire, &(transfer_desc){request->witness_url, .count = 1},
                                response);
        int answer = response->headers.status;
        response->headers.status = answer == 200 || answer == 206 ? 404
                                   : http_is_absent(response)     ? status
                                                                  : answer;
    }
    return outcome;
}

/// Leaves `tries->cause` empty if the answer is of use.
static void attempt(http_client *client, const http_request *request, const http_headers *known,
                    attempts *tries, http_response *response) {
    transfer_outcome outcome = ask(client, request, known, response);
    int status = response->headers.status;
    text_copy(tries->cause, outcome.problem, sizeof tries->cause);
    if (!tries->cause[0] && status != 200 && !(status == 206 && request->count) &&
        !(status == 304 && known) && !http_is_absent(response)) {
        snprintf(tries->cause, sizeof tries->cause, "HTTP %d%s", status,
                 status == 401 || status == 403 ? "; check the key" : "");
        outcome.may_pass = status == 408 || status == 429 || status >= 500;
    }
    tries->left = outcome.may_pass ? tries->left : 0;
    tries->next_ms = clock_ms() + tries->backoff_ms;
    tries->backoff_ms *= 2;
    note_outcome(client, tries, &response->headers);
}

static scarp_status download(http_client *client, const http_request *request,
                             const http_headers *known, int attempt_count, http_response *response,
                             scarp_error *error) {
    attempts tries = {attempt_count, 0, clock_ms() + PATIENCE_MS, .backoff_ms = FIRST_BACKOFF_MS};
    while (await_turn(client, &tries)) {
        attempt(client, request, known, &tries, response);
        if (!tries.cause[0]) {
            return SCARP_OK;
        }
        free(response->body);
        response->body = NULL;
    }
    char name[URL_NAME_LIMIT];
    url_redact(request->url, name, sizeof name);
    return fail(error, SCARP_IO_FAILED, "%s: %s", name, tries.cause[0] ? tries.cause : "stopped");
}

/// A 304 brings a new lifetime, and leaves the rest as it was.
static void renew(http_response *kept, http_headers current) {
    current.status = kept->headers.status;
    current.first_byte = kept->headers.first_byte;
    current.total_bytes = kept->headers.total_bytes;
    memcpy(current.etag, kept->headers.etag, sizeof current.etag);
    memcpy(current.last_modified, kept->headers.last_modified, sizeof current.last_modified);
    kept->headers = current;
}

/// Object stores send a file as it was uploaded, whatever encodings the client accepts.
static void decompress_if_whole(const http_request *request, http_response *answer) {
    http_headers *headers = &answer->headers;
    bool is_whole = request->offset == 0 &&
                    (headers->status == 200 || headers->total_bytes == (int64_t)answer->size);
    if (is_whole && is_compressed(answer->body, answer->size) &&
        decompress(&answer->body, &answer->size)) {
        headers->total_bytes = (int64_t)answer->size;
    }
}

/// A server may deny for a while what it has. So an absence is kept only for working offline, and
/// never takes the place of content.
static scarp_status get_claimed(http_client *client, const http_request *request, uint64_t name,
                                http_response *response, scarp_error *error) {
    bool is_fresh = false;
    bool is_kept = http_cache_load(name, request->url, response, &is_fresh);
    bool has_content = is_kept && !http_is_absent(response);
    if (has_content && is_fresh && !request->is_index) {
        return SCARP_OK;
    }
    bool may_stand_in = is_kept && (is_fresh || !response->headers.must_revalidate);
    http_response answer = {0};
    scarp_error failure;
    if (download(client, request, has_content ? &response->headers : NULL,
                 may_stand_in ? 1 : ATTEMPT_LIMIT, &answer, &failure) != SCARP_OK) {
        if (may_stand_in) {
            return SCARP_OK;
        }
        free(response->body);
        *response = (http_response){0};
        return fail(error, failure.status, "%s", failure.message);
    }
    bool is_absent = http_is_absent(&answer);
    if (is_absent && has_content && may_stand_in && !request->is_index) {
        free(answer.body);
        return SCARP_OK;
    }
    if (answer.headers.status == 304) {
        renew(response, answer.headers);
        free(answer.body);
    } else {
        answer.size = is_absent ? 0 : answer.size;
        decompress_if_whole(request, &answer);
        free(response->body);
        *response = answer;
    }
    if (!is_absent || !has_content) {
        http_cache_store(&client->cache, name, request->url, response);
    }
    return SCARP_OK;
}

scarp_status http_get(http_client *client, const http_request *request, http_response *response,
                      scarp_error *error) {
    claim own = {.name = cache_name(request)};
    take_claim(client, &own);
    scarp_status status = get_claimed(client, request, own.name, response, error);
    drop_claim(client, &own);
    return status;
}
