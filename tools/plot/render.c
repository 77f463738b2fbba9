#include "plot/render.h"

#include "cli/output.h"
#include "plot/fonts.h"
#include "plot/gif.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The script and the complaints are files, so that neither side can block on a full pipe. */
struct job {
    const char *const *command;
    const char *package;
    FILE *script, *complaints;
    struct buffer output;
};

static bool start(const struct job *job, int output, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (!error) {
        const int streams[] = {fileno(job->script), output, fileno(job->complaints)};
        for (int i = 0; i < 3 && !error; i++)
            error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
        if (!error)
            error = posix_spawnp(child, job->command[0], &actions, NULL,
                                 (char *const *)job->command, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    if (error == ENOENT)
        return fail("the program %s was not found; install the package %s, or use --script",
                    job->command[0], job->package);
    return !error || fail("cannot run %s: %s", job->command[0], strerror(error));
}

static bool collect(struct job *job, int input)
{
    enum { CHUNK = 1 << 16 };
    for (;;) {
        char *room = buffer_room(&job->output, CHUNK);
        if (!room)
            return false;
        ssize_t size = read(input, room, CHUNK);
        if (size == 0)
            return true;
        if (size > 0)
            job->output.size += (size_t)size;
        else if (errno != EINTR)
            return fail("cannot read from %s: %s", job->command[0], strerror(errno));
    }
}

/* The last line that the program wrote is the one that gives its reason. */
static bool blame(const struct job *job)
{
    char line[256], reason[sizeof line] = "it gave no reason";
    rewind(job->complaints);
    while (fgets(line, sizeof line, job->complaints)) {
        const char *start = line + strspn(line, " \t\n");
        if (*start)
            snprintf(reason, sizeof reason, "%.*s", (int)strcspn(start, "\n"), start);
    }
    return fail("%s failed: %s; --script shows what it was given", job->command[0], reason);
}

static bool run(struct job *job, const struct buffer *script)
{
    int ends[2];
    if (!(job->script = tmpfile()) || !(job->complaints = tmpfile()) ||
        fwrite(script->bytes, 1, script->size, job->script) != script->size ||
        fseek(job->script, 0, SEEK_SET) != 0 || pipe2(ends, O_CLOEXEC) != 0)
        return fail("cannot hand the script to %s: %s", job->command[0], strerror(errno));
    pid_t child = 0;
    bool started = start(job, ends[1], &child);
    close(ends[1]);
    bool collected = started && collect(job, ends[0]);
    close(ends[0]);
    int status = 0;
    while (started && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return collected && ((status == 0 && job->output.size) || blame(job));
}

static void job_free(struct job *job)
{
    if (job->script)
        fclose(job->script);
    if (job->complaints)
        fclose(job->complaints);
    buffer_free(&job->output);
}

static bool fit_to_fonts(const struct buffer *script, struct buffer *fitted)
{
    struct job job = {.command = LIST_CHARACTERS, .package = "fontconfig"};
    bool done = run(&job, &(struct buffer){.bytes = script->bytes}) &&
                replace_missing_characters(script, buffer_text(&job.output), fitted);
    job_free(&job);
    return done;
}

static bool output_trimmed(struct tool *tool, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n"), kept = length;
        while (kept && text[kept - 1] == ' ')
            kept--;
        if (!output_printf(tool, "%.*s\n", (int)kept, text))
            return false;
        text += length + (text[length] == '\n');
    }
    return true;
}

static bool output_gif(struct tool *tool, const struct buffer *frames, double delay)
{
    struct buffer gif = {0};
    bool done = join_as_gif(frames, delay, &gif) && output_bytes(tool, gif.bytes, gif.size);
    buffer_free(&gif);
    return done;
}

static bool output_picture(struct tool *tool, const struct plot_settings *settings,
                           struct buffer *picture)
{
    const char *text = buffer_text(picture);
    if (picture->failed)
        return false;
    if (settings->format == FORMAT_GIF)
        return output_gif(tool, picture, settings->delay);
    return settings->format == FORMAT_TEXT ? output_trimmed(tool, text)
                                           : output_bytes(tool, picture->bytes, picture->size);
}

bool render(struct tool *tool, const struct page *page)
{
    const struct plot_settings *settings = page->settings;
    const struct buffer *script = &page->script;
    enum language language = page->language;
    if (script->failed)
        return false;
    if (settings->script || language == LANGUAGE_TEXT)
        return output_bytes(tool, script->bytes, script->size);

    static const char *const DOT_FORMATS[] = {"", "-Tpng", "-Tsvg", "-Tpdf", "-Tpng"};
    const char *const dot[] = {"dot", DOT_FORMATS[settings->format], NULL};
    /* Unless it is named as a file, gnuplot reads its input a byte at a time. */
    const char *const gnuplot[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};

    struct job job = {.command = language == LANGUAGE_DOT ? dot : gnuplot,
                      .package = language == LANGUAGE_DOT ? "graphviz" : "gnuplot-nox or gnuplot"};
    struct buffer fitted = {0};
    bool needs_fonts = language != LANGUAGE_DOT && settings->format != FORMAT_TEXT &&
                       settings->format != FORMAT_SVG && !is_ascii(script);
    bool done = (!needs_fonts || fit_to_fonts(script, &fitted)) &&
                run(&job, needs_fonts ? &fitted : script) &&
                output_picture(tool, settings, &job.output);
    buffer_free(&fitted);
    job_free(&job);
    return done;
}
