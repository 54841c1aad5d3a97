/* The lists of replacement skins beside a model, and a stub's BMP, through to drawing. */
#include "fuzz.h"

static void write_seeds(void)
{
    /* Two pixels: of a palette with two colours, and in true colour. */
    static const uint8_t indexed[66] = {'B',      'M',      [10] = 62, [14] = 40,  [18] = 2,
                                        [22] = 1, [26] = 1, [28] = 8,  [54] = 255, [62] = 1};
    static const uint8_t true_color[62] = {
        'B', 'M', [10] = 54, [14] = 40, [18] = 2, [22] = 1, [26] = 1, [28] = 24, [54] = 255};
    FUZZ_SEED(fuzz_text("{\n\"classname\" \"studio_texture\"\n\"basetexture\" \"*\"\n"
                        "\"replacetexture\" \"models\\texture\\@coat.bmp\"\n"
                        "\"replacescale\" \"0.5 -2\"\n}\n{ classname studio_efx flags X }"),
              fuzz_text("Read me."), {.data = indexed, .size = sizeof indexed});
    FUZZ_SEED(fuzz_text(""),
              fuzz_text("\xEF\xBB\xBF// skins\r\ntextures\r\n{\r\n skin.bmp { diffuse lost }\r\n"
                        " \"other\" { diffuse \"../a.tga\" }\r\n}"),
              {.data = true_color, .size = sizeof true_color});
}

static void run(test_host *host)
{
    static const sample_texture textures[] = {{.name = "skin.bmp"}, {.name = "@coat.bmp"}};
    sample_model model = {.name = "a.mdl", .textures = textures, .texture_count = 2};
    test_host_frame(host, test_load_files(host->renderer, test_write_triangle(model)));
}

const fuzz_target fuzz_skins = {"skins",
                                {{"a_external.txt", FUZZ_WORDS},
                                 {"a.txt", FUZZ_WORDS},
                                 {"models/texture/@coat.bmp", FUZZ_FIELDS}},
                                write_seeds,
                                run,
                                false};
