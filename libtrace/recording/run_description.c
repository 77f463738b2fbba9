#include "recording/run_description.h"

#include <errno.h>

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

static void remove_name(struct bytes *texts, const char *name)
{
    for (size_t at = 0, size; at < texts->size; at += size) {
        char *field = (char *)texts->bytes + at;
        size = (size_t)(after(after(field)) - field);
        if (strcmp(field, name) == 0) {
            memmove(field, field + size, texts->size - at - size);
            texts->size -= size;
            return;
        }
    }
}

static bool parse_seed(const char *text, uint64_t *seed)
{
    errno = 0;
    *seed = strtoull(text, NULL, 10);
    return !errno && !text[strspn(text, "0123456789")];
}

static bool parse_search(const char *text, tsb_search *search)
{
    for (*search = TSB_SEARCH_UNKNOWN; *search <= TSB_SEARCH_LEARNING; ++*search)
        if (strcmp(text, tsb_search_name(*search)) == 0)
            return true;
    return false;
}

/* Returns the rule that the value breaks, or NULL. */
static const char *take_field(struct run_description *description, tsb_field field)
{
    tsb_run *run = &description->run;
    const struct {
        const char *name, **text;
    } texts[] = {{"algorithm", &run->algorithm},
                 {"heuristic", &run->heuristic},
                 {"label", &run->label},
                 {"problem", &run->problem.name},
                 {"domain", &run->problem.domain}};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        if (strcmp(field.name, texts[i].name) == 0) {
            *texts[i].text = field.value;
            return NULL;
        }
    }
    if (strcmp(field.name, "seed") == 0)
        return parse_seed(field.value, &run->seed) ? NULL : "a whole number from 0 to 2^64 - 1";
    if (strcmp(field.name, "search") == 0)
        return parse_search(field.value, &run->search) ? NULL : "tree, graph, local or learning";
    tsb_put_bytes(&description->settings, &field, sizeof field);
    return NULL;
}

tsb_status tsb_add_description(struct run_description *description, const char *name,
                               const char *value, const char **rule)
{
    struct bytes *texts = &description->texts, *settings = &description->settings;
    remove_name(texts, name);
    if (*value) {
        tsb_put_text(texts, name);
        tsb_put_text(texts, value);
    }
    description->run = (tsb_run){0};
    settings->size = 0;
    for (size_t at = 0; at < texts->size && !texts->failed;) {
        const char *field = (char *)texts->bytes + at;
        if ((*rule = take_field(description, (tsb_field){field, after(field)})))
            return TSB_ERR_USAGE;
        at += (size_t)(after(after(field)) - field);
    }
    description->run.settings =
        (tsb_fields){ITEMS(tsb_field, *settings), ITEM_COUNT(tsb_field, *settings)};
    return texts->failed || settings->failed ? TSB_ERR_MEMORY : TSB_OK;
}

void tsb_description_free(struct run_description *description)
{
    tsb_release(description->texts.bytes);
    tsb_release(description->settings.bytes);
}
