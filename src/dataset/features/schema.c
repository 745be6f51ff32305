#include "dataset/features/schema.h"

#include <stdio.h>
#include <string.h>

/// The tiles give no widths. These are usual for each class.
static const schema_row ROWS[] = {
    {"landcover", " wood ", GEOMETRY_AREA, SCARP_FEATURE_WOOD, 0},
    {"landcover", " grass ", GEOMETRY_AREA, SCARP_FEATURE_GRASS, 0},
    {"landcover", " farmland ", GEOMETRY_AREA, SCARP_FEATURE_FARMLAND, 0},
    {"landcover", " wetland ", GEOMETRY_AREA, SCARP_FEATURE_WETLAND, 0},
    {"landcover", " sand ", GEOMETRY_AREA, SCARP_FEATURE_SAND, 0},
    {"landcover", " rock ", GEOMETRY_AREA, SCARP_FEATURE_ROCK, 0},
    {"landcover", " ice ", GEOMETRY_AREA, SCARP_FEATURE_ICE, 0},
    {"landuse",
     " residential commercial industrial retail railway garages suburb quarter neighbourhood "
     "school university college hospital bus_station ",
     GEOMETRY_AREA, SCARP_FEATURE_TOWN, 0},
    {"landuse", " pitch stadium cemetery playground ", GEOMETRY_AREA, SCARP_FEATURE_GRASS, 0},
    {"landuse", " quarry ", GEOMETRY_AREA, SCARP_FEATURE_ROCK, 0},
    {"water", " ocean ", GEOMETRY_AREA, SCARP_FEATURE_SEA, 0},
    {"water", " lake pond dock ", GEOMETRY_AREA, SCARP_FEATURE_LAKE, 0},
    {"water", " river ", GEOMETRY_AREA, SCARP_FEATURE_RIVER, 0},
    {"waterway", " river canal ", GEOMETRY_LINE, SCARP_FEATURE_STREAM, 7},
    {"waterway", " stream ", GEOMETRY_LINE, SCARP_FEATURE_STREAM, 1.8F},
    {"waterway", " drain ditch ", GEOMETRY_LINE, SCARP_FEATURE_STREAM, 0.9F},
    {"transportation", " motorway raceway ", GEOMETRY_LINE, SCARP_FEATURE_ROAD, 11},
    {"transportation", " trunk primary ", GEOMETRY_LINE, SCARP_FEATURE_ROAD, 8},
    {"transportation", " secondary tertiary busway ", GEOMETRY_LINE, SCARP_FEATURE_ROAD, 6.5F},
    {"transportation", " minor ", GEOMETRY_LINE, SCARP_FEATURE_ROAD, 5},
    {"transportation", " service ", GEOMETRY_LINE, SCARP_FEATURE_ROAD, 3.5F},
    {"transportation", " track rail ", GEOMETRY_LINE, SCARP_FEATURE_TRACK, 3},
    {"transportation", " path ", GEOMETRY_LINE, SCARP_FEATURE_PATH, 1.4F},
    {"aeroway", " runway ", GEOMETRY_LINE, SCARP_FEATURE_ROAD, 40},
    {"aeroway", " taxiway ", GEOMETRY_LINE, SCARP_FEATURE_ROAD, 18},
    {"building", NULL, GEOMETRY_AREA, SCARP_FEATURE_BUILDING, 6},
    {"mountain_peak", " peak volcano ", GEOMETRY_POINT, SCARP_FEATURE_SUMMIT, 0},
    {"place", " city ", GEOMETRY_POINT, SCARP_FEATURE_SETTLEMENT, 6000},
    {"place", " town ", GEOMETRY_POINT, SCARP_FEATURE_SETTLEMENT, 2000},
    {"place", " village ", GEOMETRY_POINT, SCARP_FEATURE_SETTLEMENT, 500},
    {"place", " hamlet ", GEOMETRY_POINT, SCARP_FEATURE_SETTLEMENT, 150},
    {"water_name", " lake bay ", GEOMETRY_POINT, SCARP_FEATURE_WATER_NAME, 300},
};

const schema_row *schema_find(const char *layer, const char *class) {
    char word[128];
    snprintf(word, sizeof word, " %s ", class ? class : "");
    for (const schema_row *row = ROWS; row < ROWS + sizeof ROWS / sizeof *ROWS; row++) {
        if (strcmp(row->layer, layer) == 0 &&
            (!class || !row->classes || strstr(row->classes, word))) {
            return row;
        }
    }
    return NULL;
}
