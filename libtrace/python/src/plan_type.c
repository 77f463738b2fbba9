/* _core.Plan holds a read_plan, and gives its rows either to Arrow or, chunk by chunk, to Python.
 * It trusts _table.py, its only caller, for the meaning of its arguments. */
#include "extension.h"

#include "arrow_export.h"
#include "chunk_loader.h"

struct plan_object {
    PyObject ob_base;
    struct read_plan *plan;
};

/* ---- Making a plan ---- */

struct span {
    const char *bytes;
    Py_ssize_t size;
};

static void *keep(struct read_plan *plan, const void *bytes, size_t size)
{
    void *copy = plan_keep(plan, bytes, size);
    return copy ? copy : PyErr_NoMemory();
}

static void *keep_span(struct read_plan *plan, struct span span)
{
    return keep(plan, span.bytes, (size_t)span.size);
}

static bool take_input(struct read_plan *plan, PyObject *tuple, struct plan_input *input)
{
    struct span name, content, stamp;
    int is_path;
    if (!PyArg_ParseTuple(tuple, "(s#py#)y#", &name.bytes, &name.size, &is_path, &content.bytes,
                          &content.size, &stamp.bytes, &stamp.size) ||
        !(input->name = keep_span(plan, name)) || !(input->bytes = keep_span(plan, content)))
        return false;
    input->path = is_path ? input->bytes : NULL;
    input->size = (size_t)content.size;
    memcpy(&input->stamp, stamp.bytes, Py_MIN((size_t)stamp.size, sizeof input->stamp));
    return true;
}

static bool take_column(struct read_plan *plan, PyObject *tuple, struct plan_column *column)
{
    struct span name, offsets, words;
    int origin, format;
    if (!PyArg_ParseTuple(tuple, "s#iCy#y#", &name.bytes, &name.size, &origin, &format,
                          &offsets.bytes, &offsets.size, &words.bytes, &words.size) ||
        !(column->name = keep_span(plan, name)))
        return false;
    column->origin = (enum column_origin)origin;
    column->format = (enum value_format)format;
    if (!offsets.size)
        return true;
    column->words.count = (size_t)offsets.size / sizeof *column->words.offsets - 1;
    return (column->words.offsets = keep_span(plan, offsets)) &&
           (column->words.text = keep_span(plan, words));
}

static bool take_part(struct read_plan *plan, PyObject *tuple, struct plan_part *part)
{
    struct span sources, actions;
    int is_wanted, has_depths;
    if (!PyArg_ParseTuple(tuple, "ppiy#y#", &is_wanted, &has_depths, &part->label, &sources.bytes,
                          &sources.size, &actions.bytes, &actions.size) ||
        !(part->sources = keep_span(plan, sources)) || !(part->actions = keep_span(plan, actions)))
        return false;
    part->is_wanted = is_wanted;
    part->has_depths = has_depths;
    part->action_count = (size_t)actions.size / sizeof *part->actions;
    for (size_t i = 0; i < part->action_count && part->actions[i] == (int32_t)i; i++)
        part->unmoved_actions++;
    return true;
}

static bool take_plan(struct read_plan *plan, PyObject *arguments)
{
    PyObject *inputs, *columns, *parts;
    unsigned long long rows;
    int all_events;
    if (!PyArg_ParseTuple(arguments, "O!O!O!KpI", &PyList_Type, &inputs, &PyList_Type, &columns,
                          &PyList_Type, &parts, &rows, &all_events, &plan->threads))
        return false;
    plan->rows = rows;
    plan->all_events = all_events;
    plan->input_count = (size_t)PyList_GET_SIZE(inputs);
    plan->column_count = (size_t)PyList_GET_SIZE(columns);
    plan->part_count = (size_t)PyList_GET_SIZE(parts);
    bool ok = (plan->inputs = keep(plan, NULL, plan->input_count * sizeof *plan->inputs)) &&
              (plan->columns = keep(plan, NULL, plan->column_count * sizeof *plan->columns)) &&
              (plan->parts = keep(plan, NULL, plan->part_count * sizeof *plan->parts));
    for (Py_ssize_t i = 0; ok && i < PyList_GET_SIZE(inputs); i++)
        ok = take_input(plan, PyList_GET_ITEM(inputs, i), &plan->inputs[i]);
    for (Py_ssize_t i = 0; ok && i < PyList_GET_SIZE(columns); i++)
        ok = take_column(plan, PyList_GET_ITEM(columns, i), &plan->columns[i]);
    for (Py_ssize_t i = 0; ok && i < PyList_GET_SIZE(parts); i++)
        ok = take_part(plan, PyList_GET_ITEM(parts, i), &plan->parts[i]);
    return ok;
}

static PyObject *new_plan(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords))
{
    struct plan_object *self = (struct plan_object *)type->tp_alloc(type, 0);
    if (self && !(self->plan = plan_new()))
        PyErr_NoMemory();
    if (self && !(self->plan && take_plan(self->plan, arguments)))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static void free_plan(PyObject *self)
{
    plan_release(((struct plan_object *)self)->plan);
    Py_TYPE(self)->tp_free(self);
}

/* ---- Arrow's capsules. A consumer moves the struct out, and leaves it marked as released. ---- */

#define SCHEMA_CAPSULE "arrow_schema"
#define STREAM_CAPSULE "arrow_array_stream"

static void free_schema_capsule(PyObject *capsule)
{
    struct ArrowSchema *schema = PyCapsule_GetPointer(capsule, SCHEMA_CAPSULE);
    if (schema->release)
        schema->release(schema);
    free(schema);
}

static void free_stream_capsule(PyObject *capsule)
{
    struct ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, STREAM_CAPSULE);
    if (stream->release)
        stream->release(stream);
    free(stream);
}

static PyObject *new_capsule(size_t size, const char *name, PyCapsule_Destructor destructor)
{
    void *memory = calloc(1, size);
    PyObject *capsule = memory ? PyCapsule_New(memory, name, destructor) : PyErr_NoMemory();
    if (!capsule)
        free(memory);
    return capsule;
}

static PyObject *schema_capsule(struct plan_object *self, PyObject *Py_UNUSED(nothing))
{
    PyObject *capsule =
        new_capsule(sizeof(struct ArrowSchema), SCHEMA_CAPSULE, free_schema_capsule);
    if (!capsule || export_schema(self->plan, PyCapsule_GetPointer(capsule, SCHEMA_CAPSULE)))
        return capsule;
    Py_DECREF(capsule);
    return PyErr_NoMemory();
}

static PyObject *stream_capsule(struct plan_object *self, PyObject *Py_UNUSED(nothing))
{
    PyObject *capsule =
        new_capsule(sizeof(struct ArrowArrayStream), STREAM_CAPSULE, free_stream_capsule);
    if (!capsule || export_stream(self->plan, PyCapsule_GetPointer(capsule, STREAM_CAPSULE)))
        return capsule;
    Py_DECREF(capsule);
    return PyErr_NoMemory();
}

/* ---- Chunks for Python ---- */

struct chunks_object {
    PyObject ob_base;
    struct chunk_loader *loader;
    size_t words_given[FROM_PART]; /* by the origin of their column */
};

static PyObject *texts_of(const struct chunk_column *column, size_t rows)
{
    const int32_t *offsets = column->values;
    PyObject *list = PyList_New((Py_ssize_t)rows);
    for (size_t i = 0; list && i < rows; i++) {
        PyObject *text = column->validity && !(column->validity[i / 8] >> i % 8 & 1)
                             ? Py_BuildValue("")
                             : PyUnicode_DecodeUTF8(column->text + offsets[i],
                                                    offsets[i + 1] - offsets[i], NULL);
        if (text)
            PyList_SET_ITEM(list, (Py_ssize_t)i, text);
        else
            Py_CLEAR(list);
    }
    return list;
}

/* The words that the dictionary has gained since it had `known`. */
static PyObject *new_words(const struct word_list *words, size_t *known)
{
    const struct chunk_column texts = {.values = words->offsets + *known, .text = words->text};
    const size_t count = words->count - *known;
    *known = words->count;
    return texts_of(&texts, count);
}

static PyObject *column_of(struct chunks_object *self, const struct table_chunk *chunk,
                           size_t position)
{
    const struct plan_column *planned = &loader_plan(self->loader)->columns[position];
    const struct chunk_column *column = &chunk->columns[position];
    const size_t rows = chunk->rows;
    if (planned->format == UTF8)
        return Py_BuildValue("NO[]", texts_of(column, rows), Py_None);
    return Py_BuildValue("y#y#N", column->values, (Py_ssize_t)(rows * value_width(planned->format)),
                         column->validity, (Py_ssize_t)((rows + 7) / 8),
                         planned->words.offsets
                             ? new_words(&column->words, &self->words_given[planned->origin])
                             : PyList_New(0));
}

static PyObject *next_chunk(PyObject *self)
{
    struct chunk_loader *loader = ((struct chunks_object *)self)->loader;
    struct table_chunk *chunk;
    PyThreadState *thread = PyEval_SaveThread();
    tsb_status status = loader_next(loader, &chunk);
    PyEval_RestoreThread(thread);
    if (!chunk)
        return status == TSB_OK ? NULL : raise_failure(status, NULL, loader_error(loader));
    PyObject *columns = PyList_New((Py_ssize_t)chunk->column_count);
    for (size_t i = 0; columns && i < chunk->column_count; i++) {
        PyObject *column = column_of((struct chunks_object *)self, chunk, i);
        if (column)
            PyList_SET_ITEM(columns, (Py_ssize_t)i, column);
        else
            Py_CLEAR(columns);
    }
    Py_ssize_t rows = (Py_ssize_t)chunk->rows;
    chunk_free(chunk);
    return Py_BuildValue("nN", rows, columns);
}

static void free_chunks(PyObject *self)
{
    loader_free(((struct chunks_object *)self)->loader);
    Py_TYPE(self)->tp_free(self);
}

PyTypeObject chunks_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "tsb._core.Chunks",
    .tp_basicsize = sizeof(struct chunks_object),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_dealloc = free_chunks,
    .tp_iter = PyObject_SelfIter,
    .tp_iternext = next_chunk,
};

static PyObject *new_chunks(struct plan_object *self, PyObject *Py_UNUSED(nothing))
{
    struct chunks_object *chunks = (void *)chunks_type.tp_alloc(&chunks_type, 0);
    if (!chunks || (chunks->loader = loader_new(self->plan)))
        return (PyObject *)chunks;
    Py_DECREF(chunks);
    return PyErr_NoMemory();
}

static PyMethodDef plan_methods[] = {
    {"schema", METHOD(schema_capsule), METH_NOARGS, NULL},
    {"stream", METHOD(stream_capsule), METH_NOARGS, NULL},
    {"chunks", METHOD(new_chunks), METH_NOARGS, NULL},
    {0},
};

PyTypeObject plan_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "tsb._core.Plan",
    .tp_basicsize = sizeof(struct plan_object),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = new_plan,
    .tp_dealloc = free_plan,
    .tp_methods = plan_methods,
};
