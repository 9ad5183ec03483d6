// The floor: reads a file's bytes once into fresh memory, on one thread, and does nothing with them. For NAME.gltf it
// reads NAME.bin as well.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "contender.h"

enum {
    HUGE_PAGE_SIZE = 2 << 20
};

static void *allocate(size_t size) {
    if (size < HUGE_PAGE_SIZE) return malloc(size + 1);
    size_t rounded = (size / HUGE_PAGE_SIZE + 1) * HUGE_PAGE_SIZE;
    void *memory = aligned_alloc(HUGE_PAGE_SIZE, rounded);
#ifdef MADV_HUGEPAGE
    if (memory) madvise(memory, rounded, MADV_HUGEPAGE);
#endif
    return memory;
}

static char *read_file(const char *path) {
    int file = open(path, O_RDONLY);
    if (file < 0) return NULL;
    struct stat status;
    char *bytes = fstat(file, &status) == 0 ? allocate((size_t)status.st_size) : NULL;
    for (ssize_t done = 0, got; bytes && done < status.st_size; done += got) {
        if ((got = read(file, bytes + done, (size_t)(status.st_size - done))) > 0) continue;
        free(bytes);
        bytes = NULL;
    }
    close(file);
    return bytes;
}

static void *load(const char *path) {
    static char *parts[2];
    if (!(parts[0] = read_file(path))) return NULL;
    const char *extension = strrchr(path, '.');
    char beside[4096];
    parts[1] = NULL;
    if (extension && strcmp(extension, ".gltf") == 0) {
        snprintf(beside, sizeof beside, "%.*s.bin", (int)(extension - path), path);
        parts[1] = read_file(beside);
    }
    return parts;
}

static void release(void *result) {
    char **parts = result;
    free(parts[0]);
    free(parts[1]);
}

int main(void) {
    return serve(&(contender){load, NULL, release});
}
