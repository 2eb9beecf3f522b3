/* Readings of a running program. */
#include "launcher.h"

#include <elf.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <time.h>
#include <unistd.h>

static int64_t read_clock_us(clockid_t clock)
{
    struct timespec time;
    if (clock_gettime(clock, &time))
        return 0;
    return time.tv_sec * 1000000LL + time.tv_nsec / 1000;
}

int64_t now_us(void)
{
    return read_clock_us(CLOCK_MONOTONIC);
}

int64_t process_cpu_us(pid_t process)
{
    clockid_t clock;
    return clock_getcpuclockid(process, &clock) ? 0 : read_clock_us(clock);
}

int64_t file_size(int fd)
{
    struct stat status;
    return fstat(fd, &status) ? 0 : status.st_size;
}

/* Keys start with a line end, which the kernel escapes in the name that a program gives itself. */
static int64_t status_field(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    return found ? strtoll(found + strlen(key), NULL, 10) : 0;
}

bool read_task_status(pid_t task, struct task_status *status)
{
    char path[64], text[16 * 1024];
    snprintf(path, sizeof path, "/proc/%d/status", task);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t length = read(fd, text, sizeof text - 1);
    close(fd);
    if (length <= 0)
        return false;
    text[length] = '\0';
    *status = (struct task_status){
        .process = (pid_t)status_field(text, "\nTgid:"),
        .tracer = (pid_t)status_field(text, "\nTracerPid:"),
        /* Page tables count, or sparse reads of a huge mapping would fill memory unseen. */
        .memory_kb = status_field(text, "\nVmRSS:") + status_field(text, "\nVmSwap:") +
                     status_field(text, "\nVmPTE:"),
        .file_kb = status_field(text, "\nRssFile:"),
        .stack_kb = status_field(text, "\nVmStk:"),
        .peak_address_space_kb = status_field(text, "\nVmPeak:"),
        .sleeping = strstr(text, "\nState:\tS") != NULL,
    };
    return true;
}

bool read_registers(pid_t task, struct registers *registers)
{
    struct user_regs_struct all;
    struct iovec buffer = {&all, sizeof all};
    if (ptrace(PTRACE_GETREGSET, task, (void *)NT_PRSTATUS, &buffer))
        return false;
#ifdef __x86_64__
    *registers = (struct registers){all.rsp, (int64_t)all.rax};
#else
    *registers = (struct registers){all.sp, (int64_t)all.regs[0]};
#endif
    return true;
}

/* Adds the pages of this region that are resident and the process's own. */
static size_t add_written(int pagemap, uint64_t start, uint64_t end, struct span *spans,
                          size_t count)
{
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE), present = 1ULL << 63, file = 1ULL << 61;
    uint64_t entries[1024];
    size_t wanted = (end - start) / page < COUNT(entries) ? (end - start) / page : COUNT(entries);
    ssize_t length = pread(pagemap, entries, wanted * 8, (off_t)(start / page * 8));
    for (ssize_t i = 0; i < length / 8; i++, start += page) {
        if ((entries[i] & (present | file)) != present)
            continue;
        if (count && spans[count - 1].start + spans[count - 1].length == start)
            spans[count - 1].length += page;
        else if (count < MAX_SPANS)
            spans[count++] = (struct span){start, page};
    }
    return count;
}

/* May miss some or all of it. Returns the number of spans. */
size_t find_written_memory(pid_t process, struct span spans[MAX_SPANS])
{
    char path[64], mode[5];
    uint64_t start, end;
    size_t count = 0;
    snprintf(path, sizeof path, "/proc/%d/maps", process);
    FILE *maps = fopen(path, "re");
    if (!maps)
        return 0;
    snprintf(path, sizeof path, "/proc/%d/pagemap", process);
    int pagemap = open(path, O_RDONLY | O_CLOEXEC);
    while (fscanf(maps, "%" SCNx64 "-%" SCNx64 " %4s%*[^\n]", &start, &end, mode) == 3)
        if (!strcmp(mode, "rw-p"))
            count = add_written(pagemap, start, end, spans, count);
    close(pagemap);
    fclose(maps);
    return count;
}

static struct scratch_usage walked; /* nftw passes no context */

static int count_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)path;
    if (place->level > 0)
        walked.files++;
    if (kind == FTW_F)
        walked.bytes += status->st_size;
    return 0;
}

/* The scratch folder is the launcher's working directory. */
struct scratch_usage measure_scratch(void)
{
    walked = (struct scratch_usage){0, 0};
    nftw(".", count_entry, 16, FTW_PHYS);
    return walked;
}

static int make_executable(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)place;
    if (kind == FTW_F && !(status->st_mode & S_IXUSR))
        chmod(path, 0755);
    return 0;
}

/* Stands in for chmod, which no program may call. Nor can any make a link for this to follow. */
void make_scratch_executable(void)
{
    nftw(".", make_executable, 16, FTW_PHYS);
}
