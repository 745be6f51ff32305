// Levels of heights that follow a camera with no GL, for testing a mesh on.
#pragma once

#include "mesh/mesh_selection.h"
#include "shading/biome.h"
#include "support/hills.h"

/// The mesh's side of a level, as in gl/terrain_mesh.h.
typedef bool resident_allocate(int index, level *lv);
typedef void resident_written(int index, const level *lv, scarp_box box);

typedef struct resident {
    clipmap map;
    projection view; ///< 320 by 180 pixels.
    focus centre;
    mesh_input input;
    int size_texels;
    resident_allocate *allocate;
    resident_written *written;
    scarp_globe globe;
} resident;

resident *resident_create(hills *ground, int size_texels, resident_allocate *allocate,
                          resident_written *written);
void resident_destroy(resident *self);

/// Moves the camera, and loads at most `pieces` of what that needs, or all of it for 0.
void resident_move(resident *self, scarp_camera camera, double error_px, int pieces);

/// The statistics that full shading gathers of a source.
terrain_survey survey_of(const scarp_source *source);

/// One for the whole test program.
job_system *test_jobs(void);
