/* Landlock: which files a program may open. Defined here because old headers lack it. */
#include "launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CREATE_RULESET = 444, ADD_RULE = 445 };
enum { ASK_VERSION = 1, RULE_PATH_BENEATH = 1 };
enum {
    EXECUTE = 1 << 0,
    WRITE_FILE = 1 << 1,
    READ_FILE = 1 << 2,
    READ_DIR = 1 << 3,
    REMOVE_DIR = 1 << 4,
    REMOVE_FILE = 1 << 5,
    MAKE_DIR = 1 << 7,
    MAKE_REG = 1 << 8,
    ALL_OF_ABI_1 = (1 << 13) - 1,
    REFER = 1 << 13,
    TRUNCATE = 1 << 14,
};
enum { BIND_AND_CONNECT_TCP = 3, ABSTRACT_SOCKETS_AND_SIGNALS = 3 };

static uint64_t handled_rights(int abi)
{
    return ALL_OF_ABI_1 | (abi >= 2 ? REFER : 0) | (abi >= 3 ? TRUNCATE : 0);
}

int landlock_abi(void)
{
    return (int)syscall(CREATE_RULESET, NULL, 0, ASK_VERSION);
}

int landlock_new_ruleset(int abi)
{
    /* An older kernel accepts the longer structure as long as what it does not know is zero. */
    struct {
        uint64_t files, network, scoped;
    } handled = {
        handled_rights(abi),
        abi >= 4 ? BIND_AND_CONNECT_TCP : 0,
        abi >= 6 ? ABSTRACT_SOCKETS_AND_SIGNALS : 0,
    };
    int ruleset = (int)syscall(CREATE_RULESET, &handled, sizeof handled, 0);
    if (ruleset < 0)
        die("landlock_create_ruleset");
    return ruleset;
}

void landlock_allow(int ruleset, int abi, const char *path, enum path_access access)
{
    static const uint64_t RIGHTS[] = {
        [PATH_LIST] = READ_DIR,
        [PATH_READ] = READ_DIR | READ_FILE | EXECUTE,
        [PATH_WRITE] = READ_DIR | READ_FILE | WRITE_FILE | TRUNCATE | MAKE_REG | MAKE_DIR |
                       REMOVE_FILE | REMOVE_DIR | REFER,
    };
    struct stat status;
    int fd = open(path, O_PATH | O_CLOEXEC);
    if (fd < 0 && (errno == ENOENT || errno == EACCES))
        return; /* what the launcher cannot reach, the program cannot either */
    if (fd < 0 || fstat(fd, &status))
        die(path);

    struct __attribute__((packed)) {
        uint64_t rights;
        int32_t fd;
    } rule = {RIGHTS[access] & handled_rights(abi), fd};
    if (!S_ISDIR(status.st_mode))
        rule.rights &= EXECUTE | READ_FILE | WRITE_FILE | TRUNCATE;
    if (syscall(ADD_RULE, ruleset, RULE_PATH_BENEATH, &rule, 0))
        die(path);
    close(fd);
}

int landlock_enter(int ruleset)
{
    return (int)syscall(CALL_LANDLOCK_RESTRICT_SELF, ruleset, 0);
}
