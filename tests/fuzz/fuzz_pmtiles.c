// The header, the metadata and the directories of an archive, and a tile's picture.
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
            tile_image image = bytes ? tile_image_decode(bytes, count) : (tile_image){0};
            if (metadata.max_zoom > ZOOM_LIMIT || image.side_px > TILE_PX_LIMIT) {
                abort();
            }
            free(image.rgba);
            free(bytes);
        }
    }
    ranged_file_close(&file);
    return 0;
}
