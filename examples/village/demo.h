// Plays the game by a script, and checks it on the way.
#pragma once

#include "game.h"

/// Walks into the cave, drives into a tree and then down to the village, and leaves the camera
/// above that. Prints what it measured. Returns NULL, or what went wrong.
const char *demo_play(game *play);
