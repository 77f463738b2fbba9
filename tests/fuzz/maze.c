#include "domains/grid/drawing.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whatever is accepted must make an asset that is accepted too. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct source *source = source_from_memory("maze", data, size);
    struct floorplan plan = {0}, stored;
    struct route route = {0};

    if (source && read_maze(source, &plan, &route, false, false)
            ? !floorplan_of(&(tsb_problem){"maze", .asset = floorplan_asset(&plan)}, &stored) ||
                  !check_route(&stored, route)
            : !has_failed())
        abort();
    floorplan_free(&plan);
    source_close(source);
    clear_failure();
    return 0;
}
