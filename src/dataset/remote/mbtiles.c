#include "dataset/remote/mbtiles.h"

#include "base/reporter.h"
#include "base/status.h"
#include "dataset/remote/mercator.h"

#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// A tile fills many pages in a row, so a server is asked for several at once.
enum { BLOCK_BYTES = 65536 };

/// SQLite reads the ranged file through a virtual file system that has only that one.
struct mbtiles {
    sqlite3_vfs vfs;
    char vfs_name[32];

    pthread_mutex_t lock; ///< Guards all that follows.
    sqlite3 *database;
    block_reader reader;
    scarp_error read_failure;
};

typedef struct database_file {
    sqlite3_file base;
    mbtiles *archive;
} database_file;

static int read_file(sqlite3_file *file, void *bytes, int count, sqlite3_int64 offset) {
    mbtiles *archive = ((database_file *)file)->archive;
    int64_t length = clamp_i64(archive->reader.file->size_bytes - offset, 0, count);
    memset(bytes, 0, (size_t)count);
    if (block_reader_read(&archive->reader, offset, bytes, length, &archive->read_failure)) {
        return SQLITE_IOERR_READ;
    }
    return length < count ? SQLITE_IOERR_SHORT_READ : SQLITE_OK;
}

static int find_size(sqlite3_file *file, sqlite3_int64 *size_bytes) {
    *size_bytes = ((database_file *)file)->archive->reader.file->size_bytes;
    return SQLITE_OK;
}

static int close_file(sqlite3_file *file) {
    (void)file;
    return SQLITE_OK;
}

static int control_file(sqlite3_file *file, int operation, void *argument) {
    (void)file, (void)operation, (void)argument;
    return SQLITE_NOTFOUND;
}

/// Of a file that cannot change, SQLite takes no locks and looks for no journal.
static int describe_device(sqlite3_file *file) {
    (void)file;
    return SQLITE_IOCAP_IMMUTABLE;
}

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
                     int *granted) {
    static const sqlite3_io_methods METHODS = {1,
                                               close_file,
                                               read_file,
                                               .xFileSize = find_size,
                                               .xFileControl = control_file,
                                               .xDeviceCharacteristics = describe_device};
    (void)name;
    bool is_main = flags & SQLITE_OPEN_MAIN_DB;
    *(database_file *)file = (database_file){{is_main ? &METHODS : NULL}, vfs->pAppData};
    if (granted) {
        *granted = flags;
    }
    return is_main ? SQLITE_OK : SQLITE_CANTOPEN;
}

/// `tiles` may be a view, and a recursive one need never end.
static int authorize(void *user, int action, const char *a, const char *b, const char *c,
                     const char *d) {
    (void)user, (void)a, (void)b, (void)c, (void)d;
    return action == SQLITE_RECURSIVE ? SQLITE_DENY : SQLITE_OK;
}

/// Runs a query up to its first row, which the caller finalizes; that is NULL if there is none.
/// ?1 to ?3 are the tile's zoom, column and row from the south.
static scarp_status select_row(mbtiles *archive, const char *query, tile_id tile,
                               sqlite3_stmt **row, scarp_error *error) {
    const int64_t values[] = {tile.zoom, tile.col, (INT64_C(1) << tile.zoom) - 1 - tile.row};
    archive->read_failure.status = SCARP_OK;
    int code = sqlite3_prepare_v2(archive->database, query, -1, row, NULL);
    for (int i = 0; code == SQLITE_OK && i < sqlite3_bind_parameter_count(*row) && i < 3; i++) {
        sqlite3_bind_int64(*row, i + 1, values[i]);
    }
    if (code == SQLITE_OK && (code = sqlite3_step(*row)) == SQLITE_ROW) {
        return SCARP_OK;
    }
    const scarp_error *cause = &archive->read_failure;
    scarp_status status = SCARP_OK;
    if (cause->status != SCARP_OK) {
        status = fail(error, cause->status, "%s", cause->message);
    } else if (code != SQLITE_DONE) {
        status = fail(error, SCARP_BAD_INPUT, "%s: not MBTiles, or cut short or damaged (%s)",
                      archive->reader.file->name, sqlite3_errmsg(archive->database));
    }
    sqlite3_finalize(*row);
    *row = NULL;
    return status;
}

scarp_status mbtiles_read(mbtiles *archive, tile_id tile, uint8_t **bytes, size_t *size,
                          scarp_error *error) {
    sqlite3_stmt *row = NULL;
    pthread_mutex_lock(&archive->lock);
    scarp_status status = select_row(archive,
                                     "SELECT tile_data FROM tiles WHERE zoom_level = ?1 AND "
                                     "tile_column = ?2 AND tile_row = ?3",
                                     tile, &row, error);
    const void *blob = row ? sqlite3_column_blob(row, 0) : NULL;
    *size = blob ? (size_t)sqlite3_column_bytes(row, 0) : 0;
    if (blob && (*bytes = malloc(*size))) {
        memcpy(*bytes, blob, *size);
    } else if (blob) {
        status = fail_memory(error, archive->reader.file->name);
    }
    sqlite3_finalize(row);
    pthread_mutex_unlock(&archive->lock);
    return status;
}

/// The corner of a tile, whose column and row are in two columns of a query's row.
static scarp_vec2 corner_uv(sqlite3_stmt *row, int first, int zoom) {
    return (scarp_vec2){clamp(ldexp(sqlite3_column_double(row, first), -zoom), 0, 1),
                        clamp(1 - ldexp(sqlite3_column_double(row, first + 1), -zoom), 0, 1)};
}

scarp_status mbtiles_find_extent(mbtiles *archive, int zoom, scarp_area *extent_uv,
                                 scarp_error *error) {
    sqlite3_stmt *row = NULL;
    pthread_mutex_lock(&archive->lock);
    scarp_status status =
        select_row(archive,
                   "SELECT min(tile_column), max(tile_row) + 1, max(tile_column) + 1, "
                   "min(tile_row) FROM tiles WHERE zoom_level = ?1",
                   (tile_id){.zoom = zoom}, &row, error);
    if (row) {
        *extent_uv = (scarp_area){corner_uv(row, 0, zoom), corner_uv(row, 2, zoom)};
    }
    sqlite3_finalize(row);
    pthread_mutex_unlock(&archive->lock);
    return status;
}

/// The table `metadata` has TileJSON's fields. Some files lack it, and others state zooms that they
/// do not have.
static scarp_status read_metadata(mbtiles *archive, tileset_metadata *metadata,
                                  scarp_error *error) {
    sqlite3_stmt *row = NULL;
    scarp_status status = select_row(archive,
                                     "SELECT json_group_object(name, CAST(value AS TEXT)) FROM "
                                     "metadata WHERE typeof(name) = 'text'",
                                     (tile_id){0}, &row, error);
    if (row) {
        const uint8_t *text = sqlite3_column_text(row, 0);
        tilejson_read(text, (size_t)sqlite3_column_bytes(row, 0), metadata);
        sqlite3_finalize(row);
    }
    if (status == SCARP_OK || archive->read_failure.status == SCARP_OK) {
        status = select_row(archive,
                            "SELECT zoom_level, tile_column + 0.5, tile_row + 0.5, (SELECT "
                            "zoom_level FROM tiles ORDER BY zoom_level LIMIT 1) FROM tiles WHERE "
                            "zoom_level <= ?1 ORDER BY zoom_level DESC LIMIT 1",
                            (tile_id){.zoom = ZOOM_LIMIT}, &row, error);
    }
    if (status != SCARP_OK || !row) {
        return status ? status
                      : fail(error, SCARP_BAD_INPUT, "%s: it has no tiles",
                             archive->reader.file->name);
    }
    metadata->max_zoom = (int)clamp_i64(sqlite3_column_int(row, 0), 0, ZOOM_LIMIT);
    metadata->min_zoom = (int)clamp_i64(sqlite3_column_int(row, 3), 0, metadata->max_zoom);
    metadata->has_centre = true;
    metadata->centre = mercator_degrees(corner_uv(row, 1, metadata->max_zoom));
    metadata->pattern[0] = 0;
    sqlite3_finalize(row);
    return SCARP_OK;
}

scarp_status mbtiles_open(mbtiles **opened, const ranged_file *file, tileset_metadata *metadata,
                          scarp_error *error) {
    const sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    mbtiles *archive = *opened = system ? malloc(sizeof *archive) : NULL;
    if (!archive) {
        return fail_memory(error, file->name);
    }
    *archive = (mbtiles){*system, .lock = PTHREAD_MUTEX_INITIALIZER,
                         .reader = {file, .block_bytes = BLOCK_BYTES}};
    snprintf(archive->vfs_name, sizeof archive->vfs_name, "scarp-%p", (void *)archive);
    archive->vfs.zName = archive->vfs_name;
    archive->vfs.szOsFile = sizeof(database_file);
    archive->vfs.pAppData = archive;
    archive->vfs.xOpen = open_file;
    sqlite3_vfs_register(&archive->vfs, false);
    if (sqlite3_open_v2("tiles", &archive->database, SQLITE_OPEN_READONLY, archive->vfs_name)) {
        return fail_memory(error, file->name);
    }
    sqlite3_exec(archive->database, "PRAGMA temp_store = MEMORY", NULL, NULL, NULL);
    sqlite3_limit(archive->database, SQLITE_LIMIT_LENGTH, HTTP_BODY_LIMIT);
    sqlite3_set_authorizer(archive->database, authorize, NULL);
    return read_metadata(archive, metadata, error);
}

void mbtiles_close(mbtiles *archive) {
    if (archive) {
        sqlite3_close(archive->database);
        sqlite3_vfs_unregister(&archive->vfs);
        pthread_mutex_destroy(&archive->lock);
        free(archive->reader.block);
        free(archive);
    }
}
