/* The table of a program's threads and processes. An id stays in it until it is reaped. */
#include "launcher.h"

#include <signal.h>
#include <unistd.h>

struct task *tasks_find(struct tasks *tasks, pid_t id)
{
    for (int i = 0; i < tasks->count; i++)
        if (tasks->all[i].id == id)
            return &tasks->all[i];
    return NULL;
}

/* False if the table is full. */
bool tasks_add(struct tasks *tasks, pid_t id)
{
    struct task_status status;
    /* A task can be gone by the time that its parent's event names it. */
    if (tasks_find(tasks, id) || !read_task_status(id, &status) || status.tracer != getpid())
        return true;
    if (tasks->count == (int)COUNT(tasks->all))
        return false;
    tasks->all[tasks->count++] = (struct task){.id = id, .process = status.process};
    return true;
}

static void update_cpu(struct task *first_thread)
{
    int64_t cpu_us = process_cpu_us(first_thread->id);
    if (cpu_us > first_thread->cpu_us)
        first_thread->cpu_us = cpu_us;
}

/* The last moment to read its clock: a parent that ignores SIGCHLD is never told the time. */
void tasks_mark_exiting(struct tasks *tasks, pid_t id)
{
    struct task *task = tasks_find(tasks, id);
    if (!task)
        return;
    task->exiting = true;
    struct task *first_thread = tasks_find(tasks, task->process);
    if (first_thread)
        update_cpu(first_thread);
}

void tasks_remove(struct tasks *tasks, pid_t id)
{
    struct task *task = tasks_find(tasks, id);
    if (!task)
        return;
    tasks->finished_cpu_us += task->cpu_us;
    *task = tasks->all[--tasks->count];
}

int tasks_alive(const struct tasks *tasks)
{
    int alive = 0;
    for (int i = 0; i < tasks->count; i++)
        alive += !tasks->all[i].exiting;
    return alive;
}

int64_t tasks_cpu_us(struct tasks *tasks)
{
    int64_t total = tasks->finished_cpu_us;
    for (int i = 0; i < tasks->count; i++) {
        struct task *task = &tasks->all[i];
        if (task->id == task->process)
            update_cpu(task);
        total += task->cpu_us;
    }
    return total;
}

static bool is_first_alive_of_its_process(const struct tasks *tasks, int index)
{
    for (int i = 0; i <= index; i++)
        if (!tasks->all[i].exiting && tasks->all[i].process == tasks->all[index].process)
            return i == index;
    return false;
}

/* Read through a live thread: once the first thread exits, its status shows no memory. */
struct task_status tasks_memory(const struct tasks *tasks)
{
    struct task_status total = {0}, one;
    for (int i = 0; i < tasks->count; i++) {
        if (is_first_alive_of_its_process(tasks, i) && read_task_status(tasks->all[i].id, &one)) {
            total.memory_kb += one.memory_kb;
            total.file_kb += one.file_kb;
            total.stack_kb += one.stack_kb;
        }
    }
    return total;
}

/* A task that only lacks a processor is not idle. */
bool tasks_idle(const struct tasks *tasks)
{
    struct task_status status;
    for (int i = 0; i < tasks->count; i++)
        if (!read_task_status(tasks->all[i].id, &status) || !status.sleeping)
            return false;
    return true;
}

void tasks_kill(const struct tasks *tasks)
{
    for (int i = 0; i < tasks->count; i++)
        kill(tasks->all[i].process, SIGKILL);
}
