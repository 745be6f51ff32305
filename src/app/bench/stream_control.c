#include "app/bench/stream_control.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 1024, STRIP = 4, TEXEL_BYTES = 4 };

bool stream_control_init(stream_control *control) {
    *control = (stream_control){.texels = malloc((size_t)SIDE * SIDE * TEXEL_BYTES)};
    wrap_texture like = {.size_texels = SIDE, .format = TEXEL_RGBA8};
    if (!control->texels || wrap_textures_create(&control->texture, 1, like, NULL) != SCARP_OK) {
        return false;
    }
    memset(control->texels, 1, (size_t)SIDE * SIDE * TEXEL_BYTES);
    stream_control_upload(control, true);
    return true;
}

void stream_control_free(stream_control *control) {
    wrap_texture_destroy(&control->texture);
    free(control->texels);
}

static void write_rect(const stream_control *control, int x, int z, int width, int height) {
    glTexSubImage2D(GL_TEXTURE_2D, 0, x, z, width, height, GL_RGBA, GL_UNSIGNED_BYTE,
                    control->texels);
}

void stream_control_upload(stream_control *control, bool whole) {
    glBindTexture(GL_TEXTURE_2D, control->texture.name);
    if (whole) {
        write_rect(control, 0, 0, SIDE, SIDE);
    } else {
        control->at_texels = (control->at_texels + STRIP) % SIDE;
        write_rect(control, control->at_texels, 0, STRIP, SIDE);
        write_rect(control, 0, control->at_texels, SIDE, STRIP);
    }
}
