// Measures a model's parts, and prints them beside those of its export. A source's own bytes cannot be told apart so,
// since one buffer view may hold anything; the parts are given as they were loaded, and the files as a whole.
#include "export/sizes.h"

#include <string.h>

typedef struct array_span {
    uintptr_t begin, end;
} array_span;

typedef struct span_list {
    array_span *items;
    size_t count, capacity;
} span_list;

static void add_span(span_list *spans, const void *data, size_t size) {
    if (!data) return;
    if (spans->count == spans->capacity)
        spans->items = cli_resize(spans->items, spans->capacity = 2 * spans->count + 64, sizeof *spans->items);
    spans->items[spans->count++] = (array_span){(uintptr_t)data, (uintptr_t)data + size};
}

static int compare_spans(const void *left, const void *right) {
    const array_span *a = left, *b = right;
    return (a->begin > b->begin) - (a->begin < b->begin);
}

// The bytes that any span covers. It empties the list.
static uint64_t take_covered_bytes(span_list *spans) {
    if (spans->items) qsort(spans->items, spans->count, sizeof *spans->items, compare_spans);
    uint64_t size = 0;
    uintptr_t reached = 0;
    for (size_t i = 0; spans->items && i < spans->count; i++) {
        array_span span = spans->items[i];
        if (span.end <= reached) continue;
        size += span.end - (span.begin > reached ? span.begin : reached);
        reached = span.end;
    }
    free(spans->items);
    *spans = (span_list){0};
    return size;
}

static void add_primitive_spans(span_list *spans, const ingot_primitive *primitive) {
    add_span(spans, primitive->indices, primitive->index_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        const ingot_attribute *attribute = &primitive->attributes[i];
        size_t size = attribute->component_type == INGOT_UINT16 ? sizeof(uint16_t) : sizeof(float);
        add_span(spans, attribute->data, size * attribute->component_count * primitive->vertex_count);
    }
    for (uint32_t t = 0; t < primitive->target_count; t++) {
        for (uint32_t i = 0; i < primitive->targets[t].delta_count; i++) {
            const ingot_morph_delta *delta = &primitive->targets[t].deltas[i];
            add_span(spans, delta->values, sizeof(float) * delta->component_count * delta->count);
            add_span(spans, delta->vertices, sizeof(uint32_t) * delta->count);
        }
    }
}

part_sizes sizes_in_memory(const ingot_model *model) {
    part_sizes sizes;
    span_list spans = {0};
    for (uint32_t i = 0; i < model->primitive_count; i++) add_primitive_spans(&spans, &model->primitives[i]);
    sizes.geometry = take_covered_bytes(&spans);
    for (uint32_t c = 0; c < model->clip_count; c++) {
        for (uint32_t i = 0; i < model->clips[c].channel_count; i++) {
            const ingot_channel *channel = &model->clips[c].channels[i];
            size_t size = sizeof(float) * channel->key_count;
            add_span(&spans, channel->times, size);
            size *= channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE ? 3 : 1;
            add_span(&spans, channel->values, size * channel->component_count);
        }
    }
    sizes.keys = take_covered_bytes(&spans);
    for (uint32_t i = 0; i < model->image_count; i++) add_span(&spans, model->images[i].data, model->images[i].size);
    sizes.images = take_covered_bytes(&spans);
    return sizes;
}

static void print_size_row(cli_style style, const char *name, uint64_t before, uint64_t after) {
    if (before == 0 && after == 0) return;
    cli_text(stdout, style, "%-10s %12s %12s", name, before ? cli_size(before).text : "", cli_size(after).text);
    if (before) cli_text(stdout, style, " %5.0f%%", 100 * (double)after / (double)before);
    cli_line(stdout, CLI_PLAIN, "%s", "");
}

void list_step_errors(size_table *table, const ingot_report *report) {
    step_error *next = table->errors, *end = next + sizeof table->errors / sizeof *next;
    for (uint32_t i = 0; i < report->entry_count && next < end; i++) {
        const ingot_report_entry *entry = &report->entries[i];
        if (entry->kind != INGOT_KIND_APPROXIMATED || entry->worst == 0) continue;
        bool has_detail = strcmp(entry->code, "attributes-quantized") == 0 && entry->detail_count > 0;
        if (snprintf(next->name, sizeof next->name, has_detail ? "%s %s" : "%s%s", entry->code,
                     has_detail ? entry->details[0] : "") > 0)
            next++->worst = entry->worst;
    }
}

void print_sizes(const size_table *table, const char *rest) {
    const part_sizes *before = &table->loaded, *after = &table->written;
    cli_line(stdout, CLI_DIM, "%-10s %12s %12s", "", "before", "after");
    print_size_row(CLI_PLAIN, "geometry", before->geometry, after->geometry);
    print_size_row(CLI_PLAIN, "keys", before->keys, after->keys);
    print_size_row(CLI_PLAIN, "images", before->images, after->images);
    print_size_row(CLI_PLAIN, rest, 0, table->output_bytes - after->geometry - after->keys - after->images);
    print_size_row(CLI_BOLD, "files", table->source_bytes, table->output_bytes);
    for (size_t i = 0; i < sizeof table->errors / sizeof *table->errors && table->errors[i].worst != 0; i++) {
        const step_error *each = &table->errors[i];
        cli_line(stdout, CLI_PLAIN, "%.*s: largest error %.3g", (int)sizeof each->name, each->name,
                 (double)each->worst);
    }
}
