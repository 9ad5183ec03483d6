// Pairs the nodes of a library with those of a model: first as the caller says, then by whole names, and then by
// names without their prefixes. Nodes that share a name are told apart by their parents' names, then by their
// grandparents', and so on. What is still ambiguous stays unmatched, since a wrong guess would mangle the character.
#include <string.h>

#include "pose/library/binding.h"

enum {
    MOST_ANCESTORS_COMPARED = 64
};

// Without a namespace or a path, as in "mixamorig:Hips" and "Armature|Hips". Some tools drop or replace Mixamo's colon.
static const char *name_without_prefix(const char *name) {
    static const char mixamo[] = "mixamorig";
    for (const char *at = name; *at; at++) {
        if (*at == ':' || *at == '|') name = at + 1;
    }
    if (strncmp(name, mixamo, sizeof mixamo - 1) != 0) return name;
    name += sizeof mixamo - 1;
    return name + strspn(name, "0123456789_");
}

uint32_t ingot__find_bone(const ingot_model *model, const char *name) {
    uint32_t found = ingot_find_node(model, name);
    for (uint32_t i = 0; found == INGOT_NONE && i < model->node_count; i++) {
        if (strcmp(name_without_prefix(model->nodes[i].name), name) == 0) found = i;
    }
    return found;
}

static void pair_nodes(clip_binding *binding, uint32_t from, uint32_t to) {
    binding->node_from_library[from] = to;
    binding->node_from_model[to] = from;
}

static bool pair_as_told(clip_binding *binding, const ingot_node_pair *pair) {
    job *work = binding->work;
    if (!pair->library || !pair->model) return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "a pair needs two names");
    uint32_t from = ingot__find_bone(binding->library, pair->library),
             to = ingot__find_bone(binding->model, pair->model);
    if (from == INGOT_NONE || to == INGOT_NONE) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "a pair names \"%s\", but the %s has no such node",
                    from == INGOT_NONE ? pair->library : pair->model, from == INGOT_NONE ? "clip library" : "model");
    }
    if (binding->node_from_library[from] != INGOT_NONE || binding->node_from_model[to] != INGOT_NONE) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
                    "\"%s\" or \"%s\" is in two pairs; a node can have only one", pair->library, pair->model);
    }
    pair_nodes(binding, from, to);
    return job_pace(work, 20 * ((uint64_t)binding->library->node_count + binding->model->node_count));
}

// The nodes of both models that cannot be told apart so far. Side 0 is the library.
typedef struct namesakes {
    uint32_t counts[2], last[2];
} namesakes;

// Enters a node in the group with this key, and gives that group's number.
static bool join_namesakes(job *work, keyed_list *groups, const void *key, size_t key_size, size_t side, uint32_t node,
                           uint32_t *number) {
    namesakes *group = KEYED_ITEM(&work->scratch, groups, namesakes, key, key_size, NULL);
    if (!group) return false;
    group->counts[side]++;
    group->last[side] = node;
    *number = (uint32_t)(group - (namesakes *)groups->list.items);
    return job_pace(work, 100 + key_size);
}

// Returns whether a group is left that further ancestors might resolve.
static bool pair_unique_namesakes(clip_binding *binding, const list *groups) {
    bool is_ambiguous = false;
    for (size_t i = 0; i < groups->count; i++) {
        const namesakes *group = (const namesakes *)groups->items + i;
        uint32_t from = group->last[0], to = group->last[1];
        if (!group->counts[0] || !group->counts[1] || !*binding->library->nodes[from].name) continue;
        if (group->counts[0] > 1 || group->counts[1] > 1) {
            is_ambiguous = true;
        } else if (binding->node_from_library[from] == INGOT_NONE && binding->node_from_model[to] == INGOT_NONE) {
            pair_nodes(binding, from, to);
        }
    }
    return is_ambiguous;
}

static bool pair_by_names(clip_binding *binding, bool drops_prefixes) {
    job *work = binding->work;
    const ingot_model *sides[2] = {binding->library, binding->model};
    uint32_t *numbers[2];
    keyed_list groups = {0};
    for (size_t side = 0; side < 2; side++) {
        numbers[side] = NEW(&work->scratch, uint32_t, sides[side]->node_count);
        if (!numbers[side]) return false;
        for (uint32_t i = 0; i < sides[side]->node_count; i++) {
            const char *name = sides[side]->nodes[i].name;
            if (drops_prefixes) name = name_without_prefix(name);
            if (!join_namesakes(work, &groups, name, strlen(name) + 1, side, i, &numbers[side][i])) return false;
        }
    }
    size_t known = 0;
    for (size_t depth = 0; pair_unique_namesakes(binding, &groups.list); depth++) {
        if (groups.list.count == known || depth == MOST_ANCESTORS_COMPARED) break;
        known = groups.list.count;
        groups = (keyed_list){0};
        for (size_t side = 0; side < 2; side++) {
            // Backwards, so that a parent still has its number from the round before.
            for (uint32_t i = sides[side]->node_count; i-- > 0;) {
                uint32_t parent = sides[side]->nodes[i].parent;
                uint32_t key[2] = {numbers[side][i], parent == INGOT_NONE ? INGOT_NONE : numbers[side][parent]};
                if (!join_namesakes(work, &groups, key, sizeof key, side, i, &numbers[side][i])) return false;
            }
        }
    }
    return true;
}

static uint32_t *unmatched_indices(arena *from, uint32_t count) {
    uint32_t *indices = NEW(from, uint32_t, count);
    for (uint32_t i = 0; indices && i < count; i++) indices[i] = INGOT_NONE;
    return indices;
}

bool ingot__match_nodes(clip_binding *binding) {
    binding->node_from_library = unmatched_indices(&binding->work->result, binding->library->node_count);
    binding->node_from_model = unmatched_indices(&binding->work->scratch, binding->model->node_count);
    if (!binding->node_from_library || !binding->node_from_model) return false;
    for (uint32_t i = 0; binding->options->pairs && i < binding->options->pair_count; i++) {
        if (!pair_as_told(binding, &binding->options->pairs[i])) return false;
    }
    return pair_by_names(binding, false) && pair_by_names(binding, true);
}

static const char *leading_name(const void *things, size_t size, uint32_t index) {
    return *(const char *const *)((const char *)things + index * size);
}

uint32_t *ingot__match_names(job *work, const void *from, uint32_t from_count, const void *to, uint32_t to_count,
                             size_t size) {
    uint32_t *matches = unmatched_indices(&work->scratch, from_count);
    if (!matches || !job_pace(work, 100 * ((uint64_t)from_count + to_count))) return NULL;
    table unused = {0};
    for (uint32_t i = to_count; i-- > 0;) {
        const char *name = leading_name(to, size, i);
        uint32_t *entry = ingot__table_entry(&work->scratch, &unused, name, strlen(name) + 1);
        if (!entry) return NULL;
        if (*name) *entry = i;
    }
    for (uint32_t i = 0; i < from_count; i++) {
        const char *name = leading_name(from, size, i);
        uint32_t *entry = ingot__table_entry(&work->scratch, &unused, name, strlen(name) + 1);
        if (!entry) return NULL;
        matches[i] = *entry;
        *entry = INGOT_NONE;
    }
    return matches;
}
