#include "dataset/features/vector_tile.h"

#include "base/box.h"
#include "dataset/features/feature_builder.h"
#include "system/byte_cursor.h"
#include "system/text_buffer.h"

#include <stdlib.h>

/// The numbers of the fields in the format's messages.
enum { TILE_LAYER = 3 };
enum { LAYER_NAME = 1, LAYER_FEATURE, LAYER_KEY, LAYER_VALUE, LAYER_EXTENT };
enum { FEATURE_TAGS = 2, FEATURE_TYPE, FEATURE_GEOMETRY };
enum { VALUE_TEXT = 1, VALUE_FLOAT, VALUE_DOUBLE, VALUE_INT, VALUE_UINT, VALUE_SINT };
enum { MOVE_TO = 1, LINE_TO = 2, CLOSE_PATH = 7 };

/// A field of a Protocol Buffers message.
typedef struct message_field {
    uint64_t number, value;
    byte_cursor bytes; ///< Empty for a varint.
} message_field;

static bool next_field(byte_cursor *message, message_field *field) {
    if (message->left == 0 || message->failed) {
        return false;
    }
    uint64_t key = cursor_varint(message);
    uint64_t type = key & 7;
    *field = (message_field){key >> 3, .value = type == 0 ? cursor_varint(message) : 0};
    size_t size = type == 2 ? (size_t)cursor_varint(message) : type == 1 ? 8 : type == 5 ? 4 : 0;
    message->failed |= type == 3 || type == 4 || type > 5;
    field->bytes = cursor_to_read(cursor_take(message, size), size);
    return !message->failed;
}

static int64_t unzigzag(uint64_t value) {
    return (int64_t)(value >> 1) ^ -(int64_t)(value & 1);
}

typedef struct tag_value {
    char text[FEATURE_NAME_BYTES];
    double number; ///< NaN for text that is none.
} tag_value;

static void read_text(byte_cursor bytes, char text[FEATURE_NAME_BYTES]) {
    char whole[2 * FEATURE_NAME_BYTES] = "";
    memcpy(whole, bytes.at, (size_t)min_i64((int64_t)bytes.left, sizeof whole - 1));
    text_copy_line(text, whole, FEATURE_NAME_BYTES);
}

static tag_value read_value(byte_cursor message) {
    tag_value value = {.number = NAN};
    for (message_field field; next_field(&message, &field);) {
        float narrow = NAN;
        if (field.number == VALUE_TEXT) {
            read_text(field.bytes, value.text);
            value.number = isdigit((unsigned char)value.text[0]) ? strtod(value.text, NULL) : NAN;
        } else if (field.number == VALUE_FLOAT) {
            CURSOR_FIELD(&field.bytes, narrow);
            value.number = narrow;
        } else if (field.number == VALUE_DOUBLE) {
            CURSOR_FIELD(&field.bytes, value.number);
        } else {
            value.number =
                (double)(field.number == VALUE_SINT ? unzigzag(field.value) : (int64_t)field.value);
        }
    }
    return value;
}

/// A Latin name comes first, as the font and the keyboard may have no other script.
enum {
    TAG_CLASS,
    TAG_BRUNNEL,
    TAG_INTERMITTENT,
    TAG_ELE,
    TAG_HEIGHT,
    TAG_LATIN,
    TAG_NAME,
    TAG_COUNT
};
static const char *const TAG_KEYS[TAG_COUNT] = {
    "class", "brunnel", "intermittent", "ele", "render_height", "name:latin", "name"};

typedef struct layer_reader {
    char name[FEATURE_NAME_BYTES];
    double extent;
    uint64_t keys[TAG_COUNT]; ///< One more than the index of each, or 0.
    byte_cursor *values;
    uint64_t value_count;
} layer_reader;

static bool read_geometry(feature_builder *builder, byte_cursor path, double extent) {
    scarp_vec2 at = {0};
    scarp_vec2 first = {0};
    while (path.left > 0 && !path.failed) {
        uint64_t command = cursor_varint(&path);
        if ((command & 7) == CLOSE_PATH) {
            continue;
        }
        path.failed |= (command & 7) != MOVE_TO && (command & 7) != LINE_TO;
        for (uint64_t i = 0; i < command >> 3 && !path.failed; i++) {
            at.x += (double)unzigzag(cursor_varint(&path)) / extent;
            at.z += (double)unzigzag(cursor_varint(&path)) / extent;
            if ((command & 7) == MOVE_TO) {
                feature_builder_end_part(builder);
                first = at;
            }
            feature_builder_add(builder, at);
        }
        if ((command & 7) == LINE_TO && builder->row->geometry == GEOMETRY_AREA) {
            feature_builder_add(builder, first);
        }
    }
    feature_builder_end_part(builder);
    return !path.failed;
}

static bool read_feature(feature_builder *builder, const layer_reader *layer, byte_cursor message) {
    message_field fields[FEATURE_GEOMETRY + 1] = {0};
    for (message_field field; next_field(&message, &field);) {
        fields[field.number <= FEATURE_GEOMETRY ? field.number : 0] = field;
    }
    tag_value tags[TAG_COUNT];
    for (int i = 0; i < TAG_COUNT; i++) {
        tags[i] = (tag_value){.number = NAN};
    }
    for (byte_cursor *pairs = &fields[FEATURE_TAGS].bytes; pairs->left > 0 && !pairs->failed;) {
        uint64_t key = cursor_varint(pairs);
        uint64_t value = cursor_varint(pairs);
        for (int i = 0; i < TAG_COUNT && value < layer->value_count; i++) {
            tags[i] = layer->keys[i] == key + 1 ? read_value(layer->values[value]) : tags[i];
        }
    }
    const schema_row *row = builder->row = schema_find(layer->name, tags[TAG_CLASS].text);
    uint64_t type = fields[FEATURE_TYPE].value;
    if (!row || strcmp(tags[TAG_BRUNNEL].text, "tunnel") == 0 ||
        tags[TAG_INTERMITTENT].number > 0 ||
        (type != row->geometry && row->kind != SCARP_FEATURE_WATER_NAME)) {
        return !message.failed;
    }
    bool has_height = row->kind == SCARP_FEATURE_BUILDING && tags[TAG_HEIGHT].number > 0;
    bool has_ele = row->kind == SCARP_FEATURE_SUMMIT && fabs(tags[TAG_ELE].number) < 9000;
    builder->size_m = has_height ? (float)fmin(tags[TAG_HEIGHT].number, 1000) : row->size_m;
    builder->height_m = has_ele ? (float)tags[TAG_ELE].number : NAN;
    builder->first_turn = 0;
    memcpy(builder->name, tags[tags[TAG_LATIN].text[0] ? TAG_LATIN : TAG_NAME].text,
           sizeof builder->name);
    return read_geometry(builder, fields[FEATURE_GEOMETRY].bytes, layer->extent) && !message.failed;
}

/// Its fields may come in any order, so the tables are read first.
static bool read_layer(feature_builder *builder, byte_cursor message) {
    layer_reader layer = {.extent = 4096};
    uint64_t key_count = 0;
    size_t value_count = 0;
    byte_cursor tables = message;
    for (message_field field; next_field(&tables, &field);) {
        char key[FEATURE_NAME_BYTES] = "";
        if (field.number == LAYER_NAME || field.number == LAYER_KEY) {
            read_text(field.bytes, field.number == LAYER_NAME ? layer.name : key);
        }
        key_count += field.number == LAYER_KEY;
        for (int i = 0; i < TAG_COUNT && key[0]; i++) {
            layer.keys[i] = strcmp(key, TAG_KEYS[i]) == 0 ? key_count : layer.keys[i];
        }
        value_count += field.number == LAYER_VALUE;
        layer.extent =
            field.number == LAYER_EXTENT && field.value ? (double)field.value : layer.extent;
    }
    bool is_whole = !tables.failed;
    if (!is_whole || !schema_find(layer.name, NULL)) {
        return is_whole;
    }
    layer.values = malloc((value_count + 1) * sizeof *layer.values);
    builder->lacks_memory |= !layer.values;
    tables = message;
    for (message_field field; layer.values && next_field(&tables, &field);) {
        if (field.number == LAYER_VALUE) {
            layer.values[layer.value_count++] = field.bytes;
        }
    }
    for (message_field field; is_whole && next_field(&message, &field);) {
        is_whole = field.number != LAYER_FEATURE || read_feature(builder, &layer, field.bytes);
    }
    free(layer.values);
    return is_whole;
}

static void add_land(feature_builder *builder, scarp_area land) {
    static const schema_row LAND = {.geometry = GEOMETRY_AREA, .kind = SCARP_FEATURE_LAND};
    builder->row = &LAND;
    for (int i = 0; i < 5; i++) {
        feature_builder_add(builder, (scarp_vec2){i == 1 || i == 2 ? land.max.x : land.min.x,
                                                  i == 2 || i == 3 ? land.max.z : land.min.z});
    }
    feature_builder_end_part(builder);
}

scarp_status vector_tile_decode(const uint8_t *bytes, size_t size, const tile_frame *frame,
                                vector_tile *tile) {
    feature_builder builder = {.frame = frame};
    add_land(&builder, frame->land);
    byte_cursor message = cursor_to_read(bytes, size);
    for (message_field field; next_field(&message, &field);) {
        message.failed |=
            field.number == 0 || (field.number == TILE_LAYER && !read_layer(&builder, field.bytes));
    }
    return !feature_builder_finish(&builder, tile) ? SCARP_NO_MEMORY
           : message.failed                        ? SCARP_BAD_INPUT
                                                   : SCARP_OK;
}

void vector_tile_free(vector_tile *tile) {
    free(tile->features);
    free(tile->vertices);
    free(tile->names);
}
