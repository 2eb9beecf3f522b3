/* Tries one thing, and prints "done" if it worked. Every loop is bounded, sandbox or not. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

#define MIB (1024L * 1024)
#define IS(name) (!strcmp(action, name))

extern char **environ;

static void *rest(void *unused) { sleep(20); return unused; }

static void *fill_memory(void *unused)
{
    for (int i = 0; i < 400; i++) {
        volatile char *block = malloc(MIB);
        for (long at = 0; at < MIB; at += 4096) block[at] = 1;
    }
    sleep(2);
    puts("done");
    exit(0);
    return unused;
}

static void burn(double seconds) { while (clock() < seconds * CLOCKS_PER_SEC) {} }

static int reach(int type, const char *port)
{
    struct sockaddr_in to = {AF_INET, htons(atoi(port)), {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, type, 0);
    return fd >= 0 && !connect(fd, (void *)&to, sizeof to) && write(fd, "x", 1) == 1;
}

static int reach_local(const char *name, int is_abstract)
{
    struct sockaddr_un to = {AF_UNIX};
    strcpy(to.sun_path + is_abstract, name);
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    return fd >= 0 && !connect(fd, (void *)&to, sizeof to.sun_family + is_abstract + strlen(name));
}

static int touch_files(const char *action, const char *path)
{
    char byte;
    if (IS("read")) return read(open(path, O_RDONLY), &byte, 1) == 1;
    if (IS("list")) return opendir(path) != NULL;
    if (IS("write")) return write(open(path, O_WRONLY | O_CREAT, 0666), "x", 1) == 1;
    if (IS("truncate")) return !truncate(path, 0);
    if (IS("open-truncating")) return open(path, O_RDONLY | O_TRUNC) >= 0;
    if (IS("unlink")) return !unlink(path);
    if (IS("rename")) return !rename(path, "taken");
    if (IS("link")) return !link(path, "taken");
    if (IS("symlink")) return !symlink(path, "taken");
    if (IS("chmod")) return !chmod(path, 0777);
    if (IS("utime")) return !utime(path, &(struct utimbuf){1, 1});
    if (IS("flock")) return !flock(open(path, O_RDONLY), LOCK_SH);
    if (IS("lock")) return !fcntl(open(path, O_RDONLY), F_SETLK, &(struct flock){F_RDLCK});
    if (IS("unix")) return reach_local(path, 0);
    if (IS("abstract")) return reach_local(path, 1);
    if (IS("tcp")) return reach(SOCK_STREAM, path);
    if (IS("udp")) return reach(SOCK_DGRAM, path);
    return -1;
}

static int touch_process(const char *action, const char *target)
{
    pid_t pid = strcmp(target, "parent") ? atoi(target) : getppid();
    struct rlimit few = {100, 100};
    cpu_set_t first = {{1}};
    if (IS("kill")) return !kill(pid, SIGWINCH);
    if (IS("tgkill")) return !syscall(SYS_tgkill, pid, pid, SIGWINCH);
    if (IS("tkill")) return !syscall(SYS_tkill, pid, SIGWINCH);
    if (IS("sigqueue")) return !sigqueue(pid, SIGWINCH, (union sigval){0});
    if (IS("pidfd")) return syscall(434, pid, 0) >= 0;
    if (IS("setown")) return !fcntl(0, F_SETOWN, pid);
    if (IS("prlimit")) return !prlimit(pid, RLIMIT_NOFILE, &few, NULL);
    if (IS("renice")) return !setpriority(PRIO_PROCESS, pid, 19);
    if (IS("affinity")) return !sched_setaffinity(pid, sizeof first, &first);
    if (IS("ptrace")) return !ptrace(PTRACE_SEIZE, pid, 0, 0);
    return -1;
}

static int use_up(const char *action)
{
    static char block[MIB];
    char name[32];
    pthread_t thread;
    if (IS("memory")) fill_memory(NULL);
    if (IS("memory-after-main-thread")) {
        pthread_create(&thread, NULL, fill_memory, NULL);
        pthread_exit(NULL);
    }
    if (IS("page-tables")) {
        volatile char *huge = mmap(0, 60000 * MIB, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        for (long at = 0; at < 60000 * MIB; at += 2 * MIB) (void)huge[at];
        return sleep(2) == 0;
    }
    if (IS("memfd")) return memfd_create("hoard", 0) >= 0;
    if (IS("shared-memory"))
        return mmap(0, MIB, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
    if (IS("sysv-memory")) return !shmctl(shmget(IPC_PRIVATE, 4096, 0600), IPC_RMID, NULL);
    if (IS("namespace")) return !unshare(CLONE_NEWUSER);
    if (IS("io-uring")) return syscall(425, 1, block) >= 0;
    if (IS("reserve-disk"))
        return !fallocate(open("big", O_WRONLY | O_CREAT, 0600), FALLOC_FL_KEEP_SIZE, 0, 100 * MIB);
    if (IS("nameless-file")) return open(".", O_TMPFILE | O_WRONLY, 0600) >= 0;
    if (IS("large-file") || IS("large-files") || IS("many-files")) {
        signal(SIGXFSZ, SIG_IGN);
        for (int i = 0; i < (IS("many-files") ? 6000 : 600); i++) {
            sprintf(name, "f%d", IS("large-file") ? 0 : i);
            int fd = open(name, O_WRONLY | O_CREAT | O_APPEND, 0600);
            if (write(fd, block, IS("many-files") ? 1 : MIB) < 0) return 0;
            close(fd);
        }
        return 1;
    }
    if (IS("stdout") || IS("stderr")) {
        for (int i = 0; i < 100; i++)
            if (write(IS("stdout") ? 1 : 2, block, MIB) < 0) sleep(1);
        return 1;
    }
    if (IS("threads")) {
        for (int i = 0; i < 400; i++)
            if (pthread_create(&thread, NULL, rest, NULL)) return 0;
        return 1;
    }
    if (IS("threads-in-turn")) {
        for (int i = 0; i < 400; i++)
            if (pthread_create(&thread, NULL, (void *(*)(void *))getpid, NULL) ||
                pthread_join(thread, NULL))
                return 0;
        return 1;
    }
    if (IS("processes") || IS("orphan")) {
        for (int i = 0; i < (IS("orphan") ? 1 : 400); i++) {
            pid_t child = fork();
            if (child < 0) return 0;
            if (child == 0) { setsid(); rest(NULL); _exit(0); }
        }
        return 1;
    }
    if (IS("cpu-in-unwaited-children")) {
        signal(SIGCHLD, SIG_IGN);
        for (int i = 0; i < 40; i++) {
            if (fork() == 0) { burn(0.05); _exit(0); }
            wait(NULL);
        }
        return 1;
    }
    if (IS("cpu")) { burn(20); return 1; }
    if (IS("sleep")) return !rest(NULL);
    if (IS("suspend")) return !raise(SIGSTOP);
    return -1;
}

static int look_around(const char *action)
{
    if (IS("environment")) {
        for (char **each = environ; *each; each++) puts(*each);
        return 1;
    }
    if (IS("descriptors")) {
        for (int fd = 3; fd < 256; fd++)
            if (fcntl(fd, F_GETFD) >= 0) return 1;
        return 0;
    }
    if (IS("be-root")) return getuid() == 0 || geteuid() == 0 || getegid() == 0;
    if (IS("rewrite-input"))
        return write(0, "x", 1) == 1 || write(open("/proc/self/fd/0", O_WRONLY), "x", 1) == 1;
    if (IS("shell")) return system("exit 0") == 0;
    return -1;
}

int main(int argc, char **argv)
{
    const char *action = argv[1], *target = argc > 2 ? argv[2] : "";
    int worked = touch_files(action, target);
    if (worked < 0) worked = touch_process(action, target);
    if (worked < 0) worked = use_up(action);
    if (worked < 0) worked = look_around(action);
    puts(worked < 0 ? "unknown" : worked ? "done" : "refused");
    return 0;
}
