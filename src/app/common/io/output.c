#include "app/common/io/output.h"

#include "base/status.h"
#include "system/folders.h"

#include <errno.h>
#include <string.h>

static bool fail_write(const output *out, scarp_error *error) {
    return failed(error, SCARP_IO_FAILED, "%s: cannot write: %s", out->path,
                  file_error_text(out->failure ? out->failure : errno));
}

static bool abandon(output *out, scarp_error *error) {
    fail_write(out, error);
    atomic_file_end(&out->draft, SCARP_IO_FAILED, NULL);
    *out = (output){0};
    return false;
}

static bool open_directly(output *out, const char *path, scarp_error *error) {
    *out = (output){.file = stream_open(path, "wb"), .path = path};
    return out->file || abandon(out, error);
}

bool output_open(output *out, const char *path, scarp_error *error) {
    if (path_is_stream(path)) {
        return open_directly(out, path, error);
    }
    *out = (output){.path = path};
    if (atomic_file_begin(&out->draft, path, error) != SCARP_OK) {
        return false;
    }
    out->file = descriptor_stream(out->draft.draft.descriptor);
    return out->file || abandon(out, error);
}

bool output_open_log(output *out, const char *path, scarp_error *error) {
    if (!(path_exists(path) ? output_open : open_directly)(out, path, error)) {
        return false;
    }
    if (out->draft.names.target) {
        atomic_file_name_draft(&out->draft); // If this fails, so will closing.
    }
    out->is_log = true;
    return true;
}

bool output_check(output *out) {
    if (out->is_log) {
        fflush(out->file); // Windows has no line buffering.
    }
    if (out->file && ferror(out->file) && !out->failure) {
        out->failure = errno ? errno : EIO;
    }
    return !out->failure;
}

bool output_require(output *out, scarp_error *error) {
    return output_check(out) || fail_write(out, error);
}

bool output_close(output *out, scarp_error *error) {
    if (!out->file) {
        return true;
    }
    bool written = output_check(out);
    if (fclose(out->file) != 0 || !written) {
        return abandon(out, error);
    }
    written = !out->draft.names.target || atomic_file_end(&out->draft, SCARP_OK, error) == SCARP_OK;
    *out = (output){0};
    return written;
}

bool output_end(output *out, bool is_whole, scarp_error *error) {
    if (!is_whole) {
        out->failure = ECANCELED;
    }
    return output_close(out, is_whole ? error : NULL) && is_whole;
}
