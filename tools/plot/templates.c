/* The .gp files of this folder, which every figure shares, built into the program. */
#include "plot/page.h"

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
EMBED(shades);
EMBED(places);
EMBED(graph);
