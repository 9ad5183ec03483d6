// platform.h for Windows. Paths are converted from UTF-8 for the wide-character calls, so the code page plays no part.
#include "base/platform.h"

#include <assert.h>
#include <process.h>
#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "base/windows_path.h"

static const wchar_t LONG_PREFIX[] = L"\\\\?\\", LONG_NETWORK_PREFIX[] = L"\\\\?\\UNC\\";

enum {
    LONG_PREFIX_LENGTH = COUNT_OF(LONG_PREFIX) - 1,
    LONG_NETWORK_PREFIX_LENGTH = COUNT_OF(LONG_NETWORK_PREFIX) - 1,
    LONGEST_PLAIN_PATH = MAX_PATH - 13,  // That of a folder, which must leave room for an 8.3 name.
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE
};

bool ingot__widen_path(wchar_t full[PATH_CAPACITY], const char *path) {
    wchar_t wide[PATH_CAPACITY];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PATH_CAPACITY)) return false;
    DWORD room = PATH_CAPACITY - LONG_NETWORK_PREFIX_LENGTH - 2;  // And two for a listing's wildcard.
    DWORD length = GetFullPathNameW(wide, room, full, NULL);
    if (length == 0 || length >= room) return false;
    if (length <= LONGEST_PLAIN_PATH || is_device_path(full) || wcsncmp(full, LONG_PREFIX, LONG_PREFIX_LENGTH) == 0)
        return true;
    bool is_network = full[0] == L'\\';
    size_t replaced = is_network ? 2 : 0, added = is_network ? LONG_NETWORK_PREFIX_LENGTH : LONG_PREFIX_LENGTH;
    wmemmove(full + added, full + replaced, length + 1 - replaced);
    wmemcpy(full, LONG_NETWORK_PREFIX, added);
    return true;
}

static bool narrow(char text[PATH_CAPACITY], const wchar_t *wide) {
    return WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, text, PATH_CAPACITY, NULL, NULL) > 0;
}

// Opens a file or a folder, but no device. Others may go on writing and deleting it, as on POSIX.
static os_status open_handle(HANDLE *handle, const char *path, DWORD access) {
    wchar_t wide[PATH_CAPACITY];
    if (!ingot__widen_path(wide, path)) return OS_NOT_FOUND;
    if (is_device_path(wide)) return OS_NOT_REGULAR;
    *handle = CreateFileW(wide, access, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (*handle != INVALID_HANDLE_VALUE) return OS_OK;
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_FILENAME_EXCED_RANGE: return OS_NOT_FOUND;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION: return OS_DENIED;
    default: return OS_FAILED;
    }
}

os_status ingot__os_open(os_file *file, const char *path) {
    HANDLE handle;
    os_status status = open_handle(&handle, path, GENERIC_READ);
    if (status != OS_OK) return status;
    BY_HANDLE_FILE_INFORMATION info;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &info) ||
        (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)) {
        CloseHandle(handle);
        return OS_NOT_REGULAR;
    }
    uint64_t size = (uint64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow;
    uint64_t number = (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow;
    uint64_t modified = (uint64_t)info.ftLastWriteTime.dwHighDateTime << 32 | info.ftLastWriteTime.dwLowDateTime;
    *file = (os_file){(intptr_t)handle, size, {info.dwVolumeSerialNumber, number, size, modified}};
    return OS_OK;
}

bool ingot__os_read(const os_file *file, uint64_t offset, void *destination, size_t size) {
    for (size_t done = 0; done < size;) {
        OVERLAPPED position = {.Offset = (DWORD)(offset + done), .OffsetHigh = (DWORD)((offset + done) >> 32)};
        DWORD wanted = (DWORD)MIN(size - done, (size_t)1 << 30), step;
        if (!ReadFile((HANDLE)file->handle, (uint8_t *)destination + done, wanted, &step, &position) || step == 0)
            return false;
        done += step;
    }
    return true;
}

void ingot__os_close(const os_file *file) {
    CloseHandle((HANDLE)file->handle);
}

const void *ingot__os_map(const os_file *file) {
    if (file->size > SIZE_MAX / 2) return NULL;
    HANDLE mapping = CreateFileMappingW((HANDLE)file->handle, NULL, PAGE_READONLY, 0, 0, NULL);
    if (!mapping) return NULL;
    const void *address = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, (size_t)file->size);
    CloseHandle(mapping);
    return address;
}

void ingot__os_unmap(const void *address, size_t size) {
    (void)size;
    UnmapViewOfFile(address);
}

os_status ingot__os_real_path(char real[PATH_CAPACITY], const char *path) {
    HANDLE handle;
    os_status status = open_handle(&handle, path, 0);
    if (status != OS_OK) return status;
    wchar_t wide[PATH_CAPACITY], *start = wide;
    DWORD length = GetFinalPathNameByHandleW(handle, wide, PATH_CAPACITY, FILE_NAME_NORMALIZED);
    CloseHandle(handle);
    if (length == 0 || length >= PATH_CAPACITY) return OS_FAILED;
    if (wcsncmp(wide, LONG_NETWORK_PREFIX, LONG_NETWORK_PREFIX_LENGTH) == 0) {
        start += LONG_NETWORK_PREFIX_LENGTH - 2;
        *start = L'\\';
    } else if (wcsncmp(wide, LONG_PREFIX, LONG_PREFIX_LENGTH) == 0) {
        start += LONG_PREFIX_LENGTH;
    }
    if (!narrow(real, start)) return OS_FAILED;
    for (char *separator = real; (separator = strchr(separator, '\\'));) *separator = '/';
    return OS_OK;
}

bool ingot__os_list_folder(const char *path, void (*visit)(void *context, const char *name), void *context) {
    wchar_t pattern[PATH_CAPACITY];
    if (!ingot__widen_path(pattern, path) || is_device_path(pattern)) return false;
    wcscat(pattern, pattern[wcslen(pattern) - 1] == L'\\' ? L"*" : L"\\*");
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE) return false;
    do {
        char name[PATH_CAPACITY];
        if (narrow(name, entry.cFileName) && strcmp(name, ".") != 0 && strcmp(name, "..") != 0) visit(context, name);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}

// Large pages need a privilege that programs seldom have.
void *ingot__os_allocate_large(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void ingot__os_release_large(void *memory, size_t size) {
    (void)size;
    VirtualFree(memory, 0, MEM_RELEASE);
}

void ingot__os_populate(void *memory, size_t size) {
    (void)memory;
    (void)size;
}

uint32_t ingot__os_processor_count(void) {
    DWORD_PTR allowed, all;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed) {
        uint32_t count = 0;
        for (; allowed; allowed &= allowed - 1) count++;
        return count;
    }
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return MAX(system.dwNumberOfProcessors, 1);
}

void ingot__os_yield(void) {
    SwitchToThread();
}

// Threads and semaphores keep a HANDLE in their `native` bytes.
static bool keep_handle(uint8_t *native, HANDLE handle) {
    memcpy(native, &handle, sizeof handle);
    return handle != NULL;
}

static HANDLE handle_of(const uint8_t *native) {
    HANDLE handle;
    memcpy(&handle, native, sizeof handle);
    return handle;
}

static unsigned __stdcall run_thread(void *context) {
    const os_thread *thread = context;
    thread->run(thread->context);
    return 0;
}

bool ingot__os_thread_start(os_thread *thread) {
    static_assert(sizeof(HANDLE) <= sizeof thread->native, "os_thread is too small");
    return keep_handle(thread->native, (HANDLE)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL));
}

void ingot__os_thread_join(os_thread *thread) {
    WaitForSingleObject(handle_of(thread->native), INFINITE);
    CloseHandle(handle_of(thread->native));
}

bool ingot__os_semaphore_create(os_semaphore *semaphore) {
    return keep_handle(semaphore->native, CreateSemaphoreW(NULL, 0, MAXLONG, NULL));
}

void ingot__os_semaphore_destroy(os_semaphore *semaphore) {
    CloseHandle(handle_of(semaphore->native));
}

void ingot__os_semaphore_post(os_semaphore *semaphore) {
    ReleaseSemaphore(handle_of(semaphore->native), 1, NULL);
}

void ingot__os_semaphore_wait(os_semaphore *semaphore) {
    WaitForSingleObject(handle_of(semaphore->native), INFINITE);
}

bool ingot__os_semaphore_wait_for(os_semaphore *semaphore, uint32_t milliseconds) {
    return WaitForSingleObject(handle_of(semaphore->native), milliseconds) == WAIT_OBJECT_0;
}
