// What the core needs of the operating system. Paths are UTF-8.
#ifndef INGOT_BASE_PLATFORM_H
#define INGOT_BASE_PLATFORM_H

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PATH_CAPACITY = 4096,
    HUGE_PAGE_SIZE = 2 << 20
};

typedef enum os_status {
    OS_OK,
    OS_NOT_FOUND,
    OS_DENIED,
    OS_NOT_REGULAR,  // A folder, a pipe or a device.
    OS_FAILED
} os_status;

// Equal for all the paths that lead to one file. The size and the time guard against file systems that reuse numbers.
typedef struct file_identity {
    uint64_t device, number;  // The number is 0 where the file system has none.
    uint64_t size, modified;
} file_identity;

typedef struct os_file {
    intptr_t handle;
    uint64_t size;
    file_identity identity;
} os_file;

// Opens a regular file for reading, and never waits for anything else.
os_status ingot__os_open(os_file *file, const char *path);
#ifndef _WIN32
// The same, only if no part of `path` after its first `trusted_length` bytes is a symbolic link. That takes fewer calls
// than finding its real path. `path` is changed and restored.
bool ingot__os_open_directly(os_file *file, char *path, size_t trusted_length);
#endif
// Reads all `size` bytes or fails. Several threads may read one file at once.
bool ingot__os_read(const os_file *file, uint64_t offset, void *destination, size_t size);
void ingot__os_close(const os_file *file);

// Maps the whole of a file that is not empty, read-only; NULL on failure. The mapping outlives the file's handle.
const void *ingot__os_map(const os_file *file);
void ingot__os_unmap(const void *address, size_t size);

// The absolute path of something that exists, with forward slashes and every symbolic link followed.
os_status ingot__os_real_path(char real[PATH_CAPACITY], const char *path);

// Calls `visit` with the name of each entry. False if the folder cannot be read.
bool ingot__os_list_folder(const char *path, void (*visit)(void *context, const char *name), void *context);

// Memory for a block of at least HUGE_PAGE_SIZE, in huge pages where the system has them; NULL on failure.
void *ingot__os_allocate_large(size_t size);
void ingot__os_release_large(void *memory, size_t size);

// Has the system map the pages of memory that is about to be written, if it can. Another thread may be writing it.
void ingot__os_populate(void *memory, size_t size);

// The processors that this process may use.
uint32_t ingot__os_processor_count(void);
void ingot__os_yield(void);

typedef struct os_thread {
    void (*run)(void *context);
    void *context;
    alignas(16) uint8_t native[16];
} os_thread;

// Runs thread->run(thread->context). The struct must stay where it is until it is joined.
bool ingot__os_thread_start(os_thread *thread);
void ingot__os_thread_join(os_thread *thread);

typedef struct os_semaphore {
    alignas(16) uint8_t native[160];
} os_semaphore;

bool ingot__os_semaphore_create(os_semaphore *semaphore);
void ingot__os_semaphore_destroy(os_semaphore *semaphore);
void ingot__os_semaphore_post(os_semaphore *semaphore);
void ingot__os_semaphore_wait(os_semaphore *semaphore);
// False if the time ran out.
bool ingot__os_semaphore_wait_for(os_semaphore *semaphore, uint32_t milliseconds);

#endif
