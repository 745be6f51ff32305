#include "dataset/pack/cache.h"

#include "base/hash.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/pack/writer.h"
#include "dataset/raster/scratch_file.h"
#include "system/eviction.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/// A pack in the cache has this time of modification, so any other shows that something wrote to
/// it. Its time of access is when it was last opened.
enum { SEALED_S = 1000000000 };

static void mix_path(uint64_t *hash, const char *path) {
    char absolute[PATH_LIMIT];
    const char *text = path_resolve(path, absolute) ? absolute : path;
    *hash = hash_bytes(*hash, text, strlen(text) + 1);
}

cache_key cache_key_make(const scarp_dataset_desc *desc, const path_list *files) {
    const double options[] = {desc->spacing_m.x,      desc->spacing_m.z,      desc->height_scale,
                              desc->height_offset_m,  desc->has_nodata,       desc->nodata,
                              (double)desc->raw_cols, (double)desc->raw_rows, desc->big_endian,
                              desc->flip_rows,        desc->encoding,         desc->path_count};
    uint64_t name = HASH_START;
    uint8_t bytes[sizeof options];
    name = hash_bytes(name, memcpy(bytes, options, sizeof bytes), sizeof bytes);
    if (desc->has_bbox) {
        const scarp_degrees region[] = {desc->south_west, desc->north_east, {desc->max_zoom, 0}};
        name = hash_bytes(name, memcpy(bytes, region, sizeof region), sizeof region);
    }
    for (int i = 0; i < desc->path_count; i++) {
        mix_path(&name, desc->paths[i]);
    }
    // Another version may read the same files differently.
    cache_key key = {.stamp = name};
    key.stamp = hash_bytes(key.stamp, SCARP_VERSION, sizeof SCARP_VERSION);
    for (int i = 0; i < files->count; i++) {
        file_stamp stamp = path_stamp(files->paths[i]);
        key.stamp = hash_bytes(key.stamp, &stamp, sizeof stamp);
    }
    if (desc->imagery_path) {
        mix_path(&name, desc->imagery_path);
    }
    snprintf(key.name, sizeof key.name, "%016" PRIx64 ".scarp", name);
    return key;
}

pack_reader *cache_find(const cache_key *key, const scarp_reporter *reporter) {
    char path[PATH_LIMIT];
    input_file file;
    if (!cache_path(key->name, false, path) || path_facts(path).modified_s != SEALED_S ||
        input_file_open(&file, path, NULL) != SCARP_OK) {
        return NULL;
    }
    descriptor_touch(file.descriptor, SEALED_S);
    pack_reader *pack = pack_reader_open(&file, reporter, NULL);
    if (pack && pack_reader_header(pack)->source_stamp != key->stamp) {
        pack_reader_close(pack);
        return NULL;
    }
    if (pack) {
        pack_reader_remove_if_damaged(pack);
    }
    return pack;
}

static scarp_status begin_pack(atomic_file *file, const cache_key *key, const char *name,
                               const scarp_reporter *reporter, scarp_error *error) {
    char path[PATH_LIMIT];
    if (!key) {
        report_note(
            reporter,
            "%s: warning: the cache cannot be written or is full, so packing it for this run only; "
            "set XDG_CACHE_HOME, or use 'scarp pack'",
            name);
        return temporary_file_begin(file, error);
    }
    if (!cache_path(key->name, true, path)) {
        return fail(error, SCARP_IO_FAILED, "%s: there is no cache folder", name);
    }
    scarp_status status = atomic_file_begin(file, path, error);
    if (status == SCARP_OK) {
        report_note(reporter, "%s: too large for memory, so packing it once into %s", name, path);
        path_remove(path); // An outdated pack only takes room.
    }
    return status;
}

pack_reader *cache_store(const cache_key *key, terrain_input *input, const scarp_reporter *reporter,
                         scarp_error *error) {
    atomic_file file;
    if (begin_pack(&file, key, input->heights.path, reporter, error) != SCARP_OK) {
        return NULL;
    }
    scarp_status status =
        pack_write(&file, input, &(pack_settings){0, key ? key->stamp : 0, *reporter}, error);
    // The draft itself is read, since another program may be putting its own under the name.
    input_file written = {0};
    if (status == SCARP_OK) {
        status = input_file_share(&written, &file.draft, error);
        descriptor_touch(file.draft.descriptor, SEALED_S);
    }
    scarp_error failure;
    bool publishing = key && status == SCARP_OK && !input->has_gaps;
    if (atomic_file_end(&file, publishing ? SCARP_OK : SCARP_CANCELLED, &failure) && publishing) {
        report_note(reporter, "warning: %s", failure.message);
    }
    if (publishing) {
        evict_beside(written.path, "scarp", (int64_t)CACHE_LIMIT_GIB << 30);
    }
    return status == SCARP_OK ? pack_reader_open(&written, reporter, error) : NULL;
}
