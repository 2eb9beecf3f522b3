/*
 * Passes an interactive program's output on to its partner, by way of the output file.
 * So the output limit holds as for any program, and a partner that is slow or gone can neither
 * block the program nor end it with SIGPIPE.
 */
#include "launcher.h"

#include <fcntl.h>
#include <unistd.h>

static char buffer[64 * KIB];

struct relay relay_open(const struct request *request)
{
    int ends[2] = {-1, -1}, partner = request->streams[PARTNER];
    if (partner >= 0 && (pipe2(ends, O_CLOEXEC) || fcntl(ends[0], F_SETFL, O_NONBLOCK) ||
                         fcntl(partner, F_SETFL, O_NONBLOCK)))
        die("relay");
    return (struct relay){
        .source = ends[0], .program_end = ends[1], .file = request->streams[1], .partner = partner};
}

/* False if the program had written nothing new. */
bool relay_take(struct relay *relay)
{
    ssize_t length = read(relay->source, buffer, sizeof buffer);
    if (length <= 0)
        return false;
    if (write(relay->file, buffer, (size_t)length) != length)
        die("cannot keep the program's output");
    relay->taken += length;
    return true;
}

void relay_give(struct relay *relay)
{
    while (relay->given < relay->taken) {
        ssize_t length = pread(relay->file, buffer, sizeof buffer, relay->given);
        if (length <= 0 || (length = write(relay->partner, buffer, (size_t)length)) <= 0)
            return;
        relay->given += length;
    }
}

/* The judge passes on what the partner has not taken by now. */
void relay_close(struct relay *relay)
{
    if (relay->source < 0)
        return;
    while (relay_take(relay))
        continue;
    close(relay->source);
    close(relay->program_end);
}
