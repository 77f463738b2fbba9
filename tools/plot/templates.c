#include "plot/templates.h"

/* The assembler copies the file in, from the top of the source tree, and adds a NUL. */
#define EMBED(name)                                 \
    __asm__(".pushsection .rodata\n"                \
            ".globl " #name "_gp\n" #name "_gp:\n"  \
            ".incbin \"tools/plot/" #name ".gp\"\n" \
            ".byte 0\n"                             \
            ".popsection")

EMBED(style);
EMBED(grey);
EMBED(text);
EMBED(curves);
EMBED(stages);
EMBED(crowd);
EMBED(spectrum);
EMBED(totals);
EMBED(heat);
EMBED(shades);
EMBED(bars);
EMBED(time);
EMBED(map);
