#define _POSIX_C_SOURCE 200809L
#include "system/sandbox.h"

#ifdef __linux__
#include "base/job_system.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/// A seccomp filter binds the calling thread and those that it starts, until they end.
static bool confine_thread(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 4, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_connect, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_execve, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_execveat, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
           prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &filter) == 0;
}

/// Each caller keeps its worker until it ends, since libraries keep costly state for each thread.
typedef struct sandbox {
    job_system *worker; ///< Of one thread.
    job running;
    pid_t process; ///< A fork has no worker.

    void (*task)(void *user);
    void *user;
    bool confined;
} sandbox;

static pthread_key_t own_sandbox;

static void run_task(void *user, int index) {
    (void)index;
    sandbox *box = user;
    box->confined = box->confined || confine_thread();
    if (box->confined) {
        box->task(box->user);
    }
}

static void destroy(void *user) {
    sandbox *box = user;
    job_system_destroy(box->worker);

    free(box);
}

static void create_key(void) {
    pthread_key_create(&own_sandbox, destroy);
}

static sandbox *find_or_create(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    sandbox *box = pthread_getspecific(own_sandbox);
    if (box && box->process == getpid()) {
        return box;
    }
    box = malloc(sizeof *box);
    if (!box) {
        return NULL;
    }
    *box = (sandbox){
        job_system_create(1, 1), {run_task, box, .priority = JOB_URGENT}, .process = getpid()};
    if (!box->worker || pthread_setspecific(own_sandbox, box) != 0) {
        destroy(box);
        return NULL;
    }
    return box;
}

sandbox_outcome sandbox_run(void (*task)(void *user), void *user) {
    sandbox *box = find_or_create();
    if (!box) {
        return SANDBOX_NO_MEMORY;
    }
    box->task = task;
    box->user = user;
    job_post(box->worker, &box->running, 1);
    job_wait(box->worker, &box->running);
    return box->confined ? SANDBOX_RAN : SANDBOX_UNSUPPORTED;
}
#else
sandbox_outcome sandbox_run(void (*task)(void *user), void *user) {
    (void)task, (void)user;
    return SANDBOX_UNSUPPORTED;
}
#endif
