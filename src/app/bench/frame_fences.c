#include "app/bench/frame_fences.h"

#include <stddef.h>

void frame_fences_end_frame(frame_fences *frames) {
    if (frames->in_flight == 0) {
        glFinish();
        return;
    }
    frames->fences[frames->next] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    frames->next = (frames->next + 1) % frames->in_flight;
    GLsync oldest = frames->fences[frames->next];
    while (oldest && glClientWaitSync(oldest, 0, 1000000000) == GL_TIMEOUT_EXPIRED) {
    }
    glDeleteSync(oldest);
    frames->fences[frames->next] = NULL;
}

void frame_fences_drain(frame_fences *frames) {
    glFinish();
    for (int i = 0; i < frames->in_flight; i++) {
        glDeleteSync(frames->fences[i]);
        frames->fences[i] = NULL;
    }
}
