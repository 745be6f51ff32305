// Libraries fork when they like: SDL's D-Bus does, and so do some GL drivers.
#define _POSIX_C_SOURCE 200809L
#include "dataset/import/crs.h"
#include "support/test.h"

#include <SDL.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static int open_the_database_of_proj(void *is_done) {
    crs_describe("EPSG:32612");
    SDL_AtomicSet(is_done, 1);
    return 0;
}

static bool child_ends(pid_t child) {
    for (int tries = 0; waitpid(child, NULL, WNOHANG) == 0; tries++) {
        if (tries == 30000) {
            kill(child, SIGKILL);
            return false;
        }
        SDL_Delay(1);
    }
    return true;
}

static void a_child_ends_that_was_forked_while_another_thread_was_in_proj(void **state) {
    (void)state;
    static SDL_atomic_t is_done;
    SDL_Thread *other = SDL_CreateThread(open_the_database_of_proj, "proj", &is_done);
    assert_non_null(other);
    do {
        pid_t child = fork();
        if (child == 0) {
            raise(SIGKILL); // A sanitizer's checks at exit would need the other thread's locks.
        }
        assert_true(child > 0 && child_ends(child));
    } while (!SDL_AtomicGet(&is_done));
    SDL_WaitThread(other, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_ends_that_was_forked_while_another_thread_was_in_proj),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
