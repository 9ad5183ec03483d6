// Writes a file atomically: the bytes go to a temporary file in the same folder, which is renamed once complete. The
// temporary file has one of a few names that follow from the output's, so those that a crashed writer left behind can
// be removed without listing the folder.
#include "ingot/output.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/output_names.h"

enum {
    SLOT_COUNT = 16  // The last digit of a temporary file's name. The others are the hash of the output's.
};

bool ingot__refuse_output(ingot_error *error, const char *path, write_status status) {
    static const char *const causes[] = {
        [WRITE_EXISTS] = "it already exists; remove it, or allow replacing it (--force)",
        [WRITE_NOT_REGULAR] = "that is a folder, a link or a device, which is never replaced",
        [WRITE_NO_FOLDER] = "its folder does not exist",
        [WRITE_NOT_A_FOLDER] = "a part of its path is a file, not a folder",
        [WRITE_DENIED] = "permission is denied",
        [WRITE_READ_ONLY] = "the file system is read-only",
        [WRITE_IN_USE] = "another program has it open, and does not allow replacing it",
        [WRITE_DISK_FULL] = "the disk is full",
        [WRITE_TOO_LARGE] = "the system allows no file that large",
        [WRITE_BAD_NAME] = "the name is empty, too long or not allowed",
        [WRITE_CROWDED] = "too many other programs are writing it",
        [WRITE_FAILED] = "the system reported an input or output error",
    };
    return ingot__error_set(error, INGOT_ERROR_FILE, WHOLE_FILE, "cannot write \"%.500s\": %s", path, causes[status]);
}

static bool is_separator(char c) {
#ifdef _WIN32
    if (c == '\\' || c == ':') return true;
#endif
    return c == '/';
}

size_t ingot__folder_length(const char *path) {
    size_t length = strlen(path);
    while (length && !is_separator(path[length - 1])) length--;
    return length;
}

// Only the first failure since a folder that is there counts: the others follow from it.
write_status ingot__make_folders(char *path) {
    write_status cause = WRITE_OK;
    for (char *at = path + 1; *at; at++) {
        char separator = *at;
        if (!is_separator(separator) || separator == ':') continue;
        *at = '\0';
        write_status status = ingot__os_make_folder(path);
        *at = separator;
        if (status == WRITE_OK || status == WRITE_EXISTS) {
            cause = WRITE_OK;
        } else if (cause == WRITE_OK) {
            cause = status;
        }
    }
    return cause;
}

static bool name_temporary(ingot_output *output, unsigned slot) {
    size_t folder = ingot__folder_length(output->path);
    uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
    for (const char *at = output->path + folder; *at; at++) hash = (hash ^ (uint8_t)*at) * 0x100000001b3;
    int length =
        snprintf(output->temporary, sizeof output->temporary,
                 "%.*s" TEMPORARY_PREFIX "%016" PRIx64 "%x" TEMPORARY_SUFFIX, (int)folder, output->path, hash, slot);
    return length > 0 && (size_t)length < sizeof output->temporary;
}

static write_status create_temporary(ingot_output *output) {
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
        if (!name_temporary(output, slot)) return WRITE_BAD_NAME;
        ingot__os_remove_abandoned(output->temporary);
    }
    write_status status = ingot__os_probe(output->path);
    if (status != WRITE_OK && !(status == WRITE_EXISTS && output->flags & INGOT_OUTPUT_REPLACE)) return status;
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
        (void)name_temporary(output, slot);
        status = ingot__os_create_temporary(&output->handle, output->temporary);
        if (status != WRITE_EXISTS) return status;
    }
    return WRITE_CROWDED;
}

bool ingot_output_open(ingot_output *output, const char *path, uint32_t flags, ingot_error *error) {
    ingot__error_clear(error);
    if (!output || !path) return ingot__error_set(error, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the output has no path");
    size_t length = strlen(path);
    if (length == ingot__folder_length(path) || length >= sizeof output->path)
        return ingot__refuse_output(error, path, WRITE_BAD_NAME);
    memcpy(output->path, path, length + 1);
    output->flags = flags;
    output->failure = WRITE_OK;
    write_status folders = flags & INGOT_OUTPUT_MAKE_FOLDERS ? ingot__make_folders(output->path) : WRITE_OK;
    write_status status = create_temporary(output);
    if (status == WRITE_NO_FOLDER && folders != WRITE_OK) status = folders;
    return status == WRITE_OK || ingot__refuse_output(error, path, status);
}

static bool write_to_output(void *user, const void *data, size_t size) {
    ingot_output *output = user;
    if (output->failure == WRITE_OK) output->failure = (int32_t)ingot__os_write(output->handle, data, size);
    return output->failure == WRITE_OK;
}

ingot_sink ingot_output_sink(ingot_output *output) {
    return (ingot_sink){write_to_output, output};
}

bool ingot_output_close(ingot_output *output, bool complete, ingot_error *error) {
    write_status status = (write_status)output->failure;
    if (complete && status == WRITE_OK) status = ingot__os_sync(output->handle);
    if (complete && status == WRITE_OK)
        status =
            ingot__os_publish(output->handle, output->temporary, output->path, output->flags & INGOT_OUTPUT_REPLACE);
    if (!complete || status != WRITE_OK) {
        ingot__os_discard(output->handle, output->temporary);
        return status != WRITE_OK && ingot__refuse_output(error, output->path, status);
    }
    char folder[PATH_CAPACITY + 1];
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)ingot__folder_length(output->path), output->path);
    ingot__os_sync_folder(folder);
    ingot__error_clear(error);
    return true;
}

static bool is_set_member_suffix(const char *suffix) {
    size_t digit_count = *suffix == '.' ? strspn(suffix + 1, "0123456789") : 0;
    const char *age = suffix + 1 + digit_count;
    return digit_count > 0 && (strcmp(age, ".new") == 0 || strcmp(age, ".old") == 0);
}

static void remove_if_litter(void *context, const char *name) {
    const char *const *folder = context;
    if (strncmp(name, TEMPORARY_PREFIX, strlen(TEMPORARY_PREFIX)) != 0) return;
    const char *digits = name + strlen(TEMPORARY_PREFIX);
    if (strspn(digits, "0123456789abcdef") != TEMPORARY_DIGITS) return;
    if (strncmp(digits + TEMPORARY_DIGITS, TEMPORARY_SUFFIX, strlen(TEMPORARY_SUFFIX)) != 0) return;
    const char *suffix = digits + TEMPORARY_DIGITS + strlen(TEMPORARY_SUFFIX);
    if (*suffix && !is_set_member_suffix(suffix)) return;
    char path[PATH_CAPACITY], temporary[PATH_CAPACITY];
    int length = snprintf(path, sizeof path, "%s/%s", *folder, name);
    if (length <= 0 || (size_t)length >= sizeof path) return;
    (void)snprintf(temporary, sizeof temporary, "%.*s", length - (int)strlen(suffix), path);
    ingot__os_remove_abandoned(temporary);
    // Whoever holds the temporary file owns the members of a set that are named after it.
    intptr_t handle;
    write_status status = *suffix ? ingot__os_create_temporary(&handle, temporary) : WRITE_EXISTS;
    if (status == WRITE_OK || status == WRITE_DISK_FULL) ingot__os_remove(path);
    if (status == WRITE_OK) ingot__os_discard(handle, temporary);
}

void ingot_output_clear_litter(const char *folder) {
    (void)ingot__os_list_folder(folder, remove_if_litter, (void *)&folder);
}
