// Linked into every program of a sanitized build, so that it needs no environment to run right.

int dlclose(void *handle);
const char *__asan_default_options(void);
const char *__ubsan_default_options(void);
const char *__lsan_default_options(void);
const char *__lsan_default_suppressions(void);
const char *__tsan_default_options(void);
const char *__tsan_default_suppressions(void);

// A finding gets its own exit status, or it would pass for a refusal of bad input.
// Clang 14's leak check can crash on the thread-local storage of a loaded library, if it tracks it.
const char *__asan_default_options(void) {
    return "exitcode=99:allocator_may_return_null=1:intercept_tls_get_addr=0";
}

const char *__ubsan_default_options(void) {
    return "exitcode=99:print_stacktrace=1";
}

const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}

const char *__lsan_default_suppressions(void) {
    return "leak:_dri.so\n"
           "leak:libgallium\n"
           "leak:libEGL_mesa\n"
           "leak:libLLVM\n";
}

// Mesa's threads synchronise in ways that the sanitizer cannot see.
const char *__tsan_default_options(void) {
    return "exitcode=99:ignore_noninstrumented_modules=1:allocator_may_return_null=1";
}

// GDAL takes its own mutexes in both orders.
const char *__tsan_default_suppressions(void) {
    return "deadlock:CPLCreateOrAcquireMutexEx\n";
}

// Keeps drivers loaded. Once unloaded, what they hold would look leaked, and from nowhere.
int dlclose(void *handle) {
    (void)handle;
    return 0;
}
