#define _POSIX_C_SOURCE 200809L
#include "support/tile_server.h"

#include "base/angles.h"
#include "system/folders.h"

#include <SDL_timer.h>
#include <spng.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

double served_height_m(scarp_degrees place) {
    return 1000 + 10 * place.latitude_deg + 400 * sin(3 * place.longitude_deg * RADIANS_PER_DEGREE);
}

uint8_t *served_tile(bool colours, int zoom, int col, int row, int *size) {
    uint8_t rgb[SERVED_TILE_PX][SERVED_TILE_PX][3];
    for (int z = 0; z < SERVED_TILE_PX; z++) {
        double turns = 1 - 2 * ldexp(row + (z + 0.5) / SERVED_TILE_PX, -zoom);
        double latitude_deg = atan(sinh(180 * RADIANS_PER_DEGREE * turns)) / RADIANS_PER_DEGREE;
        for (int x = 0; x < SERVED_TILE_PX; x++) {
            scarp_degrees place = {latitude_deg,
                                   360 * ldexp(col + (x + 0.5) / SERVED_TILE_PX, -zoom) - 180};
            long code = colours ? col << 16 | row << 8 | 200
                                : lround((served_height_m(place) + 32768) * 256);
            memcpy(rgb[z][x],
                   (uint8_t[]){(uint8_t)(code >> 16), (uint8_t)(code >> 8), (uint8_t)code}, 3);
        }
    }
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    size_t count = 0;
    spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, 0);
    spng_set_ihdr(png, &(struct spng_ihdr){SERVED_TILE_PX, SERVED_TILE_PX, 8,
                                           .color_type = SPNG_COLOR_TYPE_TRUECOLOR});
    spng_encode_image(png, rgb, sizeof rgb, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    uint8_t *bytes = spng_get_png_buffer(png, &count, &(int){0});
    spng_ctx_free(png);
    *size = (int)count;
    return bytes;
}

/// NULL if there is nothing at the path.
static uint8_t *find_content(char *path, int *size) {
    bool colours = strncmp(path, "colours/", 8) == 0;
    if (colours || strncmp(path, "heights/", 8) == 0) {
        int zoom = (int)strtol(path + 8, &path, 10);
        int col = (int)strtol(path + 1, &path, 10);
        int row = (int)strtol(path + 1, &path, 10);
        int finest = colours ? 7 : col < 1 << zoom >> 1 ? 6 : 8;
        return zoom <= finest ? served_tile(colours, zoom, col, row, size) : NULL;
    }
    size_t count = 0;
    char *bytes = path_exists(path) ? read_bytes(path, &count) : NULL;
    *size = (int)count;
    return (uint8_t *)bytes;
}

static int status_of(const tile_server *server, const char *request, const char *etag,
                     bool passes_end) {
    if (strstr(request, etag)) {
        return 304;
    }
    if (passes_end && server->strict_ranges) {
        return 416;
    }
    return strstr(request, "Range: bytes=") && !server->ranges_as_200 ? 206 : 200;
}

static void answer(tile_server *server, const char *request, FILE *out) {
    char path[256] = "";
    sscanf(request, "GET /%255[^ ]", path);
    int size = 0;
    uint8_t *bytes = server->content ? server->content(path, &size) : NULL;
    path[strcspn(path, "?")] = 0;
    bytes = bytes ? bytes : find_content(path, &size);
    char etag[16];
    snprintf(etag, sizeof etag, "%s\"%08lx\"", server->weak_etags ? "W/" : "",
             server->weak_etags ? (uLong)server->requests : crc32(0, bytes, (uInt)size));
    char *range = strstr(request, "Range: bytes=");
    int first = range && bytes ? (int)strtol(range + strlen("Range: bytes="), &range, 10) : 0;
    int end = range && bytes ? (int)strtol(range + 1, NULL, 10) + 1 : size;
    int absent_status = server->absent_status ? server->absent_status : 404;
    int status = !strstr(request, "User-Agent: Scarp/") ? 403
                 : !bytes                               ? absent_status
                          : status_of(server, request, etag, end > size);
    end = end < size ? end : size;
    int count = status < 300 ? end - first : 0;
    server->not_modified += status == 304;
    server->sent_bytes += count;
    fprintf(out, "HTTP/1.1 %d -\r\nConnection: close\r\nETag: %s\r\nContent-Length: %d\r\n%s",
            status, etag, count, server->headers ? server->headers : "");
    if (status == 206) {
        fprintf(out, "Content-Range: bytes %d-%d/%d\r\n", first, end - 1, size);
    }
    fputs("\r\n", out);
    if (count > 0) {
        fflush(out);
        loopback_send(fileno(out), bytes + first, count);
    }
    free(bytes);
}

static void take_request(tile_server *server, int client) {
    char request[2048] = "";
    size_t used = 0;
    for (ssize_t got;
         !strstr(request, "\r\n\r\n") &&
         (got = read(client, request + used, (unsigned)(sizeof request - 1 - used))) > 0;) {
        used += (size_t)got;
    }
    server->requests++;
    while (server->stalls && !server->stopping) {
        SDL_Delay(1);
    }
    FILE *out = fdopen(client, "wb");
    if (server->failures > 0) {
        server->failures--;
        fputs(server->failure, out);
    } else {
        answer(server, request, out);
    }
    fclose(out);
}

static int serve(void *user) {
    tile_server *server = user;
    while (!server->stopping) {
        int client = loopback_accept(server->socket);
        if (client >= 0) {
            take_request(server, client);
        }
    }
    return 0;
}

void tile_server_start(tile_server *server) {
    server->socket = loopback_listen(server->url);
    server->thread = SDL_CreateThread(serve, "server", server);
}

void tile_server_stop(tile_server *server) {
    server->stopping = true;
    SDL_WaitThread(server->thread, NULL);
    loopback_close(server->socket);
}
