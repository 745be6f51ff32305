#include "base/job_system.h"
#include "support/test.h"

#include <sched.h>
#include <stdatomic.h>

enum { CALLS = 500 };

static void count_call(void *user, int index) {
    atomic_fetch_add((atomic_int *)user + index, 1);
}

static void every_call_runs_once_with_an_index_of_its_own(void **state) {
    (void)state;
    static atomic_int counts[CALLS];
    job_system *jobs = job_system_create(3, JOB_THREAD_LIMIT);
    job work = {count_call, counts, .priority = JOB_URGENT};
    for (int round = 1; round <= 20; round++) {
        job_post(jobs, &work, CALLS);
        job_help(jobs, &work);
        for (int i = 0; i < CALLS; i++) {
            assert_int_equal(atomic_load(&counts[i]), round);
        }
    }
    job_system_destroy(jobs);
}

/// Sets the first flag, and blocks until the second is set.
static void block(void *user, int index) {
    (void)index;
    atomic_int *flags = user;
    atomic_store(flags, 1);
    while (!atomic_load(flags + 1)) {
        sched_yield();
    }
}

static void a_call_that_blocks_holds_up_no_other_job(void **state) {
    (void)state;
    for (job_priority priority = JOB_URGENT; priority <= JOB_BACKGROUND; priority++) {
        atomic_int flags[2] = {0};
        job_system *jobs = job_system_create(1, JOB_THREAD_LIMIT);
        job blocked = {block, flags, .priority = JOB_BACKGROUND};
        job releasing = {count_call, flags + 1, .priority = priority};
        job_post(jobs, &blocked, 1);
        while (!atomic_load(flags)) {
            sched_yield();
        }
        job_post(jobs, &releasing, 1);
        job_help(jobs, &blocked);
        job_help(jobs, &releasing);
        assert_int_equal(atomic_load(flags + 1), 1);
        job_system_destroy(jobs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_runs_once_with_an_index_of_its_own),
        cmocka_unit_test(a_call_that_blocks_holds_up_no_other_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
