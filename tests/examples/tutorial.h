// The names that the C in docs/tutorial.md takes for granted.
#pragma once

#include <SDL.h>
#include <math.h>
#include <scarp/motion.h>
#include <scarp/renderer.h>
#include <scarp/scatter.h>

extern scarp_terrain *terrain;
extern scarp_renderer *renderer;
extern scarp_renderer_desc desc;
extern scarp_view view;
extern scarp_look look;
extern scarp_error error;
extern scarp_player player;
extern scarp_flame flame;

extern scarp_vec2 start_m, step_m;
extern scarp_vec3 hand_m;
extern double yaw_deg, owed_s;
extern bool swings_axe;
extern const uint8_t *gravel_rgba, *gravel_normals, *cobbles_rgba;
