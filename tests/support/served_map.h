// Vector tiles of a made-up map in the Alps, for the test's own server.
//
//   /map/Z/X/Y   Every zoom has the same shapes, clipped to the tile with a margin.
//   /search      As Nominatim: two places called Atlantis, and nothing else.
//
// Positions are in tiles of zoom 14, east and south of the middle, where four of them meet:
//   a lake from -0.15 to 0.15 both ways, and a wood from 0.2 to 0.5 both ways;
//   a road along z = -0.3, a tunnel along z = -0.35, and a stream that runs south along x = -0.3;
//   a building of 20 m from (0.30, -0.20) to (0.32, -0.18), and the sea west of x = -0.6;
//   summits called Pic d'Été at (0.25, -0.45) and Pic Petit at (0.4, -0.5).
#pragma once

#include "support/served_terrain.h"

#define MAP "map/{z}/{x}/{y}"

scarp_degrees map_place(double x, double z);
scarp_vec2 map_at_m(const scarp_dataset *dataset, double x, double z);

/// For `tile_server.content`.
uint8_t *served_map(const char *target, int *size);

extern atomic_int map_requests;
extern char last_search[256];

/// Heights from the server, with a map from `features_path`.
scarp_dataset *open_with_map(const char *features_path, listener *heard);
