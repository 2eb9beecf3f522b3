/*
 * The conversation with the judge, one packet a message.
 * A request is NUL-terminated "name=value" fields plus three or four descriptors. It gets two
 * replies in JSON: one when the program has started, and the report when it has ended.
 */
#include "launcher.h"

#include <errno.h>
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#define NUMBER(field) {#field, offsetof(struct request, field)}
static const struct {
    const char *name;
    size_t offset;
} NUMBERS[] = {
    NUMBER(cpu_ms),       NUMBER(wall_ms),      NUMBER(tasks),
    NUMBER(files),        NUMBER(memory_bytes), NUMBER(stack_bytes),
    NUMBER(stdout_bytes), NUMBER(stderr_bytes), NUMBER(address_space_bytes),
    NUMBER(file_bytes),   NUMBER(scratch_bytes),
};

static _Noreturn void bad_request(void)
{
    errno = EINVAL;
    die("request");
}

static void append(char **list, size_t capacity, char *value)
{
    size_t length = 0;
    while (list[length])
        length++;
    if (length + 1 >= capacity)
        bad_request();
    list[length] = value;
}

static void read_field(struct request *request, char *name)
{
    char *value = strchr(name, '=');
    if (!value)
        bad_request();
    *value++ = '\0';
    if (!strcmp(name, "arg")) {
        append(request->argv, COUNT(request->argv), value);
        return;
    }
    if (!strcmp(name, "env")) {
        append(request->envp, COUNT(request->envp), value);
        return;
    }
    for (size_t i = 0; i < COUNT(NUMBERS); i++) {
        if (!strcmp(name, NUMBERS[i].name)) {
            *(int64_t *)((char *)request + NUMBERS[i].offset) = strtoll(value, NULL, 10);
            return;
        }
    }
    bad_request();
}

bool receive_request(struct request *request)
{
    static char packet[64 * 1024];
    union {
        struct cmsghdr aligned;
        char bytes[CMSG_SPACE(sizeof request->streams)];
    } control;
    struct iovec part = {packet, sizeof packet};
    struct msghdr message = {
        .msg_iov = &part,
        .msg_iovlen = 1,
        .msg_control = &control,
        .msg_controllen = sizeof control,
    };
    ssize_t length = recvmsg(CONTROL_FD, &message, MSG_CMSG_CLOEXEC);
    if (length <= 0)
        return false;
    /* An order to stop that came after the program had ended. */
    if (length == 1)
        return receive_request(request);

    struct cmsghdr *streams = CMSG_FIRSTHDR(&message);
    if ((message.msg_flags & (MSG_TRUNC | MSG_CTRUNC)) || packet[length - 1] || !streams ||
        streams->cmsg_len < CMSG_LEN(PARTNER * sizeof(int)))
        bad_request();
    memset(request, 0, sizeof *request);
    request->streams[PARTNER] = -1;
    memcpy(request->streams, CMSG_DATA(streams), streams->cmsg_len - CMSG_LEN(0));
    for (char *field = packet, *next; field < packet + length; field = next) {
        next = field + strlen(field) + 1;
        read_field(request, field);
    }
    if (!request->argv[0])
        bad_request();
    return true;
}

static void send_packet(const char *text)
{
    if (send(CONTROL_FD, text, strlen(text), MSG_NOSIGNAL) < 0)
        die("reply");
}

void send_ready(int landlock_abi)
{
    char text[64];
    snprintf(text, sizeof text, "{\"landlock_abi\":%d}", landlock_abi);
    send_packet(text);
}

void send_started(int start_errno)
{
    char text[64];
    snprintf(text, sizeof text, "{\"start_errno\":%d}", start_errno);
    send_packet(text);
}

void send_report(const struct report *report)
{
    char text[512];
    snprintf(text, sizeof text,
             "{\"stopped_for\":\"%s\",\"relayed_bytes\":%" PRId64 ",\"exit_code\":%d,\"signal\":%d,"
             "\"cpu_us\":%" PRId64 ",\"wall_us\":%" PRId64 ",\"peak_kb\":%" PRId64
             ",\"files_left\":%" PRId64 ",\"allocation_refused\":%d,\"stack_overflow\":%d,"
             "\"null_pointer\":%d,\"killed_from_outside\":%d,\"forked\":%d}",
             report->stopped_for ? report->stopped_for : "", report->relayed_bytes,
             report->exit_code, report->signal, report->cpu_us, report->wall_us, report->peak_kb,
             report->files_left, report->allocation_refused, report->stack_overflow,
             report->null_pointer, report->killed_from_outside, report->forked);
    send_packet(text);
}
