/*
 * Starts programs by forking an interpreter that has done nothing but start up.
 * preload/fork_point.c is the interpreter's side.
 *
 * The server is given empty streams, and stops before it opens any file of the program. While a
 * program runs, the server is held in a trace stop. Whatever goes wrong here does so before the
 * program's first instruction, so the caller can still start it in the plain way.
 */
#include "launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE_US 5000000
#define TRACE_OPTIONS (PTRACE_O_EXITKILL | PTRACE_O_TRACEFORK | PTRACE_O_TRACESECCOMP)
#define EVENT(event) (SIGTRAP | (event) << 8)

static struct {
    pid_t id; /* 0 if there is none */
    int socket;
    struct start_up cost;
    /* What it was started for. Kept after a failed start, which is then not tried again. */
    char *purpose;
    size_t purpose_length;
} server;

static bool is_pipe(int fd)
{
    struct stat status;
    return !fstat(fd, &status) && S_ISFIFO(status.st_mode);
}

/* Notes all that an interpreter can find out while it starts. True if that is as it was. */
static bool note_purpose(const struct request *request)
{
    char *text;
    size_t length;
    FILE *notes = open_memstream(&text, &length);
    if (!notes)
        die("open_memstream");
    for (char *const *word = request->argv; *word; word++)
        fprintf(notes, "arg=%s%c", *word, 0);
    for (char *const *word = request->envp; *word; word++)
        fprintf(notes, "env=%s%c", *word, 0);
    for (int fd = 0; fd < 3; fd++)
        fprintf(notes, "%d ", is_pipe(request->streams[fd]));
    fprintf(notes, "%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64, cpu_backstop_seconds(request),
            request->file_bytes, request->stack_bytes, request->address_space_bytes);
    if (fclose(notes))
        die("open_memstream");
    bool same = length == server.purpose_length && !memcmp(text, server.purpose, length);
    free(server.purpose);
    server.purpose = text;
    server.purpose_length = length;
    return same;
}

/* Whether the task's next stop is this one. A task that has ended is left for `end` to reap. */
static bool stops_at(const struct sandbox *sandbox, pid_t task, int stop)
{
    struct signalfd_siginfo drained;
    struct pollfd events = {sandbox->child_events, POLLIN, 0};
    for (int64_t deadline_us = now_us() + PATIENCE_US, left_us;;) {
        siginfo_t info = {.si_pid = 0};
        if (waitid(P_PID, (id_t)task, &info, WEXITED | WSTOPPED | WNOHANG | WNOWAIT | __WALL))
            return false;
        /* The second call takes the stop off the list that the supervisor reads. */
        if (info.si_pid)
            return info.si_code == CLD_TRAPPED && info.si_status == stop &&
                   !waitid(P_PID, (id_t)task, &info, WSTOPPED | WNOHANG | __WALL);
        if ((left_us = deadline_us - now_us()) <= 0)
            return false;
        if (poll(&events, 1, (int)(left_us / 1000) + 1) > 0 &&
            read(events.fd, &drained, sizeof drained) < 0 && errno != EAGAIN)
            die("signalfd");
    }
}

static bool runs_to(const struct sandbox *sandbox, pid_t task, int event)
{
    return !ptrace(PTRACE_CONT, task, NULL, NULL) && stops_at(sandbox, task, EVENT(event));
}

static void end(pid_t task)
{
    int status;
    kill(task, SIGKILL);
    while (waitpid(task, &status, __WALL) == task && WIFSTOPPED(status))
        continue;
}

void fork_server_stop(void)
{
    if (server.id) {
        end(server.id);
        fork_server_reaped(server.id);
    }
}

void fork_server_reaped(pid_t task)
{
    if (task == server.id) {
        close(server.socket);
        server.id = 0;
    }
}

/* An empty stream of the same kind, since an interpreter asks whether it can seek in it. */
static int stand_in_for(int stream, bool is_input)
{
    int ends[2];
    if (!is_pipe(stream))
        return memfd_create("empty", MFD_CLOEXEC);
    if (pipe2(ends, O_CLOEXEC))
        return -1;
    close(ends[is_input]);
    return ends[!is_input];
}

static bool add_variable(struct request *request, char *variable)
{
    for (size_t i = 0; i + 1 < COUNT(request->envp); i++) {
        if (!request->envp[i]) {
            request->envp[i] = variable;
            return true;
        }
    }
    return false;
}

/* A start that prints something, or starts a thread or a process, cannot stand for every run's. */
static bool reaches_fork_point(const struct sandbox *sandbox, const struct request *blank)
{
    char ready;
    struct task_status status;
    struct span written[MAX_SPANS];
    if (!stops_at(sandbox, server.id, SIGTRAP) ||
        ptrace(PTRACE_SETOPTIONS, server.id, NULL, (void *)TRACE_OPTIONS) ||
        !runs_to(sandbox, server.id, PTRACE_EVENT_SECCOMP) ||
        recv(server.socket, &ready, 1, MSG_DONTWAIT) != 1)
        return false;
    size_t size = find_written_memory(server.id, written) * sizeof written[0];
    if (send(server.socket, written, size, MSG_NOSIGNAL) < 0 ||
        !runs_to(sandbox, server.id, PTRACE_EVENT_SECCOMP) || !read_task_status(server.id, &status))
        return false;
    server.cost = (struct start_up){process_cpu_us(server.id), status.file_kb};
    return !file_size(blank->streams[1]) && !file_size(blank->streams[2]);
}

static void start(const struct sandbox *sandbox, const struct request *request)
{
    struct request blank = *request;
    int ends[2], error = 0;
    if (!add_variable(&blank, sandbox->fork_preload) ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
        return;
    for (int fd = 0; fd < 3; fd++)
        blank.streams[fd] = stand_in_for(request->streams[fd], fd == 0);
    pid_t id = -1;
    if (send(ends[0], sandbox->fork_at, strlen(sandbox->fork_at), MSG_NOSIGNAL) > 0)
        id = spawn_confined(sandbox, &blank, ends[1], &error);
    close(ends[1]);
    if (id < 0) {
        close(ends[0]);
    } else {
        server.id = id;
        server.socket = ends[0];
        if (error || !reaches_fork_point(sandbox, &blank))
            fork_server_stop();
    }
    for (int fd = 0; fd < 3; fd++)
        close(blank.streams[fd]);
}

/* Only the child reads this: the server is held until the child has. */
static bool send_confinement(const struct sandbox *sandbox, const struct request *request,
                             pid_t child)
{
    struct sock_filter code[MAX_FILTER_LENGTH];
    int given[] = {request->streams[0], request->streams[1], request->streams[2], sandbox->ruleset};
    size_t size = (sandbox->landlock_abi ? 4 : 3) * sizeof(int);
    union {
        struct cmsghdr aligned;
        char bytes[CMSG_SPACE(sizeof given)];
    } control = {.bytes = {0}};
    struct iovec part = {code, seccomp_for_fork(code, child) * sizeof code[0]};
    struct msghdr message = {
        .msg_iov = &part,
        .msg_iovlen = 1,
        .msg_control = &control,
        .msg_controllen = CMSG_SPACE(size),
    };
    control.aligned.cmsg_level = SOL_SOCKET;
    control.aligned.cmsg_type = SCM_RIGHTS;
    control.aligned.cmsg_len = CMSG_LEN(size);
    memcpy(CMSG_DATA(&control.aligned), given, size);
    return sendmsg(server.socket, &message, MSG_NOSIGNAL) > 0;
}

void fork_server_prepare(const struct sandbox *sandbox, const struct request *request)
{
    if (sandbox->fork_at && !note_purpose(request)) {
        fork_server_stop();
        start(sandbox, request);
    }
}

/* The program, confined and stopped; or 0, and then no server is left. */
pid_t fork_server_fork(const struct sandbox *sandbox, const struct request *request,
                       struct start_up *cost)
{
    unsigned long detail = 0;
    if (!server.id)
        return 0;
    bool forked = runs_to(sandbox, server.id, PTRACE_EVENT_FORK) &&
                  !ptrace(PTRACE_GETEVENTMSG, server.id, NULL, &detail);
    pid_t child = (pid_t)detail;
    if (forked && runs_to(sandbox, server.id, PTRACE_EVENT_SECCOMP) &&
        stops_at(sandbox, child, SIGSTOP) && send_confinement(sandbox, request, child) &&
        runs_to(sandbox, child, PTRACE_EVENT_SECCOMP)) {
        *cost = server.cost;
        return child;
    }
    fork_server_stop();
    if (forked)
        end(child);
    /* A child that no event has named stops as it is born. The launcher traces nothing else. */
    for (int status; (child = waitpid(-1, &status, __WALL)) > 0;)
        if (WIFSTOPPED(status))
            kill(child, SIGKILL);
    return 0;
}
