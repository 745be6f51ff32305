#define _POSIX_C_SOURCE 200809L
#include "app/products/film.h"

#include "base/angles.h"
#include "base/status.h"
#include "system/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static const double BITS_PER_PIXEL = 0.3;

static char COLOUR_FILTERS[] =
    "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";

/// ffmpeg gets the open file as its standard output, and so never sees the user's name for it. It
/// opens that by a path, since it would not seek in a pipe. Returns an `errno`.
static int start_ffmpeg(film *self, int input, char *size, char *rate, char *bit_rate) {
    // "h264" is whichever encoder ffmpeg has for it. x264 heeds -crf, and the others -b. Newer
    // versions take the colour tags from the frames and not from its options.
    // clang-format off
    char *words[] = {
        "ffmpeg", "-loglevel", "error", "-xerror",
        "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", size, "-framerate", rate,
        "-i", "pipe:0",
        "-vf", COLOUR_FILTERS, "-c:v", "h264", "-crf", "18", "-b:v", bit_rate,
        "-f", "mp4", "-y", "file:/dev/fd/1", NULL};
    // clang-format on
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (!failure) {
        bool started =
            !(failure = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO)) &&
            !(failure = posix_spawn_file_actions_adddup2(&actions, fileno(self->out.file),
                                                         STDOUT_FILENO)) &&
            !(failure = posix_spawnp(&self->encoder, words[0], &actions, NULL, words, environ));
        self->encoder = started ? self->encoder : 0;
        posix_spawn_file_actions_destroy(&actions);
    }
    return failure;
}

/// Returns an `errno`.
static int open_pipe_to_ffmpeg(film *self, char *size, char *rate, char *bit_rate) {
    int ends[2];
    if (pipe(ends) != 0) {
        return errno;
    }
    fcntl(ends[1], F_SETFD, FD_CLOEXEC); // Or else ffmpeg would wait for itself.
    self->frames = fdopen(ends[1], "wb");
    int failure = self->frames ? start_ffmpeg(self, ends[0], size, rate, bit_rate) : errno;
    if (!self->frames) {
        close(ends[1]);
    }
    close(ends[0]);
    return failure;
}

bool film_open(film *self, const char *path, int width_px, int height_px, double fps,
               scarp_error *error) {
    *self = (film){0};
    if (width_px % 2 || height_px % 2) {
        return failed(error, SCARP_BAD_ARGUMENT, "%s: an .mp4 needs an even width and height",
                      path);
    }
    if (!output_open(&self->out, path, error)) {
        return false;
    }
    char size[32];
    char rate[32];
    char bit_rate[32];
    snprintf(size, sizeof size, "%dx%d", width_px, height_px);
    snprintf(rate, sizeof rate, "%.9g", fps);
    snprintf(bit_rate, sizeof bit_rate, "%.0f",
             clamp(BITS_PER_PIXEL * width_px * height_px * fps, 1e6, 2e8));
    interrupt_catch();
    int failure = open_pipe_to_ffmpeg(self, size, rate, bit_rate);
    if (failure == ENOENT) {
        fail(error, SCARP_UNSUPPORTED,
             "%s: an .mp4 needs ffmpeg, which is not on the PATH; install it, or write .png frames",
             path);
    } else if (failure) {
        fail(error, SCARP_IO_FAILED, "%s: cannot start ffmpeg: %s", path, strerror(failure));
    }
    return !failure;
}

static bool fail_encoding(const film *self, scarp_error *error) {
    return failed(error, SCARP_IO_FAILED, "%s: ffmpeg stopped before the film was whole",
                  self->out.path);
}

bool film_write(film *self, picture_strip strip, scarp_error *error) {
    size_t count = (size_t)strip.width_px * (size_t)strip.height_px;
    return fwrite(strip.rgb, 3, count, self->frames) == count || fail_encoding(self, error);
}

bool film_close(film *self, bool is_whole, scarp_error *error) {
    if (self->encoder && !is_whole) {
        kill(self->encoder, SIGKILL);
    }
    bool flushed = !self->frames || fclose(self->frames) == 0;
    int status = 0;
    while (self->encoder && waitpid(self->encoder, &status, 0) < 0 && errno == EINTR) {
    }
    is_whole = is_whole && ((flushed && status == 0) || fail_encoding(self, error));
    is_whole = output_end(&self->out, is_whole, error);
    *self = (film){0};
    return is_whole;
}
