#define _POSIX_C_SOURCE 200809L
#include "dataset/import/source_file.h"

#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/raster/scratch_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void source_plain_name(const char *path, char name[PATH_LIMIT]) {
    snprintf(name, PATH_LIMIT, "%.*s", (int)strlen(path) - (path_has_extension(path, "gz") ? 3 : 0),
             path);
}

static scarp_status read_plain_start(const char *path, void *bytes, size_t *count,
                                     scarp_error *error) {
    input_file file;
    scarp_status status = input_file_open(&file, path, error);
    if (status == SCARP_OK) {
        *count = (size_t)min_i64((int64_t)*count, file.size_bytes);
        status = input_file_read(&file, 0, bytes, *count, error);
    }
    input_file_close(&file);
    return status;
}

/// GDAL's file system for an archive, or NULL if it is none.
static const char *archive_system(const char *path) {
    char name[PATH_LIMIT];
    char magic[4] = "";
    source_plain_name(path, name);
    if (path_is_folder(path)) {
        return NULL;
    }
    if (path_has_extension(name, "tar tgz")) {
        return "/vsitar/";
    }
    bool on_disk = read_plain_start(path, magic, &(size_t){sizeof magic}, NULL) == SCARP_OK;
    return (on_disk ? memcmp(magic, "PK\3\4", 4) == 0 : path_has_extension(path, "zip"))
               ? "/vsizip/"
               : NULL;
}

bool source_is_archive(const char *path) {
    return archive_system(path) != NULL;
}

static void wrap_name(char name[GDAL_NAME_LIMIT], const char *before, const char *after) {
    char inner[GDAL_NAME_LIMIT];
    memcpy(inner, name, sizeof inner);
    size_t used = (size_t)snprintf(name, GDAL_NAME_LIMIT, "%s", before);
    snprintf(name + used, GDAL_NAME_LIMIT - used, "%.*s%s", GDAL_NAME_LIMIT - 32, inner, after);
}

bool source_gdal_name(const char *path, char name[GDAL_NAME_LIMIT]) {
    // GDAL gives meanings to some relative names and to /vsi, so the name starts with neither.
    char whole[PATH_LIMIT];
    char prefix[PATH_LIMIT];
    path = path_absolute(path, whole) ? whole : "";
    snprintf(name, GDAL_NAME_LIMIT, "%s", strncmp(path, "/vsi", 4) == 0 ? "/." : "");
    bool is_virtual = false;
    for (const char *part = path; *part;) {
        size_t length = 1 + strcspn(part + 1, "/");
        size_t used = strlen(name);
        snprintf(name + used, GDAL_NAME_LIMIT - used, "%.*s", (int)length, part);
        part += length;
        snprintf(prefix, sizeof prefix, "%.*s", (int)(part - path), path);
        const char *system = *part ? archive_system(prefix) : NULL;
        if (system) {
            wrap_name(name, "{", "}");
            wrap_name(name, system, "");
            is_virtual = true;
        }
    }
    if (path_has_extension(path, "gz") && (is_virtual || path_exists(path))) {
        wrap_name(name, "/vsigzip/", "");
        return true;
    }
    return is_virtual;
}

typedef struct unpack_job {
    const char *path;
    char name[GDAL_NAME_LIMIT];
    void *bytes;
    size_t count;
    atomic_file *copy;  ///< If set, gets all of the file, by way of `bytes`.
    path_list *members; ///< If set, the archive is listed instead.
} unpack_job;

#ifdef SCARP_GDAL_LIBRARY
#include "dataset/import/gdal_library.h"

static scarp_status read_bytes(const gdal_library *gdal, void *user, scarp_error *error) {
    unpack_job *job = user;
    VSILFILE *file = gdal->VSIFOpenL(job->name, "rb");
    scarp_status status = SCARP_OK;
    for (size_t capacity = job->count; file && status == SCARP_OK;) {
        job->count = gdal->VSIFReadL(job->bytes, 1, capacity, file);
        if (!job->copy || job->count == 0) {
            break;
        }
        status = atomic_file_append(job->copy, job->bytes, job->count, error);
    }
    if (file) {
        gdal->VSIFCloseL(file);
    }
    if (!file || gdal->CPLGetLastErrorType() >= CE_Failure) {
        return gdal_fail(gdal, SCARP_BAD_INPUT, job->path, "cannot unpack it; it may be cut short",
                         error);
    }
    return status;
}

static scarp_status list_members(const gdal_library *gdal, void *user, scarp_error *error) {
    const unpack_job *job = user;
    char **entries = gdal->VSIReadDirRecursive(job->name);
    scarp_status status =
        entries ? SCARP_OK
                : fail(error, SCARP_BAD_INPUT, "%s: the archive is empty or cut short", job->path);
    for (char **entry = entries; status == SCARP_OK && entry && *entry; entry++) {
        char path[PATH_LIMIT];
        int length = snprintf(path, sizeof path, "%s/%s", job->path, *entry);
        bool is_file = length < PATH_LIMIT && path[length - 1] != '/';
        if (is_file && !strstr(path + strlen(job->path), "/.") &&
            !path_list_add(job->members, path)) {
            status = fail_memory(error, job->path);
        }
    }
    gdal->CSLDestroy(entries);
    path_list_sort(job->members, 0);
    return status;
}

static scarp_status unpack(unpack_job *job, scarp_error *error) {
    return gdal_run(job->members ? list_members : read_bytes, job, job->path, error);
}
#else
static scarp_status unpack(unpack_job *job, scarp_error *error) {
    return fail(error, SCARP_UNSUPPORTED,
                "%s: archives need GDAL, which this build was made without", job->path);
}
#endif

scarp_status source_read_start(const char *path, void *bytes, size_t *count, scarp_error *error) {
    unpack_job job = {path, .bytes = bytes, .count = *count};
    if (!source_gdal_name(path, job.name)) {
        return read_plain_start(path, bytes, count, error);
    }
    scarp_status status = unpack(&job, error);
    *count = job.count;
    return status;
}

scarp_status source_open(input_file *file, const char *path, scarp_error *error) {
    uint8_t buffer[1 << 16];
    atomic_file copy;
    unpack_job job = {path, .bytes = buffer, .count = sizeof buffer, .copy = &copy};
    if (!source_gdal_name(path, job.name)) {
        return input_file_open(file, path, error);
    }
    scarp_status status = scratch_file_begin(&copy, 0, error);
    status = status == SCARP_OK ? unpack(&job, error) : status;
    input_file renamed = {(char *)path, copy.draft.descriptor, copy.draft.size_bytes};
    status = status == SCARP_OK ? input_file_share(file, &renamed, error) : status;
    atomic_file_end(&copy, SCARP_CANCELLED, NULL);
    return status;
}

bool source_find_sidecar(const char *path, const char *extension, char sidecar[PATH_LIMIT]) {
    char name[PATH_LIMIT];
    source_plain_name(path, name);
    if (path_exists(path)) {
        return path_find_sidecar(name, extension, sidecar);
    }
    const char *dot = strrchr(name, '.');
    for (int appended = !dot; appended < 2; appended++) {
        int stem = (int)(appended ? strlen(name) : (size_t)(dot - name));
        if (snprintf(sidecar, PATH_LIMIT, "%.*s.%s", stem, name, extension) < PATH_LIMIT &&
            source_read_start(sidecar, &(char){0}, &(size_t){1}, NULL) == SCARP_OK) {
            return true;
        }
    }
    return false;
}

scarp_status source_list_archive(const char *path, path_list *members, scarp_error *error) {
    char root[PATH_LIMIT + 1];
    unpack_job job = {path, .members = members};
    snprintf(root, sizeof root, "%s/", path);
    source_gdal_name(root, job.name);
    job.name[strlen(job.name) - 1] = 0;
    return unpack(&job, error);
}
