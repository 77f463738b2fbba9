#include "plot/gif.h"

#include "base/memory.h"
#include "figure/frames.h"

#include <gif_lib.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { RGB_COLOURS = 1 << 24, WHITE = RGB_COLOURS - 1, MOST_SIDE = 65535, LAST_DELAY = 250 };
enum { PALETTE_SIZE = 256, UNCHANGED = PALETTE_SIZE - 1 }; /* the last entry is transparent */
enum { PNG_SIGNATURE = 8, CHUNK_FRAME = 12 };

struct colour {
    uint32_t rgb;
    uint32_t distance; /* squared, to the nearest entry of the palette so far */
    uint8_t entry;     /* that one */
    uint64_t uses;
};

struct rectangle {
    size_t left, top, right, bottom;
};

struct joiner {
    struct png_file {
        const char *bytes;
        size_t size;
    } * images;
    size_t count, capacity;
    size_t width, height;
    uint8_t *pixels;        /* of one frame: red, green and blue */
    uint8_t *shown, *drawn; /* the frame before and this one, as entries of the palette */
    uint32_t *numbers;      /* by RGB value: its place in `colours`, from 1 */
    struct colour *colours;
    size_t colour_count, colour_capacity;
    GifColorType palette[PALETTE_SIZE];
};

bool check_gif_size(size_t frames, double width, double height)
{
    if (fmax(width, height) <= MOST_SIDE && (double)frames * width * height <= MOST_GIF_PIXELS)
        return true;
    return fail("%zu frames of %.0fx%.0f are past the limit of %.0f million pixels; lower --frames "
                "or --size",
                frames, width, height, MOST_GIF_PIXELS / 1e6);
}

/* ---- Reading the images ---- */

/* Up to the end of its IEND chunk, or 0 if there is none. */
static size_t png_size(const char *bytes, size_t most)
{
    for (size_t at = PNG_SIGNATURE; at + CHUNK_FRAME <= most;) {
        if (memcmp(bytes + at + 4, "IEND", 4) == 0)
            return at + CHUNK_FRAME;
        at += CHUNK_FRAME + (size_t)png_get_uint_32((png_const_bytep)bytes + at);
    }
    return 0;
}

static bool open_image(struct png_file file, png_image *image)
{
    *image = (png_image){.version = PNG_IMAGE_VERSION};
    return png_image_begin_read_from_memory(image, file.bytes, file.size) ||
           fail("a frame is no PNG image: %s", image->message);
}

static bool find_images(struct joiner *joiner, const struct buffer *images)
{
    for (size_t at = 0; at < images->size;) {
        struct png_file file = {images->bytes + at,
                                png_size(images->bytes + at, images->size - at)};
        png_image image;
        if (!RESERVE(joiner->images, joiner->capacity, joiner->count + 1) ||
            !open_image(file, &image))
            return false;
        joiner->width = image.width > joiner->width ? image.width : joiner->width;
        joiner->height = image.height > joiner->height ? image.height : joiner->height;
        png_image_free(&image);
        joiner->images[joiner->count++] = file;
        at += file.size;
    }
    return check_gif_size(joiner->count, (double)joiner->width, (double)joiner->height);
}

/* Whatever is transparent or uncovered stays white. */
static bool read_frame(struct joiner *joiner, size_t frame)
{
    png_image image;
    if (!open_image(joiner->images[frame], &image))
        return false;
    image.format = PNG_FORMAT_RGB;
    memset(joiner->pixels, 0xff, 3 * joiner->width * joiner->height);
    return png_image_finish_read(&image, NULL,
                                 joiner->pixels + 3 * ((joiner->width - image.width) / 2),
                                 (png_int_32)(3 * joiner->width), NULL) ||
           fail("a frame is no PNG image: %s", image.message);
}

static uint32_t rgb_at(const struct joiner *joiner, size_t pixel)
{
    const uint8_t *bytes = joiner->pixels + 3 * pixel;
    return (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
}

/* ---- The palette ---- */

static bool count_colours(struct joiner *joiner)
{
    for (size_t i = 0; i < joiner->width * joiner->height; i++) {
        uint32_t rgb = rgb_at(joiner, i), *number = &joiner->numbers[rgb];
        if (!*number) {
            if (!RESERVE(joiner->colours, joiner->colour_capacity, joiner->colour_count + 1))
                return false;
            joiner->colours[joiner->colour_count++] = (struct colour){rgb, .distance = UINT32_MAX};
            *number = (uint32_t)joiner->colour_count;
        }
        joiner->colours[*number - 1].uses++;
    }
    return true;
}

static GifColorType split_colour(uint32_t rgb)
{
    return (GifColorType){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb};
}

static uint32_t distance_between(GifColorType one, GifColorType other)
{
    int red = one.Red - other.Red, green = one.Green - other.Green, blue = one.Blue - other.Blue;
    return (uint32_t)(red * red + green * green + blue * blue);
}

/* Each entry is the colour that the earlier ones serve worst, counting its uses. So a figure's
 * flat colours are kept exactly, and only the soft edges of lines and letters are rounded. */
static void choose_palette(struct joiner *joiner)
{
    uint32_t next = WHITE;
    for (unsigned entry = 0; entry < UNCHANGED; entry++) {
        GifColorType added = joiner->palette[entry] = split_colour(next);
        uint64_t worst = 0;
        for (struct colour *at = joiner->colours; at < joiner->colours + joiner->colour_count;
             at++) {
            uint32_t distance = distance_between(added, split_colour(at->rgb));
            if (distance < at->distance) {
                at->distance = distance;
                at->entry = (uint8_t)entry;
            }
            if (at->uses * at->distance > worst) {
                worst = at->uses * at->distance;
                next = at->rgb;
            }
        }
    }
}

/* ---- Writing ---- */

static int append_to_buffer(GifFileType *file, const GifByteType *bytes, int size)
{
    buffer_append(file->UserData, bytes, (size_t)size);
    return size;
}

/* Sets `drawn` to what the frame changes, and returns the rectangle around that. */
static struct rectangle find_changes(struct joiner *joiner)
{
    struct rectangle changed = {joiner->width, joiner->height, 0, 0};
    for (size_t y = 0, i = 0; y < joiner->height; y++)
        for (size_t x = 0; x < joiner->width; x++, i++) {
            uint8_t entry = joiner->colours[joiner->numbers[rgb_at(joiner, i)] - 1].entry;
            joiner->drawn[i] = entry == joiner->shown[i] ? UNCHANGED : entry;
            if (entry == joiner->shown[i])
                continue;
            joiner->shown[i] = entry;
            changed.left = x < changed.left ? x : changed.left;
            changed.right = x >= changed.right ? x + 1 : changed.right;
            changed.top = y < changed.top ? y : changed.top;
            changed.bottom = y + 1;
        }
    return changed.bottom ? changed : (struct rectangle){0, 0, 1, 1};
}

static bool put_frame(struct joiner *joiner, GifFileType *file, bool is_first, int delay)
{
    struct rectangle box = find_changes(joiner);
    int width = (int)(box.right - box.left);
    GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
                                    .DelayTime = delay,
                                    .TransparentColor =
                                        is_first ? NO_TRANSPARENT_COLOR : UNCHANGED};
    GifByteType extension[4];
    bool done = EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE,
                                 (int)EGifGCBToExtension(&control, extension), extension) &&
                EGifPutImageDesc(file, (int)box.left, (int)box.top, width,
                                 (int)(box.bottom - box.top), false, NULL);
    for (size_t y = box.top; done && y < box.bottom; y++)
        done = EGifPutLine(file, joiner->drawn + y * joiner->width + box.left, width);
    return done;
}

/* This extension, with a count of 0, makes viewers repeat the animation for ever. */
static bool put_loop(GifFileType *file)
{
    static const char NAME[] = "NETSCAPE2.0", COUNT[] = {1, 0, 0};
    return EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(file, sizeof NAME - 1, NAME) &&
           EGifPutExtensionBlock(file, sizeof COUNT, COUNT) && EGifPutExtensionTrailer(file);
}

static bool put_frames(struct joiner *joiner, double seconds, struct buffer *gif)
{
    int error = 0;
    GifFileType *file = EGifOpen(gif, append_to_buffer, &error);
    if (!file)
        return fail("cannot write the GIF: %s", GifErrorString(error));
    ColorMapObject palette = {PALETTE_SIZE, .BitsPerPixel = 8, .Colors = joiner->palette};
    EGifSetGifVersion(file, true);
    memset(joiner->shown, UNCHANGED, joiner->width * joiner->height);
    bool done = EGifPutScreenDesc(file, (int)joiner->width, (int)joiner->height, 8, 0, &palette) &&
                (joiner->count == 1 || put_loop(file));
    for (size_t i = 0; done && i < joiner->count; i++) {
        bool lingers = i + 1 == joiner->count && seconds == 0;
        done = read_frame(joiner, i) &&
               put_frame(joiner, file, i == 0,
                         lingers ? LAST_DELAY : frame_delay(seconds, joiner->count));
    }
    if (!done)
        record_failure("cannot write the GIF: %s", GifErrorString(file->Error));
    EGifCloseFile(file, &error);
    return done && !gif->failed;
}

bool join_as_gif(const struct buffer *images, double seconds, struct buffer *gif)
{
    struct joiner joiner = {0};
    bool done = find_images(&joiner, images) &&
                (joiner.pixels = allocate(joiner.width * joiner.height, 3)) &&
                (joiner.shown = allocate(joiner.width, joiner.height)) &&
                (joiner.drawn = allocate(joiner.width, joiner.height)) &&
                (joiner.numbers = allocate(RGB_COLOURS, sizeof *joiner.numbers));
    for (size_t i = 0; done && i < joiner.count; i++)
        done = read_frame(&joiner, i) && count_colours(&joiner);
    if (done)
        choose_palette(&joiner);
    done = done && put_frames(&joiner, seconds, gif);
    free(joiner.images);
    free(joiner.pixels);
    free(joiner.shown);
    free(joiner.drawn);
    free(joiner.numbers);
    free(joiner.colours);
    return done;
}
