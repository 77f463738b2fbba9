/* Memory for yajl, which never checks an allocation. When one fails, control jumps to
 * `exhausted`; the blocks are listed here, so that they can be freed without the parser. */
#ifndef IMPORT_JSON_MEMORY_H
#define IMPORT_JSON_MEMORY_H

#include <setjmp.h>
#include <yajl/yajl_common.h>

/* Start from {0}. A parser holds fewer than ten blocks. */
struct json_memory {
    jmp_buf exhausted;
    void *blocks[32];
};

yajl_alloc_funcs json_memory_functions(struct json_memory *memory);
void json_memory_free(struct json_memory *memory);

#endif
