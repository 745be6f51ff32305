#include "app/cli/dispatch.h"
#include "system/terminal.h"
#include "system/usage.h"

int main(int argc, char **argv) {
    terminal_prepare();
    usage_keep_freed_memory();
    return dispatch_command_line(argc, argv);
}
