#include "system/charset.h"

#include <iconv.h>

int64_t charset_to_utf_8(const char *encoding, const char *bytes, size_t size, char **out) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return -1;
    }
    iconv_t for_strays = iconv_open("UTF-8", "CP1252");
    char *in = (char *)bytes;
    size_t room = 3 * size;
    int64_t strays = 0;
    for (; iconv(converter, &in, &size, out, &room) == (size_t)-1 && size > 0; in++, size--) {
        iconv(for_strays, &(char *){in}, &(size_t){1}, out, &room);
        strays++;
    }
    iconv_close(for_strays);
    iconv_close(converter);
    return strays;
}
