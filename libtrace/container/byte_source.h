/* A reader's input, addressed by offset. A file that can seek gives any bytes. Anything else gives
 * each once and in order, except for a stretch that it was told to keep. */
#ifndef TSB_CONTAINER_BYTE_SOURCE_H
#define TSB_CONTAINER_BYTE_SOURCE_H

#include "container/bytes.h"

struct byte_source {
    FILE *file; /* or NULL, and these two */
    tsb_read_function *read;
    void *context;
    bool can_seek, is_on_disk;
    int64_t start;     /* where offset 0 lies in the file */
    uint64_t position; /* of the byte that the file or function will give next */

    struct bytes window; /* of a file on disk: the bytes around the latest small read */
    uint64_t window_start;

    /* The stretch that is kept: its beginning in memory, and the rest in a temporary file. */
    bool keeping;
    uint64_t kept_start, kept_end;
    struct bytes kept;
    int overflow; /* or -1 */

    /* The latest failure. */
    tsb_status status;
    char cause[160];
};

/* The file or context stays the caller's. Offset 0 is where the file stands now. */
void tsb_source_of_file(struct byte_source *source, FILE *file);
void tsb_source_of_function(struct byte_source *source, tsb_read_function *read, void *context);

/* As read(2), but never interrupted by a signal. A failure sets `status` and `cause`. */
ptrdiff_t tsb_source_read(struct byte_source *source, uint64_t offset, void *buffer, size_t size);

/* Of a source that can seek. False on failure. */
bool tsb_source_size(struct byte_source *source, uint64_t *size);

/* Of a source that cannot seek: keeps everything from `offset` on, until `keeping` is cleared, in
 * place of the stretch before. `at_hand` is what the caller has already read from there. False on
 * failure. */
bool tsb_source_keep(struct byte_source *source, uint64_t offset, struct cursor at_hand);

void tsb_source_free(struct byte_source *source);

#endif
