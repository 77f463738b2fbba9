/* A consumer may move any child or dictionary out of its parent and release it later, so each has
 * an allocation and references of its own. */
#include "arrow_export.h"

#include "chunk_loader.h"

#include <errno.h>
#include <stdlib.h>

/* ---- Schemas ---- */

struct schema_holdings {
    struct read_plan *plan;
    char format[2];
    struct ArrowSchema dictionary;
    struct ArrowSchema children[]; /* and after them, a pointer to each */
};

static void release_schema(struct ArrowSchema *schema)
{
    struct schema_holdings *holdings = schema->private_data;
    for (int64_t i = 0; i < schema->n_children; i++)
        if (holdings->children[i].release)
            holdings->children[i].release(&holdings->children[i]);
    if (holdings->dictionary.release)
        holdings->dictionary.release(&holdings->dictionary);
    plan_release(holdings->plan);
    free(holdings);
    schema->release = NULL;
}

static struct schema_holdings *new_schema(struct read_plan *plan, const char *name,
                                          enum value_format format, size_t children,
                                          struct ArrowSchema *out)
{
    struct schema_holdings *holdings =
        calloc(1, sizeof *holdings + children * (sizeof *out + sizeof out));
    if (!holdings)
        return NULL;
    holdings->plan = plan_retain(plan);
    holdings->format[0] = (char)format;
    *out = (struct ArrowSchema){
        .format = holdings->format,
        .name = name,
        .flags = ARROW_FLAG_NULLABLE,
        .n_children = (int64_t)children,
        .children = (void *)(holdings->children + children),
        .release = release_schema,
        .private_data = holdings,
    };
    for (size_t i = 0; i < children; i++)
        out->children[i] = &holdings->children[i];
    return holdings;
}

static bool describe_column(struct read_plan *plan, const struct plan_column *column,
                            struct ArrowSchema *out)
{
    struct schema_holdings *holdings = new_schema(plan, column->name, column->format, 0, out);
    if (!holdings || !column->words.offsets)
        return holdings;
    out->dictionary = &holdings->dictionary;
    return new_schema(plan, "", UTF8, 0, out->dictionary);
}

bool export_schema(struct read_plan *plan, struct ArrowSchema *out)
{
    if (!new_schema(plan, "", 0, plan->column_count, out))
        return false;
    out->format = "+s";
    out->flags = 0;
    for (size_t i = 0; i < plan->column_count; i++)
        if (!describe_column(plan, &plan->columns[i], out->children[i])) {
            release_schema(out);
            return false;
        }
    return true;
}

/* ---- Arrays ---- */

struct array_holdings {
    struct read_plan *plan; /* if the buffers are one of its dictionaries */
    struct slab *slab;
    const void *buffers[3];
    struct ArrowArray dictionary;
    struct ArrowArray children[]; /* and after them, a pointer to each */
};

static void release_array(struct ArrowArray *array)
{
    struct array_holdings *holdings = array->private_data;
    for (int64_t i = 0; i < array->n_children; i++)
        if (holdings->children[i].release)
            holdings->children[i].release(&holdings->children[i]);
    if (holdings->dictionary.release)
        holdings->dictionary.release(&holdings->dictionary);
    plan_release(holdings->plan);
    slab_release(holdings->slab);
    free(holdings);
    array->release = NULL;
}

static struct array_holdings *new_array(size_t rows, const struct chunk_column *column,
                                        int64_t buffers, size_t children, struct ArrowArray *out)
{
    struct array_holdings *holdings =
        calloc(1, sizeof *holdings + children * (sizeof *out + sizeof out));
    if (!holdings)
        return NULL;
    holdings->slab = slab_retain(column->slab);
    holdings->buffers[0] = column->validity;
    holdings->buffers[1] = column->values;
    holdings->buffers[2] = column->text;
    *out = (struct ArrowArray){
        .length = (int64_t)rows,
        .null_count = (int64_t)column->nulls,
        .n_buffers = buffers,
        .n_children = (int64_t)children,
        .buffers = holdings->buffers,
        .children = (void *)(holdings->children + children),
        .release = release_array,
        .private_data = holdings,
    };
    for (size_t i = 0; i < children; i++)
        out->children[i] = &holdings->children[i];
    return holdings;
}

static bool export_column(struct read_plan *plan, const struct table_chunk *chunk, size_t position,
                          struct ArrowArray *out)
{
    const struct plan_column *column = &plan->columns[position];
    struct array_holdings *holdings =
        new_array(chunk->rows, &chunk->columns[position], column->format == UTF8 ? 3 : 2, 0, out);
    const struct word_list *words = &chunk->columns[position].words;
    if (!holdings || !words->offsets)
        return holdings;
    const struct chunk_column texts = {words->slab, .values = words->offsets, .text = words->text};
    out->dictionary = &holdings->dictionary;
    if ((holdings = new_array(words->count, &texts, 3, 0, out->dictionary)))
        holdings->plan = plan_retain(plan);
    return holdings;
}

static bool export_chunk(struct read_plan *plan, const struct table_chunk *chunk,
                         struct ArrowArray *out)
{
    if (!new_array(chunk->rows, &(struct chunk_column){0}, 1, chunk->column_count, out))
        return false;
    for (size_t i = 0; i < chunk->column_count; i++)
        if (!export_column(plan, chunk, i, out->children[i])) {
            release_array(out);
            return false;
        }
    return true;
}

/* ---- The stream ---- */

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out)
{
    return export_schema(loader_plan(stream->private_data), out) ? 0 : ENOMEM;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    struct table_chunk *chunk;
    *out = (struct ArrowArray){0};
    tsb_status status = loader_next(stream->private_data, &chunk);
    if (chunk && !export_chunk(loader_plan(stream->private_data), chunk, out))
        status = TSB_ERR_MEMORY;
    chunk_free(chunk);
    return status == TSB_OK ? 0 : status == TSB_ERR_MEMORY ? ENOMEM : EIO;
}

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    const char *error = loader_error(stream->private_data);
    return *error ? error : "out of memory";
}

static void release_stream(struct ArrowArrayStream *stream)
{
    loader_free(stream->private_data);
    stream->release = NULL;
}

bool export_stream(struct read_plan *plan, struct ArrowArrayStream *out)
{
    struct chunk_loader *loader = loader_new(plan);
    if (loader)
        *out =
            (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, loader};
    return loader;
}
