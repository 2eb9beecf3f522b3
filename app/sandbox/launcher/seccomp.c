/*
 * The system call allowlist. A call that is not allowed fails with an error and does not kill,
 * so that system("pause") in a correct program is harmless.
 *
 * This layer alone keeps a program from the network, from other processes and from the metadata
 * of files, which Landlock does not guard on every kernel.
 */
#include "launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__x86_64__)
#define NATIVE_ARCH AUDIT_ARCH_X86_64
#elif defined(__aarch64__) && defined(__AARCH64EL__)
#define NATIVE_ARCH AUDIT_ARCH_AARCH64
#else
#error "the sandbox supports x86-64 and little-endian AArch64"
#endif

/* Newer than some headers; the same on both architectures. */
enum { CALL_CLOSE_RANGE = 436, CALL_FACCESSAT2 = 439, CALL_EPOLL_PWAIT2 = 441 };

/* Every number in ALWAYS is below 32 times this. */
enum { CALL_WORDS = CALL_EPOLL_PWAIT2 / 32 + 1 };

static const int ALWAYS[] = {
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv,
    SYS_pwritev, SYS_lseek, SYS_close, CALL_CLOSE_RANGE, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_ftruncate, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_fstatfs, SYS_faccessat,
    CALL_FACCESSAT2, SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir,
    SYS_fadvise64,
    SYS_brk, SYS_munmap, SYS_mprotect, SYS_madvise, SYS_membarrier,
    SYS_futex, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_getcpu,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend,
    SYS_rt_sigpending, SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_times, SYS_getrusage, SYS_getitimer, SYS_setitimer,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    CALL_EPOLL_PWAIT2, SYS_eventfd2,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getrlimit, SYS_getrandom, SYS_uname, SYS_sysinfo,
    SYS_execve, SYS_wait4, SYS_waitid, SYS_exit, SYS_exit_group,
#ifdef __x86_64__
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_dup2, SYS_pipe, SYS_poll,
    SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_time, SYS_alarm, SYS_pause, SYS_arch_prctl,
#endif
};

/* A tested program gets none of these: a removed file would still hold disk, but unseen. */
static const int WHEN_SPAWNING[] = {
    SYS_mkdirat, SYS_unlinkat, SYS_renameat, SYS_renameat2, SYS_umask, SYS_statfs,
#ifdef __x86_64__
    SYS_fork, SYS_vfork, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename,
#endif
};

/* Reported as done but not carried out, since programs that call them give up on an error. */
static const int IGNORED[] = {SYS_setrlimit, SYS_fsync, SYS_fdatasync, SYS_msync};
static const int IGNORED_WHEN_SPAWNING[] = {
    SYS_fchmod, SYS_fchmodat, SYS_utimensat, SYS_flock,
    /* posix_spawn calls these for make, to take on the ids that the process has already. */
    SYS_setresuid, SYS_setresgid,
#ifdef __x86_64__
    SYS_chmod,
#endif
};

#define ALLOW SECCOMP_RET_ALLOW
#define FAIL(error) (SECCOMP_RET_ERRNO | (error))
#define IGNORE FAIL(0)
#define WATCH(why) (SECCOMP_RET_TRACE | (why))
#define LOW(argument) (offsetof(struct seccomp_data, args) + 8 * (argument))
#define HIGH(argument) (LOW(argument) + 4)

struct filter {
    struct sock_filter *code;
    unsigned short length, rule_start;
};

static void emit(struct filter *f, uint16_t operation, uint32_t value, uint8_t yes, uint8_t no)
{
    f->code[f->length++] = (struct sock_filter){operation, yes, no, value};
}

static void load(struct filter *f, uint32_t offset)
{
    emit(f, BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
}

static void load_masked(struct filter *f, uint32_t offset, uint32_t mask)
{
    load(f, offset);
    emit(f, BPF_ALU | BPF_AND | BPF_K, mask, 0, 0);
}

static void decide(struct filter *f, uint32_t action)
{
    emit(f, BPF_RET | BPF_K, action, 0, 0);
}

/* Tests the loaded word with BPF_JEQ, BPF_JGE or BPF_JSET. */
static void when(struct filter *f, uint16_t test, uint32_t value, uint32_t action)
{
    emit(f, BPF_JMP | test | BPF_K, value, 0, 1);
    decide(f, action);
}

static void unless(struct filter *f, uint16_t test, uint32_t value, uint32_t action)
{
    emit(f, BPF_JMP | test | BPF_K, value, 1, 0);
    decide(f, action);
}

static void when_any(struct filter *f, const int *values, size_t count, uint32_t action)
{
    for (size_t i = 0; i < count; i++) {
        bool last = i + 1 == count;
        emit(f, BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)values[i], (uint8_t)(count - 1 - i), last);
    }
    decide(f, action);
}

/*
 * As a bitmap. Given a list of comparisons, the kernel tries the filter on every call number to
 * fill a cache, which takes longer than a small test case does.
 */
static void allow_calls(struct filter *f, const int *calls, size_t count)
{
    uint32_t words[CALL_WORDS] = {0};
    for (size_t i = 0; i < count; i++)
        words[calls[i] / 32] |= 1u << calls[i] % 32;

    /* X becomes the call's bit, and A the number of its word. */
    load_masked(f, offsetof(struct seccomp_data, nr), 31);
    emit(f, BPF_MISC | BPF_TAX, 0, 0, 0);
    emit(f, BPF_LD | BPF_IMM, 1, 0, 0);
    emit(f, BPF_ALU | BPF_LSH | BPF_X, 0, 0, 0);
    emit(f, BPF_MISC | BPF_TAX, 0, 0, 0);
    load(f, offsetof(struct seccomp_data, nr));
    emit(f, BPF_ALU | BPF_RSH | BPF_K, 5, 0, 0);
    for (uint32_t word = 0; word < CALL_WORDS; word++) {
        /* The instructions between this word's three and the decision. */
        uint8_t rest = (uint8_t)(3 * (CALL_WORDS - 1 - word));
        emit(f, BPF_JMP | BPF_JEQ | BPF_K, word, 0, rest ? 2 : 3);
        emit(f, BPF_LD | BPF_IMM, words[word], 0, 0);
        emit(f, BPF_JMP | BPF_JSET | BPF_X, 0, rest, rest + 1);
    }
    decide(f, ALLOW);
}

/* What stands between begin() and otherwise() applies to one call, and always decides. */
static void begin(struct filter *f, int call)
{
    f->rule_start = f->length;
    emit(f, BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)call, 0, 0);
}

static void otherwise(struct filter *f, uint32_t action)
{
    decide(f, action);
    f->code[f->rule_start].jf = (uint8_t)(f->length - f->rule_start - 1);
}

static void allow_values(struct filter *f, int call, int argument, const int *values,
                         size_t count, int error)
{
    begin(f, call);
    load(f, LOW(argument));
    when_any(f, values, count, ALLOW);
    otherwise(f, FAIL(error));
}

static void watch_if_large(struct filter *f, int size_argument)
{
    load(f, HIGH(size_argument));
    unless(f, BPF_JEQ, 0, WATCH(WATCH_LARGE_MAPPING));
    load(f, LOW(size_argument));
    when(f, BPF_JGE, LARGE_MAPPING_BYTES, WATCH(WATCH_LARGE_MAPPING));
}

static void memory_rules(struct filter *f)
{
    begin(f, SYS_mmap);
    /* Shared anonymous pages stay allocated after they leave the resident set. */
    load_masked(f, LOW(3), MAP_SHARED | MAP_ANONYMOUS);
    when(f, BPF_JEQ, MAP_SHARED | MAP_ANONYMOUS, FAIL(EPERM));
    load(f, LOW(3));
    when(f, BPF_JSET, MAP_HUGETLB, FAIL(EPERM));
    /* A runtime may probe for address space; only memory meant for use counts as asked for. */
    load(f, LOW(2));
    unless(f, BPF_JSET, PROT_WRITE, ALLOW);
    watch_if_large(f, 1);
    otherwise(f, ALLOW);

    begin(f, SYS_mremap);
    watch_if_large(f, 2);
    otherwise(f, ALLOW);
}

static void open_rule(struct filter *f, int call, int flags_argument)
{
    begin(f, call);
    /* Before Linux 6.2, Landlock lets a read-only open truncate the file. */
    load_masked(f, LOW(flags_argument), O_ACCMODE | O_TRUNC);
    when(f, BPF_JEQ, O_RDONLY | O_TRUNC, FAIL(EACCES));
    when(f, BPF_JGE, O_ACCMODE | O_TRUNC, FAIL(EACCES));
    load(f, LOW(flags_argument));
    when(f, BPF_JSET, O_TMPFILE & ~O_DIRECTORY, FAIL(EOPNOTSUPP));
    otherwise(f, ALLOW);
}

static void file_rules(struct filter *f)
{
    /* No F_SETOWN, which signals; no locks or leases, which other sandboxes would see. */
    static const int FCNTLS[] = {F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD, F_DUPFD_CLOEXEC};
    static const int IOCTLS[] = {FIONREAD, FIONBIO, FIOCLEX, FIONCLEX};

    open_rule(f, SYS_openat, 2);
#ifdef __x86_64__
    open_rule(f, SYS_open, 1);
#endif
    allow_values(f, SYS_fcntl, 1, FCNTLS, COUNT(FCNTLS), EINVAL);
    allow_values(f, SYS_ioctl, 1, IOCTLS, COUNT(IOCTLS), ENOTTY);
    when(f, BPF_JEQ, SYS_fallocate, FAIL(EOPNOTSUPP));
}

static void signal_rule(struct filter *f, int call, int signal_argument, pid_t self)
{
    begin(f, call);
    load(f, LOW(0));
    unless(f, BPF_JEQ, (uint32_t)self, FAIL(EPERM));
    load(f, LOW(signal_argument));
    when(f, BPF_JEQ, SIGKILL, WATCH(WATCH_SELF_KILL));
    otherwise(f, ALLOW);
}

static void process_rules(struct filter *f, bool may_spawn, pid_t self)
{
    static const int PRCTLS[] = {PR_SET_NAME, PR_GET_NAME};
    const uint32_t harmless_clone_flags =
        CSIGNAL | CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD |
        CLONE_SYSVSEM | CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_SETTID |
        CLONE_CHILD_CLEARTID | CLONE_DETACHED | CLONE_VFORK;

    /* clone3 keeps its flags where a filter cannot read them; on ENOSYS, libc uses clone. */
    begin(f, SYS_clone);
    load(f, LOW(0));
    when(f, BPF_JSET, ~harmless_clone_flags, FAIL(EPERM));
    when(f, BPF_JSET, CLONE_THREAD, ALLOW);
    otherwise(f, may_spawn ? ALLOW : FAIL(EPERM));

    signal_rule(f, SYS_kill, 1, self);
    signal_rule(f, SYS_tgkill, 2, self);
    allow_values(f, SYS_prctl, 0, PRCTLS, COUNT(PRCTLS), EINVAL);

    /* Reading its own limits works. Setting them is ignored: they are as high as they go. */
    begin(f, SYS_prlimit64);
    load(f, LOW(0));
    unless(f, BPF_JEQ, 0, FAIL(EPERM));
    load(f, LOW(2));
    unless(f, BPF_JEQ, 0, IGNORE);
    load(f, HIGH(2));
    unless(f, BPF_JEQ, 0, IGNORE);
    otherwise(f, ALLOW);
}

static void spawning_rules(struct filter *f)
{
    /* rustc talks to the linker's process over a socket pair, which has no address. */
    static const int PAIR_CALLS[] = {SYS_recvfrom, SYS_recvmsg};
    begin(f, SYS_socketpair);
    load(f, LOW(0));
    unless(f, BPF_JEQ, AF_UNIX, FAIL(EPERM));
    otherwise(f, ALLOW);
    when_any(f, PAIR_CALLS, COUNT(PAIR_CALLS), ALLOW);

    when_any(f, WHEN_SPAWNING, COUNT(WHEN_SPAWNING), ALLOW);
    when_any(f, IGNORED_WHEN_SPAWNING, COUNT(IGNORED_WHEN_SPAWNING), IGNORE);
}

static const int TO_CONFINE_A_FORK[] = {SYS_recvmsg, CALL_LANDLOCK_RESTRICT_SELF};

/*
 * All that a fork server has beyond a tested program; seccomp_for_fork must take it away again.
 * The launcher ends a server that makes a watched call before it has reached its fork point.
 */
static void fork_server_rules(struct filter *f)
{
    static const int WATCHED[] = {SYS_clone, SYS_kill, SYS_tgkill};
    static const int PRCTLS[] = {PR_SET_NAME, PR_GET_NAME, PR_SET_DUMPABLE, PR_SET_SECCOMP};
    when_any(f, WATCHED, COUNT(WATCHED), WATCH(WATCH_FORK_SERVER));
    when_any(f, TO_CONFINE_A_FORK, COUNT(TO_CONFINE_A_FORK), ALLOW);
    allow_values(f, SYS_prctl, 0, PRCTLS, COUNT(PRCTLS), EINVAL);
}

/*
 * The filter that a fork adds to its server's. The strictest decides, so the two together are a
 * tested program's. Returns the number of instructions.
 */
unsigned short seccomp_for_fork(struct sock_filter *code, pid_t self)
{
    struct filter filter = {.code = code}, *f = &filter;
    load(f, offsetof(struct seccomp_data, arch));
    unless(f, BPF_JEQ, NATIVE_ARCH, FAIL(ENOSYS));
    load(f, offsetof(struct seccomp_data, nr));
    when_any(f, TO_CONFINE_A_FORK, COUNT(TO_CONFINE_A_FORK), FAIL(ENOSYS));
    process_rules(f, false, self);
    decide(f, ALLOW);
    return filter.length;
}

int seccomp_enter(enum role role, pid_t self)
{
    struct sock_filter code[MAX_FILTER_LENGTH];
    struct filter filter = {.code = code}, *f = &filter;
    bool may_spawn = role == SPAWNING_PROGRAM;
    load(f, offsetof(struct seccomp_data, arch));
    unless(f, BPF_JEQ, NATIVE_ARCH, FAIL(ENOSYS));
    allow_calls(f, ALWAYS, COUNT(ALWAYS));
    load(f, offsetof(struct seccomp_data, nr));
    when_any(f, IGNORED, COUNT(IGNORED), IGNORE);
    memory_rules(f);
    file_rules(f);
    if (role == FORK_SERVER)
        fork_server_rules(f);
    process_rules(f, may_spawn, self);
    if (may_spawn)
        spawning_rules(f);
    when(f, BPF_JEQ, SYS_socket, FAIL(EPERM));
    decide(f, FAIL(ENOSYS));

    struct sock_fprog program = {filter.length, filter.code};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program, 0, 0);
}
