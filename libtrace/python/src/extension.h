/* What the files of the extension tsb._core share. Include it first, as Python.h requires.
 *
 * The package's Python files give the public interface; _core.pyi describes what they get from
 * here. A function that fails sets an exception and returns NULL or false. */
#ifndef PYTHON_EXTENSION_H
#define PYTHON_EXTENSION_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <tsb.h>

/* For a table of methods, whose entries all have one type. */
#define METHOD(function) ((PyCFunction)(void (*)(void))(function))

extern PyTypeObject plan_type, chunks_type, recorder_type, node_type;

/* Raises tsb.Error, or MemoryError, and returns NULL. `subject` comes first unless it is NULL. */
PyObject *raise_failure(tsb_status status, const char *subject, const char *cause);

/* A str in which bytes that are not UTF-8 are spelled \xNN. */
PyObject *decode_text(const char *text);

/* _core.survey */
PyObject *survey_input(PyObject *module, PyObject *arguments);

#endif
