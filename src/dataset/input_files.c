#include "dataset/input_files.h"

#include "dataset/import/input.h"
#include "dataset/pack/format.h"

#include <string.h>

bool dataset_list_inputs(const scarp_dataset_desc *desc, path_list *inputs) {
    return terrain_list_inputs(desc, inputs, NULL) != SCARP_NO_MEMORY;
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
