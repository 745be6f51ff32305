#include "dataset/remote/transfers.h"

#include "base/status.h"

#include "base/reporter.h"
#include "dataset/remote/libcurl.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { CONNECT_TIMEOUT_S = 10, STALL_TIMEOUT_S = 15, TOTAL_TIMEOUT_S = 300, REDIRECT_LIMIT = 5 };

typedef struct http_transfer {
    CURL *handle;
    http_response *response;
    size_t capacity;
    bool started, done, too_large;
    CURLcode code;
    char reason[CURL_ERROR_SIZE];
    struct http_transfer *next;
} http_transfer;

struct transfers {
    CURLM *multi;
    pthread_t thread;

    pthread_mutex_t lock; ///< Guards all that follows.
    pthread_cond_t finished;
    http_transfer *running;
    bool stopping;
};

/// Ends the transfer that has `handle`, or all of them if that is NULL.
static void finish(transfers *self, const CURL *handle, CURLcode code) {
    for (http_transfer **link = &self->running; *link;) {
        http_transfer *job = *link;
        if (handle && job->handle != handle) {
            link = &job->next;
            continue;
        }
        libcurl()->multi_remove_handle(self->multi, job->handle);
        job->code = code;
        job->done = true;
        *link = job->next;
    }
    pthread_cond_broadcast(&self->finished);
}

static void *drive(void *user) {
    transfers *self = user;
    pthread_mutex_lock(&self->lock);
    while (!self->stopping) {
        for (http_transfer *job = self->running; job; job = job->next) {
            job->started = job->started || !libcurl()->multi_add_handle(self->multi, job->handle);
        }
        libcurl()->multi_perform(self->multi, &(int){0});
        for (const CURLMsg *done; (done = libcurl()->multi_info_read(self->multi, &(int){0}));) {
            finish(self, done->easy_handle, done->data.result);
        }
        pthread_mutex_unlock(&self->lock);
        libcurl()->multi_poll(self->multi, NULL, 0, 1000, NULL);
        pthread_mutex_lock(&self->lock);
    }
    finish(self, NULL, CURLE_ABORTED_BY_CALLBACK);
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

transfers *transfers_create(const char *name, scarp_error *error) {
    if (!libcurl()) {
        fail(error, SCARP_UNSUPPORTED, "%s: the network needs libcurl, and %s is not installed",
             name, SCARP_CURL_LIBRARY);
        return NULL;
    }
    transfers *self = malloc(sizeof *self);
    CURLM *multi = libcurl()->multi_init();
    libcurl()->multi_setopt(multi, CURLMOPT_MAX_TOTAL_CONNECTIONS, (long)CONNECTION_LIMIT);
    libcurl()->multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long)CONNECTION_LIMIT);
    if (self) {
        *self = (transfers){multi, .lock = PTHREAD_MUTEX_INITIALIZER,
                            .finished = PTHREAD_COND_INITIALIZER};
    }
    if (!self || !multi || pthread_create(&self->thread, NULL, drive, self) != 0) {
        libcurl()->multi_cleanup(multi);
        free(self);
        fail_memory(error, name);
        return NULL;
    }
    return self;
}

void transfers_stop(transfers *self) {
    pthread_mutex_lock(&self->lock);
    self->stopping = true;
    libcurl()->multi_wakeup(self->multi);
    pthread_mutex_unlock(&self->lock);
}

void transfers_destroy(transfers *self) {
    if (self) {
        transfers_stop(self);
        pthread_join(self->thread, NULL);
        libcurl()->multi_cleanup(self->multi);
        pthread_cond_destroy(&self->finished);
        pthread_mutex_destroy(&self->lock);
        free(self);
    }
}

static size_t take_header(char *line, size_t size, size_t count, void *user) {
    http_headers_add(user, line, size * count, time(NULL));
    return size * count;
}

static size_t take_body(char *bytes, size_t size, size_t count, void *user) {
    http_transfer *job = user;
    http_response *response = job->response;
    size_t needed = response->size + size * count;
    job->too_large = needed > HTTP_BODY_LIMIT;
    if (job->too_large || size * count == 0) {
        return 0;
    }
    if (needed > job->capacity) {
        uint8_t *larger = realloc(response->body, job->capacity = 2 * needed);
        if (!larger) {
            return 0;
        }
        response->body = larger;
    }
    memcpy(response->body + response->size, bytes, size * count);
    response->size = needed;
    return size * count;
}

/// libcurl leaves these variables to the program, and `curl` itself takes them in this order.
static void set_authorities(CURL *handle) {
    const char *bundle = getenv("CURL_CA_BUNDLE");
    const char *folder = getenv("SSL_CERT_DIR");
    bundle = bundle && bundle[0] ? bundle : getenv("SSL_CERT_FILE");
    if (bundle && bundle[0]) {
        libcurl()->easy_setopt(handle, CURLOPT_CAINFO, bundle);
    }
    if (folder && folder[0]) {
        libcurl()->easy_setopt(handle, CURLOPT_CAPATH, folder);
    }
}

static void set_options(http_transfer *job, const transfer_desc *desc,
                        struct curl_slist *condition) {
    CURL *handle = job->handle;
    char range[48];
    snprintf(range, sizeof range, "%" PRId64 "-%" PRId64, desc->offset,
             desc->offset + (int64_t)desc->count - 1);
    libcurl()->easy_setopt(handle, CURLOPT_URL, desc->url);
    libcurl()->easy_setopt(handle, CURLOPT_RANGE, desc->count ? range : NULL);
    libcurl()->easy_setopt(handle, CURLOPT_HTTPHEADER, condition);
    libcurl()->easy_setopt(handle, CURLOPT_USERAGENT, "Scarp/" SCARP_VERSION);
    libcurl()->easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https"); // Also after a redirect.
    libcurl()->easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 1L);
    libcurl()->easy_setopt(handle, CURLOPT_MAXREDIRS, (long)REDIRECT_LIMIT);
    libcurl()->easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    libcurl()->easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
    libcurl()->easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 100L);
    libcurl()->easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, (long)STALL_TIMEOUT_S);
    libcurl()->easy_setopt(handle, CURLOPT_TIMEOUT, (long)TOTAL_TIMEOUT_S);
    libcurl()->easy_setopt(handle, CURLOPT_HEADERFUNCTION, take_header);
    libcurl()->easy_setopt(handle, CURLOPT_HEADERDATA, &job->response->headers);
    libcurl()->easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_body);
    libcurl()->easy_setopt(handle, CURLOPT_WRITEDATA, job);
    libcurl()->easy_setopt(handle, CURLOPT_ERRORBUFFER, job->reason);
    set_authorities(handle);
}

static transfer_outcome outcome_of(const http_transfer *job) {
    if (job->too_large) {
        return (transfer_outcome){.problem = "the answer is larger than 32 MiB"};
    }
    bool lasts = job->code == CURLE_UNSUPPORTED_PROTOCOL || job->code == CURLE_URL_MALFORMAT ||
                 job->code == CURLE_TOO_MANY_REDIRECTS || job->code == CURLE_ABORTED_BY_CALLBACK ||
                 job->code == CURLE_PEER_FAILED_VERIFICATION ||
                 job->code == CURLE_SSL_CACERT_BADFILE;
    transfer_outcome outcome = {.may_pass = job->code != CURLE_OK && !lasts};
    if (job->code != CURLE_OK) { // The reason may quote a proxy's URL.
        url_redact_text(job->reason[0] ? job->reason : libcurl()->easy_strerror(job->code),
                        outcome.problem, sizeof outcome.problem);
    }
    return outcome;
}

transfer_outcome transfers_run(transfers *self, const transfer_desc *desc,
                               http_response *response) {
    *response = (http_response){0};
    http_transfer job = {libcurl()->easy_init(), response, .code = CURLE_OUT_OF_MEMORY};
    if (!job.handle) {
        return outcome_of(&job);
    }
    const http_headers *known = desc->known ? desc->known : &response->headers;
    char condition[32 + HTTP_VALIDATOR_LIMIT];
    // libcurl does not send a header that has no value.
    snprintf(condition, sizeof condition, "If-%s: %s",
             known->etag[0] ? "None-Match" : "Modified-Since",
             known->etag[0] ? known->etag : known->last_modified);
    struct curl_slist headers = {.data = condition};
    set_options(&job, desc, &headers);

    job.code = CURLE_ABORTED_BY_CALLBACK;
    pthread_mutex_lock(&self->lock);
    if (!self->stopping) {
        job.next = self->running;
        self->running = &job;
        libcurl()->multi_wakeup(self->multi);
        while (!job.done) {
            pthread_cond_wait(&self->finished, &self->lock);
        }
    }
    pthread_mutex_unlock(&self->lock);
    libcurl()->easy_cleanup(job.handle);
    return outcome_of(&job);
}
