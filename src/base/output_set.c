// A set is published in two phases. Staging writes and syncs every file under a hidden name: all that takes time or
// space happens there, and changes nothing. Switching only renames, under a lock on the folder. It takes the old entry
// files away first and puts the new ones in last, and keeps each old file until the end so that it can be undone.
#include "base/output_set.h"

#include <stdio.h>
#include <string.h>

#include "base/output_names.h"

// It has the form of a temporary file, so that it is cleared like one.
#define FOLDER_LOCK TEMPORARY_PREFIX "00000000000000000" TEMPORARY_SUFFIX

enum {
    HIDDEN_SUFFIX_SIZE = sizeof ".18446744073709551615.new",
    STAGING_PIECE = 8 << 20,
    LOCK_PAUSE_MILLISECONDS = 10,
    LOCK_ATTEMPTS = 6000
};

typedef struct set_member {
    char *path;
    bool is_staged, is_kept;  // It has a .new file; it has an .old file.
    bool is_moved_aside;      // The .old file is no second name, but the only one.
    bool is_replaced;         // `path` is the new file.
} set_member;

typedef struct output_set {
    const output_file *files;
    set_member *members;
    size_t count, first_entry;
    const char *folder, *lock;
    ingot_output claim;  // Never published. While it is open, the hidden files that are named after it are live.
} output_set;

typedef struct hidden_name {
    char text[PATH_CAPACITY + HIDDEN_SUFFIX_SIZE];
} hidden_name;

static const char *name_hidden(hidden_name *name, const output_set *set, size_t index, const char *age) {
    (void)snprintf(name->text, sizeof name->text, "%s.%llu.%s", set->claim.temporary, (unsigned long long)index, age);
    return name->text;
}

static char *path_in_folder(job *work, const char *folder, const char *name) {
    size_t length = strlen(folder), size = length + strlen(name) + 2;
    char *path = NEW(&work->scratch, char, size);
    if (path) (void)snprintf(path, size, "%s%s%s", folder, length == ingot__folder_length(folder) ? "" : "/", name);
    return path;
}

static bool name_set_members(job *work, output_set *set, const char *folder) {
    set->members = NEW_ZEROED(&work->scratch, set_member, set->count);
    for (size_t i = 0; set->members && i < set->count; i++) {
        set->members[i].path = path_in_folder(work, folder, set->files[i].name);
        if (!set->members[i].path) return false;
    }
    set->folder = path_in_folder(work, folder, ".");
    set->lock = path_in_folder(work, folder, FOLDER_LOCK);
    return set->members && set->folder && set->lock;
}

typedef struct staged_file {
    job *work;
    intptr_t handle;
    write_status status;
    float fraction;
    bool is_cancelled;
} staged_file;

static bool write_staged(void *user, const void *data, size_t size) {
    staged_file *file = user;
    for (size_t at = 0; at < size && file->status == WRITE_OK && !file->is_cancelled; at += STAGING_PIECE) {
        file->status = ingot__os_write(file->handle, (const uint8_t *)data + at, MIN(size - at, (size_t)STAGING_PIECE));
        if (size - at > STAGING_PIECE) file->is_cancelled = !ingot__job_progress(file->work, file->fraction);
    }
    return file->status == WRITE_OK && !file->is_cancelled;
}

static bool stage_member(job *work, void *context, size_t index) {
    const output_set *set = context;
    const output_file *source = &set->files[index];
    set_member *member = &set->members[index];
    staged_file file = {work, .fraction = (float)index / (float)set->count};
    hidden_name name;
    if (ingot__folder_length(source->name)) file.status = ingot__make_folders(member->path);
    if (file.status == WRITE_OK) file.status = ingot__os_probe(member->path);
    if (file.status == WRITE_OK || file.status == WRITE_EXISTS) {
        ingot__os_remove(name_hidden(&name, set, index, "new"));  // That of a writer who was killed just now.
        file.status = ingot__os_create_temporary(&file.handle, name.text);
    }
    if (file.status != WRITE_OK) return ingot__refuse_output(work->error, member->path, file.status);
    member->is_staged = true;

    bool is_whole = source->write ? source->write(source->context, (ingot_sink){write_staged, &file}, work->error)
                                  : write_staged(&file, source->data, source->size);
    if (is_whole && file.status == WRITE_OK) file.status = ingot__os_sync(file.handle);
    ingot__os_close_written(file.handle);
    if (file.is_cancelled) return FAIL(work, INGOT_ERROR_CANCELLED, WHOLE_FILE, "cancelled by the progress callback");
    return file.status == WRITE_OK ? is_whole : ingot__refuse_output(work->error, member->path, file.status);
}

// Two writers that switched at once could each win some of the files.
static bool lock_folder(job *work, const output_set *set, intptr_t *lock) {
    for (unsigned attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        if (!ingot__job_progress(work, 1)) return false;
        ingot__os_remove_abandoned(set->lock);
        write_status status = ingot__os_create_temporary(lock, set->lock);
        if (status == WRITE_OK) return true;
        if (status != WRITE_EXISTS) return ingot__refuse_output(work->error, set->claim.path, status);
        ingot__os_sleep(LOCK_PAUSE_MILLISECONDS);
    }
    return FAIL(work, INGOT_ERROR_FILE, WHOLE_FILE,
                "another export has held \"%.500s\" for a minute; if none is running, delete that file", set->lock);
}

static bool keep_old_file(job *work, const output_set *set, size_t index) {
    set_member *member = &set->members[index];
    write_status status = ingot__os_probe(member->path);
    if (status == WRITE_EXISTS) {
        // A file that is no entry keeps its name meanwhile, if links allow: other models may use it.
        hidden_name old;
        name_hidden(&old, set, index, "old");
        bool is_linked = index < set->first_entry && ingot__os_link(member->path, old.text);
        status = is_linked ? WRITE_OK : ingot__os_move(member->path, old.text);
        member->is_kept = status == WRITE_OK;
        member->is_moved_aside = member->is_kept && !is_linked;
    }
    return status == WRITE_OK || ingot__refuse_output(work->error, member->path, status);
}

static bool replace_member(job *work, const output_set *set, size_t index) {
    set_member *member = &set->members[index];
    hidden_name staged;
    write_status status = ingot__os_move(name_hidden(&staged, set, index, "new"), member->path);
    member->is_replaced = status == WRITE_OK;
    member->is_staged = !member->is_replaced;
    return member->is_replaced || ingot__refuse_output(work->error, member->path, status);
}

// The syncs keep the three steps in order across a loss of power. A lone file has only the last step.
static bool switch_members(job *work, const output_set *set) {
    for (size_t i = set->first_entry; set->count > 1 && i < set->count; i++) {
        if (!keep_old_file(work, set, i)) return false;
    }
    if (set->count > 1) ingot__os_sync_folder(set->folder);
    for (size_t i = 0; i < set->first_entry; i++) {
        if (!keep_old_file(work, set, i) || !replace_member(work, set, i)) return false;
    }
    if (set->first_entry > 0) ingot__os_sync_folder(set->folder);
    for (size_t i = set->first_entry; i < set->count; i++) {
        if (!replace_member(work, set, i)) return false;
    }
    ingot__os_sync_folder(set->folder);
    return true;
}

// The same order holds on the way back. If a file cannot be put back, the entries stay away.
static void undo_switch(const output_set *set) {
    for (size_t i = set->count; i-- > 0;) {
        const set_member *member = &set->members[i];
        if (member->is_replaced && (i >= set->first_entry || !member->is_kept)) ingot__os_remove(member->path);
    }
    for (size_t i = 0; i < set->count; i++) {
        hidden_name old;
        const set_member *member = &set->members[i];
        bool is_away = member->is_moved_aside || (member->is_kept && member->is_replaced);
        if (is_away && ingot__os_move(name_hidden(&old, set, i, "old"), member->path) != WRITE_OK) return;
    }
}

static bool switch_set(job *work, const output_set *set) {
    intptr_t lock;
    if (!lock_folder(work, set, &lock)) return false;
    bool is_switched = switch_members(work, set);
    if (!is_switched) undo_switch(set);
    ingot__os_discard(lock, set->lock);
    return is_switched;
}

static void remove_hidden_files(const output_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        hidden_name name;
        if (set->members[i].is_staged) ingot__os_remove(name_hidden(&name, set, i, "new"));
        if (set->members[i].is_kept) ingot__os_remove(name_hidden(&name, set, i, "old"));
    }
}

bool ingot__publish_files(job *work, const char *folder, const output_file *files, size_t count) {
    if (count == 0) return true;
    output_set set = {files, .count = count, .first_entry = count};
    while (set.first_entry > 0 && files[set.first_entry - 1].is_entry) set.first_entry--;
    if (!ingot__job_stage(work, "write") || !name_set_members(work, &set, folder)) return false;
    ingot_output_clear_litter(set.folder);
    uint32_t flags = INGOT_OUTPUT_REPLACE | INGOT_OUTPUT_MAKE_FOLDERS;
    if (!ingot_output_open(&set.claim, set.members[count - 1].path, flags, work->error)) return false;
    bool is_published = ingot__parallel(work, count, stage_member, &set) && switch_set(work, &set);
    remove_hidden_files(&set);
    (void)ingot_output_close(&set.claim, false, NULL);
    return is_published;
}
