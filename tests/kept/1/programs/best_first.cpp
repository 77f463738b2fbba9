// Records a best-first search: A* for the fewest steps, of "add one" or "double", from 1 to 100.
//
//     c++ best_first.cpp $(pkg-config --cflags --libs tsb) -o doubling
//     ./doubling | ts-check
#include <tsb.h>

#include <memory>
#include <queue>
#include <set>
#include <string>

namespace
{

constexpr unsigned goal = 100;

// Doubling alone is the quickest way up.
unsigned estimate(unsigned number)
{
    unsigned steps = 0;
    for (; number < goal; number *= 2)
        steps++;
    return steps;
}

struct Node {
    unsigned number, g;
    uint64_t parent; // For the trace: the visit that generated this node.

    bool operator<(const Node &other) const
    {
        return g + estimate(number) > other.g + estimate(other.number);
    }
};

// Returns the visit's number, which its children give as their parent.
uint64_t record(tsb_writer *trace, const Node &node, tsb_outcome outcome)
{
    const std::string state = std::to_string(node.number);
    tsb_event event{};
    event.g = event.depth = node.g;
    event.h = estimate(node.number);
    event.outcome = outcome;
    event.parent = node.parent;
    event.state = state.c_str();
    const uint64_t visit = tsb_next_visit(trace);
    tsb_write_event(trace, &event);
    return visit;
}

tsb_ending search(tsb_writer *trace)
{
    std::priority_queue<Node> open;
    std::set<unsigned> closed;
    open.push({1, 0, TSB_NO_VISIT});
    while (!open.empty()) {
        const Node node = open.top();
        open.pop();
        if (!closed.insert(node.number).second)
            continue;
        const uint64_t visit = record(trace, node, node.number == goal ? TSB_GOAL : TSB_EXPANDED);
        if (node.number == goal) {
            const tsb_solution solution{1.0 * node.g, visit, nullptr, 0};
            tsb_write_solution(trace, &solution);
            return TSB_SOLVED;
        }
        for (const unsigned next : {node.number + 1, node.number * 2})
            if (next <= goal)
                open.push({next, node.g + 1, visit});
    }
    return TSB_EXHAUSTED;
}

} // namespace

int main()
{
    const std::unique_ptr<tsb_writer, decltype(&tsb_writer_free)> trace(
        tsb_writer_new(stdout, TSB_TRACES), tsb_writer_free);
    if (!trace)
        return 1;
    tsb_run run{};
    run.label = "doubling";
    run.search = TSB_SEARCH_GRAPH;
    run.columns = TSB_PARENT | TSB_G | TSB_H | TSB_STATE;
    tsb_begin_run(trace.get(), &run);
    tsb_result result{};
    result.ending = search(trace.get());
    tsb_end_run(trace.get(), &result);

    // A failure sticks, so this one check covers every call.
    if (tsb_finish(trace.get()) == TSB_OK)
        return 0;
    fprintf(stderr, "cannot record: %s\n", tsb_writer_error(trace.get()));
    return 1;
}
