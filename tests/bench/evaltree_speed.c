/* evaltree_speed FILE: the nodes of its first tree, and the least seconds that parsing it
 * and evaluating all of it take. The tool itself cannot time the two apart. */
#include "evaltree/evaluate.h"
#include "evaltree/parse.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { REPEATS = 3 };

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static bool time_once(const char *path, uint32_t *visited, double *parsing, double *evaluating)
{
    struct game_tree tree = {0};
    struct evaluation result = {0};
    double start = cpu_seconds();
    struct source *source = source_open(path);
    struct tree_parser *parser = source ? tree_parser_new(source, (struct leaf_range){0}) : NULL;
    bool done = parser && parse_tree(parser, &tree) && tree.count;
    double parsed = cpu_seconds();
    done = done && evaluate_tree(&tree, PRUNE_NONE, NULL, &result);
    *evaluating = fmin(*evaluating, cpu_seconds() - parsed);
    *parsing = fmin(*parsing, parsed - start);
    *visited = result.inner + result.leaves;
    tree_free(&tree);
    tree_parser_free(parser);
    source_close(source);
    return done;
}

int main(int argc, char **argv)
{
    uint32_t visited = 0;
    double parsing = INFINITY, evaluating = INFINITY;
    for (int i = 0; i < REPEATS; i++) {
        if (argc != 2 || !time_once(argv[1], &visited, &parsing, &evaluating)) {
            fprintf(stderr, "evaltree_speed: %s\n", has_failed() ? failure_text() : "name a tree");
            return 2;
        }
    }
    printf("%u %g %g\n", visited, parsing, evaluating);
    return 0;
}
