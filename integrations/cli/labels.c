#include "labels.h"

#include <stb_easy_font.h>

#include <string.h>

#define MAX_LETTERS 512

static void fill_rectangle(area place, uint32_t left, uint32_t top, uint32_t right, uint32_t bottom,
                           mrw_rgb color)
{
    const uint8_t pixel[4] = {color.r, color.g, color.b, 255};
    for (size_t y = top; y < bottom && y < place.height; y++) {
        uint8_t *row =
            place.image->pixels + ((place.top + y) * place.image->width + place.left) * 4;
        for (size_t x = left; x < right && x < place.width; x++)
            memcpy(row + x * 4, pixel, 4);
    }
}

void fill_area(area place, mrw_rgb color)
{
    fill_rectangle(place, 0, 0, place.width, place.height, color);
}

/* Returns how many letters it kept. */
static size_t spell(char letters[MAX_LETTERS], const char *text, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length && count + 1 < MAX_LETTERS; i++) {
        unsigned char byte = (unsigned char)text[i];
        bool continues = i > 0 && (byte & 0xC0) == 0x80 && (unsigned char)text[i - 1] >= 0x80;
        if (!continues)
            letters[count++] = (char)(byte >= ' ' && byte <= '~' ? byte : '?');
    }
    letters[count] = '\0';
    return count;
}

static uint32_t measure(area place, const char *letters, size_t count)
{
    uint32_t width = 0;
    for (size_t i = 0; i < count; i++)
        width += (uint32_t)stb_easy_font_width((char[]){letters[i], '\0'});
    return width * place.zoom;
}

static void write_line(area place, uint32_t line, mrw_rgb color, const char *letters, size_t count)
{
    uint32_t width = measure(place, letters, count), zoom = place.zoom;
    uint32_t x = width < place.width ? (place.width - width) / 2 : 0;
    uint32_t y = (line * LINE_HEIGHT + 2) * zoom;
    for (size_t i = 0; i < count; x += measure(place, letters + i++, 1)) {
        /* The font's strokes are rectangles, given clockwise from the top left. */
        struct {
            float x, y, z;
            uint8_t color[4];
        } strokes[32][4];
        int stroke_count =
            stb_easy_font_print(0, 0, (char[]){letters[i], '\0'}, NULL, strokes, sizeof strokes);
        for (int j = 0; j < stroke_count; j++)
            fill_rectangle(
                place, x + (uint32_t)strokes[j][0].x * zoom, y + (uint32_t)strokes[j][0].y * zoom,
                x + (uint32_t)strokes[j][2].x * zoom, y + (uint32_t)strokes[j][2].y * zoom, color);
    }
}

void write_label(area place, mrw_rgb color, const char *text, size_t length)
{
    char letters[MAX_LETTERS];
    size_t unread = length < MAX_LETTERS ? 0 : length - MAX_LETTERS + 1;
    size_t count = spell(letters, text + unread, length - unread), start = 0;
    while (count - start > 4 && measure(place, letters + start, count - start) + 4 > place.width)
        memset(letters + ++start, '.', 3);
    write_line(place, 0, color, letters + start, count - start);
}

void write_paragraph(area place, mrw_rgb color, const char *text)
{
    char letters[MAX_LETTERS];
    size_t left = spell(letters, text, strlen(text));
    const char *start = letters;
    for (uint32_t line = 0; left > 0; line++) {
        size_t fitting = 1, words = 0;
        while (fitting < left && measure(place, start, fitting + 1) + 8 <= place.width) {
            fitting++;
            words = start[fitting - 1] == ' ' ? fitting : words;
        }
        size_t count = fitting < left && words ? words : fitting;
        write_line(place, line, color, start, count);
        start += count;
        left -= count;
    }
}
