/* The last step of writing: frames each record, indexes the blocks, ends the stream, and hands the
 * bytes on. The output of a branch instead gathers its records into parts. */
#ifndef TSB_WRITING_STREAM_OUTPUT_H
#define TSB_WRITING_STREAM_OUTPUT_H

#include "codec/block_header.h"
#include "container/stream_end.h"

#include <sys/types.h>

struct outgoing_record {
    uint8_t type;
    const void *payload;
    size_t size;
    struct block_bounds bounds; /* of a block of events */
};

/* Start from {0}, then call one of the first three functions. */
struct stream_output {
    tsb_write_function *write;
    void *destination;
    FILE *file; /* if that is the destination */
    bool is_branch;
    pid_t process; /* that began the stream, or 0 */

    tsb_status status; /* after a failure, nothing more is written */
    int error_number;
    uint8_t pending[8 << 10]; /* small records, until there are enough for a write */
    size_t pending_size;
    struct stream_end end; /* as it would be if the stream ended here */
    uint32_t owner;
    struct bytes part, index_page, scratch;
};

void tsb_output_to_file(struct stream_output *output, FILE *file);
void tsb_output_to_function(struct stream_output *output, tsb_write_function *write,
                            void *destination);
void tsb_output_to_parts(struct stream_output *output, tsb_part_function *deliver, void *context);

void tsb_output_record(struct stream_output *output, const struct outgoing_record *record);

/* The next record of a part, as tsb_output_record was given it. */
bool tsb_get_part_record(struct cursor *part, struct outgoing_record *record);

/* Writes what is left of the index, and the end record. */
void tsb_output_end(struct stream_output *output);

/* Writes the abort record and flushes, even after a lack of memory. */
void tsb_output_abort(struct stream_output *output, const char *message);

void tsb_output_flush(struct stream_output *output);

/* Keeps the first failure, with errno. */
void tsb_output_fail(struct stream_output *output, tsb_status status);

/* The first process to ask owns the output. In any other it fails, with TSB_ERR_USAGE. */
bool tsb_output_is_ours(struct stream_output *output);

void tsb_output_free(struct stream_output *output);

/* Like write(2), but goes on until all is written. False, with errno set, on failure. */
bool tsb_write_fully(int descriptor, const void *bytes, size_t size);

#endif
