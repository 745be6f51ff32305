#define _GNU_SOURCE // O_TMPFILE
#define _FILE_OFFSET_BITS 64
#include "system/draft.h"

#include "system/folders.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAMELESS_PATH "/proc/self/fd/%d"

/// Links the nameless draft to a free name, or creates the draft there if it is not open yet.
static bool take_name(draft_names *names, int *descriptor) {
    char name[PATH_LIMIT];
    char nameless[64];
    snprintf(nameless, sizeof nameless, NAMELESS_PATH, *descriptor);
    for (int number = 0; number < DRAFT_NAME_COUNT && draft_name(names->target, number, name);
         number++) {
        bool made =
            *descriptor >= 0
                ? linkat(AT_FDCWD, nameless, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0
                : (*descriptor = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) >= 0;
        if (made && !(names->own = strdup(name))) {
            unlink(name);
        }
        if (made || errno != EEXIST) {
            break;
        }
    }
    return names->own != NULL;
}

int draft_open(draft_names *names) {
    int descriptor = -1;
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0) {
        char folder[PATH_LIMIT];
        path_split(names->target, folder);
        descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    }
#endif
    struct stat earlier;
    if ((descriptor >= 0 || take_name(names, &descriptor)) && stat(names->target, &earlier) == 0) {
        fchmod(descriptor, earlier.st_mode & 0777);
    }
    return descriptor;
}

bool draft_keep(draft_names *names, int descriptor) {
    return names->own || take_name(names, &descriptor);
}

bool draft_path(draft_names *names, int descriptor, char path[PATH_LIMIT]) {
    snprintf(path, PATH_LIMIT, NAMELESS_PATH, descriptor);
    return !names->own || path_resolve(names->own, path);
}

bool draft_publish(draft_names *names, int descriptor) {
    if (fsync(descriptor) != 0 || !draft_keep(names, descriptor) ||
        rename(names->own, names->target) != 0) {
        return false;
    }
    // The new name outlasts a power cut only once its folder is synced too.
    char folder[PATH_LIMIT];
    path_split(names->target, folder);
    int parent = open(folder, O_RDONLY | O_CLOEXEC);
    if (parent >= 0) {
        fsync(parent);
        close(parent);
    }
    return true;
}

void draft_drop(draft_names *names) {
    if (names->own) {
        unlink(names->own);
    }
}
