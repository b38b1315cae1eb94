/*
 * The small readers of cu-fetch and cu-comment: keys in a URL, ELF padding, and cut Markdown.
 * Seeds: network
 */
#include "fuzz.h"

#include "base/utf8.h"
#include "model/padding.h"
#include "net/secrets.h"
#include "report/fit.h"

#include <stdlib.h>

enum { LIMIT = 120 };

static void require(bool holds) {
    if (!holds)
        abort();
}

static void check_secrets(CuText url) {
    CuArena arena = {0};
    CuTexts secrets = {0};
    CuBuffer out = {0};
    cu_find_url_secrets(&arena, url, &secrets);
    cu_put_redacted(&out, url, &secrets, LIMIT);
    CU_EACH (const CuText, secret, secrets) {
        bool plain = true; /* so that what redaction itself writes cannot spell it */
        for (size_t i = 0; i < secret->length; i++)
            plain &= cu_is_alnum(secret->data[i]);
        require(!plain || !cu_find(cu_buffer_text(&out), *secret));
    }
    cu_buffer_free(&out);
    cu_arena_free(&arena);
}

static void check_padding(CuText elf) {
    for (size_t i = cu_without_padding(elf).length; i < elf.length; i++)
        require(elf.data[i] == 0);
}

static void check_fitting(CuText text) {
    CuBuffer markdown = {0};
    CuBuffer out = {0};
    cu_put_repaired(&markdown, text);
    cu_put_fitted_markdown(&out, cu_buffer_text(&markdown), LIMIT, CU_IN_BYTES, CU_TEXT("cut"));
    require(out.length <= LIMIT && cu_utf8_valid_length(cu_buffer_text(&out)) == out.length);
    require(markdown.length <= LIMIT || cu_ends(cu_buffer_text(&out), "\ncut"));
    cu_buffer_free(&markdown);
    cu_buffer_free(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    CuText text = {(const char *)data, size};
    check_secrets(text);
    check_padding(text);
    check_fitting(text);
    return 0;
}
