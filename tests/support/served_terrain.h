// Opens terrain from the test's own server, to which `earth` also leads.
#pragma once

#include "support/tile_server.h"

#define HEIGHTS "heights/{z}/{x}/{y}"
#define ANSWER(status, rest) "HTTP/1.1 " status " -\r\nConnection: close\r\n" rest

/// A test that has a fresh server and a scratch folder.
#define SERVED(test) cmocka_unit_test_setup_teardown(test, served_start, served_stop)
int served_start(void **state);
int served_stop(void **state);

extern tile_server server;

/// The URL of a path. It lasts until the call after the next.
const char *at_server(const char *path);

scarp_dataset *open_at(const char *path, scarp_degrees place, int max_zoom);

/// The data itself, or NaN. Fails the test if it cannot be had.
double height_at(const scarp_dataset *dataset, scarp_degrees place);

/// Fails the test unless the terrain has `served_height_m` at the place.
void assert_serves(const char *path, scarp_degrees place, int max_zoom);
