// A smooth map from the terrain to other coordinates, such as longitude and latitude, kept as a
// polynomial through a few points so that using it needs no projection library.
#pragma once

#include <scarp/base.h>

enum { CHART_SIDE = 9, CHART_NODES = CHART_SIDE * CHART_SIDE };

/// A place on the terrain is given as its share of the way east and south, each from 0 to 1.
typedef struct chart {
    scarp_vec2 nodes[CHART_NODES];
} chart;

/// The place whose value belongs in `nodes[node]`.
scarp_vec2 chart_node_share(int node);

/// Whether a place is near enough to the terrain for a chart to say anything of it.
bool chart_reaches(scarp_vec2 share);

scarp_vec2 chart_at(const chart *map, scarp_vec2 share);

/// Finds the place that has `value`. False if it is not on or near the terrain.
bool chart_find(const chart *map, scarp_vec2 value, scarp_vec2 *share);
