#include "post/exposure.h"

#include "base/angles.h"
#include "base/clock.h"
#include "gl/texture.h"

enum { UPDATES_PER_READING = 30, METER_BYTES = 4 * METER_WIDTH_PX * METER_HEIGHT_PX };

/// A view whose mean is darker or brighter than these, in sRGB, is brought toward them by this many
/// stops for each halving. One in between is left as it is.
#define DARKEST_MEAN 0.34
#define BRIGHTEST_MEAN 0.72
#define STOPS_PER_HALVING 1.0
#define MOST_STOPS 2.0

/// Each pixel counts as at least this, so that a few black ones do not outweigh the rest.
#define PIXEL_FLOOR 0.03

#define ADAPTATION_MS 500.0

bool exposure_is_due(exposure_meter *self, bool has_changed) {
    self->is_stale |= has_changed;
    self->idle_updates += self->idle_updates < UPDATES_PER_READING;
    return self->is_stale && !self->reading && self->idle_updates == UPDATES_PER_READING;
}

draw_target exposure_target(exposure_meter *self, gl_state *gl) {
    if (!self->framebuffer) {
        frame_targets_resize(&self->targets, gl, METER_WIDTH_PX, METER_HEIGHT_PX);
        texture_desc desc = {GL_RGBA8, METER_WIDTH_PX, .height = METER_HEIGHT_PX};
        self->colour = texture_create(gl, desc);
        desc.format = GL_DEPTH_COMPONENT32F;
        self->depth = texture_create(gl, desc);
        self->framebuffer = framebuffer_create(gl, &self->colour, 1, self->depth);
        glGenBuffers(1, &self->pixels);
    }
    return (draw_target){self->framebuffer, {0, 0, METER_WIDTH_PX, METER_HEIGHT_PX}};
}

// The geometric mean, weighted toward the lower middle, where the subject usually is.
static double mean_of(const uint8_t *rgba) {
    float sum = 0;
    float weights = 0;
    for (int y = 0; y < METER_HEIGHT_PX; y++) {
        for (int x = 0; x < METER_WIDTH_PX; x++, rgba += 4) {
            float across = (float)x / METER_WIDTH_PX - 0.5F;
            float upward = (float)y / METER_HEIGHT_PX - 0.4F;
            float weight = 1 - 1.5F * (across * across + upward * upward);
            float value = (float)(54 * rgba[0] + 183 * rgba[1] + 19 * rgba[2]) / (256 * 255);
            sum += weight * log2f(value + (float)PIXEL_FLOOR);
            weights += weight;
        }
    }
    return exp2f(sum / weights) - PIXEL_FLOOR;
}

static void take_reading(exposure_meter *self) {
    uint8_t rgba[METER_BYTES] = {0};
    glBindBuffer(GL_PIXEL_PACK_BUFFER, self->pixels);
    glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, sizeof rgba, rgba);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glDeleteSync(self->reading);
    self->reading = NULL;
    double mean = fmax(mean_of(rgba), 1e-3);
    self->wanted_stops = fmin(
        STOPS_PER_HALVING * log2(clamp(mean, DARKEST_MEAN, BRIGHTEST_MEAN) / mean), MOST_STOPS);
}

void exposure_read(exposure_meter *self, bool wait) {
    GLuint reading = framebuffer_read_from(self->framebuffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, self->pixels);
    glBufferData(GL_PIXEL_PACK_BUFFER, METER_BYTES, NULL, GL_STREAM_READ);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 0);
    glPixelStorei(GL_PACK_SKIP_ROWS, 0);
    glReadPixels(0, 0, METER_WIDTH_PX, METER_HEIGHT_PX, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    framebuffer_read_from(reading);
    self->is_stale = false;
    self->idle_updates = 0;
    if (wait) {
        take_reading(self);
        self->stops = self->wanted_stops;
    } else {
        self->reading = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    }
}

double exposure_adapt(exposure_meter *self) {
    if (self->reading &&
        glClientWaitSync(self->reading, GL_SYNC_FLUSH_COMMANDS_BIT, 0) != GL_TIMEOUT_EXPIRED) {
        take_reading(self);
    }
    double now_ms = clock_ms();
    double left =
        (self->stops - self->wanted_stops) * exp((self->adapted_ms - now_ms) / ADAPTATION_MS);
    self->adapted_ms = now_ms;
    self->stops = self->wanted_stops + (fabs(left) < 0.005 ? 0 : left);
    return self->stops;
}

void exposure_free(exposure_meter *self, gl_state *gl) {
    frame_targets_resize(&self->targets, gl, 0, 0);
    framebuffer_delete(gl, &self->framebuffer);
    texture_delete(gl, &self->colour);
    texture_delete(gl, &self->depth);
    glDeleteBuffers(1, &self->pixels);
    glDeleteSync(self->reading);
}
