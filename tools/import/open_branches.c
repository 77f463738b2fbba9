#include "import/open_branches.h"

#include "base/memory.h"
#include "base/number.h"

#include <stdlib.h>

enum { NODES_BETWEEN_PRUNINGS = 1 << 16 };

struct name_text {
    char text[2 * NUMBER_ROOM];
};

static struct name_text spell(struct node_name name)
{
    struct name_text spelled;
    char *end = put_integer(spelled.text, name.thread);
    *end++ = ' ';
    *put_integer(end, name.number) = '\0';
    return spelled;
}

size_t branches_find(const struct open_branches *open, struct node_name name)
{
    size_t number = dictionary_find(&open->names, spell(name).text);
    return number == NOT_IN_DICTIONARY ? NO_BRANCH : open->by_name[number];
}

/* A name that comes again, as Choco's do after a restart, means the later branch. */
static bool keep_branch(struct open_branches *open, struct branch branch)
{
    size_t number;
    if (!RESERVE_UNCLEARED(open->branches, open->capacity, open->count + 1) ||
        !dictionary_add(&open->names, spell(branch.name).text, &number) ||
        !RESERVE_UNCLEARED(open->by_name, open->name_capacity, number + 1))
        return false;
    open->by_name[number] = open->count;
    open->branches[open->count++] = branch;
    return true;
}

static struct solver_thread *thread_named(struct open_branches *open, int32_t name)
{
    char text[NUMBER_ROOM];
    size_t known = open->thread_names.count, number;
    *put_integer(text, name) = '\0';
    if (!RESERVE(open->threads, open->thread_capacity, known + 1) ||
        !dictionary_add(&open->thread_names, text, &number))
        return NULL;
    if (number == known)
        open->threads[number] = (struct solver_thread){NO_BRANCH, .latest_number = -1};
    return &open->threads[number];
}

bool branches_add(struct open_branches *open, const struct profiler_message *message, size_t parent,
                  uint64_t visit)
{
    struct branch *above = parent == NO_BRANCH ? NULL : &open->branches[parent];
    open->nodes_since_pruning++;
    /* Chuffed skips a third child of a branch that has two. */
    if (message->status == STATUS_SKIPPED) {
        if (above && above->unseen > 0 && message->alternative < above->children)
            above->unseen--;
        return true;
    }
    struct solver_thread *thread = thread_named(open, message->node.thread);
    if (!thread)
        return false;
    /* A solution may be sent again as a failure, once the solver has ruled it out. */
    bool is_repeat = thread->latest_number == message->node.number && thread->branch == parent;
    if (above && above->unseen > 0 && !is_repeat)
        above->unseen--;
    if (!above) {
        open->threads_with_roots += !thread->has_root;
        thread->has_root = true;
        thread->root_visit = visit;
    }
    thread->latest_number = message->node.number;
    thread->branch = message->status == STATUS_BRANCH ? open->count : parent;
    if (message->status != STATUS_BRANCH)
        return true;
    int32_t children = message->children > 0 ? message->children : 0;
    return keep_branch(
        open, (struct branch){
                  .visit = visit,
                  .parent = parent,
                  .name = message->node,
                  .children = children,
                  .unseen = children,
                  .root_thread = above ? above->root_thread : (size_t)(thread - open->threads),
                  .root_visit = above ? above->root_visit : visit,
              });
}

static bool is_in_current_tree(const struct open_branches *open, const struct branch *branch)
{
    return open->threads[branch->root_thread].root_visit == branch->root_visit;
}

static void mark_needed(struct open_branches *open)
{
    bool only_path = open->jumps_back && open->thread_names.count == 1;
    for (size_t i = 0; i < open->count; i++)
        open->branches[i].is_needed = open->branches[i].unseen > 0 && !only_path &&
                                      is_in_current_tree(open, &open->branches[i]);
    for (size_t i = 0; i < open->thread_names.count; i++)
        if (open->threads[i].branch != NO_BRANCH)
            open->branches[open->threads[i].branch].is_needed = true;
    for (size_t i = open->count; i-- > 0;)
        if (open->branches[i].is_needed && open->branches[i].parent != NO_BRANCH)
            open->branches[open->branches[i].parent].is_needed = true;
}

bool branches_pruning_is_due(const struct open_branches *open)
{
    return open->nodes_since_pruning >=
           NODES_BETWEEN_PRUNINGS + open->kept + open->thread_names.count;
}

bool branches_prune(struct open_branches *open)
{
    size_t count = open->count, *moved_to = allocate(count + 1, sizeof *moved_to);
    bool ok = moved_to != NULL;
    mark_needed(open);
    dictionary_free(&open->names);
    open->count = 0;
    for (size_t i = 0; ok && i < count; i++) {
        struct branch branch = open->branches[i];
        if (!branch.is_needed)
            continue;
        branch.parent = branch.parent == NO_BRANCH ? NO_BRANCH : moved_to[branch.parent];
        moved_to[i] = open->count;
        ok = keep_branch(open, branch);
    }
    for (size_t i = 0; ok && i < open->thread_names.count; i++)
        if (open->threads[i].branch != NO_BRANCH)
            open->threads[i].branch = moved_to[open->threads[i].branch];
    free(moved_to);
    open->kept = open->count;
    open->nodes_since_pruning = 0;
    return ok;
}

uint64_t branches_awaited(struct open_branches *open)
{
    uint64_t awaited = 0;
    mark_needed(open);
    for (size_t i = 0; i < open->count; i++)
        if (open->branches[i].is_needed && is_in_current_tree(open, &open->branches[i]))
            awaited += (uint64_t)open->branches[i].unseen;
    return awaited;
}

void branches_free(struct open_branches *open)
{
    dictionary_free(&open->names);
    dictionary_free(&open->thread_names);
    free(open->branches);
    free(open->by_name);
    free(open->threads);
    *open = (struct open_branches){0};
}
