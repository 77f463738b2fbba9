#include "file_relay.h"

bool relay_bytes(void *destination, const void *bytes, size_t size)
{
    struct file_relay *relay = destination;
    pthread_mutex_lock(&relay->mutex);
    char *grown = relay->has_failed ? NULL : realloc(relay->bytes, relay->size + size + 1);
    if (grown) {
        memcpy(grown + relay->size, bytes, size);
        relay->bytes = grown;
        relay->size += size;
        relay->has_bytes = true;
    }
    pthread_mutex_unlock(&relay->mutex);
    if (!grown)
        errno = relay->has_failed ? EIO : ENOMEM;
    return grown;
}

bool deliver_bytes(struct file_relay *relay)
{
    pthread_mutex_lock(&relay->mutex);
    char *bytes = relay->bytes;
    const Py_ssize_t size = (Py_ssize_t)relay->size;
    relay->bytes = NULL;
    relay->size = 0;
    relay->has_bytes = false;
    pthread_mutex_unlock(&relay->mutex);
    PyObject *result = PyObject_CallFunction(relay->write, "y#", bytes, size);
    free(bytes);
    if (!result)
        relay->has_failed = true;
    Py_XDECREF(result);
    return !relay->has_failed;
}
