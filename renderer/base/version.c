#include <scarp/base.h>

const char *scarp_version(void) {
    return SCARP_VERSION;
}
