#include "app/common/io/utf8.h"

uint32_t utf8_next(const char **text) {
    static const uint32_t LEAST[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    int more = bytes[0] >= 0xf0 ? 3 : bytes[0] >= 0xe0 ? 2 : bytes[0] >= 0xc0;
    uint32_t code = bytes[0] & 0x7fU >> more;
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return bytes[0];
        }
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (more == 0 || code < LEAST[more] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
        return bytes[0];
    }
    *text += more;
    return code;
}

void utf8_copy_next(const char **text, FILE *out) {
    const char *start = *text;
    uint32_t code = utf8_next(text);
    if (code >= 0x80 && *text == start + 1) {
        fprintf(out, "%c%c", 0xc0 | code >> 6, 0x80 | (code & 0x3f));
    } else {
        fwrite(start, 1, (size_t)(*text - start), out);
    }
}
