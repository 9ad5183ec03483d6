#include "ingot/dump.h"

#include "base/error.h"
#include "model/schema/fields.h"
#include "json/writer.h"

enum {
    ALL_LEVELS = 64
};

typedef struct dumper {
    const ingot_model *model;
    ingot_writer out;
} dumper;

static void dump_value(ingot_writer *out, const uint8_t *values, size_t index, ingot_component_type type) {
    switch (type) {
    case INGOT_INT8: ingot_write_signed(out, NULL, (int8_t)values[index]); break;
    case INGOT_UINT8: ingot_write_unsigned(out, NULL, values[index]); break;
    case INGOT_INT16: ingot_write_signed(out, NULL, (int16_t)load_u16(values + 2 * index)); break;
    case INGOT_UINT16: ingot_write_unsigned(out, NULL, load_u16(values + 2 * index)); break;
    case INGOT_UINT32: ingot_write_unsigned(out, NULL, load_u32(values + 4 * index)); break;
    case INGOT_FLOAT: ingot_write_float(out, NULL, load_float(values + 4 * index)); break;
    }
}

static void dump_array(ingot_writer *out, const field *member, const uint8_t *values, array_spec spec) {
    if (member->traits & MAY_BE_ABSENT && (!values || !spec.value_count)) {
        ingot_write_null(out, member->name);
    } else if (member->traits & ENCODED) {
        ingot_write_hex(out, member->name, values, (size_t)spec.value_count);
    } else {
        uint32_t levels = ingot__write_begin_row(out, member->name);
        for (size_t i = 0; i < spec.value_count; i++) dump_value(out, values, i, spec.type);
        ingot__write_end_row(out, levels);
    }
}

static void dump_lanes(ingot_writer *out, const field *member, const void *values) {
    if (member->kind == FIELD_DOUBLES) {
        uint32_t levels = ingot__write_begin_row(out, member->name);
        for (size_t i = 0; i < member->lanes; i++) ingot_write_double(out, NULL, ((const double *)values)[i]);
        ingot__write_end_row(out, levels);
    } else if (member->lanes == 1) {
        ingot_write_float(out, member->name, load_float(values));
    } else {
        ingot_write_floats(out, member->name, values, member->lanes);
    }
}

static void dump_number(ingot_writer *out, const field *member, uint32_t value) {
    const enum_name *chosen = member->enum_names ? ingot__find_enum_name(member->enum_names, value) : NULL;
    if (chosen) {
        ingot_write_string(out, member->name, chosen->name);
    } else if (value == INGOT_NONE && member->traits & MAY_BE_ABSENT) {
        ingot_write_null(out, member->name);
    } else {
        ingot_write_unsigned(out, member->name, value);
    }
}

// The recursion is as deep as the table of fields, whatever the input.
static void dump_record(dumper *state, const char *key, const record_type *type, const void *record,
                        const void *owner) {
    ingot_writer *out = &state->out;
    bool is_object = type->fields->name != NULL;
    if (is_object) ingot_write_begin_object(out, key);
    for (const field *member = type->fields; member < type->end; member++) {
        if (member->traits & ALIAS) continue;
        const uint8_t *at = field_at(record, member);
        switch (member->kind) {
        case FIELD_NUMBER:
        case FIELD_ENUM:
        case FIELD_INDEX: dump_number(out, member, load_u32(at)); break;
        case FIELD_TOTAL: ingot_write_unsigned(out, member->name, load_u64(at)); break;
        case FIELD_SIZE: ingot_write_unsigned(out, member->name, field_size_value(record, member)); break;
        case FIELD_FLAG: ingot_write_bool(out, member->name, *at); break;
        case FIELD_FLOATS:
        case FIELD_DOUBLES: dump_lanes(out, member, at); break;
        case FIELD_TEXT: ingot_write_string(out, member->name, field_pointer(record, member)); break;
        case FIELD_GROUP: dump_record(state, member->name, member->child, at, record); break;
        case FIELD_ARRAY:
            dump_array(out, member, field_pointer(record, member),
                       member->describe(record, (record_context){state->model, owner}));
            break;
        case FIELD_LIST:
            ingot_write_begin_array(out, member->name);
            for (size_t i = 0; i < field_count(record, member) && !out->failed; i++) {
                const uint8_t *children = field_pointer(record, member);
                dump_record(state, NULL, member->child, children + i * member->child->size, record);
            }
            ingot_write_end_array(out);
            break;
        }
    }
    if (is_object) ingot_write_end_object(out);
}

bool ingot_dump_model(const ingot_model *model, ingot_sink sink, ingot_error *error) {
    if (!model || !sink.write) {
        return ingot__error_set(error, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "a dump needs a model and a sink");
    }
    dumper state = {.model = model};
    ingot_writer_start(&state.out, sink, ALL_LEVELS);
    dump_record(&state, NULL, &ingot__model_type, model, NULL);
    return ingot_writer_finish(&state.out, error);
}
