// The files that one load reads: from disk, from the caller's file access or from memory.
#ifndef INGOT_BASE_INPUT_H
#define INGOT_BASE_INPUT_H

#include "base/job.h"
#include "base/platform.h"
#include "base/table.h"
#include "ingot/ingot.h"

// Zero bytes that follow a text from ingot__input_text.
enum {
    TEXT_PADDING = 64
};

// Where a load may look for files, and how much it has read.
typedef struct sources {
    const ingot_load_options *options;
    const char *folder;                   // What relative paths start from; NULL if nothing may be opened.
    const char *real_folder, *real_root;  // With their links followed. Found when first needed.
    uint64_t total_size;
    keyed_list files;     // Those opened so far, by identity. Each is counted once, and kept whole at most once.
    keyed_list listings;  // For ingot__find_in_folder.
} sources;

typedef struct input {
    sources *from;
    const char *path;  // Empty for the memory of ingot_load_memory.
    uint64_t size;
    const uint8_t *bytes;  // The whole of it, if it is in memory.
    size_t number;         // Its place in from->files, from 1; 0 for memory.
    const uint8_t *start;  // Its first bytes, if ingot__input_read_start has them.
    size_t start_size;
    bool bytes_outlive_job;
    bool is_open;
    bool is_in_other_form;  // It was found under another Unicode normal form of its name.
    void *handle;           // The caller's, with custom file access.
    os_file file;
} input;

// These two set up `from` as well. Each input counts against limits.input_bytes and raises the default memory limit.
bool ingot__input_open(job *work, input *file, sources *from, const ingot_load_options *options, const char *path);
bool ingot__input_from_memory(job *work, input *file, sources *from, const ingot_load_options *options,
                              const void *data, size_t size);

typedef enum lookup {
    LOOKUP_FOUND,
    LOOKUP_FOUND_IN_OTHER_CASE,  // No exact name, but exactly one that differs only in letter case or Unicode form.
    LOOKUP_MISSING,
    LOOKUP_UNREADABLE,
    LOOKUP_NOT_REGULAR,
    LOOKUP_OUTSIDE_ROOT,  // Absolute, or outside by ".." or a symbolic link. Nothing was opened.
    LOOKUP_NO_FOLDER,     // Loading from memory without a base folder.
    LOOKUP_FAILED         // The job has failed: memory, a limit, or `self_contained`.
} lookup;

// Opens whatever `path` names, for an input whose `from` and `path` are set.
lookup ingot__input_open_path(job *work, input *file, const char *path);

// The same for one whose file or handle has just been opened.
lookup ingot__input_adopt(job *work, input *file);

// Opens a file that the model refers to, by a path with forward slashes relative to its folder. Whatever the result,
// file->path is then the path that was tried. `where` is the reference, for an error.
lookup ingot__input_open_related(job *work, input *file, sources *from, const char *relative, place where);

// Fails the job with the cause of a lookup that found nothing, and what to do about it. Returns false.
bool ingot__input_refuse(job *work, const input *file, lookup outcome, const char *relative, place where);
// That cause, to follow a file's name: "does not exist".
const char *ingot__lookup_cause(lookup outcome);

// Reads the first bytes of a file that is on disk into `start`, which must stay until the file is closed. They then
// serve the small reads of its headers, each of which would be a system call.
bool ingot__input_read_start(job *work, input *file, uint8_t *start, size_t capacity);

// The spans below must lie within the file.
bool ingot__input_read(job *work, input *file, uint64_t offset, void *destination, size_t size);
// Bytes that the model may point into: read once into the job's result, or borrowed under `map_files`. They are
// aligned at least as `offset` is, up to 16 bytes, unless they are borrowed from the caller's memory.
const uint8_t *ingot__input_keep(job *work, input *file, uint64_t offset, uint64_t size);
// Says where all of the file has been read to, in the job's result. It is not read again, under whatever name.
void ingot__input_remember(const input *file, const uint8_t *bytes);
// A private copy in scratch memory, followed by TEXT_PADDING zero bytes.
char *ingot__input_text(job *work, input *file, uint64_t offset, uint64_t size);

// Harmless on an input that is not open.
void ingot__input_close(input *file);

#endif
