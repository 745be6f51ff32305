#include "dataset/input_files.h"

#include "base/reporter.h"
#include "base/status.h"
#include "dataset/import/input.h"
#include "dataset/pack/format.h"
#include "dataset/remote/region.h"
#include "dataset/remote/remote_layer.h"

#include <string.h>

scarp_status scarp_dataset_list_files(const scarp_dataset_desc *desc,
                                      bool (*take)(void *user, const char *path), void *user,
                                      scarp_error *error) {
    path_list inputs = {0}; // What cannot be listed is left out, since opening reports it.
    scarp_status status =
        terrain_list_inputs(desc, &inputs, NULL) == SCARP_NO_MEMORY ? SCARP_NO_MEMORY : SCARP_OK;
    if (desc && desc->features_path && !path_list_add(&inputs, desc->features_path)) {
        status = SCARP_NO_MEMORY;
    }
    for (int i = 0; status == SCARP_OK && i < inputs.count; i++) {
        status = take(user, inputs.paths[i]) ? SCARP_OK : SCARP_CANCELLED;
    }
    path_list_free(&inputs);
    return status ? fail(error, status, "the terrain's files could not all be listed") : SCARP_OK;
}

scarp_status dataset_check_inputs(const scarp_dataset_desc *desc, path_list *inputs,
                                  scarp_error *error) {
    path_list listed = {0};
    scarp_status status = terrain_list_inputs(desc, &listed, error);
    char name[PATH_LIMIT];
    for (int i = 0; status == SCARP_OK && i < listed.count; i++) {
        url_redact(listed.paths[i], name, sizeof name);
        status = path_list_add(inputs, name) ? SCARP_OK : fail_memory(error, name);
    }
    path_list_free(&listed);
    for (int i = 0; status == SCARP_OK && i < desc->path_count; i++) {
        url_redact(desc->paths[i], name, sizeof name);
        if (remote_takes(desc->paths[i]) && desc->path_count > 1) {
            return fail(error, SCARP_BAD_ARGUMENT, "%s: it cannot be joined with others", name);
        }
    }
    return status;
}

scarp_status dataset_open_inputs(terrain_input *input, const scarp_dataset_desc *desc,
                                 scarp_error *error) {
    return terrain_input_open(input, desc, remote_takes(desc->paths[0]) ? region_open : NULL,
                              remote_takes(desc->imagery_path) ? region_open : NULL, error);
}

scarp_path_kind scarp_dataset_path_kind(const char *path) {
    if (remote_takes(path)) {
        return SCARP_PATH_REMOTE;
    }
    input_file file;
    char magic[PACK_MAGIC_BYTES];
    bool is_pack = input_file_open(&file, path, NULL) == SCARP_OK &&
                   input_file_read(&file, 0, magic, sizeof magic, NULL) == SCARP_OK &&
                   memcmp(magic, PACK_MAGIC, sizeof magic) == 0;
    input_file_close(&file);
    return is_pack ? SCARP_PATH_PACK : SCARP_PATH_OTHER;
}
