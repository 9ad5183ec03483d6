// output_platform.h for Windows. A temporary file is live while its writer has it open: nobody else may then delete it.
#include "base/output_platform.h"

#include <stdio.h>

#include "base/compiler.h"
#include "base/windows_path.h"

static write_status last_failure(void) {
    switch (GetLastError()) {
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return WRITE_EXISTS;
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return WRITE_NO_FOLDER;
    case ERROR_DIRECTORY: return WRITE_NOT_A_FOLDER;
    case ERROR_ACCESS_DENIED: return WRITE_DENIED;
    case ERROR_WRITE_PROTECT: return WRITE_READ_ONLY;
    case ERROR_SHARING_VIOLATION: return WRITE_IN_USE;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return WRITE_DISK_FULL;
    case ERROR_FILE_TOO_LARGE: return WRITE_TOO_LARGE;
    case ERROR_INVALID_NAME:
    case ERROR_FILENAME_EXCED_RANGE: return WRITE_BAD_NAME;
    default: return WRITE_FAILED;
    }
}

// A link is opened itself.
static HANDLE open_name(const wchar_t *path, DWORD access) {
    return CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                       FILE_FLAG_OPEN_REPARSE_POINT, NULL);
}

// A virus scanner or an indexer holds a new file for a moment, so a file that is in use is tried again for a second.
static bool waits_for_reader(write_status status, unsigned *attempts) {
    if (status != WRITE_IN_USE || ++*attempts > 20) return false;
    Sleep(50);
    return true;
}

write_status ingot__os_probe(const char *path) {
    wchar_t wide[PATH_CAPACITY];
    if (!ingot__widen_path(wide, path)) return WRITE_BAD_NAME;
    if (is_device_path(wide)) return WRITE_NOT_REGULAR;
    DWORD attributes = GetFileAttributesW(wide);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return GetLastError() == ERROR_FILE_NOT_FOUND ? WRITE_OK : last_failure();
    if (attributes & FILE_ATTRIBUTE_DIRECTORY) return WRITE_NOT_REGULAR;
    if (!(attributes & FILE_ATTRIBUTE_REPARSE_POINT)) return WRITE_EXISTS;
    HANDLE file = open_name(wide, FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE) return last_failure();
    bool is_link = is_link_handle(file);
    CloseHandle(file);
    return is_link ? WRITE_NOT_REGULAR : WRITE_EXISTS;
}

write_status ingot__os_make_folder(const char *path) {
    wchar_t wide[PATH_CAPACITY];
    if (!ingot__widen_path(wide, path)) return WRITE_BAD_NAME;
    // For the root of a drive, creating says that access is denied.
    if (GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES) return WRITE_EXISTS;
    return CreateDirectoryW(wide, NULL) ? WRITE_OK : last_failure();
}

write_status ingot__os_create_temporary(intptr_t *handle, const char *path) {
    wchar_t wide[PATH_CAPACITY];
    if (!ingot__widen_path(wide, path)) return WRITE_BAD_NAME;
    HANDLE file =
        CreateFileW(wide, GENERIC_WRITE | DELETE, FILE_SHARE_READ, NULL, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE) return GetLastError() == ERROR_SHARING_VIOLATION ? WRITE_EXISTS : last_failure();
    *handle = (intptr_t)file;
    return WRITE_OK;
}

void ingot__os_remove_abandoned(const char *path) {
    ingot__os_remove(path);
}

write_status ingot__os_write(intptr_t handle, const void *data, size_t size) {
    for (const uint8_t *bytes = data; size > 0;) {
        DWORD written;
        if (!WriteFile((HANDLE)handle, bytes, (DWORD)MIN(size, (size_t)1 << 24), &written, NULL)) return last_failure();
        if (written == 0) return WRITE_FAILED;
        bytes += written;
        size -= written;
    }
    return WRITE_OK;
}

write_status ingot__os_sync(intptr_t handle) {
    if (FlushFileBuffers((HANDLE)handle)) return WRITE_OK;
    return GetLastError() == ERROR_INVALID_FUNCTION || GetLastError() == ERROR_NOT_SUPPORTED ? WRITE_OK
                                                                                             : last_failure();
}

// NTFS keeps changes of names in order by itself.
void ingot__os_sync_folder(const char *path) {
    (void)path;
}

// These need Windows 10 and NTFS, and not every SDK declares them.
enum {
    RENAME_WITH_FLAGS = 22,  // FileRenameInfoEx
    RENAME_REPLACING = 0x1,  // FILE_RENAME_FLAG_REPLACE_IF_EXISTS
    RENAME_AS_POSIX = 0x2    // FILE_RENAME_FLAG_POSIX_SEMANTICS: the replaced file may be open.
};

static write_status rename_handle(HANDLE file, const wchar_t *path, DWORD flags) {
    union {
        FILE_RENAME_INFO info;
        uint8_t bytes[sizeof(FILE_RENAME_INFO) + PATH_CAPACITY * sizeof *path];
    } request = {.bytes = {0}};
    memcpy(request.bytes, &flags, sizeof flags);  // Its first byte is also ReplaceIfExists.
    request.info.FileNameLength = (DWORD)(wcslen(path) * sizeof *path);
    memcpy(request.bytes + offsetof(FILE_RENAME_INFO, FileName), path, request.info.FileNameLength);
    FILE_INFO_BY_HANDLE_CLASS kind =
        flags & RENAME_AS_POSIX ? (FILE_INFO_BY_HANDLE_CLASS)RENAME_WITH_FLAGS : FileRenameInfo;
    return SetFileInformationByHandle(file, kind, &request, sizeof request) ? WRITE_OK : last_failure();
}

// An open file that cannot be replaced can still be renamed, if its reader allows deleting. It gets the name of a
// temporary file, which is cleared later if it cannot be deleted now.
static write_status displace(HANDLE file, const wchar_t *path) {
    wchar_t aside[PATH_CAPACITY];
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    int folder_length = (int)(wcsrchr(path, L'\\') + 1 - path);
    if (swprintf(aside, PATH_CAPACITY, L"%.*ls.ingot-%08lx%09llx.tmp", folder_length, path, GetCurrentThreadId(),
                 (unsigned long long)now.QuadPart & 0xfffffffff) < 0)
        return WRITE_BAD_NAME;
    if (!MoveFileExW(path, aside, 0)) return last_failure();
    write_status status = rename_handle(file, path, 0);
    if (status != WRITE_OK) MoveFileExW(aside, path, 0);
    DeleteFileW(aside);
    return status;
}

// The best way that this system and file system have.
static write_status replace_with(HANDLE file, const wchar_t *path) {
    if (rename_handle(file, path, RENAME_REPLACING | RENAME_AS_POSIX) == WRITE_OK) return WRITE_OK;
    write_status status = rename_handle(file, path, RENAME_REPLACING);
    if (status != WRITE_DENIED && status != WRITE_IN_USE) return status;
    bool is_protected = GetFileAttributesW(path) & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY);
    return is_protected ? status : displace(file, path);
}

write_status ingot__os_publish(intptr_t handle, const char *temporary, const char *path, bool replace) {
    (void)temporary;
    wchar_t wide[PATH_CAPACITY];
    if (!ingot__widen_path(wide, path)) return WRITE_BAD_NAME;
    write_status status;
    unsigned attempts = 0;
    do {
        status = replace ? replace_with((HANDLE)handle, wide) : rename_handle((HANDLE)handle, wide, 0);
    } while (waits_for_reader(status, &attempts));
    if (status == WRITE_OK) CloseHandle((HANDLE)handle);
    return status;
}

void ingot__os_close_written(intptr_t handle) {
    CloseHandle((HANDLE)handle);
}

void ingot__os_discard(intptr_t handle, const char *temporary) {
    CloseHandle((HANDLE)handle);
    ingot__os_remove(temporary);
}

write_status ingot__os_move(const char *from, const char *to) {
    wchar_t wide[PATH_CAPACITY];
    if (!ingot__widen_path(wide, from)) return WRITE_BAD_NAME;
    HANDLE file;
    for (unsigned attempts = 0; (file = open_name(wide, DELETE)) == INVALID_HANDLE_VALUE;) {
        write_status cause = last_failure();
        if (!waits_for_reader(cause, &attempts)) return cause;
    }
    write_status status = ingot__os_publish((intptr_t)file, from, to, true);
    if (status != WRITE_OK) CloseHandle(file);
    return status;
}

bool ingot__os_link(const char *from, const char *to) {
    wchar_t existing[PATH_CAPACITY], link[PATH_CAPACITY];
    return ingot__widen_path(existing, from) && ingot__widen_path(link, to) && CreateHardLinkW(link, existing, NULL);
}

void ingot__os_remove(const char *path) {
    wchar_t wide[PATH_CAPACITY];
    if (ingot__widen_path(wide, path)) DeleteFileW(wide);
}

void ingot__os_sleep(uint32_t milliseconds) {
    Sleep(milliseconds);
}
