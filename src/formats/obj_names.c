// Replaces what OBJ would take for syntax, and tells materials of one name apart.
#include "formats/obj_names.h"

#include <stdio.h>

#include "base/table.h"
#include "base/text.h"

// The length of a character that must not stand in a name, or 0: in OBJ, white space parts names, # starts a comment
// and a backslash joins lines. The rest are control characters and Unicode's line breaks.
static size_t unsafe_length(const unsigned char *text) {
    if (text[0] <= ' ' || text[0] == 0x7f || text[0] == '#' || text[0] == '\\') return 1;
    if (text[0] == 0xc2 && text[1] && text[1] <= 0xa0) return 2;
    return text[0] == 0xe2 && text[1] == 0x80 && (text[2] == 0xa8 || text[2] == 0xa9) ? 3 : 0;
}

const char *ingot__obj_name(obj_name *room, const char *name, const char *kind, uint32_t index) {
    size_t end = ingot__utf8_prefix(name, INGOT_OBJ_LONGEST_NAME), size = 0;
    for (size_t at = 0; at < end;) {
        size_t length = unsafe_length((const unsigned char *)name + at);
        room->text[size++] = (char)(length ? '_' : name[at]);
        at += MAX(length, 1);
    }
    room->text[size] = 0;
    if (name[end] || !*name)
        (void)snprintf(room->text + size, sizeof room->text - size, "%s%s%u", *name ? "_" : "", kind, (unsigned)index);
    return room->text;
}

// NULL on failure.
static const char *claim_material_name(job *work, table *taken, const char *name, uint32_t index) {
    obj_name room;
    name = ingot__obj_name(&room, name, "material", index);
    for (name = ingot__arena_string(&work->result, name, strlen(name)); name;) {
        uint32_t *owner = ingot__table_entry(&work->scratch, taken, name, strlen(name));
        if (!owner || !job_pace(work, 100 + strlen(name))) return NULL;
        if (*owner == INGOT_NONE) {
            *owner = index;
            return name;
        }
        size_t size = strlen(name) + sizeof "_material4294967295";
        char *longer = NEW(&work->result, char, size);
        if (longer) (void)snprintf(longer, size, "%s_material%u", name, (unsigned)index);
        name = longer;
    }
    return NULL;
}

bool ingot__name_for_mtl(job *work, mtl_names *names, const ingot_model *model, const char *mtl_name) {
    if (!mtl_name || !*mtl_name || strpbrk(mtl_name, "/\\"))
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "mtl_name must be a file's name, without a folder");
    obj_name room;
    size_t length = strlen(ingot__obj_name(&room, mtl_name, "file", 0));
    if (*room.text == '-') *room.text = '_';  // A map's statement would take it for an option.
    names->file = ingot__arena_string(&work->result, room.text, length);
    names->materials = names->file ? NEW(&work->result, const char *, model->material_count) : NULL;
    table taken = {0};
    for (uint32_t i = 0; names->materials && i < model->material_count; i++) {
        if (!(names->materials[i] = claim_material_name(work, &taken, model->materials[i].name, i))) return false;
    }
    return names->materials != NULL;
}
