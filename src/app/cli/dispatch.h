// Finds the command that a command line names, and runs it.
#pragma once

/// Returns the exit status.
int dispatch_command_line(int argc, char **argv);
