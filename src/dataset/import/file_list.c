#include "dataset/import/file_list.h"

#include "base/reporter.h"
#include "base/status.h"
#include "dataset/import/formats.h"
#include "dataset/import/source_file.h"

/// A download may be an archive of zipped tiles.
enum { ARCHIVE_DEPTH = 2 };

static scarp_status add_path(path_list *files, const char *path, int archive_depth,
                             scarp_error *error);

/// The usual extensions are taken on trust. Only if no file has one is each looked into.
static scarp_status add_tiles(path_list *files, const path_list *found, int archive_depth,
                              scarp_error *error) {
    bool by_extension = false;
    for (int i = 0; !by_extension && i < found->count; i++) {
        by_extension =
            format_has_tile_extension(found->paths[i]) && !source_is_archive(found->paths[i]);
    }
    scarp_status status = SCARP_OK;
    for (int i = 0; status == SCARP_OK && i < found->count; i++) {
        const char *path = found->paths[i];
        if (format_has_tile_extension(path) || path_has_extension(path, "png") ||
            (!by_extension && format_is_raster(path))) {
            status = add_path(files, path, archive_depth, error);
        }
    }
    return status;
}

static scarp_status add_path(path_list *files, const char *path, int archive_depth,
                             scarp_error *error) {
    bool is_folder = path_is_folder(path);
    if (!is_folder && !(archive_depth > 0 && source_is_archive(path))) {
        return path_list_add(files, path) ? SCARP_OK : fail_memory(error, path);
    }
    int before = files->count;
    path_list found = {0};
    scarp_status status = is_folder ? path_list_add_folder(&found, path, NULL, error)
                                    : source_list_archive(path, &found, error);
    status =
        status == SCARP_OK ? add_tiles(files, &found, archive_depth - !is_folder, error) : status;
    path_list_free(&found);
    // Some formats, such as Zarr, are a folder.
    if (status == SCARP_OK && files->count == before && is_folder && gdal_identify(path)) {
        return path_list_add(files, path) ? SCARP_OK : fail_memory(error, path);
    }
    return status;
}

scarp_status file_list_add(path_list *files, const char *const *paths, int count, bool unpack,
                           scarp_error *error) {
    scarp_status status = SCARP_OK;
    for (int i = 0; status == SCARP_OK && i < count; i++) {
        int before = files->count;
        status = add_path(files, paths[i], unpack ? ARCHIVE_DEPTH : 0, error);
        if (status == SCARP_OK && files->count == before) {
            status = fail(error, SCARP_BAD_INPUT,
                          "%s: it has no elevation files or pictures that Scarp reads", paths[i]);
        }
    }
    return status;
}
