#include "cli/tool.h"

#include "base/interrupt.h"
#include "base/platform.h"
#include "base/text.h"
#include "cli/command_line.h"
#include "cli/output.h"
#include "cli/progress.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *program = "ts";
static bool quiet;

/* Otherwise the next file opened would become standard output. Writing still fails. */
static void occupy_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

static bool add_options(struct option_spec *all, size_t *count, const struct option_spec *options)
{
    for (; options && options->parse; options++) {
        if (*count == MAX_OPTIONS)
            return fail("more than %d options are declared", MAX_OPTIONS);
        all[(*count)++] = *options;
    }
    return true;
}

static void print_notice(const char *text)
{
    if (quiet)
        return;
    progress_clear();
    fprintf(stderr, "%s: %s\n", program, text);
}

bool tool_start(struct tool *tool, int argc, char **argv)
{
    program = tool->name;
    send_notices_to(print_notice);
    occupy_closed_streams();
    handle_signals();
    spare_address_space();

    bool help = false, version = false, completions = false;
    const struct option_spec for_tables[] = {{"tsv", NULL, "write the table as text", option_select,
                                              &tool->form, .value = FORM_TSV, .unrecorded = true},
                                             {"binary", NULL, "write the table as a .tsb stream",
                                              option_select, &tool->form, .value = FORM_BINARY,
                                              .unrecorded = true},
                                             {0}};
    const struct option_spec for_all[] = {
        {"output", "FILE", "write to FILE, whole or not at all", option_text, &tool->output_path,
         .letter = 'o', .given = &tool->names_output, .unrecorded = true},
        {"quiet", NULL, "show no notices or progress", option_flag, &quiet, .letter = 'q',
         .unrecorded = true},
        {"help", NULL, "show this help", option_flag, &help, .letter = 'h'},
        {"version", NULL, "show the version", option_flag, &version, .unrecorded = true},
        {"shell-completions", NULL, NULL, option_flag, &completions, .unrecorded = true},
        {0}};
    struct option_spec options[MAX_OPTIONS + 1] = {0};
    size_t count = 0;
    if (!add_options(options, &count, tool->options) ||
        !add_options(options, &count, makes_table(tool) ? for_tables : NULL) ||
        !add_options(options, &count, for_all))
        return false;

    bool parsed = parse_command_line(tool, options, argc, argv);
    if (tool->output_path && strcmp(tool->output_path, "-") == 0)
        tool->output_path = NULL;
    if (!parsed)
        return false;
    if (help || version || completions) {
        tool->output_path = NULL;
        tool->answered = help          ? print_help(tool, options)
                         : completions ? print_completions(tool, options)
                                       : output_printf(tool, "%s %s\n", tool->name, TSB_VERSION);
        return false;
    }
    if (!quiet)
        progress_start(tool->name);
    return output_open(tool);
}

static void print_failure(const struct tool *tool)
{
    char remedy[64] = "";
    if (ends_with(failure_text(), "out of memory") && address_limit() != UINT64_MAX)
        snprintf(remedy, sizeof remedy, "; ulimit allows only %" PRIu64 " MiB",
                 address_limit() >> 20);
    fprintf(stderr, "%s: %s%s\n", tool->name, failure_text(), remedy);
}

static void report_failure(struct tool *tool)
{
    record_failure("failed for an unknown reason");
    /* If the next stage has gone, SIGPIPE would replace the error and its exit status. */
    signal(SIGPIPE, SIG_IGN);
    /* A signal stops the earlier stages too, so a broken input is then not worth reporting. */
    if (!interrupted())
        print_failure(tool);
    output_abandon(tool);
}

int tool_finish(struct tool *tool, bool done)
{
    progress_clear();
    done = (done || tool->answered) && !has_failed() && output_complete(tool);
    if (!done)
        report_failure(tool);
    output_close(tool);
    free(tool->operands);
    free(tool->command);
    die_if_interrupted();
    return !done ? EXIT_ERROR : tool->found_something ? EXIT_FOUND : EXIT_SUCCESS;
}
