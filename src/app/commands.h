// The program's commands.
#pragma once

/// Runs a command line and returns the exit status.
int commands_run(int argc, char **argv);
