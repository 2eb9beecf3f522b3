/* Runs one program to its end: follows its trace events and stops it at the first limit. */
#include "launcher.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK_INTERVAL_US 5000
#define CHECKS_TO_BE_IDLE 3
/* Less than the C library keeps above a thread's stack, which an overrun array must cross. */
#define TOP_FRAME_BYTES (2 * KIB)
#define LARGEST_PROBE_BYTES (64 * KIB)
#define CALL_RETURNED (SIGTRAP | 0x80)
#define TRACE_OPTIONS                                                                          \
    (PTRACE_O_EXITKILL | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |      \
     PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD)

struct run {
    const struct sandbox *sandbox;
    const struct request *request;
    struct report report;
    struct tasks tasks;
    struct relay relay;
    pid_t program;
    struct start_up start_up; /* zero unless the program was forked */
    int64_t unmapped_kb;
    uint64_t stack_top;
    int64_t started_us;
    int idle_checks;
    bool loaded, killing, killed_itself, stop_when_idle, thread_stack_full;
};

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static void kill_everything(struct run *run)
{
    run->killing = true;
    tasks_kill(&run->tasks);
}

static void stop_for(struct run *run, const char *limit)
{
    if (!run->report.stopped_for)
        run->report.stopped_for = limit;
    kill_everything(run);
}

/* A fork leaves out the pages of the interpreter's own files until they are touched again. */
static void note_unmapped(struct run *run, const struct task_status *status)
{
    if (status->memory_kb)
        run->unmapped_kb = larger(0, run->start_up.file_kb - status->file_kb);
}

/* Also called after the end, so that the result never depends on when a check happened to fall. */
static void check_limits(struct run *run)
{
    const struct request *request = run->request;
    struct report *report = &run->report;
    struct task_status memory = tasks_memory(&run->tasks);
    struct scratch_usage scratch = measure_scratch();
    note_unmapped(run, &memory);
    report->peak_kb = larger(report->peak_kb, memory.memory_kb + run->unmapped_kb);
    report->cpu_us = larger(report->cpu_us, tasks_cpu_us(&run->tasks) + run->start_up.cpu_us);
    report->wall_us = now_us() - run->started_us;
    report->files_left = scratch.files;

    if (report->peak_kb * KIB > request->memory_bytes) {
        report->stack_overflow |= memory.stack_kb * 2 * KIB > request->memory_bytes;
        stop_for(run, "memory");
    } else if (file_size(request->streams[1]) > request->stdout_bytes) {
        stop_for(run, "stdout");
    } else if (file_size(request->streams[2]) > request->stderr_bytes) {
        stop_for(run, "stderr");
    } else if (scratch.files > request->files || scratch.bytes > request->scratch_bytes) {
        stop_for(run, "files");
    } else if (report->cpu_us > request->cpu_ms * 1000) {
        stop_for(run, "cpu");
    } else if (!run->killing && report->wall_us > request->wall_ms * 1000) {
        stop_for(run, "wall");
    }
}

static void adopt(struct run *run, pid_t task)
{
    if (!tasks_add(&run->tasks, task) || tasks_alive(&run->tasks) > run->request->tasks)
        stop_for(run, "tasks");
}

static void on_loaded(struct run *run, int signal)
{
    struct registers registers;
    run->loaded = true;
    if (ptrace(PTRACE_SETOPTIONS, run->program, NULL, (void *)TRACE_OPTIONS) && errno != ESRCH)
        die("ptrace");
    if (read_registers(run->program, &registers))
        run->stack_top = registers.stack_pointer;
    /* execve ends in SIGSEGV when the program's global arrays cannot be mapped. */
    run->report.allocation_refused = signal == SIGSEGV;
}

static void on_segmentation_fault(struct run *run, pid_t task, const siginfo_t *info)
{
    struct registers registers;
    if (info->si_code <= 0 || !read_registers(task, &registers))
        return;
    uint64_t address = (uint64_t)info->si_addr, pointer = registers.stack_pointer;
    run->report.null_pointer = info->si_code != SI_KERNEL && address < 4096;
    if (task != run->program) {
        /* Another thread's stack has a fixed size, and ends in a page that may not be touched. */
        run->thread_stack_full = info->si_code == SEGV_ACCERR &&
                                 address < pointer + TOP_FRAME_BYTES &&
                                 address + LARGEST_PROBE_BYTES > pointer;
        return;
    }
    uint64_t depth = run->stack_top - pointer;
    /* A stack pointer that an overrun array has garbled lies much further off than any frame. */
    bool deep = depth + MIB > (uint64_t)run->request->stack_bytes && depth < (1ULL << 40);
    run->report.stack_overflow = deep && address + MIB > pointer && address < run->stack_top;
}

/* Returns the signal to deliver. */
static int on_signal(struct run *run, pid_t task, int signal)
{
    siginfo_t info;
    /* New tasks begin with SIGSTOP, and no program has a reason to be suspended. */
    if (signal == SIGSTOP || signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU ||
        ptrace(PTRACE_GETSIGINFO, task, NULL, &info))
        return 0;
    bool was_sent = info.si_code == SI_USER || info.si_code == SI_TKILL;
    if (was_sent && !tasks_find(&run->tasks, info.si_pid) && signal != SIGPIPE) {
        run->report.killed_from_outside = true;
    } else if (signal == SIGSEGV) {
        on_segmentation_fault(run, task, &info);
    } else if (signal == SIGXFSZ) {
        check_limits(run);
        stop_for(run, "files");
    }
    return signal;
}

static void on_exiting(struct run *run, pid_t task, unsigned long wait_status)
{
    struct task_status status;
    int64_t limit = run->request->address_space_bytes;
    if (wait_status && read_task_status(task, &status)) {
        /* Small mappings are not watched; one that failed leaves the address space nearly full. */
        if (limit && status.peak_address_space_kb * KIB + LARGE_MAPPING_BYTES > limit)
            run->report.allocation_refused = true;
        if (status.stack_kb * 2 * KIB > run->request->memory_bytes &&
            status.memory_kb * KIB > run->request->memory_bytes)
            run->report.stack_overflow = true;
    }
    if (run->report.forked && read_task_status(task, &status))
        note_unmapped(run, &status);
    if (run->sandbox->runs_scratch)
        make_scratch_executable();
    tasks_mark_exiting(&run->tasks, task);
}

static void on_executed(struct run *run, pid_t task, pid_t former_id)
{
    /* A thread that calls execve takes over the id of the first thread, and its own vanishes. */
    if (former_id != task)
        tasks_remove(&run->tasks, former_id);
    struct task *survivor = tasks_find(&run->tasks, task);
    if (survivor)
        survivor->exiting = false;
}

static void on_stop(struct run *run, pid_t task, int status)
{
    int event = status >> 16, signal = WSTOPSIG(status), deliver = 0, resume = PTRACE_CONT;
    unsigned long detail = 0;
    struct registers registers;

    adopt(run, task);
    if (event)
        ptrace(PTRACE_GETEVENTMSG, task, NULL, &detail);
    if (!run->loaded) {
        on_loaded(run, signal);
        deliver = signal == SIGTRAP ? 0 : on_signal(run, task, signal);
    } else if (event == PTRACE_EVENT_EXIT) {
        on_exiting(run, task, detail);
    } else if (event == PTRACE_EVENT_EXEC) {
        on_executed(run, task, (pid_t)detail);
    } else if (event == PTRACE_EVENT_SECCOMP) {
        run->killed_itself |= detail == WATCH_SELF_KILL;
        resume = detail == WATCH_LARGE_MAPPING ? PTRACE_SYSCALL : PTRACE_CONT;
    } else if (event) {
        adopt(run, (pid_t)detail);
    } else if (signal == CALL_RETURNED) {
        if (read_registers(task, &registers) && registers.call_result == -ENOMEM)
            run->report.allocation_refused = true;
    } else {
        deliver = on_signal(run, task, signal);
    }
    if (run->killing)
        kill(task, SIGKILL);
    ptrace(resume, task, NULL, (void *)(long)deliver);
}

static void on_program_end(struct run *run, int status, const struct rusage *usage)
{
    struct report *report = &run->report;
    int64_t cpu_us = (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000LL +
                     usage->ru_utime.tv_usec + usage->ru_stime.tv_usec;
    report->cpu_us = larger(report->cpu_us, cpu_us + run->start_up.cpu_us);
    report->peak_kb = larger(report->peak_kb, usage->ru_maxrss + run->unmapped_kb);
    report->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    report->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    /* The JVM recovers from such a fault; Rust aborts. */
    if (report->signal == SIGSEGV || report->signal == SIGABRT)
        report->stack_overflow |= run->thread_stack_full;
    if (report->signal == SIGKILL && !run->killing && !run->killed_itself)
        report->killed_from_outside = true;
    kill_everything(run);
}

static void on_order(struct run *run)
{
    char order = 0;
    /* Anything but an order is the judge's end of the socket closing. */
    if (recv(CONTROL_FD, &order, 1, MSG_DONTWAIT) != 1)
        run->report.killed_from_outside = true;
    if (order == STOP_WHEN_IDLE)
        run->stop_when_idle = true;
    else
        kill_everything(run);
}

static void check_idleness(struct run *run)
{
    run->idle_checks = run->stop_when_idle && tasks_idle(&run->tasks) ? run->idle_checks + 1 : 0;
    if (run->idle_checks >= CHECKS_TO_BE_IDLE)
        kill_everything(run);
}

static void wait_for_event(const struct sandbox *sandbox, struct run *run, int64_t until_us)
{
    struct signalfd_siginfo drained;
    struct relay *relay = &run->relay;
    /* poll passes over a negative descriptor. */
    struct pollfd sources[] = {
        {sandbox->child_events, POLLIN, 0},
        {run->killing ? -1 : CONTROL_FD, POLLIN, 0},
        {relay->taken > run->request->stdout_bytes ? -1 : relay->source, POLLIN, 0},
        {relay->given < relay->taken ? relay->partner : -1, POLLOUT, 0},
    };
    poll(sources, COUNT(sources), (int)larger(0, (until_us - now_us() + 999) / 1000));
    if (sources[0].revents && read(sandbox->child_events, &drained, sizeof drained) < 0 &&
        errno != EAGAIN)
        die("signalfd");
    if (sources[1].revents)
        on_order(run);
    if (sources[2].revents)
        relay_take(relay);
    relay_give(relay);
}

static void start(const struct sandbox *sandbox, struct run *run, struct request *request)
{
    struct request wired = *request;
    struct stat output;
    run->relay = relay_open(request);
    if (run->relay.program_end >= 0)
        wired.streams[1] = run->relay.program_end;
    fork_server_prepare(sandbox, &wired);
    run->program = fork_server_fork(sandbox, &wired, &run->start_up);
    run->report.forked = run->program > 0;
    run->started_us = now_us();
    if (run->report.forked) {
        on_loaded(run, SIGTRAP);
        ptrace(PTRACE_CONT, run->program, NULL, NULL);
    } else {
        run->program = spawn_confined(sandbox, &wired, -1, &run->report.start_errno);
    }
    /* Whoever reads a pipe sees its end only when the last writer has closed it. */
    if (!fstat(request->streams[1], &output) && S_ISFIFO(output.st_mode)) {
        close(request->streams[1]);
        request->streams[1] = -1;
    }
    send_started(run->report.start_errno);
}

struct report supervise(const struct sandbox *sandbox, struct request *request)
{
    static struct run state;
    struct run *run = &state;
    *run = (struct run){.sandbox = sandbox, .request = request};
    start(sandbox, run, request);
    if (run->program < 0) {
        relay_close(&run->relay);
        return run->report;
    }
    /* Entered by hand: /proc may hide it until execve has finished. */
    run->tasks.all[run->tasks.count++] = (struct task){.id = run->program, .process = run->program};

    int64_t next_check_us = run->started_us + CHECK_INTERVAL_US;
    for (;;) {
        int status;
        struct rusage usage;
        pid_t task = wait4(-1, &status, __WALL | WNOHANG, &usage);
        if (task < 0 && errno == ECHILD)
            break;
        if (task <= 0) {
            wait_for_event(sandbox, run, next_check_us);
        } else if (WIFSTOPPED(status)) {
            on_stop(run, task, status);
        } else {
            tasks_remove(&run->tasks, task);
            fork_server_reaped(task);
            if (task == run->program)
                on_program_end(run, status, &usage);
            /* The server stays. The program had only threads, which are reaped before it is. */
            if (task == run->program && run->report.forked)
                break;
        }
        if (now_us() >= next_check_us) {
            check_limits(run);
            check_idleness(run);
            next_check_us = now_us() + CHECK_INTERVAL_US;
        }
    }
    relay_close(&run->relay);
    run->report.relayed_bytes = run->relay.given;
    check_limits(run);
    return run->report;
}
