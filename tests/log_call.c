/* Stands in for a tool while tests/mutants.py learns which tests run which tools. It leaves the
 * empty file $CALLS/TEST.TOOL, and becomes the tool in $REAL_TOOLS. It is linked statically, so
 * that a library which a test preloads reaches the tool alone. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    (void)argc;
    const char *calls = getenv("CALLS"), *tools = getenv("REAL_TOOLS");
    const char *test = getenv("BATS_SUITE_TEST_NUMBER"); /* setup_file has none */
    char path[PATH_MAX];
    if (!calls || !tools)
        return 127;
    snprintf(path, sizeof path, "%s/%s.%s", calls, test ? test : "0",
             program_invocation_short_name);
    close(creat(path, 0600));
    snprintf(path, sizeof path, "%s/%s", tools, program_invocation_short_name);
    execv(path, argv);
    return 127;
}
