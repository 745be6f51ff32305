#include "app/products/film.h"

#include "base/angles.h"
#include "base/status.h"
#include "system/terminal.h"

static const double BITS_PER_PIXEL = 0.3;

static const char COLOUR_FILTERS[] =
    "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";

/// ffmpeg writes the draft. It opens that by a path, since it would not seek in a pipe, and where
/// it can by that of its standard output. Returns an `errno`.
static int start_ffmpeg(film *self, const char *size, const char *rate, const char *bit_rate) {
    char draft[PATH_LIMIT];
    const char *path = STANDARD_OUTPUT_PATH;
    if (!path && self->out.draft.names.target) {
        if (!atomic_file_draft_path(&self->out.draft, draft)) {
            return errno;
        }
        path = draft;
    }
    char url[PATH_LIMIT + 8];
    snprintf(url, sizeof url, "file:%s", path ? path : self->out.path);
    // "h264" is whichever encoder ffmpeg has for it. x264 heeds -crf, and the others -b. Newer
    // versions take the colour tags from the frames and not from its options.
    // clang-format off
    const char *const words[] = {
        "ffmpeg", "-loglevel", "error", "-xerror",
        "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", size, "-framerate", rate,
        "-i", "pipe:0",
        "-vf", COLOUR_FILTERS, "-c:v", "h264", "-crf", "18", "-b:v", bit_rate,
        "-f", "mp4", "-y", url, NULL};
    // clang-format on
    return process_start(&self->encoder, words, self->out.file);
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
    int failure = start_ffmpeg(self, size, rate, bit_rate);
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
    return fwrite(strip.rgb, 3, count, self->encoder.input) == count || fail_encoding(self, error);
}

bool film_close(film *self, bool is_whole, scarp_error *error) {
    if (!is_whole) {
        process_kill(&self->encoder);
    }
    bool encoded = process_finish(&self->encoder);
    is_whole = is_whole && (encoded || fail_encoding(self, error));
    is_whole = output_end(&self->out, is_whole, error);
    *self = (film){0};
    return is_whole;
}
