// Searches for a place by its name, within the usage policy of OpenStreetMap's Nominatim.
#include "base/clock.h"
#include "base/status.h"
#include "dataset/remote/http.h"
#include "dataset/remote/libcurl.h"
#include "system/text_buffer.h"

#include <cJSON.h>
#include <math.h>
#include <scarp/vectors.h>
#include <stdlib.h>

#define SEARCH_URL "https://nominatim.openstreetmap.org/search"

enum { PLACE_LIMIT = 6, PAUSE_MS = 1000 };

static bool make_url(const char *base, const char *name, const scarp_degrees *around,
                     char url[URL_LIMIT]) {
    char fields[4][256] = {"format=jsonv2"};
    snprintf(fields[1], sizeof *fields, "limit=%d", PLACE_LIMIT);
    snprintf(fields[2], sizeof *fields, "q=%s", name);
    if (around) { // Whole degrees are enough, and tell the server less.
        double east = round(around->longitude_deg);
        double north = round(around->latitude_deg);
        snprintf(fields[3], sizeof *fields, "viewbox=%.0f,%.0f,%.0f,%.0f", east - 1, north - 1,
                 east + 1, north + 1);
    }
    const curl_library *curl = libcurl();
    CURLU *parts = curl->url();
    char *whole = NULL;
    bool made = parts && !curl->url_set(parts, CURLUPART_URL, base, 0);
    for (int i = 0; made && i < 4 && fields[i][0]; i++) {
        made =
            !curl->url_set(parts, CURLUPART_QUERY, fields[i], CURLU_APPENDQUERY | CURLU_URLENCODE);
    }
    made = made && !curl->url_get(parts, CURLUPART_URL, &whole, 0);
    text_copy(url, made ? whole : "", URL_LIMIT);
    curl->free(whole);
    curl->url_cleanup(parts);
    return url_is_http(url);
}

/// The limit is for a whole program. Asking the same again is answered by the cache.
static scarp_status get_in_turn(http_client *http, const char *url, http_response *response,
                                scarp_error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    static char last_url[URL_LIMIT];
    static double next_ms;
    pthread_mutex_lock(&lock);
    while (clock_ms() < next_ms && strcmp(url, last_url) != 0) {
        cond_wait_ms(&never, &lock, fmax(next_ms - clock_ms(), 1));
    }
    scarp_status status = http_get(http, &(http_request){.url = url}, response, error);
    bool is_kept = status == SCARP_OK && !response->headers.no_store && !response->headers.no_cache;
    text_copy(last_url, is_kept ? url : "", sizeof last_url);
    next_ms = clock_ms() + PAUSE_MS;
    pthread_mutex_unlock(&lock);
    return status;
}

/// Nominatim gives its numbers as text.
static double number_of(const cJSON *place, const char *name) {
    const cJSON *item = cJSON_GetObjectItem(place, name);
    return cJSON_IsString(item) ? strtod(item->valuestring, NULL) : cJSON_GetNumberValue(item);
}

static bool read_places(const http_response *response, scarp_vectors *found) {
    cJSON *root = cJSON_ParseWithLength((const char *)response->body, response->size);
    found->points = cJSON_IsArray(root) ? calloc(PLACE_LIMIT, sizeof *found->points) : NULL;
    for (const cJSON *item = found->points ? root->child : NULL;
         item && found->point_count < PLACE_LIMIT; item = item->next) {
        scarp_vector_point *point = &found->points[found->point_count];
        const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(item, "display_name"));
        point->place = (scarp_degrees){number_of(item, "lat"), number_of(item, "lon")};
        found->point_count += name && text_copy_line(point->name, name, sizeof point->name) > 0 &&
                              fabs(point->place.latitude_deg) <= 90 &&
                              fabs(point->place.longitude_deg) <= 180;
    }
    cJSON_Delete(root);
    return found->points;
}

scarp_status scarp_vectors_search(scarp_vectors *found, const char *name,
                                  const scarp_degrees *around, scarp_error *error) {
    *found = (scarp_vectors){0};
    const char *base = getenv("SCARP_SEARCH_URL");
    base = base && base[0] ? base : SEARCH_URL;
    char server[URL_NAME_LIMIT];
    char url[URL_LIMIT];
    url_redact(base, server, sizeof server);
    http_client *http = http_create(server, error);
    if (!http) {
        return SCARP_UNSUPPORTED;
    }
    http_response response = {0};
    scarp_status status = make_url(base, name, around, url)
                              ? get_in_turn(http, url, &response, error)
                              : fail(error, SCARP_BAD_INPUT, "%s: not an HTTP address", server);
    if (status == SCARP_OK && !read_places(&response, found)) {
        http_forget(&(http_request){.url = url});
        status = fail(error, SCARP_BAD_INPUT, "%s: its answer is not a list of places", server);
    }
    free(response.body);
    http_destroy(http);
    return status;
}
