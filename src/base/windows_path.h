// UTF-8 paths as Windows takes them.
#ifndef INGOT_BASE_WINDOWS_PATH_H
#define INGOT_BASE_WINDOWS_PATH_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <wchar.h>

#include "base/platform.h"

// The absolute path in UTF-16. A long one gets the prefix that lifts the limit of MAX_PATH.
bool ingot__widen_path(wchar_t full[PATH_CAPACITY], const char *path);

// Whether such a path names a device or a pipe, as "NUL" does in any folder.
static inline bool is_device_path(const wchar_t *full) {
    return wcsncmp(full, L"\\\\.\\", 4) == 0;
}

// Whether a file that was opened with FILE_FLAG_OPEN_REPARSE_POINT is a link or a junction. Files in the cloud and
// deduplicated ones are reparse points too.
static inline bool is_link_handle(HANDLE file) {
    FILE_ATTRIBUTE_TAG_INFO info;
    return GetFileInformationByHandleEx(file, FileAttributeTagInfo, &info, sizeof info) &&
           (info.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) && IsReparseTagNameSurrogate(info.ReparseTag);
}

#endif
