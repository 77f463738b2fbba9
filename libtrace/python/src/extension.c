#include "extension.h"

static PyObject *error_type;

PyObject *decode_text(const char *text)
{
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "backslashreplace");
}

PyObject *raise_failure(tsb_status status, const char *subject, const char *cause)
{
    if (status == TSB_ERR_MEMORY)
        return PyErr_NoMemory();
    return PyErr_Format(error_type, "%s%s%s", subject ? subject : "", subject ? ": " : "", cause);
}

static PyMethodDef functions[] = {{"survey", survey_input, METH_VARARGS, NULL}, {0}};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "tsb._core", .m_size = -1,
                                        .m_methods = functions};

/* Takes the reference to `value`, which may be NULL after a failure. */
static bool add_object(PyObject *module, const char *name, PyObject *value)
{
    bool ok = value && PyObject_SetAttrString(module, name, value) == 0;
    Py_XDECREF(value);
    return ok;
}

static PyObject *outcome_names(void)
{
    PyObject *names = PyTuple_New(TSB_OUTCOME_COUNT);
    for (tsb_outcome outcome = 0; names && outcome < TSB_OUTCOME_COUNT; outcome++) {
        PyObject *name = PyUnicode_InternFromString(tsb_outcome_name(outcome));
        if (name)
            PyTuple_SET_ITEM(names, outcome, name);
        else
            Py_CLEAR(names);
    }
    return names;
}

PyMODINIT_FUNC PyInit__core(void);
PyMODINIT_FUNC PyInit__core(void)
{
    PyObject *module = PyModule_Create(&definition);
    if (module && !error_type)
        error_type = PyErr_NewExceptionWithDoc(
            "tsb.Error", "A trace is damaged, or could not be read or written.", NULL, NULL);
    if (!module || !error_type || PyObject_SetAttrString(module, "Error", error_type) < 0 ||
        !add_object(module, "OUTCOMES", outcome_names()) ||
        PyModule_AddStringConstant(module, "VERSION", tsb_version()) < 0 ||
        PyModule_AddType(module, &plan_type) < 0 || PyModule_AddType(module, &recorder_type) < 0 ||
        PyModule_AddType(module, &node_type) < 0 || PyType_Ready(&chunks_type) < 0)
        Py_CLEAR(module);
    return module;
}
