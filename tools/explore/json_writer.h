/* Builds one JSON text, through yajl, in the forms that the page expects.
 *
 *     json_begin(&json);
 *     json_object(&json, NULL);
 *     json_count(&json, "visits", 12);
 *     json_end_object(&json);
 *     json_finish(&json);                  json.text then holds {"visits":12}
 *
 * Each call takes the member's name, or NULL within an array and at the top. Running out of memory
 * sticks, so only json_finish needs a check. */
#ifndef EXPLORE_JSON_WRITER_H
#define EXPLORE_JSON_WRITER_H

#include "base/buffer.h"

#include <tsb.h>

struct json {
    struct buffer text; /* the caller's to free */
    struct yajl_gen_t *generator;
};

/* Starts with an empty text. After true, call json_finish whatever else fails. */
MUST_CHECK bool json_begin(struct json *json);

/* Frees all but the text. False if memory ran out. */
MUST_CHECK bool json_finish(struct json *json);

void json_object(struct json *json, const char *name);
void json_end_object(struct json *json);
void json_array(struct json *json, const char *name);
void json_end_array(struct json *json);

void json_null(struct json *json, const char *name);
void json_bool(struct json *json, const char *name, bool value);

/* NULL is null. Bytes that are not UTF-8, as a file's name may have, are shown as escapes. */
void json_text(struct json *json, const char *name, const char *text);

/* The same for a text that is then freed. An empty one is null. */
void json_take_text(struct json *json, const char *name, struct buffer *text);

/* JavaScript would round a number beyond 2^53, so that becomes a string of digits. A count of
 * UINT64_MAX, such as TSB_NO_VISIT, is null. */
void json_integer(struct json *json, const char *name, int64_t value);
void json_count(struct json *json, const char *name, uint64_t value);

/* NaN is null, and the infinities are "Inf" and "-Inf". */
void json_real(struct json *json, const char *name, double value);

void json_value(struct json *json, const char *name, tsb_type type, tsb_value value);
void json_type(struct json *json, const char *name, tsb_type type);

/* A JSON text that was made earlier. */
void json_include(struct json *json, const char *name, const struct buffer *text);

/* An array, with `statement` writing its element `i`. */
#define JSON_ARRAY(json, name, count, statement) \
    do {                                         \
        json_array(json, name);                  \
        for (size_t i = 0; i < (count); i++)     \
            (statement);                         \
        json_end_array(json);                    \
    } while (0)

#endif
