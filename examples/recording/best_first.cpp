// Records a best-first search: A* for the fewest steps, of "add one" or "double", from 1 to 100.
//
//     c++ best_first.cpp $(pkg-config --cflags --libs tsb) -o doubling
//     ./doubling - | ts-check
#include <tsb.h>

#include <map>
#include <queue>

namespace
{

constexpr unsigned goal = 100;

// Even doubling at every step takes this many.
unsigned estimate(unsigned number)
{
    unsigned steps = 0;
    for (; number < goal; number *= 2)
        steps++;
    return steps;
}

struct Node {
    unsigned number, g;

    bool operator<(const Node &other) const
    {
        return g + estimate(number) > other.g + estimate(other.number);
    }
};

// A number serves as its own id. The recorder works out the depths, the parents and the path.
void search(tsb_recorder *trace)
{
    std::priority_queue<Node> open;
    std::map<unsigned, unsigned> least_g{{1, 0}};
    open.push({1, 0});
    tsb_queue(trace, 1, TSB_NO_ID, 0, estimate(1));
    while (!open.empty()) {
        const Node node = open.top();
        open.pop();
        if (node.g > least_g[node.number])
            continue;
        tsb_pop(trace, node.number);
        if (node.number == goal)
            return tsb_solve(trace, node.g);
        for (const unsigned next : {node.number + 1, node.number * 2}) {
            if (next > goal)
                continue;
            if (least_g.count(next) && least_g[next] <= node.g + 1) {
                tsb_reject(trace, next, node.number, node.g + 1, estimate(next));
                continue;
            }
            open.push({next, least_g[next] = node.g + 1});
            tsb_queue(trace, next, node.number, node.g + 1, estimate(next));
        }
    }
    tsb_end(trace, TSB_EXHAUSTED, nullptr);
}

} // namespace

// The argument names the trace. Without one, nothing is recorded.
int main(int argc, char **argv)
{
    tsb_recorder *trace = tsb_record(argc > 1 ? argv[1] : nullptr, "astar");
    search(trace);
    return tsb_close(trace) != TSB_OK;
}
