/* What the launcher's files share. main.c explains how they fit together. */
#ifndef LAUNCHER_H
#define LAUNCHER_H

#define _GNU_SOURCE
#include <linux/filter.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#define KIB 1024LL
#define MIB (1024 * KIB)
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Fixed for the launcher's whole life. */
struct sandbox {
    bool may_spawn;    /* start processes and rearrange folders, as compilers do */
    bool instrumented; /* the program carries a sanitizer */
    bool runs_scratch; /* start the programs that it has made */
    int landlock_abi;  /* 0 without Landlock */
    int ruleset;       /* Landlock's */
    int child_events;  /* a signalfd for SIGCHLD */
    /* For a fork server, or NULL: the program's folder, and the variable that loads the library. */
    char *fork_at, *fork_preload;
};

/* The pipe to which an interactive program's output is relayed. */
#define PARTNER 3
/* A fork server's socket to the launcher. */
#define FORK_SERVER_FD 63
#define OPEN_FILES 256

/* One program to run. */
struct request {
    char *argv[256];
    char *envp[64];
    int streams[4]; /* the standard three, and PARTNER or -1 */
    int64_t cpu_ms, wall_ms, tasks, files;
    int64_t memory_bytes, stack_bytes, address_space_bytes; /* 0 address space: no limit */
    int64_t stdout_bytes, stderr_bytes, file_bytes, scratch_bytes;
};

/* How it ended. process.py defines each field. */
struct report {
    const char *stopped_for; /* the limit that it passed, or NULL */
    int start_errno, exit_code, signal;
    int64_t cpu_us, wall_us, peak_kb, files_left, relayed_bytes;
    bool allocation_refused, stack_overflow, null_pointer, killed_from_outside, forked;
};

/* Why the seccomp filter stopped a call for the supervisor to see. */
enum watched_call { WATCH_LARGE_MAPPING = 1, WATCH_SELF_KILL, WATCH_FORK_SERVER };
#define LARGE_MAPPING_BYTES (128 * MIB)

/* main.c */
_Noreturn void die(const char *what);

/* protocol.c */
#define CONTROL_FD 0
/* One-byte packets that end the running program: at once, or when it does nothing but wait. */
enum { STOP_NOW = 'k', STOP_WHEN_IDLE = 'i' };
bool receive_request(struct request *request);
void send_ready(int landlock_abi);
void send_started(int start_errno);
void send_report(const struct report *report);

/* landlock.c */
enum { CALL_LANDLOCK_RESTRICT_SELF = 446 };
enum path_access { PATH_LIST, PATH_READ, PATH_WRITE };
int landlock_abi(void);
int landlock_new_ruleset(int abi);
void landlock_allow(int ruleset, int abi, const char *path, enum path_access access);
int landlock_enter(int ruleset);

/* seccomp.c */
#define MAX_FILTER_LENGTH 1024
enum role { TESTED_PROGRAM, SPAWNING_PROGRAM, FORK_SERVER };
unsigned short seccomp_for_fork(struct sock_filter *code, pid_t self);
int seccomp_enter(enum role role, pid_t self);

/* spawn.c */
int64_t cpu_backstop_seconds(const struct request *request);
pid_t spawn_confined(const struct sandbox *sandbox, const struct request *request,
                     int server_socket, int *error);

/* fork_server.c */
/* What the server's start took, and a forked program does not show. */
struct start_up {
    int64_t cpu_us, file_kb;
};
void fork_server_prepare(const struct sandbox *sandbox, const struct request *request);
pid_t fork_server_fork(const struct sandbox *sandbox, const struct request *request,
                       struct start_up *cost);
void fork_server_reaped(pid_t task);
void fork_server_stop(void);

/* relay.c */
struct relay {
    int source, program_end; /* of the pipe that is the program's output; -1 without a partner */
    int file, partner;
    int64_t taken, given;
};
struct relay relay_open(const struct request *request);
bool relay_take(struct relay *relay);
void relay_give(struct relay *relay);
void relay_close(struct relay *relay);

/* measure.c */
struct task_status {
    pid_t process, tracer;
    int64_t memory_kb, file_kb, stack_kb, peak_address_space_kb;
    bool sleeping;
};
struct scratch_usage {
    int64_t files, bytes;
};
struct registers {
    uint64_t stack_pointer;
    int64_t call_result;
};
struct span {
    uint64_t start, length;
};
#define MAX_SPANS 256
int64_t now_us(void);
int64_t process_cpu_us(pid_t process);
int64_t file_size(int fd);
bool read_task_status(pid_t task, struct task_status *status);
bool read_registers(pid_t task, struct registers *registers);
size_t find_written_memory(pid_t process, struct span spans[MAX_SPANS]);
struct scratch_usage measure_scratch(void);
void make_scratch_executable(void);

/* tasks.c */
struct task {
    pid_t id, process;
    int64_t cpu_us; /* of the whole process, kept on its first thread */
    bool exiting;
};
struct tasks {
    struct task all[1024];
    int count;
    int64_t finished_cpu_us;
};
struct task *tasks_find(struct tasks *tasks, pid_t id);
bool tasks_add(struct tasks *tasks, pid_t id);
void tasks_mark_exiting(struct tasks *tasks, pid_t id);
void tasks_remove(struct tasks *tasks, pid_t id);
int tasks_alive(const struct tasks *tasks);
int64_t tasks_cpu_us(struct tasks *tasks);
struct task_status tasks_memory(const struct tasks *tasks);
bool tasks_idle(const struct tasks *tasks);
void tasks_kill(const struct tasks *tasks);

/* supervise.c */
struct report supervise(const struct sandbox *sandbox, struct request *request);

#endif
