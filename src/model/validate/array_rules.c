#include "model/validate/array_rules.h"

#include <stdio.h>

#include "base/table.h"

enum {
    SHORT_ARRAY = THRESHOLD(1024, 8),     // Values. Up to here, checking again is about as cheap as remembering.
    PIECE_VALUES = THRESHOLD(12288, 12),  // Whole elements under every rule.
    PIECES_IN_A_BLOCK = 8,                // Where there is no region.
    BLOCKS_IN_A_TASK = THRESHOLD(4, 1),
    MOST_OVERLAP = 64,
    TRAIL_DEPTH = 5
};

bool ingot__refuse_model(job *work, const trail *where, const char *member, const char *fault) {
    const trail *steps[TRAIL_DEPTH];
    size_t depth = 0, length = 0;
    for (; where && depth < TRAIL_DEPTH; where = where->up) steps[depth++] = where;
    char pointer[POINTER_CAPACITY] = "";
    while (depth-- > 0) {
        length += (size_t)snprintf(pointer + length, sizeof pointer - length, "/%s/%lu", steps[depth]->name,
                                   (unsigned long)steps[depth]->index);
    }
    if (member) (void)snprintf(pointer + length, sizeof pointer - length, "/%s", member);
    return FAIL(work, INGOT_ERROR_INVALID, AT_POINTER(pointer), "the model is not sound: %s", fault);
}

static bool check_values(job *work, const array_check *check, size_t begin, size_t end) {
    static const char *const faults[] = {
        [RULE_FINITE] = "a number is not finite",
        [RULE_UNIT_VECTORS] = "a normal is not of length 1",
        [RULE_TANGENTS] = "a tangent is not of length 1, or its sign is not +1 or -1",
        [RULE_WEIGHTS] = "a vertex's weights are not fractions that sum to 1",
        [RULE_FRACTIONS] = "a weight lies outside 0 to 1",
        [RULE_NEVER_DECREASING] = "a time is not finite, or goes back",
        [RULE_BELOW] = "an index is out of range",
        [RULE_ASCENDING] = "the vertices do not ascend",
    };
    return ingot__array_keeps_rule(check, begin, end, work->vectors) ||
           ingot__refuse_model(work, check->where, check->member, faults[check->shape.rule]);
}

// The caller's trail is on its stack.
static bool keep_trail(job *work, const trail **where) {
    while (*where) {
        trail *copy = NEW(&work->scratch, trail, 1);
        if (!copy) return false;
        *copy = **where;
        *where = copy;
        where = &copy->up;
    }
    return true;
}

bool ingot__check_array(job *work, list *pending, const array_check *check) {
    if (check->shape.value_count <= SHORT_ARRAY) return check_values(work, check, 0, (size_t)check->shape.value_count);
    array_check *later = APPEND(&work->scratch, pending, array_check);
    if (!later) return false;
    *later = *check;
    return keep_trail(work, &later->where);
}

// The entry of `seen` for what a check reads.
static uint32_t *entry_for(job *work, table *seen, const array_check *check) {
    size_t length = 3 + (size_t)check->set_count;
    uint64_t *key = ingot__job_workspace(work, length * sizeof *key);
    if (!key) return NULL;
    key[0] = check->set_count ? 0 : (uintptr_t)check->data;
    key[1] = check->shape.value_count;
    key[2] = (uint64_t)check->shape.type << 32 | check->shape.rule;
    for (size_t set = 0; set < check->set_count; set++) {
        key[3 + set] = (uintptr_t)((const ingot_influence_set *)check->data)[set].weights;
    }
    return ingot__table_entry(&work->scratch, seen, key, length * sizeof *key);
}

// Of several checks on one array, keeps the one with the lowest limit.
static bool add_distinct(job *work, list *distinct, table *seen, const array_check *check) {
    uint32_t *entry = entry_for(work, seen, check);
    if (!entry) return false;
    if (*entry != INGOT_NONE) {
        const array_check **kept = (const array_check **)distinct->items + *entry;
        if (check->shape.limit < (*kept)->shape.limit) *kept = check;
        return true;
    }
    *entry = (uint32_t)distinct->count;
    const array_check **added = APPEND(&work->scratch, distinct, const array_check *);
    if (added) *added = check;
    return added != NULL;
}

typedef struct piece {
    const array_check *check;
    size_t begin;
    const struct piece *next;  // In its block.
} piece;

typedef struct schedule {
    const array_region *region;
    const piece **blocks;
    size_t block_count;
} schedule;

static size_t block_of(const schedule *plan, const piece *part, size_t number) {
    if (!plan->region) return number / PIECES_IN_A_BLOCK;
    const array_check *check = part->check;
    const uint8_t *start = check->set_count
                               ? (const uint8_t *)(((const ingot_influence_set *)check->data)->weights + part->begin)
                               : (const uint8_t *)check->data +
                                     shape_size((array_shape){.value_count = part->begin, .type = check->shape.type});
    return (size_t)(start - plan->region->bytes) / REGION_BLOCK_SIZE;
}

// An array without a rule is here only to count towards the overlap, which would slow the hash and the compiler.
static uint64_t values_to_read(const array_check *check) {
    return check->shape.rule == RULE_NONE ? 0 : check->shape.value_count;
}

static bool make_schedule(job *work, schedule *plan, const array_check *const *checks, size_t count) {
    uint64_t piece_count = 0, size = 0;
    for (size_t i = 0; i < count; i++) {
        piece_count += (values_to_read(checks[i]) + PIECE_VALUES - 1) / PIECE_VALUES;
        size = saturating_add(size, shape_size(checks[i]->shape) * MAX(checks[i]->set_count, 1));
    }
    if (plan->region && size / MOST_OVERLAP > plan->region->size) {
        return ingot__refuse_model(work, NULL, NULL, "its arrays overlap many times over");
    }
    piece *pieces = NEW(&work->scratch, piece, piece_count);
    plan->block_count = plan->region ? (plan->region->size + REGION_BLOCK_SIZE - 1) / REGION_BLOCK_SIZE
                                     : ((size_t)piece_count + PIECES_IN_A_BLOCK - 1) / PIECES_IN_A_BLOCK;
    plan->blocks = NEW_ZEROED(&work->scratch, const piece *, plan->block_count);
    if (!pieces || !plan->blocks) return false;

    size_t number = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t begin = 0; begin < values_to_read(checks[i]); begin += PIECE_VALUES) {
            pieces[number++] = (piece){checks[i], begin, NULL};
        }
    }
    while (number-- > 0) {
        const piece **first = &plan->blocks[block_of(plan, &pieces[number], number)];
        pieces[number].next = *first;
        *first = &pieces[number];
    }
    return true;
}

static bool check_blocks(job *work, void *context, size_t task) {
    const schedule *plan = context;
    for (size_t i = task * BLOCKS_IN_A_TASK; i < MIN((task + 1) * BLOCKS_IN_A_TASK, plan->block_count); i++) {
        if (plan->region) plan->region->visit(plan->region->context, i);
        for (const piece *part = plan->blocks[i]; part; part = part->next) {
            size_t end = MIN(part->begin + PIECE_VALUES, (size_t)part->check->shape.value_count);
            if (!check_values(work, part->check, part->begin, end)) return false;
        }
    }
    return true;
}

bool ingot__check_pending_arrays(job *work, const list *pending, size_t count, const array_region *region) {
    list distinct = {0};
    table seen = {0};
    for (const list *checks = pending; checks < pending + count; checks++) {
        for (size_t i = 0; i < checks->count; i++) {
            if (!add_distinct(work, &distinct, &seen, (const array_check *)checks->items + i)) return false;
        }
    }
    schedule plan = {.region = region};
    return make_schedule(work, &plan, (const array_check *const *)distinct.items, distinct.count) &&
           ingot__parallel(work, (plan.block_count + BLOCKS_IN_A_TASK - 1) / BLOCKS_IN_A_TASK, check_blocks, &plan);
}
