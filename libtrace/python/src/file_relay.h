/* Carries a trace from the recorder's thread to a Python file. That thread must never wait for the
 * GIL, since a caller that holds the GIL may be waiting for it. So it leaves the bytes here, and
 * the search's next call writes them. */
#ifndef PYTHON_FILE_RELAY_H
#define PYTHON_FILE_RELAY_H

#include "extension.h"

#include <pthread.h>
#include <stdatomic.h>

struct file_relay {
    PyObject *write; /* takes all of some bytes; NULL if the recorder has a file of its own */
    atomic_bool has_bytes, has_failed;
    pthread_mutex_t mutex; /* over the rest */
    char *bytes;
    size_t size;
};

/* The recorder's side. Its destination is a relay. */
tsb_write_function relay_bytes;

/* Python's side: writes what is waiting. After a failure, the relay takes no more. */
bool deliver_bytes(struct file_relay *relay);

#endif
