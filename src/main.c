#include "app/cli/dispatch.h"
#include "system/usage.h"

int main(int argc, char **argv) {
    usage_keep_freed_memory();
    return dispatch_command_line(argc, argv);
}
