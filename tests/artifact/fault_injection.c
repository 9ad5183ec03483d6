// Preloaded into `ingot compile`, it makes something go wrong halfway through the writing of one artifact.
// FAULT names what, and FAULT_SIZE the fewest bytes that a write must have for it to happen.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is(const char *fault) {
    return strcmp(getenv("FAULT"), fault) == 0;
}

static ssize_t really_write(int file, const void *data, size_t size) {
    return syscall(SYS_write, file, data, size);
}

static ssize_t write_with_fault(int file, const void *data, size_t size) {
    const char *least = getenv("FAULT_SIZE");
    if (size < 8 || memcmp(data, "\x89INGOT\r\n", 8) != 0 || (least && size < strtoul(least, NULL, 10))) {
        return really_write(file, data, size);
    }
    ssize_t written = really_write(file, data, size / 2);
    if (is("kill-worker")) raise(SIGKILL);
    if (is("kill-parent")) kill(getppid(), SIGKILL);
    if (is("interrupt")) kill(getppid(), SIGTERM);
    if (is("stop")) raise(SIGSTOP);
    while (is("hang") || is("kill-parent") || is("interrupt")) pause();
    if (is("exhaust-memory") &&
        mmap(NULL, 1 << 30, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) {
        raise(SIGKILL);
    }
    if (is("corrupt")) written += really_write(file, &(char){(char)~((const char *)data)[written]}, 1);
    if (is("edit-source")) really_write(open(getenv("FAULT_FILE"), O_WRONLY | O_APPEND), " ", 1);
    // The other compiler has got here too once the pipe has both ends.
    if (is("meet")) close(open(getenv("FAULT_FILE"), getenv("FAULT_READS") ? O_RDONLY : O_WRONLY));
    if (!is("full-disk")) return written;
    errno = ENOSPC;
    return -1;
}

__attribute__((visibility("default"))) ssize_t write(int fd, const void *buf, size_t n) {
    return write_with_fault(fd, buf, n);
}
