#include "dataset/pack/cache.h"

#include "dataset/pack/writer.h"
#include "dataset/raster/reporter.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/// FNV-1a.
static void mix(uint64_t *hash, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        *hash = (*hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
}

static void mix_path(uint64_t *hash, const char *path) {
    char absolute[PATH_LIMIT];
    const char *text = path_resolve(path, absolute) ? absolute : path;
    mix(hash, text, strlen(text) + 1);
}

static void mix_stamps(uint64_t *hash, const char *path) {
    static const char *const SIDECARS[] = {"hdr", "prj", "tfw",     "pgw",
                                           "jgw", "wld", "aux.xml", "msk"};
    file_stamp stamp = path_stamp(path);
    mix(hash, &stamp, sizeof stamp);
    for (size_t i = 0; i < sizeof SIDECARS / sizeof *SIDECARS; i++) {
        char sidecar[PATH_LIMIT];
        if (path_find_sidecar(path, SIDECARS[i], sidecar)) {
            stamp = path_stamp(sidecar);
            mix(hash, &stamp, sizeof stamp);
        }
    }
}

cache_key cache_key_make(const scarp_dataset_desc *desc, const path_list *files) {
    const double options[] = {desc->spacing_m.x,      desc->spacing_m.z,      desc->height_scale,
                              desc->height_offset_m,  desc->has_nodata,       desc->nodata,
                              (double)desc->raw_cols, (double)desc->raw_rows, desc->big_endian,
                              desc->flip_rows,        desc->encoding,         desc->path_count};
    uint64_t name = UINT64_C(0xcbf29ce484222325);
    uint8_t bytes[sizeof options];
    mix(&name, memcpy(bytes, options, sizeof bytes), sizeof bytes);
    for (int i = 0; i < desc->path_count; i++) {
        mix_path(&name, desc->paths[i]);
    }
    // Another version may read the same files differently.
    cache_key key = {.stamp = name};
    mix(&key.stamp, SCARP_VERSION, sizeof SCARP_VERSION);
    for (int i = 0; i < files->count; i++) {
        mix_stamps(&key.stamp, files->paths[i]);
    }
    if (desc->imagery_path) {
        mix_path(&name, desc->imagery_path);
        mix_stamps(&key.stamp, desc->imagery_path);
    }
    snprintf(key.name, sizeof key.name, "%016" PRIx64 ".scarp", name);
    return key;
}

pack_reader *cache_find(const cache_key *key, const scarp_reporter *reporter) {
    char path[PATH_LIMIT];
    input_file file;
    if (!cache_path(key->name, false, path) || input_file_open(&file, path, NULL) != SCARP_OK) {
        return NULL;
    }
    pack_reader *pack = pack_reader_open(&file, reporter, NULL);
    if (pack && pack_reader_header(pack)->source_stamp != key->stamp) {
        pack_reader_close(pack);
        return NULL;
    }
    return pack;
}

pack_reader *cache_store(const cache_key *key, terrain_input *input, const scarp_reporter *reporter,
                         scarp_error *error) {
    char path[PATH_LIMIT];
    atomic_file file;
    bool kept =
        cache_path(key->name, true, path) && atomic_file_begin(&file, path, NULL) == SCARP_OK;
    if (kept) {
        report_note(reporter, "%s: too large for memory, so packing it once into %s",
                    input->heights.path, path);
    } else if (scratch_file_begin(&file, error) == SCARP_OK) {
        report_note(reporter,
                    "%s: warning: the cache cannot be written, so packing it for this run only; "
                    "set XDG_CACHE_HOME, or use 'scarp pack'",
                    input->heights.path);
    } else {
        return NULL;
    }
    scarp_status status =
        pack_write(&file, input, &(pack_settings){0, key->stamp, *reporter}, error);
    // The draft itself is read, since another program may be putting its own under the name.
    input_file written = {0};
    if (status == SCARP_OK) {
        status = input_file_share(&written, &file.draft, error);
    }
    scarp_error failure;
    bool publishing = kept && status == SCARP_OK;
    if (atomic_file_end(&file, publishing ? SCARP_OK : SCARP_CANCELLED, &failure) && publishing) {
        report_note(reporter, "warning: %s", failure.message);
    }
    return status == SCARP_OK ? pack_reader_open(&written, reporter, error) : NULL;
}
