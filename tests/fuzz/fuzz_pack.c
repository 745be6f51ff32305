// Packs. Their checksums are mended first, so that changes reach the fields and the decoder.
#include "dataset/pack/format.h"
#include "fuzz/dataset_fuzz.h"
#include "system/byte_cursor.h"

enum { HEADER_SIZE_AT = 12, TILE_CHECKSUM_AT = 12, CHECKSUM_BYTES = 4 };

static void put_32(uint8_t *at, uint32_t value) {
    byte_cursor out = cursor_to_write(at, sizeof value);
    CURSOR_FIELD(&out, value);
}

static void mend_checksums(uint8_t *bytes, size_t size) {
    uint32_t header_bytes = 0;
    byte_cursor in = cursor_to_read(bytes, size);
    cursor_take(&in, HEADER_SIZE_AT);
    CURSOR_FIELD(&in, header_bytes);
    if (header_bytes < CHECKSUM_BYTES || header_bytes > size) {
        return;
    }
    put_32(bytes + header_bytes - CHECKSUM_BYTES,
           pack_checksum(bytes, header_bytes - CHECKSUM_BYTES));
    // The index ends where the first tile starts.
    uint64_t index_end = size;
    for (size_t at = header_bytes; at + PACK_ENTRY_BYTES <= index_end; at += PACK_ENTRY_BYTES) {
        uint64_t offset = 0;
        uint32_t length = 0;
        in = cursor_to_read(bytes + at, PACK_ENTRY_BYTES);
        CURSOR_FIELD(&in, offset);
        CURSOR_FIELD(&in, length);
        if (offset <= size && length <= size - offset) {
            put_32(bytes + at + TILE_CHECKSUM_AT, pack_checksum(bytes + offset, length));
            index_end = offset < index_end ? offset : index_end;
        }
        size_t checked = PACK_ENTRY_BYTES - CHECKSUM_BYTES;
        put_32(bytes + at + checked, pack_checksum(bytes + at, checked) ^ (uint32_t)at);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = malloc(size + 1);
    if (bytes && size >= PACK_MAGIC_BYTES && memcmp(data, PACK_MAGIC, PACK_MAGIC_BYTES) == 0) {
        mend_checksums(memcpy(bytes, data, size), size);
        fuzz_dataset(fuzz_file("input.scarp", bytes, size), (scarp_dataset_desc){0});
    }
    free(bytes);
    return 0;
}
