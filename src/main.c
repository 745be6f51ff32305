#include "app/cli/commands.h"
#include "system/usage.h"

int main(int argc, char **argv) {
    usage_keep_freed_memory();
    return commands_run(argc, argv);
}
