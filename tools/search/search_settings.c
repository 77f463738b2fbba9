#include "search/search_settings.h"

#include "base/platform.h"
#include "search/algorithms.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ADDRESS_SPACE_PER_THREAD = 32 << 20 };

const struct algorithm *const algorithms[] = {
#define ALGORITHM(name) &name##_algorithm,
#include "search/algorithms.def"
    NULL,
};

const struct search_option weight_option = {
    {"weight", "W", "order or bound by g + W h (1)", .parse = option_real, .most = 1e9},
    .usual.real = 1};
const struct search_option tie_break_option = {
    .spec = {"tie-break", "low-h|high-h|fifo|lifo",
             "among equal priorities (low-h for A*, else fifo)", .parse = option_choice}};
const struct search_option no_reopen_option = {
    .spec = {"no-reopen", NULL, "never expand a state again for a cheaper path",
             .parse = option_flag}};
const struct search_option tree_search_option = {
    .spec = {"tree-search", NULL, "keep no closed set", .parse = option_flag}};
const struct search_option exhaust_option = {
    .spec = {"exhaust", NULL, "go on past goals", .parse = option_flag}};
const struct search_option allow_undo_option = {
    .spec = {"allow-undo", NULL, "also generate the move that undoes the last",
             .parse = option_flag}};

struct search_settings default_search_settings(void)
{
    return (struct search_settings){.seed = 1,
                                    .max_depth = NO_LIMIT,
                                    .max_nodes = NO_LIMIT,
                                    .max_memory = NO_LIMIT,
                                    .max_time = INFINITY,
                                    .threads = usable_cores(SYSTEM_ROOT)};
}

/* ---- The command line ---- */

/* Its place in the settings, or their count of options. */
static size_t position_of(const struct search_settings *settings,
                          const struct search_option *option)
{
    size_t at = 0;
    while (at < settings->option_count && settings->options[at].option != option)
        at++;
    return at;
}

union option_value value_of(const struct search_settings *settings,
                            const struct search_option *option)
{
    size_t at = position_of(settings, option);
    return at < settings->option_count ? settings->options[at].value : option->usual;
}

/* The option's spec, storing into its place in the settings, which is made if need be. */
static struct option_spec bind_option(struct search_settings *settings,
                                      const struct search_option *option)
{
    size_t at = position_of(settings, option);
    assert(at < MOST_SEARCH_OPTIONS);
    settings->options[at] = (struct option_setting){option, option->usual, false};
    settings->option_count += at == settings->option_count;
    struct option_spec spec = option->spec;
    spec.target = &settings->options[at].value;
    spec.given = &settings->options[at].given;
    return spec;
}

static bool option_algorithm(const struct option_spec *spec, const char *text)
{
    struct search_settings *settings = spec->target;
    const struct algorithm *algorithm = algorithms[spec->value];
    if (settings->algorithm && settings->algorithm != algorithm)
        return fail("conflicts with --%s; give only one", settings->algorithm->name);
    settings->algorithm = algorithm;
    if (!algorithm->argument)
        return true;
    struct option_spec argument = bind_option(settings, algorithm->argument);
    return argument.parse(&argument, text);
}

size_t declare_search_options(struct search_settings *settings,
                              struct option_spec specs[MOST_SEARCH_OPTIONS])
{
    size_t count = 0;
    for (const struct algorithm *each; (each = algorithms[count]); count++)
        specs[count] =
            (struct option_spec){each->name, each->argument ? each->argument->spec.argument : NULL,
                                 each->help, option_algorithm,
                                 settings,   .value = (int)count};
    for (const struct algorithm *const *each = algorithms; *each; each++) {
        for (const struct search_option *const *option = (*each)->options; *option; option++) {
            assert(count < MOST_SEARCH_OPTIONS);
            if (position_of(settings, *option) == settings->option_count)
                specs[count++] = bind_option(settings, *option);
        }
    }
    return count;
}

static bool takes(const struct algorithm *algorithm, const struct search_option *option)
{
    const struct search_option *const *own = algorithm->options;
    while (*own && *own != option)
        own++;
    return *own;
}

static bool refuse_option(const struct algorithm *chosen, const struct search_option *option)
{
    struct buffer names = {0};
    for (const struct algorithm *const *each = algorithms; *each; each++)
        if (takes(*each, option))
            buffer_printf(&names, "%s--%s", names.size ? " or " : "", (*each)->name);
    record_failure("--%s does not apply to --%s; use it with %s", option->spec.name, chosen->name,
                   buffer_text(&names));
    buffer_free(&names);
    return false;
}

/* Leaves room for the rest of the pipeline, and for address space that is reserved but unused. */
static uint64_t safe_memory_limit(void)
{
    uint64_t memory = usable_memory(SYSTEM_ROOT) / 4 * 3, addresses = address_limit() / 2;
    return memory < addresses ? memory : addresses;
}

bool complete_search_settings(struct search_settings *settings)
{
    if (!settings->algorithm)
        settings->algorithm = &astar_algorithm;
    for (size_t i = 0; i < settings->option_count; i++) {
        struct option_setting *setting = &settings->options[i];
        if (setting->given && !takes(settings->algorithm, setting->option))
            return refuse_option(settings->algorithm, setting->option);
        if (!setting->given && setting->option == &tie_break_option)
            setting->value.choice = (int)settings->algorithm->tie_break;
    }
    settings->weight = value_of(settings, &weight_option).real;
    settings->tie_break = (enum tie_break)value_of(settings, &tie_break_option).choice;
    settings->no_reopen = value_of(settings, &no_reopen_option).flag;
    settings->tree_search = value_of(settings, &tree_search_option).flag;
    settings->exhaust = value_of(settings, &exhaust_option).flag;
    settings->allow_undo = value_of(settings, &allow_undo_option).flag;
    if (settings->no_reopen && settings->tree_search)
        return fail("--no-reopen needs the closed set that --tree-search gives up; drop one");
    if (settings->record_none && (settings->record_states || settings->record_generated))
        return fail("--record none leaves no events to add to; drop it, or states and generated");
    settings->memory_budget =
        settings->max_memory == NO_LIMIT ? safe_memory_limit() : settings->max_memory;
    uint64_t affordable = 1 + address_limit() / ADDRESS_SPACE_PER_THREAD;
    settings->threads = settings->threads < affordable ? settings->threads : affordable;
    return true;
}

/* ---- What follows from the settings ---- */

bool is_bounded(const struct search_settings *settings)
{
    return settings->max_depth != NO_LIMIT || settings->max_nodes != NO_LIMIT ||
           isfinite(settings->max_time);
}

bool keeps_closed_set(const struct search_settings *settings, const struct rules *rules)
{
    if (settings->tree_search || rules->shape == SHAPE_TREE)
        return false;
    return settings->algorithm->closed_set == CLOSES_WITHOUT_DEPTH_LIMIT
               ? settings->max_depth == NO_LIMIT
               : settings->algorithm->closed_set == CLOSES_STATES;
}

/* Returns the room for its value. */
static char *add_setting(struct setting_list *list, const char *name)
{
    list->fields[list->count] = (tsb_field){name, list->values[list->count]};
    return list->values[list->count++];
}

static void list_option(const struct search_settings *settings, const struct search_option *option,
                        struct setting_list *list)
{
    const struct option_spec *spec = &option->spec;
    union option_value value = value_of(settings, option);
    if (spec->parse == option_flag) {
        if (value.flag)
            stpcpy(add_setting(list, spec->name), "yes");
    } else if (spec->parse == option_choice) {
        const char *word = spec->argument;
        for (int i = 0; i < value.choice; i++)
            word += strcspn(word, "|") + 1;
        snprintf(add_setting(list, spec->name), NUMBER_ROOM, "%.*s", (int)strcspn(word, "|"), word);
    } else if (spec->parse == option_real) {
        *put_real(add_setting(list, spec->name), value.real) = '\0';
    } else {
        *put_unsigned(add_setting(list, spec->name), value.count) = '\0';
    }
}

static void list_limit(struct setting_list *list, const char *name, uint64_t limit)
{
    if (limit != NO_LIMIT)
        *put_unsigned(add_setting(list, name), limit) = '\0';
}

tsb_fields list_settings(const struct search_settings *settings, struct setting_list *list)
{
    const struct algorithm *algorithm = settings->algorithm;
    list->count = 0;
    if (algorithm->argument)
        list_option(settings, algorithm->argument, list);
    for (const struct search_option *const *option = algorithm->options; *option; option++)
        list_option(settings, *option, list);
    list_limit(list, "max-depth", settings->max_depth);
    list_limit(list, "max-nodes", settings->max_nodes);
    if (isfinite(settings->max_time))
        *put_real(add_setting(list, "max-time"), settings->max_time) = '\0';
    list_limit(list, "max-memory", settings->max_memory);
    if (settings->label)
        list->fields[list->count++] = (tsb_field){"method", settings->label};
    return (tsb_fields){list->fields, list->count};
}
