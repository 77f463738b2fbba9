/* Wall following: walk with one hand on the wall. */
#include "search/algorithms.h"
#include "search/engines/walker.h"
#include "search/marks.h"

enum { HAND_LEFT, HAND_RIGHT };
static const struct search_option hand_option = {
    .spec = {"hand", "left|right", .parse = option_choice}};

struct follower {
    struct walker walker;
    unsigned to_hand; /* the quarter turns, clockwise, from the heading to the hand's side */
    unsigned heading;
    bool on_wall;
    struct marks headings; /* a bit for each with which it has left a state */
};

static uint32_t move_after_turn(const struct follower *follower, unsigned turns)
{
    const struct run *run = follower->walker.run;
    return run->rules->move_toward(run->space, follower->walker.state,
                                   (enum heading)((follower->heading + turns) % HEADING_COUNT));
}

/* Turns away from the hand until a wall is beside it, and keeps the heading if none is. */
static bool find_wall(struct follower *follower)
{
    for (unsigned i = 0; i < HEADING_COUNT; i++) {
        if (move_after_turn(follower, follower->to_hand) == NO_MOVE)
            return true;
        follower->heading = (follower->heading + HEADING_COUNT - follower->to_hand) % HEADING_COUNT;
    }
    return false;
}

/* In the open it goes straight on. On a wall it tries the hand's side, ahead, the other side
 * and back, in that order. */
static uint32_t choose_move(struct follower *follower)
{
    follower->on_wall = follower->on_wall || find_wall(follower);
    if (!follower->on_wall)
        return move_after_turn(follower, 0);
    unsigned turns = follower->to_hand;
    for (unsigned i = 0; i < HEADING_COUNT; i++, turns += HEADING_COUNT - follower->to_hand) {
        uint32_t move = move_after_turn(follower, turns);
        if (move != NO_MOVE) {
            follower->heading = (follower->heading + turns) % HEADING_COUNT;
            return move;
        }
    }
    return NO_MOVE;
}

static bool follow(struct run *run, struct follower *follower)
{
    struct walker *walker = &follower->walker;
    for (;;) {
        tsb_outcome outcome;
        if (!walker_visit(walker, &outcome))
            return false;
        if (outcome == TSB_GOAL)
            return walker_report(walker);
        uint32_t move = outcome == TSB_EXPANDED ? choose_move(follower) : NO_MOVE;
        if (move == NO_MOVE)
            return walker_finish(run, "walled in");
        uint64_t *mark = find_mark(run->rules, run, &follower->headings, walker->state);
        uint64_t bit = UINT64_C(1)
                       << (follower->heading + (follower->on_wall ? HEADING_COUNT : 0U));
        if (*mark & bit)
            return walker_finish(run, "the wall leads round in a circle");
        run->result.generated++;
        if (!set_mark(run->rules, run, &follower->headings, walker->state, mark, *mark | bit) ||
            !walker_move(walker, move))
            return false;
    }
}

static bool follow_wall(struct run *run)
{
    int hand = value_of(run->settings, &hand_option).choice;
    /* A vertical heading, so that one hand in a maze does what the other does in its mirror. */
    struct follower follower = {.to_hand = hand == HAND_RIGHT ? 1 : 3, .heading = HEADING_DOWN};
    bool finished = marks_open(run, &follower.headings) &&
                    walker_begin(run, &follower.walker, NULL) && follow(run, &follower);
    marks_close(run, &follower.headings);
    return finished;
}

const struct algorithm wall_algorithm = {"wall",
                                         "follow the wall with that hand",
                                         follow_wall,
                                         &hand_option,
                                         .family = TSB_SEARCH_LOCAL,
                                         .implies_parents = true,
                                         .needs_walls = true};
