/* Turns a child of the launcher into the confined program. */
#include "launcher.h"

#include <errno.h>
#include <signal.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A limit above the host's own is lowered to that. */
static int set_limit(int resource, int64_t value)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit))
        return -1;
    if ((rlim_t)value < limit.rlim_max)
        limit.rlim_max = (rlim_t)value;
    limit.rlim_cur = limit.rlim_max;
    return setrlimit(resource, &limit);
}

int64_t cpu_backstop_seconds(const struct request *request)
{
    return request->cpu_ms / 1000 + 5;
}

/* Backstops: the supervisor stops a program long before most of these. */
static int set_limits(const struct request *request)
{
    int64_t address_space = request->address_space_bytes;
    /* One byte, not zero: only this value also stops a dump that is piped to a handler. */
    return set_limit(RLIMIT_CORE, 1) || set_limit(RLIMIT_NOFILE, OPEN_FILES) ||
           set_limit(RLIMIT_MEMLOCK, 0) || set_limit(RLIMIT_FSIZE, request->file_bytes) ||
           set_limit(RLIMIT_CPU, cpu_backstop_seconds(request)) ||
           set_limit(RLIMIT_STACK, request->stack_bytes) ||
           set_limit(RLIMIT_AS, address_space ? address_space : (int64_t)RLIM_INFINITY);
}

static void make_room_for_sanitizer(const struct sandbox *sandbox)
{
    static const char *const OWN[] = {"/proc/self/maps", "/proc/self/environ", "/proc/self/cmdline"};
    for (size_t i = 0; sandbox->landlock_abi && i < COUNT(OWN); i++)
        landlock_allow(sandbox->ruleset, sandbox->landlock_abi, OWN[i], PATH_READ);
    /* Wide address randomisation can put a library where the sanitizer needs its shadow.
     * Docker refuses this call, so sanitizing.py does not count on it. */
    personality(ADDR_NO_RANDOMIZE);
}

/* Returns only if a step failed. */
static void become_program(const struct sandbox *sandbox, const struct request *request,
                           int server_socket)
{
    enum role role = server_socket >= 0   ? FORK_SERVER
                     : sandbox->may_spawn ? SPAWNING_PROGRAM
                                          : TESTED_PROGRAM;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int fd = 0; fd < 3; fd++)
        if (dup2(request->streams[fd], fd) < 0)
            return;
    if (role == FORK_SERVER && dup2(server_socket, FORK_SERVER_FD) < 0)
        return;
    if (sandbox->instrumented)
        make_room_for_sanitizer(sandbox);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) || set_limits(request) ||
        ptrace(PTRACE_TRACEME, 0, NULL, NULL) ||
        (sandbox->landlock_abi && landlock_enter(sandbox->ruleset)) ||
        seccomp_enter(role, (pid_t)syscall(SYS_getpid)))
        return;
    execve(request->argv[0], request->argv, request->envp);
}

/*
 * On success the program is stopped before its first instruction, and *error is 0.
 * `server_socket` is -1 for anything but a fork server.
 */
pid_t spawn_confined(const struct sandbox *sandbox, const struct request *request,
                     int server_socket, int *error)
{
    /* The child shares this memory until it calls execve, and the parent waits until then. */
    static volatile int child_error;
    child_error = 0;
    pid_t child = vfork();
    if (child == 0) {
        become_program(sandbox, request, server_socket);
        child_error = errno;
        _exit(127);
    }
    *error = child < 0 ? errno : child_error;
    return child;
}
