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

typedef struct stream_handle {
    gdal_stream *stream;
    int64_t at;
    block_reader reader;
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
    stream_handle *handle = stream ? malloc(sizeof *handle) : NULL;
    if (handle) {
        *handle = (stream_handle){stream, .reader.file = stream->file};
    }
    return handle;
}

static int close_file(void *file) {
    free(((stream_handle *)file)->reader.block);
    free(file);
    return 0;
}

static vsi_l_offset tell_position(void *file) {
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

static size_t read_file(void *file, void *bytes, size_t size, size_t count) {
    stream_handle *handle = file;
    gdal_stream *stream = handle->stream;
    int64_t length = min_i64((int64_t)(size * count), stream->file->size_bytes - handle->at);
    scarp_error failure;
    handle->reader.block_bytes = stream->block_bytes;
    if (block_reader_read(&handle->reader, handle->at, bytes, length, &failure) != SCARP_OK) {
        pthread_mutex_lock(&streams_lock);
        stream->failure = failure;
        stream->failure_count++;
        pthread_mutex_unlock(&streams_lock);
        return 0;
    }
    handle->at += length;
    return size ? (size_t)length / size : 0;
}

static void install_file_system(void) {
    static VSIFilesystemPluginCallbacksStruct *callbacks; // For the life of the process.
    const gdal_library *gdal = gdal_load();
    if (gdal) {
        callbacks = gdal->VSIAllocFilesystemPluginCallbacksStruct();
        callbacks->stat = stat_file;
        callbacks->open = open_file;
        callbacks->close = close_file;
        callbacks->tell = tell_position;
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

void gdal_stream_open(gdal_stream *stream, const ranged_file *file) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static unsigned opened;
    pthread_once(&once, install_file_system);
    pthread_mutex_lock(&streams_lock);
    *stream = (gdal_stream){.file = file, .block_bytes = HEAD_BYTES, .next = streams};
    snprintf(stream->gdal_name, sizeof stream->gdal_name, PREFIX "%u.tif", opened++);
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
