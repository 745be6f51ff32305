#include "world/edits/edit_tiles.h"

#include "base/box.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

int edit_key_compare(edit_key a, edit_key b) {
    if (a.layer != b.layer) {
        return a.layer < b.layer ? -1 : 1;
    }
    if (a.z != b.z) {
        return a.z < b.z ? -1 : 1;
    }
    return (a.x > b.x) - (a.x < b.x);
}

scarp_box edit_tile_box(const edit_tile *tile) {
    scarp_texel min = {tile->key.x * EDIT_TILE_SIZE, tile->key.z * EDIT_TILE_SIZE};
    return (scarp_box){min, {min.x + EDIT_TILE_SIZE, min.z + EDIT_TILE_SIZE}};
}

void edit_tile_update_range(edit_tile *tile) {
    float min_m = 0;
    float max_m = 0;
    for (int i = 0; i < EDIT_TILE_TEXELS; i++) {
        min_m = tile->offsets_m[i] < min_m ? tile->offsets_m[i] : min_m;
        max_m = tile->offsets_m[i] > max_m ? tile->offsets_m[i] : max_m;
    }
    tile->min_m = min_m;
    tile->max_m = max_m;
}

/// The index of the first tile at or after `key`.
static size_t seek(const edit_tiles *tiles, edit_key key) {
    size_t low = 0;
    size_t high = tiles->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (edit_key_compare(tiles->items[middle]->key, key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

edit_tile *edit_tiles_get(edit_tiles *tiles, edit_key key) {
    size_t index = seek(tiles, key);
    if (index < tiles->count && edit_key_compare(tiles->items[index]->key, key) == 0) {
        return tiles->items[index];
    }
    if (tiles->count == tiles->capacity) {
        size_t capacity = 2 * tiles->capacity + 64;
        edit_tile **items = realloc(tiles->items, capacity * sizeof(edit_tile *));
        if (!items) {
            return NULL;
        }
        tiles->items = items;
        tiles->capacity = capacity;
    }
    edit_tile *tile = calloc(1, sizeof *tile);
    if (!tile) {
        return NULL;
    }
    tile->key = key;
    memmove(tiles->items + index + 1, tiles->items + index,
            (tiles->count - index) * sizeof(edit_tile *));
    tiles->items[index] = tile;
    tiles->count++;
    return tile;
}

void edit_tiles_free(edit_tiles *tiles) {
    for (size_t i = 0; i < tiles->count; i++) {
        free(tiles->items[i]);
    }
    free(tiles->items);
    *tiles = (edit_tiles){0};
}

int edit_tiles_next_layer(const edit_tiles *tiles, int layer) {
    size_t index = seek(tiles, (edit_key){layer + 1, INT64_MIN, INT64_MIN});
    return index < tiles->count ? tiles->items[index]->key.layer : INT_MAX;
}

scarp_box edit_keys_of(scarp_box texels) {
    return (scarp_box){
        {floor_div(texels.min.x, EDIT_TILE_SIZE), floor_div(texels.min.z, EDIT_TILE_SIZE)},
        {ceil_div(texels.max.x, EDIT_TILE_SIZE), ceil_div(texels.max.z, EDIT_TILE_SIZE)}};
}

edit_iterator edit_iterator_begin(const edit_tiles *tiles, int layer, scarp_box texels) {
    scarp_box keys = edit_keys_of(texels);
    return (edit_iterator){tiles, layer, keys,
                           seek(tiles, (edit_key){layer, keys.min.x, keys.min.z})};
}

edit_tile *edit_iterator_next(edit_iterator *iterator) {
    while (iterator->next < iterator->tiles->count) {
        edit_tile *tile = iterator->tiles->items[iterator->next];
        edit_key key = tile->key;
        if (key.layer != iterator->layer || key.z >= iterator->keys.max.z) {
            break;
        }
        if (box_holds(iterator->keys, key.x, key.z)) {
            iterator->next++;
            return tile;
        }
        int64_t row = key.z + (key.x >= iterator->keys.min.x);
        iterator->next = seek(iterator->tiles, (edit_key){key.layer, iterator->keys.min.x, row});
    }
    return NULL;
}

static int64_t texel_on_level(int64_t texel, int from, int to) {
    if (to >= from) {
        return floor_div(texel, INT64_C(1) << (to - from));
    }
    int64_t limit = TEXEL_LIMIT >> (from - to);
    return clamp_i64(texel, -limit, limit) * (INT64_C(1) << (from - to));
}

scarp_box box_on_level(scarp_box box, int from, int to) {
    return (scarp_box){
        {texel_on_level(box.min.x, from, to), texel_on_level(box.min.z, from, to)},
        {texel_on_level(box.max.x - 1, from, to) + 1, texel_on_level(box.max.z - 1, from, to) + 1}};
}
