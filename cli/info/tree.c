// Draws the chosen scene's nodes as a tree.
#include "info.h"

enum {
    BRIEF_LINES = 40,
    BRIEF_SIBLINGS = 8,
    DRAWN_LEVELS = 32  // Below these, a number stands for the indentation.
};

// The siblings that are being listed on one level: the scene's roots, or a node's children.
typedef struct level {
    uint32_t next;  // The next of them, or INGOT_NONE.
    uint32_t listed;
} level;

typedef struct tree {
    const ingot_model *model;
    const ingot_scene *scene;
    level *levels;
} tree;

void info_print_name(cli_style style, const char *name, uint32_t index) {
    if (*name)
        cli_text(stdout, style, "%s", name);
    else
        cli_text(stdout, style, "#%u", index);
}

static void print_part(const char *kind, const char *name, uint32_t index) {
    cli_text(stdout, CLI_DIM, "  %s ", kind);
    info_print_name(CLI_CYAN, name, index);
}

static void print_node(const ingot_model *model, const ingot_node *node) {
    info_print_name(CLI_PLAIN, node->name, node->source_index);
    if (node->mesh != INGOT_NONE) print_part("mesh", model->meshes[node->mesh].name, node->mesh);
    if (node->skin != INGOT_NONE) print_part("skin", model->skins[node->skin].name, node->skin);
    if (node->camera != INGOT_NONE) print_part("camera", model->cameras[node->camera].name, node->camera);
    if (node->light != INGOT_NONE) print_part("light", model->lights[node->light].name, node->light);
    if (!node->visible) cli_text(stdout, CLI_YELLOW, "  hidden");
    if (node->collision_only) cli_text(stdout, CLI_YELLOW, "  collision only");
    putchar('\n');
}

static void print_branches(const tree *view, uint32_t depth) {
    fputs("  ", stdout);
    for (uint32_t i = 0; i < depth && i < DRAWN_LEVELS; i++)
        cli_text(stdout, CLI_DIM, "%s", view->levels[i].next == INGOT_NONE ? "   " : "│  ");
    if (depth > DRAWN_LEVELS) cli_text(stdout, CLI_DIM, "[%u] ", depth);
    cli_text(stdout, CLI_DIM, "%s", view->levels[depth].next == INGOT_NONE ? "└─ " : "├─ ");
}

// Returns the level's next node, and steps to its sibling.
static uint32_t take_node(const tree *view, uint32_t depth) {
    const ingot_node *nodes = view->model->nodes;
    level *siblings = &view->levels[depth];
    uint32_t node = siblings->next, end = nodes[node].subtree_end;
    siblings->listed++;
    if (depth == 0)
        siblings->next = siblings->listed < view->scene->root_count ? view->scene->roots[siblings->listed] : INGOT_NONE;
    else
        siblings->next = end < nodes[nodes[node].parent].subtree_end ? end : INGOT_NONE;
    return node;
}

static void skip_siblings(const tree *view, uint32_t depth) {
    uint64_t skipped = 0;
    while (view->levels[depth].next != INGOT_NONE) {
        uint32_t node = take_node(view, depth);
        skipped += view->model->nodes[node].subtree_end - node;
    }
    print_branches(view, depth);
    cli_line(stdout, CLI_DIM, "%s more node%s", cli_count(skipped).text, cli_plural(skipped));
}

void info_print_tree(const ingot_model *model, bool is_complete) {
    tree view = {model, &model->scenes[model->scene], cli_allocate((size_t)model->node_count + 1, sizeof(level))};
    view.levels[0].next = view.scene->root_count ? view.scene->roots[0] : INGOT_NONE;
    for (uint32_t open = 1, lines = 0; open;) {
        uint32_t depth = open - 1;
        if (view.levels[depth].next == INGOT_NONE) {
            open--;
        } else if (!is_complete && (lines >= BRIEF_LINES ||
                                    (model->node_count > BRIEF_LINES && view.levels[depth].listed >= BRIEF_SIBLINGS))) {
            skip_siblings(&view, depth);
        } else {
            uint32_t node = take_node(&view, depth);
            print_branches(&view, depth);
            print_node(model, &model->nodes[node]);
            if (model->nodes[node].subtree_end > node + 1) view.levels[open++] = (level){node + 1, 0};
            lines++;
        }
    }
    free(view.levels);
}
