// A saved game is two lines of text: "beacons 1", then the count of lit beacons, x, z, yaw and the
// torch's seconds, as whole numbers.
#include "game.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_LINE "beacons 1\n"

enum { LIT, X_M, Z_M, YAW_DEG, TORCH_LEFT_S, FIELDS };

static bool read_fields(const char *text, double fields[FIELDS]) {
    for (int i = 0; i < FIELDS; i++) {
        char *end = NULL;
        fields[i] = (double)strtol(text, &end, 10);
        if (end == text || fabs(fields[i]) > 1e7) {
            return false;
        }
        text = end;
    }
    return strcmp(text, "\n") == 0 && fields[LIT] >= 0 && fields[LIT] <= BEACONS;
}

const char *game_load(game *play, const char *path) {
    FILE *file = fopen(path, "r");
    if (!file) {
        return errno == ENOENT ? NULL : strerror(errno);
    }
    char text[128];
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    if (strncmp(text, FIRST_LINE, strlen(FIRST_LINE)) != 0) {
        return "not a saved game of version 1; move it away, or give another with --save";
    }
    double fields[FIELDS];
    if (!read_fields(text + strlen(FIRST_LINE), fields)) {
        return "the saved game is damaged; move it away, or give another with --save";
    }
    if (fields[LIT] < BEACONS) { // After a win, the next game is a new one.
        play->lit = (int)fields[LIT];
        play->player = scarp_player_make(play->terrain, (scarp_vec2){fields[X_M], fields[Z_M]});
        play->yaw_deg = fields[YAW_DEG];
        play->torch_s = fmin(fields[TORCH_LEFT_S], TORCH_S);
    }
    return NULL;
}

#ifdef _WIN32 // There `rename` keeps a file that is in the way.
#include <windows.h>
#define rename(from, to) (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : (errno = EACCES))
#endif

// Written beside the old file and then renamed over it, so that a crash leaves one or the other.
const char *game_save(const game *play, const char *path) {
    char draft[4096];
    if (snprintf(draft, sizeof draft, "%s.new", path) >= (int)sizeof draft) {
        return "the path is too long";
    }
    FILE *file = fopen(draft, "wb");
    if (!file) {
        return strerror(errno);
    }
    int written =
        fprintf(file, FIRST_LINE "%d %.0f %.0f %.0f %.0f\n", play->lit, play->player.feet_m.x,
                play->player.feet_m.z, remainder(play->yaw_deg, 360), play->torch_s);
    if (fclose(file) != 0 || written < 0 || rename(draft, path) != 0) {
        const char *problem = strerror(errno);
        remove(draft);
        return problem;
    }
    return NULL;
}
