/* The map or graph of a run, with the first visit to each of its places. */
#include "explore/answers.h"

bool answer_map(struct answer *answer)
{
    return answer_open_cursor(answer) && fail("maps and graphs cannot be shown yet");
}
