// A planner for the blocks world, by A* or greedy search with the number of misplaced blocks.
// The lines that mention `trace` are all that recording takes.
//
//     c++ planner.cpp $(pkg-config --cflags --libs tsb) -o planner
//     ./planner astar|greedy [TRACE]
#include <tsb.h>

#include <cstdio>
#include <map>
#include <queue>
#include <string>
#include <tuple>
#include <vector>

// For each of the blocks a, b, c, ..., the block that it stands on, or '_' for the table.
using State = std::string;

const State START = "cdb_ga_", GOAL = "bcdefg_";

static int misplaced(const State &state)
{
    int count = 0;
    for (size_t block = 0; block < state.size(); block++)
        count += state[block] != GOAL[block];
    return count;
}

// Each move, by name, and the state that it leads to.
static std::map<std::string, State> successors(const State &state)
{
    std::string clear;
    for (size_t block = 0; block < state.size(); block++)
        if (state.find(char('a' + block)) == State::npos)
            clear += char('a' + block);
    std::map<std::string, State> moves;
    for (char block : clear) {
        for (char target : clear + '_') {
            State next = state;
            next[size_t(block - 'a')] = target;
            if (target != block && next != state)
                moves[{block, '>', target}] = next;
        }
    }
    return moves;
}

struct Node {
    State state;
    size_t parent;
    int g;
    std::string move;
    bool closed;
};

int main(int argc, char **argv)
{
    bool greedy = argc > 1 && std::string(argv[1]) == "greedy";
    tsb_recorder *trace = tsb_record(argc > 2 ? argv[2] : nullptr, greedy ? "greedy" : "astar");

    std::vector<Node> nodes = {{START, 0, 0, "", false}};
    std::map<State, size_t> ids = {{START, 0}};
    using Entry = std::tuple<int, int, size_t>; // priority, h, id
    std::priority_queue<Entry, std::vector<Entry>, std::greater<Entry>> open;
    open.emplace(0, misplaced(START), 0);
    int expanded = 0, until_last_jump = 0, layer = 0;

    while (!open.empty()) {
        size_t id = std::get<2>(open.top());
        open.pop();
        const Node node = nodes[id];
        if (node.closed)
            continue;
        nodes[id].closed = true;
        int h = misplaced(node.state);
        tsb_visit(trace, id, id ? node.parent : TSB_NO_ID, node.g, h);
        tsb_set(trace, "action", id ? node.move.c_str() : nullptr);
        if (node.g + h > layer) {
            layer = node.g + h;
            until_last_jump = expanded;
        }
        if (node.state == GOAL) {
            tsb_solve(trace, node.g);
            std::printf("cost %d, expanded %d\n", node.g, expanded);
            break;
        }
        expanded++;
        for (const auto &move : successors(node.state)) {
            Node child = {move.second, id, node.g + 1, move.first, false};
            size_t child_id = ids.emplace(child.state, nodes.size()).first->second;
            if (child_id == nodes.size())
                nodes.push_back(child);
            else if (!nodes[child_id].closed && child.g < nodes[child_id].g)
                nodes[child_id] = child;
            else
                continue;
            int child_h = misplaced(child.state);
            open.emplace(greedy ? child_h : child.g + child_h, child_h, child_id);
        }
    }
    if (!greedy)
        std::printf("expanded until last jump %d\n", until_last_jump);
    return tsb_close(trace) != TSB_OK;
}
