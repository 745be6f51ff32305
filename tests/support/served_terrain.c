#define _POSIX_C_SOURCE 200809L
#include "support/served_terrain.h"
#include "support/posix.h"

#include <stdio.h>
#include <stdlib.h>

tile_server server;

const char *at_server(const char *path) {
    static char urls[2][128];
    static int turn;
    snprintf(urls[turn ^= 1], sizeof urls[0], "%s/%s", server.url, path);
    return urls[turn];
}

int served_start(void **state) {
    server = (tile_server){0};
    tile_server_start(&server);
    setenv("SCARP_EARTH_URL", at_server(HEIGHTS), 1);
    return scratch_enter(state);
}

int served_stop(void **state) {
    tile_server_stop(&server);
    unsetenv("SCARP_TILE_CACHE_MIB");
    return scratch_leave(state);
}

scarp_dataset *open_at(const char *path, scarp_degrees place, int max_zoom) {
    return open_terrain(
        path, (scarp_dataset_desc){.has_start = true, .start = place, .max_zoom = max_zoom}, NULL);
}

double height_at(const scarp_dataset *dataset, scarp_degrees place) {
    scarp_vec2 at_m;
    double height_m = 0;
    scarp_error error;
    assert_true(scarp_dataset_from_degrees(dataset, place, &at_m));
    if (scarp_dataset_sample(dataset, at_m, &height_m, &error) != SCARP_OK) {
        fail_msg("%s", error.message);
    }
    return height_m;
}

void assert_serves(const char *path, scarp_degrees place, int max_zoom) {
    scarp_dataset *dataset = open_at(path, place, max_zoom);
    assert_near(height_at(dataset, place), served_height_m(place), 0.05);
    scarp_dataset_close(dataset);
}
