// output_platform.h for Windows. A temporary file is live while its writer has it open: nobody else may then delete it.
#include "base/output_platform.h"

#include "base/compiler.h"
#include "base/windows_path.h"

static write_status last_failure(void) {
    switch (GetLastError()) {
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return WRITE_EXISTS;
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return WRITE_NO_FOLDER;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_WRITE_PROTECT: return WRITE_DENIED;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return WRITE_DISK_FULL;
    case ERROR_FILE_TOO_LARGE: return WRITE_TOO_LARGE;
    case ERROR_INVALID_NAME:
    case ERROR_FILENAME_EXCED_RANGE: return WRITE_BAD_NAME;
    default: return WRITE_FAILED;
    }
}

write_status ingot__os_probe(const char *path) {
    wchar_t wide[PATH_CAPACITY];
    if (!ingot__widen_path(wide, path)) return WRITE_BAD_NAME;
    if (is_device_path(wide)) return WRITE_NOT_REGULAR;
    DWORD attributes = GetFileAttributesW(wide);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return GetLastError() == ERROR_FILE_NOT_FOUND ? WRITE_OK : last_failure();
    return attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT) ? WRITE_NOT_REGULAR : WRITE_EXISTS;
}

void ingot__os_make_folder(const char *path) {
    wchar_t wide[PATH_CAPACITY];
    if (ingot__widen_path(wide, path)) CreateDirectoryW(wide, NULL);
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
    wchar_t wide[PATH_CAPACITY];
    if (ingot__widen_path(wide, path)) DeleteFileW(wide);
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

write_status ingot__os_publish(intptr_t handle, const char *temporary, const char *path, const char *folder,
                               bool replace) {
    (void)temporary;
    (void)folder;
    wchar_t wide[PATH_CAPACITY];
    if (!ingot__widen_path(wide, path)) return WRITE_BAD_NAME;
    union {
        FILE_RENAME_INFO info;
        uint8_t bytes[sizeof(FILE_RENAME_INFO) + sizeof wide];
    } request = {.bytes = {0}};
    request.info.ReplaceIfExists = replace;
    request.info.FileNameLength = (DWORD)(wcslen(wide) * sizeof *wide);
    memcpy(request.bytes + offsetof(FILE_RENAME_INFO, FileName), wide, request.info.FileNameLength);

    HANDLE file = (HANDLE)handle;
    if (!FlushFileBuffers(file)) return last_failure();
    if (!SetFileInformationByHandle(file, FileRenameInfo, &request, sizeof request)) return last_failure();
    CloseHandle(file);
    return WRITE_OK;
}

void ingot__os_discard(intptr_t handle, const char *temporary) {
    CloseHandle((HANDLE)handle);
    ingot__os_remove_abandoned(temporary);
}
