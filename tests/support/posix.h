// The POSIX calls that tests make. On Windows, a test is skipped when it reaches one that has no
// counterpart there.
#pragma once

#include "support/test.h"

#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define ON_WINDOWS true

/// Marks the rest of a test as being about POSIX, or about the tools of the machine that builds.
#define skip_on_windows() skip()

struct rlimit {
    uint64_t rlim_cur, rlim_max;
};

enum { RLIMIT_DATA, RLIMIT_FSIZE, SIGKILL = 9, SIGXFSZ = 25 };

/// Its arguments only count as used.
int skip_call(int first, ...);

#define fork() skip_call(0)
#define getrlimit(...) skip_call(0, __VA_ARGS__)
#define kill(...) skip_call(0, __VA_ARGS__)
#define mkfifo(...) skip_call(0, __VA_ARGS__)
#define pipe(...) skip_call(0, __VA_ARGS__)
#define setrlimit(...) skip_call(0, __VA_ARGS__)
#define system(...) skip_call(0, __VA_ARGS__)
#define waitpid(...) skip_call(0, __VA_ARGS__)
#define WIFSIGNALED(status) (status)

/// Makes a hard link, which needs no privilege.
int symlink(const char *target, const char *name);

#define geteuid() 0
#define mkdir(path, mode) mkdir(path)
#define setenv(name, value, overwrite) _putenv_s(name, value)
#define unsetenv(name) _putenv_s(name, "")
#else
#include <sys/resource.h>
#include <sys/wait.h>

#define ON_WINDOWS false
#define skip_on_windows() (void)0
#endif
