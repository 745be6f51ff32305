#define _LARGEFILE64_SOURCE // For VSIStatBufL.
#define _XOPEN_SOURCE 700
#include "dataset/remote/gdal_stream.h"

#include "base/box.h"
#include "base/status.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "/vsiscarp/"

/// GDAL's file systems belong to the process, so the list of open streams does too.
static pthread_mutex_t streams_lock = PTHREAD_MUTEX_INITIALIZER;
static gdal_stream *streams;

#ifdef SCARP_GDAL_LIBRARY
#include "dataset/import/gdal_library.h"

/// Headers and indices are read a few bytes at a time, so those reads go by blocks.
enum { BLOCK_BYTES = HEAD_BYTES };

typedef struct stream_handle {
    gdal_stream *stream;
    int64_t at;
    uint8_t *block; ///< What was read last.
    int64_t block_start, block_end;
} stream_handle;

static gdal_stream *find_stream(const char *name) {
    pthread_mutex_lock(&streams_lock);
    gdal_stream *stream = streams;
    while (stream && strcmp(stream->gdal_name + strlen(PREFIX), name) != 0) {
        stream = stream->next;
    }
    pthread_mutex_unlock(&streams_lock);
    return stream;
}

static int stat_file(void *user, const char *name, VSIStatBufL *facts, int flags) {
    (void)user, (void)flags;
    const gdal_stream *stream = find_stream(name);
    *facts = (VSIStatBufL){.st_mode = S_IFREG, .st_size = stream ? stream->file->size_bytes : 0};
    return stream ? 0 : -1;
}

static void *open_file(void *user, const char *name, const char *access) {
    (void)user;
    gdal_stream *stream = strpbrk(access, "wa+") ? NULL : find_stream(name);
    stream_handle *handle = stream ? calloc(1, sizeof *handle) : NULL;
    if (handle) {
        handle->stream = stream;
    }
    return handle;
}

static int close_file(void *file) {
    free(((stream_handle *)file)->block);
    free(file);
    return 0;
}

static vsi_l_offset tell(void *file) {
    return (vsi_l_offset)((stream_handle *)file)->at;
}

static int seek(void *file, vsi_l_offset offset, int whence) {
    stream_handle *handle = file;
    int64_t end = handle->stream->file->size_bytes;
    vsi_l_offset at = offset + (vsi_l_offset)(whence == SEEK_END   ? end
                                              : whence == SEEK_CUR ? handle->at
                                                                   : 0);
    handle->at = at < (vsi_l_offset)end ? (int64_t)at : end;
    return 0;
}

static int is_at_end(void *file) {
    const stream_handle *handle = file;
    return handle->at == handle->stream->file->size_bytes;
}

static bool load_block(stream_handle *handle, int64_t end) {
    gdal_stream *stream = handle->stream;
    int64_t start = handle->at;
    if (end - start < BLOCK_BYTES) {
        start -= start % BLOCK_BYTES;
        end = min_i64(start + BLOCK_BYTES, stream->file->size_bytes);
    }
    free(handle->block);
    scarp_error failure;
    bool loaded = ranged_file_load(stream->file, (uint64_t)start, (uint64_t)(end - start),
                                   &handle->block, &failure) == SCARP_OK;
    handle->block_start = start;
    handle->block_end = loaded ? end : start;
    if (!loaded) {
        pthread_mutex_lock(&streams_lock);
        stream->failure = failure;
        stream->failure_count++;
        pthread_mutex_unlock(&streams_lock);
    }
    return loaded;
}

static size_t read_file(void *file, void *bytes, size_t size, size_t count) {
    stream_handle *handle = file;
    int64_t first = handle->at;
    int64_t end = min_i64(first + (int64_t)(size * count), handle->stream->file->size_bytes);
    while (handle->at < end) {
        bool is_held = handle->at >= handle->block_start && handle->at < handle->block_end;
        if (!is_held && !load_block(handle, end)) {
            break;
        }
        int64_t length = min_i64(end, handle->block_end) - handle->at;
        memcpy((uint8_t *)bytes + (handle->at - first),
               handle->block + (handle->at - handle->block_start), (size_t)length);
        handle->at += length;
    }
    return size ? (size_t)(handle->at - first) / size : 0;
}

static void install_file_system(void) {
    static VSIFilesystemPluginCallbacksStruct *callbacks; // For the life of the process.
    const gdal_library *gdal = gdal_load();
    if (gdal) {
        callbacks = gdal->VSIAllocFilesystemPluginCallbacksStruct();
        callbacks->stat = stat_file;
        callbacks->open = open_file;
        callbacks->close = close_file;
        callbacks->tell = tell;
        callbacks->seek = seek;
        callbacks->eof = is_at_end;
        callbacks->read = read_file;
        gdal->VSIInstallPluginHandler(PREFIX, callbacks);
    }
}
#else
static void install_file_system(void) {
}
#endif

void gdal_stream_open(gdal_stream *stream, const ranged_file *file, const char *extension) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static unsigned opened;
    pthread_once(&once, install_file_system);
    pthread_mutex_lock(&streams_lock);
    *stream = (gdal_stream){.file = file, .next = streams};
    snprintf(stream->gdal_name, sizeof stream->gdal_name, PREFIX "%u.%s", opened++, extension);
    streams = stream;
    pthread_mutex_unlock(&streams_lock);
}

void gdal_stream_close(gdal_stream *stream) {
    pthread_mutex_lock(&streams_lock);
    for (gdal_stream **link = &streams; *link; link = &(*link)->next) {
        if (*link == stream) {
            *link = stream->next;
            break;
        }
    }
    pthread_mutex_unlock(&streams_lock);
}

scarp_status gdal_stream_check(gdal_stream *stream, int count_before, scarp_status status,
                               scarp_error *error) {
    pthread_mutex_lock(&streams_lock);
    if (stream->failure_count != count_before) {
        status = fail(error, stream->failure.status, "%s", stream->failure.message);
    }
    pthread_mutex_unlock(&streams_lock);
    return status;
}
