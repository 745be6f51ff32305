// The control of the streaming benchmark: a fixed upload by plain GL calls, which shares no code
// with the renderer. Timed beside each case, it shows how fast the machine itself was just then.
#pragma once

#include "gl/wrap_texture.h"

typedef struct stream_control {
    wrap_texture texture;
    unsigned char *texels;
    int at_texels;
} stream_control;

/// Returns false if there is no memory. Free it even then.
bool stream_control_init(stream_control *control);
void stream_control_free(stream_control *control);

/// Uploads the whole texture, or else the next column and row.
void stream_control_upload(stream_control *control, bool whole);
