/*
 * The launcher starts and watches untrusted programs for the judge.
 *
 *   judge
 *     launcher enter UID ...   gives up root and all capabilities, then becomes:
 *       [bwrap ...]            new namespaces, where the host allows them
 *         launcher serve ...   lives as long as one sandbox; trusted, but unprivileged
 *           program            one for each request: rlimits, Landlock, seccomp; traced
 *           fork server        or an interpreter, confined likewise, that waits before its script
 *             program          and is forked for each request
 *
 * `serve` reads requests from a socket on its standard input, and exits when that closes.
 * It traces every thread and process of the program, so none is missed when counting or
 * killing, and the kernel kills them all if the launcher itself dies.
 */
#include "launcher.h"

#include <errno.h>
#include <grp.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NICENESS 5

_Noreturn void die(const char *what)
{
    fprintf(stderr, "%s: %s\n", what, strerror(errno));
    _exit(1);
}

static _Noreturn void enter(const char *user, char **command)
{
    uid_t id = (uid_t)strtoul(user, NULL, 10);
    if (geteuid() == 0 && (setgroups(0, NULL) || setresgid(id, id, id) || setresuid(id, id, id)))
        die("cannot change from root to the sandbox user");

    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct nothing[_LINUX_CAPABILITY_U32S_3] = {{0}};
    if (syscall(SYS_capset, &header, nothing))
        die("cannot drop capabilities");
    /* The server's pages go first, but a busy host must not starve a program either. */
    if (getpriority(PRIO_PROCESS, 0) < NICENESS)
        setpriority(PRIO_PROCESS, 0, NICENESS);
    execv(command[0], command);
    die(command[0]);
}

static int watch_children(void)
{
    /* Ignored signals are inherited, and the judge's Python ignores some. */
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    sigprocmask(SIG_SETMASK, &children, NULL);
    int events = signalfd(-1, &children, SFD_CLOEXEC | SFD_NONBLOCK);
    if (events < 0)
        die("signalfd");
    return events;
}

/* Options come in pairs. Paths count only after "landlock yes". */
static struct sandbox configure(char **options)
{
    struct sandbox sandbox = {.child_events = watch_children()};
    for (; options[0] && options[1]; options += 2) {
        const char *name = options[0], *value = options[1];
        if (!strcmp(name, "may-spawn")) {
            sandbox.may_spawn = !strcmp(value, "yes");
        } else if (!strcmp(name, "instrumented")) {
            sandbox.instrumented = !strcmp(value, "yes");
        } else if (!strcmp(name, "runs-scratch")) {
            sandbox.runs_scratch = !strcmp(value, "yes");
        } else if (!strcmp(name, "fork-at")) {
            sandbox.fork_at = options[1];
        } else if (!strcmp(name, "fork-preload")) {
            sandbox.fork_preload = options[1];
        } else if (!strcmp(name, "scratch")) {
            if (chdir(value))
                die(value);
        } else if (!strcmp(name, "landlock") && !strcmp(value, "yes")) {
            if ((sandbox.landlock_abi = landlock_abi()) < 1)
                die("the kernel offers no Landlock");
            sandbox.ruleset = landlock_new_ruleset(sandbox.landlock_abi);
        } else if (sandbox.landlock_abi) {
            enum path_access access = !strcmp(name, "write")  ? PATH_WRITE
                                      : !strcmp(name, "read") ? PATH_READ
                                                              : PATH_LIST;
            landlock_allow(sandbox.ruleset, sandbox.landlock_abi, value, access);
        }
    }
    return sandbox;
}

static int serve(char **options)
{
    if (getuid() == 0 || geteuid() == 0) {
        errno = EPERM;
        die("the sandbox user must not be root");
    }
    /* Huge pages would make the measured memory depend on the host's settings. */
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) ||
        prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
        die("prctl");
    umask(022);

    struct sandbox sandbox = configure(options);
    struct task_status own;
    if (!read_task_status(getpid(), &own))
        die("cannot read /proc, which measures memory");
    send_ready(sandbox.landlock_abi);

    struct request request;
    while (receive_request(&request)) {
        struct report report = supervise(&sandbox, &request);
        for (size_t i = 0; i < COUNT(request.streams); i++)
            if (request.streams[i] >= 0)
                close(request.streams[i]);
        send_report(&report);
    }
    fork_server_stop();
    return 0;
}

int main(int argc, char **argv)
{
    if (argc >= 4 && !strcmp(argv[1], "enter"))
        enter(argv[2], argv + 3);
    if (argc >= 2 && !strcmp(argv[1], "serve"))
        return serve(argv + 2);
    fputs("usage: launcher enter UID COMMAND... | launcher serve [OPTION VALUE]...\n", stderr);
    return 2;
}
