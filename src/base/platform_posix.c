// platform.h for Linux, macOS and Emscripten: POSIX files, mmap and pthreads, with huge pages where Linux has them.
#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64

#include "base/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/compiler.h"

#ifdef __linux__
enum {
    LARGE_ALIGNMENT = HUGE_PAGE_SIZE
};
#else
enum {
    LARGE_ALIGNMENT = 64
};
#endif

static os_status status_from_errno(void) {
    if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG || errno == ELOOP) return OS_NOT_FOUND;
    return errno == EACCES || errno == EPERM ? OS_DENIED : OS_FAILED;
}

static os_status open_regular(os_file *file, const char *path, int flags) {
    struct stat info;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | flags);
    if (descriptor < 0) return status_from_errno();
    if (fstat(descriptor, &info) != 0 || !S_ISREG(info.st_mode)) {
        close(descriptor);
        return OS_NOT_REGULAR;
    }
    uint64_t size = (uint64_t)info.st_size;
    *file = (os_file){descriptor, size, {(uint64_t)info.st_dev, (uint64_t)info.st_ino, size, (uint64_t)info.st_mtime}};
    return OS_OK;
}

// Merely opening a device can have effects, so these two check the file's type first. open_regular checks it again,
// since the file may have been replaced in between.
os_status ingot__os_open(os_file *file, const char *path) {
    struct stat info;
    if (stat(path, &info) != 0) return status_from_errno();
    return S_ISREG(info.st_mode) ? open_regular(file, path, 0) : OS_NOT_REGULAR;
}

bool ingot__os_open_directly(os_file *file, char *path, size_t trusted_length) {
    struct stat info;
    for (char *slash = strchr(path + trusted_length, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        bool is_folder = lstat(path, &info) == 0 && S_ISDIR(info.st_mode);
        *slash = '/';
        if (!is_folder) return false;
    }
    return lstat(path, &info) == 0 && S_ISREG(info.st_mode) && open_regular(file, path, O_NOFOLLOW) == OS_OK;
}

bool ingot__os_read(const os_file *file, uint64_t offset, void *destination, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t step = pread((int)file->handle, (uint8_t *)destination + done, MIN(size - done, (size_t)1 << 30),
                             (off_t)(offset + done));
        if (step < 0 && errno == EINTR) continue;
        if (step <= 0) return false;
        done += (size_t)step;
    }
    return true;
}

void ingot__os_close(const os_file *file) {
    close((int)file->handle);
}

const void *ingot__os_map(const os_file *file) {
    if (file->size > SIZE_MAX / 2) return NULL;
    void *address = mmap(NULL, (size_t)file->size, PROT_READ, MAP_PRIVATE, (int)file->handle, 0);
    return address == MAP_FAILED ? NULL : address;
}

void ingot__os_unmap(const void *address, size_t size) {
    munmap((void *)(uintptr_t)address, size);
}

os_status ingot__os_real_path(char real[PATH_CAPACITY], const char *path) {
    static_assert(PATH_MAX <= PATH_CAPACITY, "realpath writes up to PATH_MAX bytes");
    return realpath(path, real) ? OS_OK : status_from_errno();
}

bool ingot__os_list_folder(const char *path, void (*visit)(void *context, const char *name), void *context) {
    DIR *folder = opendir(path);
    if (!folder) return false;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) visit(context, entry->d_name);
    }
    closedir(folder);
    return true;
}

static void advise_huge_pages(void *memory, size_t size) {
#if defined(MADV_HUGEPAGE) && !defined(__EMSCRIPTEN__)
    size_t skipped = align_up((uintptr_t)memory, HUGE_PAGE_SIZE) - (uintptr_t)memory;
    size_t whole_pages = size > skipped ? (size - skipped) / HUGE_PAGE_SIZE : 0;
    if (whole_pages > 0) madvise((uint8_t *)memory + skipped, whole_pages * HUGE_PAGE_SIZE, MADV_HUGEPAGE);
#else
    (void)memory;
    (void)size;
#endif
}

// Aligned by hand: glibc keeps a freed block from malloc for the next load, but unmaps one from posix_memalign.
void *ingot__os_allocate_large(size_t size) {
    uint8_t *whole = malloc(size + LARGE_ALIGNMENT);
    if (!whole) return NULL;
    uint8_t *memory = whole + (LARGE_ALIGNMENT - (uintptr_t)whole % LARGE_ALIGNMENT);
    memcpy(memory - sizeof whole, (void *)&whole, sizeof whole);
    advise_huge_pages(memory, size);
    return memory;
}

void ingot__os_release_large(void *memory, size_t size) {
    (void)size;
    free(((void **)memory)[-1]);
}

void ingot__os_populate(void *memory, size_t size) {
#if defined(MADV_POPULATE_WRITE) && !defined(__EMSCRIPTEN__)
    size_t page = (size_t)sysconf(_SC_PAGESIZE), skipped = align_up((uintptr_t)memory, page) - (uintptr_t)memory;
    if (size > skipped) madvise((uint8_t *)memory + skipped, (size - skipped) / page * page, MADV_POPULATE_WRITE);
#else
    (void)memory;
    (void)size;
#endif
}

uint32_t ingot__os_processor_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

void ingot__os_yield(void) {
    sched_yield();
}

static void *run_thread(void *context) {
    const os_thread *thread = context;
    thread->run(thread->context);
    return NULL;
}

bool ingot__os_thread_start(os_thread *thread) {
    static_assert(sizeof(pthread_t) <= sizeof thread->native, "os_thread is too small");
    pthread_t native;
    if (pthread_create(&native, NULL, run_thread, thread) != 0) return false;
    memcpy(thread->native, &native, sizeof native);
    return true;
}

void ingot__os_thread_join(os_thread *thread) {
    pthread_t native;
    memcpy(&native, thread->native, sizeof native);
    pthread_join(native, NULL);
}

// Not sem_t, which macOS lacks.
typedef struct posix_semaphore {
    pthread_mutex_t mutex;
    pthread_cond_t posted;
    uint32_t count;
} posix_semaphore;

static posix_semaphore *native_of(os_semaphore *semaphore) {
    static_assert(sizeof(posix_semaphore) <= sizeof semaphore->native, "os_semaphore is too small");
    return (posix_semaphore *)(void *)semaphore->native;
}

bool ingot__os_semaphore_create(os_semaphore *semaphore) {
    posix_semaphore *native = native_of(semaphore);
    native->count = 0;
    if (pthread_mutex_init(&native->mutex, NULL) != 0) return false;
    if (pthread_cond_init(&native->posted, NULL) == 0) return true;
    pthread_mutex_destroy(&native->mutex);
    return false;
}

void ingot__os_semaphore_destroy(os_semaphore *semaphore) {
    pthread_cond_destroy(&native_of(semaphore)->posted);
    pthread_mutex_destroy(&native_of(semaphore)->mutex);
}

void ingot__os_semaphore_post(os_semaphore *semaphore) {
    posix_semaphore *native = native_of(semaphore);
    pthread_mutex_lock(&native->mutex);
    native->count++;
    pthread_cond_signal(&native->posted);
    pthread_mutex_unlock(&native->mutex);
}

void ingot__os_semaphore_wait(os_semaphore *semaphore) {
    posix_semaphore *native = native_of(semaphore);
    pthread_mutex_lock(&native->mutex);
    while (native->count == 0) pthread_cond_wait(&native->posted, &native->mutex);
    native->count--;
    pthread_mutex_unlock(&native->mutex);
}

bool ingot__os_semaphore_wait_for(os_semaphore *semaphore, uint32_t milliseconds) {
    const uint64_t second = 1000000000;
    posix_semaphore *native = native_of(semaphore);
    struct timespec deadline = {0};
    clock_gettime(CLOCK_REALTIME, &deadline);
    uint64_t nanoseconds = (uint64_t)deadline.tv_nsec + milliseconds * (second / 1000);
    deadline.tv_sec += (time_t)(nanoseconds / second);
    deadline.tv_nsec = (long)(nanoseconds % second);
    pthread_mutex_lock(&native->mutex);
    while (native->count == 0 && pthread_cond_timedwait(&native->posted, &native->mutex, &deadline) == 0) continue;
    bool is_posted = native->count > 0;
    native->count -= is_posted;
    pthread_mutex_unlock(&native->mutex);
    return is_posted;
}
