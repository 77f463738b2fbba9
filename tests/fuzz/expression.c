/* Any text as a list of expressions. A column's name chooses its type, and its values are extreme.
 */
#include "table/expression.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 5 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void evaluate(struct expression *expression)
{
    static const int64_t integers[ROWS] = {0, -1, 2, INT64_MIN, INT64_MAX};
    static const bool missing[ROWS] = {false, false, true};
    static const double reals[ROWS] = {0.5, NAN, -0.0, INFINITY, -0x1p63};
    static const char *const texts[ROWS] = {"", NULL, "a", "b", "a"};
    static const tsb_vector vectors[] = {{TSB_INTEGER, .integers = integers, .missing = missing},
                                         {TSB_REAL, .reals = reals},
                                         {TSB_TEXT, .texts = texts}};
    for (size_t i = 0; i < expression->column_count; i++)
        expression->columns[i].values = vectors[(unsigned char)*expression->columns[i].name % 3];
    const tsb_vector *result =
        expression_check(expression) ? expression_evaluate(expression, ROWS) : NULL;
    uint32_t rows[ROWS];
    if (result && (result->type != expression->type ||
                   (result->type != TSB_TEXT && true_rows(result, ROWS, rows) > ROWS)))
        abort();
    if (!result && !strstr(failure_text(), "at character"))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    for (const char *list = text; list && !has_failed();) {
        struct expression expression = {0};
        if (expression_parse_next(&expression, &list))
            evaluate(&expression);
        else if (!has_failed())
            abort();
        expression_free(&expression);
    }
    clear_failure();
    free(text);
    return 0;
}
