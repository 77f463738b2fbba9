#include "figure/forest_boards.h"

/* A board is kept among the forest's texts, with a character from here on for each cell. */
enum { FIRST_CELL = 'A' };

static bool keep_board(struct forest *forest, const struct state_board *board, size_t *text)
{
    char cells[sizeof board->cells + 1] = "";
    for (unsigned cell = 0; cell < board->rows * board->columns; cell++)
        cells[cell] = (char)(FIRST_CELL + board->cells[cell]);
    return dictionary_add(&forest->texts, cells, text);
}

bool forest_board(const struct forest *forest, const struct iteration_tree *tree,
                  const struct forest_node *node, struct state_board *board)
{
    if (tree->board_kind == BOARD_NONE || node->board == NO_TEXT)
        return false;
    *board =
        (struct state_board){tree->board_kind, tree->board_rows, .columns = tree->board_columns};
    const char *cells = forest_text(forest, node->board);
    for (unsigned cell = 0; cells[cell]; cell++)
        board->cells[cell] = (uint8_t)(cells[cell] - FIRST_CELL);
    return true;
}

static bool replay(const struct forest *forest, const struct iteration_tree *tree,
                   const struct board_rules *rules, const struct forest_node *node,
                   struct state_board *board)
{
    if (node->parent == NO_NODE)
        return node->depth == 0 && board_at_root(rules, tree->iteration, board);
    return rules->replays && forest_board(forest, tree, &forest->nodes[node->parent], board) &&
           board_move(board, node->action);
}

bool find_board(struct forest *forest, const struct iteration_tree *tree,
                const struct board_rules *rules, struct forest_node *node)
{
    struct state_board board;
    /* In an evaluation, the state is an operator or a leaf's value. */
    bool is_recorded = node->state != NO_TEXT && tree->kind != TREE_EXPRESSION;
    if (is_recorded ? !board_parse(&rules->start, forest_text(forest, node->state), &board)
                    : !replay(forest, tree, rules, node, &board))
        return true;
    if (!keep_board(forest, &board, &node->board))
        return false;
    if (node->state != NO_TEXT)
        return true;
    struct buffer text = {0};
    board_append_text(&board, &text);
    bool done = dictionary_add(&forest->texts, buffer_text(&text), &node->state) && !text.failed;
    buffer_free(&text);
    return done;
}

bool recognise_boards(struct forest *forest, size_t first_tree)
{
    struct state_board first, board, parent;
    struct forest_node *start = &forest->nodes[forest->trees[first_tree].first];
    if (!board_guess(forest_text(forest, start->state), &first))
        return true;
    struct iteration_tree like = {
        .board_kind = first.kind, .board_rows = first.rows, .board_columns = first.columns};
    bool has_move = false;
    for (struct forest_node *node = start; node < forest->nodes + forest->node_count; node++) {
        bool has_parent = node->parent != NO_NODE &&
                          forest_board(forest, &like, &forest->nodes[node->parent], &parent);
        if (node->state == NO_TEXT)
            continue;
        if (!board_parse(&first, forest_text(forest, node->state), &board) ||
            (has_parent && !board_follows(&parent, &board)))
            return true;
        if (!keep_board(forest, &board, &node->board))
            return false;
        has_move |= has_parent;
    }
    for (size_t i = first_tree; has_move && i < forest->tree_count; i++) {
        forest->trees[i].board_kind = first.kind;
        forest->trees[i].board_rows = first.rows;
        forest->trees[i].board_columns = first.columns;
    }
    return true;
}
