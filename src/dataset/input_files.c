#include "dataset/input_files.h"

#include "dataset/import/input.h"
#include "dataset/pack/format.h"

#include <string.h>

static bool add_with_sidecars(path_list *inputs, const char *path) {
    static const char *const SIDECARS[] = {"hdr", "prj", "tfw",     "pgw",
                                           "jgw", "wld", "aux.xml", "msk"};
    bool added = path_list_add(inputs, path);
    for (size_t i = 0; added && i < sizeof SIDECARS / sizeof *SIDECARS; i++) {
        char sidecar[PATH_LIMIT];
        added = !path_find_sidecar(path, SIDECARS[i], sidecar) || path_list_add(inputs, sidecar);
    }
    return added;
}

bool dataset_list_inputs(const scarp_dataset_desc *desc, path_list *inputs) {
    path_list files;
    bool added = terrain_list_files(desc, &files, NULL) != SCARP_NO_MEMORY;
    for (int i = 0; added && i < files.count; i++) {
        added = add_with_sidecars(inputs, files.paths[i]);
    }
    path_list_free(&files);
    return added && (!desc->imagery_path || add_with_sidecars(inputs, desc->imagery_path));
}

bool dataset_is_pack(const char *path) {
    input_file file;
    char magic[PACK_MAGIC_BYTES];
    bool is_pack = input_file_open(&file, path, NULL) == SCARP_OK &&
                   input_file_read(&file, 0, magic, sizeof magic, NULL) == SCARP_OK &&
                   memcmp(magic, PACK_MAGIC, sizeof magic) == 0;
    input_file_close(&file);
    return is_pack;
}
