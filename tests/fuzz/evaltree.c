/* Any text is refused, or is trees on whose values all the methods agree. */
#include "evaltree/evaluate.h"
#include "evaltree/parse.h"
#include "evaltree/reorder.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void compare_methods(struct game_tree *tree)
{
    struct evaluation full, pruned;
    if (!evaluate_tree(tree, PRUNE_NONE, NULL, &full))
        return;
    for (enum ordering order = 0; order < ORDERING_COUNT && reorder_tree(tree, order); order++)
        for (enum pruning pruning = 0; pruning < PRUNING_COUNT; pruning++)
            if (evaluate_tree(tree, pruning, NULL, &pruned) && pruned.value != full.value)
                abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct source *source = source_from_memory("fuzz", data, size);
    struct tree_parser *parser = source ? tree_parser_new(source, (struct leaf_range){0}) : NULL;
    struct game_tree tree = {0};
    while (parser && parse_tree(parser, &tree) && tree.count)
        compare_methods(&tree);
    tree_free(&tree);
    tree_parser_free(parser);
    source_close(source);
    clear_failure();
    return 0;
}
