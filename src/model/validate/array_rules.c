// Checks the values of the model's arrays. A short array is checked as soon as it is met. Long ones are set aside, rid
// of repeats, and cut into pieces that threads share. In an artifact the pieces are sorted by the block that they start
// in, so that each block is checked while its checksum still has it in the cache.
#include "model/validate/array_rules.h"

#include <assert.h>
#include <stdio.h>

#include "base/table.h"
#include "base/vector.h"
#include "model/kernels/kernels.h"

enum {
    SHORT_ARRAY = THRESHOLD(1024, 8),        // Values. Up to here, checking again is about as cheap as remembering.
    PIECE_VALUES = THRESHOLD(12288, 12),     // A multiple of 12, so that no element is cut.
    BYTES_FOR_A_VALUE = THRESHOLD(4, 2048),  // What a value counts for, where there is no region.
    BLOCKS_IN_A_TASK = THRESHOLD(4, 1),
    PATH_DEPTH = 5
};

bool ingot__refuse_model(job *work, const record_path *where, const char *member, const char *fault) {
    const record_path *steps[PATH_DEPTH];
    size_t depth = 0, length = 0;
    for (; where && depth < PATH_DEPTH; where = where->up) steps[depth++] = where;
    char pointer[POINTER_CAPACITY] = "";
    while (depth-- > 0) {
        length += (size_t)snprintf(pointer + length, sizeof pointer - length, "/%s/%lu", steps[depth]->name,
                                   (unsigned long)steps[depth]->index);
    }
    if (member) (void)snprintf(pointer + length, sizeof pointer - length, "/%s", member);
    return FAIL(work, INGOT_ERROR_INVALID, AT_POINTER(pointer), "the model is not sound: %s", fault);
}

// Rules that only the checker has. Their loops never leave early, so that the compiler vectorises them.
static bool times_never_decrease(const float *times, size_t begin, size_t end) {
    uint32_t good = 1;
    for (size_t i = MAX(begin, 1); i < end; i++) good &= times[i - 1] <= times[i];
    return good && is_finite(times[begin]) && is_finite(times[end - 1]);
}

static bool indices_ascend(const uint32_t *indices, size_t begin, size_t end) {
    uint32_t good = 1;
    for (size_t i = MAX(begin, 1); i < end; i++) good &= indices[i - 1] < indices[i];
    return good;
}

static uint32_t largest_joint(const uint16_t *joints, size_t begin, size_t end) {
    uint16_t largest = 0;
    for (size_t i = begin; i < end; i++) largest = MAX(largest, joints[i]);
    return largest;
}

static bool sets_sum_to_one(const ingot_influence_set *sets, uint32_t set_count, size_t begin, size_t end) {
    for (size_t vertex = begin; vertex < end; vertex++) {
        float sum = 0;
        for (uint32_t set = 0; set < set_count; set++) {
            ingot_vec4 w = sets[set].weights[vertex];
            sum += (w.x + w.y) + (w.z + w.w);
        }
        if (!(fabsf(sum - 1) <= UNIT_TOLERANCE)) return false;
    }
    return true;
}

bool ingot__array_keeps_rule(const job *work, const array_check *check, size_t begin, size_t end) {
    assert(begin < end && begin % 12 == 0);
    if (check->set_count) return sets_sum_to_one(check->data, check->set_count, begin, end);
    const kernels *passes = kernels_of(work);
    tolerances allowed = {2 * UNIT_TOLERANCE, UNIT_TOLERANCE, 1 + UNIT_TOLERANCE};
    const void *values = (const uint8_t *)check->data + begin * component_bytes(check->spec.type);
    size_t count = end - begin;
    // A record with the wrong number of components is refused by its relation. Until then it may end in part of an
    // element.
    switch (check->spec.rule) {
    case RULE_NONE: break;
    case RULE_FINITE: return passes->are_finite(values, count);
    case RULE_UNIT_VECTORS: return count < 3 || passes->are_unit_vectors(values, count / 3, allowed);
    case RULE_TANGENTS: return count < 4 || passes->keep_quad_rule(values, count / 4, QUAD_TANGENT, allowed);
    case RULE_WEIGHTS: return count < 4 || passes->keep_quad_rule(values, count / 4, QUAD_WEIGHTS, allowed);
    case RULE_FRACTIONS:
        allowed.weight_sum = FLT_MAX;
        return count < 4 || passes->keep_quad_rule(values, count / 4, QUAD_WEIGHTS, allowed);
    case RULE_NEVER_DECREASING: return times_never_decrease(check->data, begin, end);
    case RULE_ASCENDING: return indices_ascend(check->data, begin, end);
    case RULE_BELOW:
        if (check->spec.type == INGOT_UINT16) return largest_joint(check->data, begin, end) < check->spec.limit;
        return passes->measure_indices(values, count).max < check->spec.limit;
    }
    return true;
}

static bool check_array_values(job *work, const array_check *check, size_t begin, size_t end) {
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
    return ingot__array_keeps_rule(work, check, begin, end) ||
           ingot__refuse_model(work, check->where, check->member, faults[check->spec.rule]);
}

// A path lives on the stack of the walk, so a check that is set aside needs a copy.
static bool copy_path(job *work, const record_path **where) {
    while (*where) {
        record_path *copy = NEW(&work->scratch, record_path, 1);
        if (!copy) return false;
        *copy = **where;
        *where = copy;
        where = &copy->up;
    }
    return true;
}

bool ingot__check_array(job *work, list *pending, const array_check *check) {
    if (check->spec.value_count <= SHORT_ARRAY)
        return check_array_values(work, check, 0, (size_t)check->spec.value_count);
    array_check *later = APPEND(&work->scratch, pending, array_check);
    if (!later) return false;
    *later = *check;
    return copy_path(work, &later->where);
}

// The entry of `seen` for the array and the rule of a check.
static uint32_t *entry_for_check(job *work, table *seen, const array_check *check) {
    size_t length = 3 + (size_t)check->set_count;
    uint64_t *key = ingot__job_workspace(work, length * sizeof *key);
    if (!key) return NULL;
    key[0] = check->set_count ? 0 : (uintptr_t)check->data;
    key[1] = check->spec.value_count;
    key[2] = (uint64_t)check->spec.type << 32 | check->spec.rule;
    for (size_t set = 0; set < check->set_count; set++) {
        key[3 + set] = (uintptr_t)((const ingot_influence_set *)check->data)[set].weights;
    }
    return ingot__table_entry(&work->scratch, seen, key, length * sizeof *key);
}

// Of several checks on one array, keeps the one with the lowest limit.
static bool add_distinct(job *work, list *distinct, table *seen, const array_check *check) {
    uint32_t *entry = entry_for_check(work, seen, check);
    if (!entry) return false;
    if (*entry != INGOT_NONE) {
        const array_check **kept = (const array_check **)distinct->items + *entry;
        if (check->spec.limit < (*kept)->spec.limit) *kept = check;
        return true;
    }
    *entry = (uint32_t)distinct->count;
    const array_check **added = APPEND(&work->scratch, distinct, const array_check *);
    if (added) *added = check;
    return added != NULL;
}

typedef struct array_piece {
    const array_check *check;
    size_t begin;
    const struct array_piece *next;  // In its block.
} array_piece;

typedef struct piece_schedule {
    const array_region *region;  // Only one whose blocks are visited.
    const array_piece **blocks;
    size_t block_count;
} piece_schedule;

// Without a region, the pieces fill blocks in their order: `before` is the bytes of the earlier ones.
static size_t block_of_piece(const piece_schedule *plan, const array_piece *part, uint64_t before) {
    if (!plan->region) return (size_t)(before / REGION_BLOCK_SIZE);
    const array_check *check = part->check;
    const uint8_t *start = check->set_count
                               ? (const uint8_t *)(((const ingot_influence_set *)check->data)->weights + part->begin)
                               : (const uint8_t *)check->data + part->begin * component_bytes(check->spec.type);
    return (size_t)(start - plan->region->bytes) / REGION_BLOCK_SIZE;
}

// An array without a rule is not read. It still counts towards the overlap, since the hash and the writer read it.
static uint64_t values_to_read(const array_check *check) {
    return check->spec.rule == RULE_NONE ? 0 : check->spec.value_count;
}

static bool make_schedule(job *work, piece_schedule *plan, const array_check *const *checks, size_t count,
                          const array_region *region) {
    uint64_t piece_count = 0, size = 0, to_read = 0;
    for (size_t i = 0; i < count; i++) {
        piece_count += (values_to_read(checks[i]) + PIECE_VALUES - 1) / PIECE_VALUES;
        to_read += values_to_read(checks[i]) * BYTES_FOR_A_VALUE;
        size = saturating_add(size, array_bytes(checks[i]->spec) * MAX(checks[i]->set_count, 1));
    }
    if (region && size / MOST_OVERLAP > (uint64_t)region->size + region->unpacked_size) {
        return ingot__refuse_model(work, NULL, NULL, "its arrays overlap many times over");
    }
    array_piece *pieces = NEW(&work->scratch, array_piece, piece_count);
    plan->region = region && region->visit ? region : NULL;
    plan->block_count = (size_t)(((plan->region ? region->size : to_read) + REGION_BLOCK_SIZE - 1) / REGION_BLOCK_SIZE);
    plan->blocks = NEW_ZEROED(&work->scratch, const array_piece *, plan->block_count);
    if (!pieces || !plan->blocks) return false;

    size_t number = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t begin = 0; begin < values_to_read(checks[i]); begin += PIECE_VALUES) {
            pieces[number++] = (array_piece){checks[i], begin, NULL};
        }
    }
    while (number-- > 0) {
        array_piece *part = &pieces[number];
        to_read -= MIN(values_to_read(part->check) - part->begin, (uint64_t)PIECE_VALUES) * BYTES_FOR_A_VALUE;
        const array_piece **first = &plan->blocks[block_of_piece(plan, part, to_read)];
        part->next = *first;
        *first = part;
    }
    return true;
}

static bool check_blocks(job *work, void *context, size_t task) {
    const piece_schedule *plan = context;
    for (size_t i = task * BLOCKS_IN_A_TASK; i < MIN((task + 1) * BLOCKS_IN_A_TASK, plan->block_count); i++) {
        if (plan->region) plan->region->visit(plan->region->context, i);
        for (const array_piece *part = plan->blocks[i]; part; part = part->next) {
            size_t end = MIN(part->begin + PIECE_VALUES, (size_t)part->check->spec.value_count);
            if (!check_array_values(work, part->check, part->begin, end)) return false;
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
    piece_schedule plan = {0};
    return make_schedule(work, &plan, (const array_check *const *)distinct.items, distinct.count, region) &&
           ingot__parallel(work, (plan.block_count + BLOCKS_IN_A_TASK - 1) / BLOCKS_IN_A_TASK, check_blocks, &plan);
}
