// Which file belongs to a material. The name is the model's, and so a stranger's: it is only ever made harmless, or
// looked up within its folder.
#include "artifact/compiler/materials.h"

#include <inttypes.h>
#include <stdio.h>

#include "artifact/compiler/sha256.h"
#include "base/output_platform.h"
#include "base/path.h"
#include "base/text.h"
#include "ingot/output.h"

enum {
    LONGEST_STEM = 160,
    NAME_CAPACITY = 256
};

typedef struct material_files {
    ledger *book;
    float unit_scale;
    table uses;  // How many materials have had each stem, in lower case.
} material_files;

static bool is_device_on_windows(const char *name) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "com0", "lpt0"};
    char start[5] = "";
    size_t length = strcspn(name, ". ");
    if (length >= sizeof start) return false;
    memcpy(start, name, length);
    if (start[3] >= '0' && start[3] <= '9') start[3] = '0';
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        if (ingot__equal_ignoring_case(start, devices[i])) return true;
    }
    return false;
}

// Percent-encodes what some system, terminal or build tool would take for more than a name.
static bool make_stem(job *work, char stem[NAME_CAPACITY], const char *name, size_t length) {
    size_t used = 0, at = 0;
    while (at < length && used < LONGEST_STEM) {
        uint8_t first = (uint8_t)name[at];
        size_t size = ingot__utf8_sequence(name + at, name + length);
        bool is_word = (first >= '0' && first <= '9') || ((first | 32) >= 'a' && (first | 32) <= 'z') || first == '_';
        bool is_plain = is_word || (at > 0 && strchr(" .-+,()", first)) ||
                        (size > 1 && !(first == 0xc2 && (uint8_t)name[at + 1] < 0xa0));
        if (is_plain && !(at == 0 && is_device_on_windows(name))) {
            memcpy(stem + used, name + at, size);
            used += size;
            at += size;
        } else {
            used += (size_t)snprintf(stem + used, NAME_CAPACITY - used, "%%%02X", first);
            at++;
        }
    }
    stem[used] = '\0';
    if (at == length) return true;
    uint8_t digest[DIGEST_SIZE];
    if (!ingot__sha256(work, digest, name, length)) return false;
    (void)snprintf(stem + used, NAME_CAPACITY - used, "~%016" PRIx64, load_u64(digest));
    return true;
}

static bool name_own_file(material_files *files, char file_name[NAME_CAPACITY], const char *name, uint32_t index) {
    job *work = files->book->work;
    const char *slash = strrchr(files->book->source, '/'), *source = slash ? slash + 1 : files->book->source;
    const char *dot = strrchr(source, '.');
    if (!(*name ? make_stem(work, file_name, name, strlen(name))
                : make_stem(work, file_name, source, dot ? (size_t)(dot - source) : strlen(source)))) {
        return false;
    }
    size_t length = strlen(file_name);
    if (*name) {
        char lower[NAME_CAPACITY];
        for (size_t i = 0; i < length; i++) {
            lower[i] = (char)(file_name[i] >= 'A' && file_name[i] <= 'Z' ? file_name[i] | 32 : file_name[i]);
        }
        uint32_t *uses = ingot__table_entry(&work->scratch, &files->uses, lower, length);
        if (!uses) return false;
        *uses = *uses == INGOT_NONE ? 1 : *uses + 1;
        if (*uses > 1) length += (size_t)snprintf(file_name + length, NAME_CAPACITY - length, "~%" PRIu32, *uses);
    } else {
        length += (size_t)snprintf(file_name + length, NAME_CAPACITY - length, "~material%" PRIu32, index);
    }
    memcpy(file_name + length, ".json", sizeof ".json");
    return true;
}

static bool write_if_absent(const material_files *files, const ingot_material *material, const char *file_name) {
    job *work = files->book->work;
    const char *path = ingot__path_join(&work->scratch, files->book->options.materials, file_name);
    if (!path) return false;
    write_status status = ingot__os_probe(path);
    if (status == WRITE_EXISTS || status == WRITE_NOT_REGULAR) return true;
    ingot_output output;
    ingot_error error;
    if (ingot_output_open(&output, path, INGOT_OUTPUT_MAKE_FOLDERS, &error) &&
        ingot_output_close(
            &output, ingot__write_material(material, files->unit_scale, ingot_output_sink(&output), &error), &error)) {
        return true;
    }
    // Another compiler may have been first.
    if (ingot__os_probe(path) == WRITE_EXISTS) return true;
    *work->error = error;
    return false;
}

static bool read_file(const material_files *files, ingot_material *material, origin_kind kind, const char *file_name,
                      place where) {
    job *work = files->book->work;
    const char *folder = files->book->origins[kind].folder;
    input file;
    lookup outcome = ingot__ledger_open(files->book, &file, kind, file_name);
    if (outcome == LOOKUP_FAILED) return false;
    if (outcome == LOOKUP_OUTSIDE_ROOT) {
        return FAIL(work, INGOT_ERROR_PATH, where, "the material file \"%.200s\" leads outside \"%.300s\"", file_name,
                    folder);
    }
    if (outcome != LOOKUP_FOUND && outcome != LOOKUP_FOUND_IN_OTHER_CASE) {
        return FAIL(work, INGOT_ERROR_FILE, where, "the material file \"%.300s/%.200s\" %s", folder, file_name,
                    ingot__lookup_cause(outcome));
    }
    const char *text = ingot__input_text(work, &file, 0, file.size);
    ingot_error fault;
    return text && (ingot__read_material(material, files->unit_scale, text, (size_t)file.size, &fault) ||
                    FAIL(work, fault.code, where, "in \"%.200s/%.200s\", line %" PRIu32 ": %.300s", folder, file_name,
                         fault.line, fault.message));
}

static bool apply_shared(const material_files *files, ingot_material *material, place where) {
    job *work = files->book->work;
    if (!files->book->options.shared_materials) {
        return FAIL(work, INGOT_ERROR_FILE, where,
                    "\"%.200s\" names a shared material; give their folder with --shared-materials", material->name);
    }
    char file_name[PATH_CAPACITY];
    int length = snprintf(file_name, sizeof file_name, "%s.json", material->name + 1);
    if (length < 0 || (size_t)length >= sizeof file_name || strstr(material->name, "/../") || strchr(file_name, '\\')) {
        return FAIL(work, INGOT_ERROR_PATH, where,
                    "the name \"%.200s\" is too long, or could lead outside the folder of shared materials",
                    material->name);
    }
    return read_file(files, material, ORIGIN_SHARED_MATERIALS, file_name, where);
}

bool ingot__apply_material_files(ledger *book, ingot_model *model) {
    if (!book->options.materials && !book->options.shared_materials) return true;
    ingot_material *materials = NEW_COPY(&book->work->result, ingot_material, model->materials, model->material_count);
    if (!materials || !ingot__job_stage(book->work, "materials")) return false;
    model->materials = materials;
    material_files files = {book, model->space.unit_scale, {0}};
    for (uint32_t i = 0; i < model->material_count; i++) {
        place where = AT("/materials/#", i);
        char file_name[NAME_CAPACITY];
        if (materials[i].name[0] == '/') {
            if (!apply_shared(&files, &materials[i], where)) return false;
        } else if (book->options.materials && i != model->default_material) {
            if (!name_own_file(&files, file_name, materials[i].name, i) ||
                !write_if_absent(&files, &materials[i], file_name) ||
                !read_file(&files, &materials[i], ORIGIN_MATERIALS, file_name, where)) {
                return false;
            }
        }
    }
    return true;
}
