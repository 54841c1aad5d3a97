/* The lists of replacement skins beside a model, a stub's BMP and a DDS, through to drawing. */
#include "fuzz.h"

static void write_dds_seeds(void)
{
    /* Of 5x3 texels, with the masks of R5G6B5. The DXGI format is BC7. */
    uint8_t dds[192] = {
        'D',         'D',         'S', ' ',          [12] = 3,   [16] = 5,  [88] = 16,
        [93] = 0xF8, [96] = 0xE0, 7,   [100] = 0x1F, [128] = 98, [148] = 1, [164] = 16};
    static const char four_ccs[][5] = {"", "DXT1", "DXT3", "DXT5", "ATI2", "DX10"};
    for (size_t i = 0; i < COUNT_OF(four_ccs); i++) {
        dds[80] = i ? 4 : 0x40;
        memcpy(dds + 84, four_ccs[i], 4);
        FUZZ_SEED(fuzz_text(""), fuzz_text(""), fuzz_text(""), {.data = dds, .size = sizeof dds});
    }
}

static void write_seeds(void)
{
    write_dds_seeds();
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
                                 {"models/texture/@coat.bmp", FUZZ_FIELDS},
                                 {"textures/a/skin.dds", FUZZ_FIELDS}},
                                write_seeds,
                                run,
                                false};
