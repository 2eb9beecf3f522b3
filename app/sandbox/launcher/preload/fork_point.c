/*
 * The library that turns an interpreter into a fork server; fork_server.c is the launcher's side.
 *
 * The interpreter starts with its usual command. When it is about to open a file in the program's
 * folder for the first time, it forks again and again instead. Each child takes its streams,
 * confines itself, and goes on with that call, so the interpreter never notices.
 */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS
#include "../launcher.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Linux 5.14, and newer than some headers. */
enum { POPULATE_WRITE = 23 };

/* Empty in a child. */
static char program_folder[PATH_MAX];
static int (*real_open)(const char *, int, ...);
static FILE *(*real_fopen)(const char *, const char *);

/* The launcher then starts the program in the plain way. */
static _Noreturn void give_up(void)
{
    _exit(127);
}

/* Sends nothing. The launcher sees the call, and lets it return when it has done its part. */
static void wait_for_launcher(void)
{
    kill(getpid(), 0);
}

/* Another library's constructor may open a file before ours has run. */
static void find_real_functions(void)
{
    real_open = dlsym(RTLD_NEXT, "open");
    real_fopen = dlsym(RTLD_NEXT, "fopen");
    if (!real_open || !real_fopen)
        give_up();
}

__attribute__((constructor)) static void on_load(void)
{
    if (unsetenv("LD_PRELOAD") ||
        read(FORK_SERVER_FD, program_folder, sizeof program_folder - 1) <= 0)
        give_up();
}

/* Children would share its offset, and so could leave each other a message. */
static bool holds_another_descriptor(void)
{
    for (int fd = 3; fd < OPEN_FILES; fd++)
        if (fd != FORK_SERVER_FD && fcntl(fd, F_GETFD) >= 0)
            return true;
    return false;
}

static void become_program(void)
{
    struct sock_filter code[MAX_FILTER_LENGTH];
    int given[4]; /* the three streams, and Landlock's rules if there are any */
    union {
        struct cmsghdr aligned;
        char bytes[CMSG_SPACE(sizeof given)];
    } control;
    struct iovec part = {code, sizeof code};
    struct msghdr message = {
        .msg_iov = &part,
        .msg_iovlen = 1,
        .msg_control = &control,
        .msg_controllen = sizeof control,
    };
    ssize_t length = recvmsg(FORK_SERVER_FD, &message, 0);
    if (length <= 0 || (message.msg_flags & (MSG_TRUNC | MSG_CTRUNC)) || !CMSG_FIRSTHDR(&message))
        give_up();
    size_t count = (control.aligned.cmsg_len - CMSG_LEN(0)) / sizeof(int);
    memcpy(given, CMSG_DATA(&control.aligned), count * sizeof(int));

    for (int fd = 0; fd < 3; fd++)
        if (dup2(given[fd], fd) < 0)
            give_up();
    /* The same rules once more make a domain of its own, which the parent is outside of. */
    if (count == 4 && syscall(CALL_LANDLOCK_RESTRICT_SELF, given[3], 0))
        give_up();
    for (size_t i = 0; i < count; i++)
        close(given[i]);
    struct sock_fprog filter = {(unsigned short)((size_t)length / sizeof code[0]), code};
    /* Dumpable again, or it could not open its own /dev/stdin. */
    if (close(FORK_SERVER_FD) || prctl(PR_SET_DUMPABLE, 1, 0, 0, 0) ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter, 0, 0))
        give_up();
    wait_for_launcher();
}

/* Returns only in a child. The launcher holds the parent at the start of each fork. */
static void serve(void)
{
    /* The kernel reaps the children, so neither their status nor their usage reaches this one. */
    struct sigaction ignore = {.sa_handler = SIG_IGN}, before;
    struct span written[MAX_SPANS];
    program_folder[0] = '\0';
    if (holds_another_descriptor() || sigaction(SIGCHLD, &ignore, &before) ||
        write(FORK_SERVER_FD, "r", 1) != 1)
        give_up();
    wait_for_launcher();
    ssize_t size = read(FORK_SERVER_FD, written, sizeof written);
    if (size < 0 || prctl(PR_SET_DUMPABLE, 0, 0, 0, 0))
        give_up();

    pid_t child;
    while ((child = fork()) > 0)
        continue;
    if (child < 0 || sigaction(SIGCHLD, &before, NULL))
        give_up();
    /* An interpreter writes to nearly all these pages as it ends. One fault each costs more. */
    for (size_t i = 0; i < (size_t)size / sizeof written[0]; i++)
        madvise((void *)written[i].start, written[i].length, POPULATE_WRITE);
    become_program();
}

static void before_opening(const char *path)
{
    if (!real_open)
        find_real_functions();
    if (program_folder[0] && !strncmp(path, program_folder, strlen(program_folder)))
        serve();
}

int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    bool creates = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = creates ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    before_opening(path);
    return real_open(path, flags, mode);
}

FILE *fopen(const char *path, const char *mode)
{
    before_opening(path);
    return real_fopen(path, mode);
}

/* The same functions on a 64-bit machine. */
int open64(const char *path, int flags, ...) __attribute__((alias("open")));
FILE *fopen64(const char *path, const char *mode) __attribute__((alias("fopen")));
