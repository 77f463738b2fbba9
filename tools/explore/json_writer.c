#include "explore/json_writer.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>
#include <yajl/yajl_gen.h>

#define LARGEST_EXACT (INT64_C(1) << 53)

static void take_text(void *buffer, const char *text, size_t size)
{
    buffer_append(buffer, text, size);
}

bool json_begin(struct json *json)
{
    *json = (struct json){.generator = yajl_gen_alloc(NULL)};
    if (!json->generator)
        return fail("out of memory");
    yajl_gen_config(json->generator, yajl_gen_print_callback, take_text, &json->text);
    yajl_gen_config(json->generator, yajl_gen_validate_utf8, 1);
    return true;
}

bool json_finish(struct json *json)
{
    yajl_gen_free(json->generator);
    json->generator = NULL;
    return !json->text.failed;
}

static void put_string(struct json *json, const char *text, size_t size)
{
    if (yajl_gen_string(json->generator, (const unsigned char *)text, size) !=
        yajl_gen_invalid_string)
        return;
    struct buffer shown = {0};
    buffer_append_visible(&shown, text);
    yajl_gen_string(json->generator, (const unsigned char *)shown.bytes, shown.size);
    json->text.failed |= shown.failed;
    buffer_free(&shown);
}

/* Writes the name, if there is one, and returns what takes the value. */
static yajl_gen member(struct json *json, const char *name)
{
    if (name)
        put_string(json, name, strlen(name));
    return json->generator;
}

void json_object(struct json *json, const char *name)
{
    yajl_gen_map_open(member(json, name));
}

void json_end_object(struct json *json)
{
    yajl_gen_map_close(json->generator);
}

void json_array(struct json *json, const char *name)
{
    yajl_gen_array_open(member(json, name));
}

void json_end_array(struct json *json)
{
    yajl_gen_array_close(json->generator);
}

void json_null(struct json *json, const char *name)
{
    yajl_gen_null(member(json, name));
}

void json_bool(struct json *json, const char *name, bool value)
{
    yajl_gen_bool(member(json, name), value);
}

void json_text(struct json *json, const char *name, const char *text)
{
    yajl_gen generator = member(json, name);
    if (text)
        put_string(json, text, strlen(text));
    else
        yajl_gen_null(generator);
}

void json_take_text(struct json *json, const char *name, struct buffer *text)
{
    json_text(json, name, text->size ? buffer_text(text) : NULL);
    json->text.failed |= text->failed;
    buffer_free(text);
}

static void put_digits(struct json *json, const char *name, const char *digits, const char *end,
                       bool as_string)
{
    yajl_gen generator = member(json, name);
    if (as_string)
        yajl_gen_string(generator, (const unsigned char *)digits, (size_t)(end - digits));
    else
        yajl_gen_number(generator, digits, (size_t)(end - digits));
}

void json_integer(struct json *json, const char *name, int64_t value)
{
    char digits[NUMBER_ROOM];
    put_digits(json, name, digits, put_integer(digits, value),
               value > LARGEST_EXACT || value < -LARGEST_EXACT);
}

void json_count(struct json *json, const char *name, uint64_t value)
{
    char digits[NUMBER_ROOM];
    if (value == UINT64_MAX)
        json_null(json, name);
    else
        put_digits(json, name, digits, put_unsigned(digits, value), value > LARGEST_EXACT);
}

void json_real(struct json *json, const char *name, double value)
{
    char digits[NUMBER_ROOM];
    if (isnan(value))
        json_null(json, name);
    else
        put_digits(json, name, digits, put_real(digits, value), isinf(value));
}

void json_value(struct json *json, const char *name, tsb_type type, tsb_value value)
{
    if (value.missing)
        json_null(json, name);
    else if (type == TSB_INTEGER)
        json_integer(json, name, value.integer);
    else if (type == TSB_REAL)
        json_real(json, name, value.real);
    else
        json_text(json, name, value.text);
}

void json_include(struct json *json, const char *name, const struct buffer *text)
{
    /* yajl copies a number's text as it is. */
    yajl_gen_number(member(json, name), text->bytes, text->size);
    json->text.failed |= text->failed;
}

void json_type(struct json *json, const char *name, tsb_type type)
{
    json_text(json, name, type == TSB_INTEGER ? "integer" : type == TSB_REAL ? "real" : "text");
}
