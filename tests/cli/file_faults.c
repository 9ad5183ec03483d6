// Preloaded into the program, it counts the calls that change the disk, and at call number FAULT_STEP does what FAULT
// names: "fill" the disk from there on, "fail" that one call, "kill" or "interrupt" the process, or "stop" it. It then
// says so on standard error. With FAULT_CALL, every call of that name fails with the number FAULT_ERRNO instead.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REPLACEMENT __attribute__((visibility("default")))

static bool says(const char *variable, const char *text) {
    const char *value = getenv(variable);
    return value && strcmp(value, text) == 0;
}

static long number_in(const char *variable) {
    const char *value = getenv(variable);
    return value ? strtol(value, NULL, 10) : 0;
}

static bool fails(const char *call, bool needs_space) {
    static atomic_long calls;
    if (says("FAULT_CALL", call)) {
        errno = (int)number_in("FAULT_ERRNO");
        return true;
    }
    long step = ++calls, wanted = number_in("FAULT_STEP");
    if (step == wanted) {
        syscall(SYS_write, STDERR_FILENO, "(fault)\n", strlen("(fault)\n"));
        if (says("FAULT", "kill")) kill(getpid(), SIGKILL);
        if (says("FAULT", "interrupt")) kill(getpid(), SIGINT);
        if (says("FAULT", "stop")) kill(getpid(), SIGSTOP);
    }
    errno = ENOSPC;
    return (says("FAULT", "fill") && needs_space && step >= wanted) || (says("FAULT", "fail") && step == wanted);
}

REPLACEMENT int open64(const char *file, int oflag, ...) {
    va_list arguments;
    va_start(arguments, oflag);
    unsigned mode = oflag & O_CREAT ? va_arg(arguments, unsigned) : 0;
    va_end(arguments);
    return oflag & O_CREAT && fails("open", true) ? -1 : (int)syscall(SYS_openat, AT_FDCWD, file, oflag, mode);
}

REPLACEMENT ssize_t write(int fd, const void *buf, size_t n) {
    struct stat status;
    bool is_file = fd > STDERR_FILENO && fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    return is_file && fails("write", true) ? -1 : syscall(SYS_write, fd, buf, n);
}

// No test needs the wait.
REPLACEMENT int fsync(int fd) {
    (void)fd;
    return fails("fsync", true) ? -1 : 0;
}

REPLACEMENT int rename(const char *old, const char *new) {
    return fails("rename", false) ? -1 : renameat(AT_FDCWD, old, AT_FDCWD, new);
}

REPLACEMENT int link(const char *from, const char *to) {
    return fails("link", true) ? -1 : linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

REPLACEMENT int mkdir(const char *path, mode_t mode) {
    return access(path, F_OK) != 0 && fails("mkdir", true) ? -1 : mkdirat(AT_FDCWD, path, mode);
}
