// The header, the metadata and the directories of an archive, and the size of a tile's picture.
#include "dataset/remote/pmtiles.h"
#include "dataset/remote/tile_image.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ranged_file file;
    pmtiles archive;
    tileset_metadata metadata = {0};
    if (ranged_file_open(&file, fuzz_file("input.pmtiles", data, size), NULL, NULL) == SCARP_OK &&
        pmtiles_open(&archive, &file, &metadata, NULL) == SCARP_OK) {
        for (int zoom = 0; zoom <= 3; zoom++) {
            uint8_t *bytes = NULL;
            size_t count = 0;
            pmtiles_read(&archive, (tile_id){zoom, zoom, zoom / 2}, &bytes, &count, NULL);
            if (metadata.max_zoom > ZOOM_LIMIT ||
                (bytes && tile_image_side_px(bytes, count) > TILE_PX_LIMIT)) {
                abort();
            }
            free(bytes);
        }
    }
    ranged_file_close(&file);
    return 0;
}
