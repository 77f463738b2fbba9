#include "import/ids.h"

#include <math.h>
#include <string.h>

static const char digits[] = "0123456789";

/* An exponent must have its plus sign, or hexadecimal ids such as 12e4 would pass. */
static bool is_spelled_as_real(const char *id)
{
    const char *at = id + (*id == '-'), *end = at + strspn(at, digits);
    if (end == at || !*end || (*at == '0' && end > at + 1))
        return false;
    if (*end == '.' || *end == ',')
        end += 1 + strspn(end + 1, digits);
    return !*end || ((*end == 'e' || *end == 'E') && end[1] == '+');
}

const char *id_as_whole(const char *id, char room[NUMBER_ROOM])
{
    if (!is_spelled_as_real(id) || strlen(id) >= NUMBER_ROOM)
        return id;
    double value;
    if (!parse_real_either_mark(id, &value) || value != floor(value) || fabs(value) > 0x1p53)
        return id;
    *put_integer(room, (int64_t)value) = '\0';
    return room;
}

bool id_was_rounded(const char *id)
{
    const char *exponent = strstr(id, "E+");
    uint64_t power;
    return exponent && is_spelled_as_real(id) && parse_unsigned(exponent + 2, &power) &&
           power >= 11 && power + strlen("1.") > (uint64_t)(exponent - id);
}
