/* Text, its encodings and its escapes. */
#include "unit.h"

#include "base/codec.h"
#include "base/escape.h"
#include "base/figures.h"
#include "base/number.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "data/json_writer.h"

static void assert_writes(void (*put)(CuBuffer *, CuText), CuText text, const char *wanted) {
    CuBuffer out = {0};
    put(&out, text);
    assert_text(cu_buffer_text(&out), wanted);
    cu_buffer_free(&out);
}

/* From RFC 4648 and the base58 Internet-Draft. */
TEST(codecs_give_the_published_vectors) {
    assert_writes(cu_put_base64, CU_TEXT("fooba"), "Zm9vYmE=");
    assert_writes(cu_put_base64, CU_TEXT("foob"), "Zm9vYg==");
    assert_writes(cu_put_base58, CU_TEXT("Hello World!"), "2NEpo7TZRRrLZSi2U");
    assert_writes(cu_put_base58, CU_TEXT("\0\0\x28\x7f\xb4\xcd"), "11233QC4");
    assert_writes(cu_put_hex, CU_TEXT("\0\xfe"), "00fe");
    CuBuffer out = {0};
    assert_false(cu_decode_base58(&out, CU_TEXT("2O")));
    assert_false(cu_decode_base64(&out, CU_TEXT("Zm9v,mE=")));
    assert_false(cu_decode_hex(&out, CU_TEXT("abc")));
    cu_buffer_free(&out);
}

TEST(codecs_round_trip) {
    void (*const puts[])(CuBuffer *, CuText) = {cu_put_hex, cu_put_base58, cu_put_base64};
    bool (*const decodes[])(CuBuffer *, CuText) = {cu_decode_hex, cu_decode_base58,
                                                   cu_decode_base64};
    uint64_t seed = 1;
    for (size_t round = 0; round < 3000; round++) {
        char bytes[80];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (char)(next_random(&seed) % 3 ? next_random(&seed) : 0);
        CuText original = {bytes, next_random(&seed) % sizeof bytes};
        CuBuffer text = {0};
        CuBuffer again = {0};
        puts[round % 3](&text, original);
        assert_true(decodes[round % 3](&again, cu_buffer_text(&text)));
        assert_true(cu_equal(cu_buffer_text(&again), original));
        cu_buffer_free(&text);
        cu_buffer_free(&again);
    }
}

TEST(a_stencil_lets_only_digits_differ) {
    char text[CU_STENCIL_BYTES];
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = "[7Z"[i % 3];
    for (size_t length = 0; length <= sizeof text; length++) {
        CuStencil stencil;
        cu_cut_stencil(&stencil, (CuText){text, length});
        CuStencil plain = stencil;
        plain.wide = false;
        for (size_t at = 0; at < sizeof text; at++)
            for (const char *other = "2/:<'\n"; *other; other++) {
                char changed[sizeof text];
                memcpy(changed, text, sizeof text);
                changed[at] = *other;
                bool fits = at >= length || (text[at] == '7' && *other == '2');
                assert_int_equal(cu_fits_stencil(&stencil, changed), fits);
                assert_int_equal(cu_fits_stencil(&plain, changed), fits);
            }
    }
}

/* A range of one byte is too short for any vector, so it takes the plain loop. */
TEST(vector_scans_equal_the_plain_ones) {
    static const CuPairGroup groups[CU_PAIR_GROUPS] = {{"\n", NULL}, {"P", "rF"}, {"\xe9", "x"}};
    CuPairFilter wide = cu_pair_filter(groups);
    CuPairFilter plain = wide;
    plain.wide = false;
    uint64_t seed = 2;
    for (size_t round = 0; round < 20000; round++) {
        char bytes[150];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (char)(next_random(&seed) % 40 ? "Pax9Z"[next_random(&seed) % 5]
                                                      : (char)next_random(&seed));
        const char *at = bytes + next_random(&seed) % 20;
        const char *end = at + next_random(&seed) % 130;
        const char *string = at;
        const char *printable = at;
        const char *word = at;
        while (string < end && cu_scan_string(string, string + 1, '"') > string)
            string++;
        while (printable < end && cu_scan_unprintable(printable, printable + 1) > printable)
            printable++;
        while (word < end && cu_scan_word(word, word + 1) > word)
            word++;
        assert_ptr_equal(cu_scan_string(at, end, '"'), string);
        assert_ptr_equal(cu_scan_unprintable(at, end), printable);
        assert_ptr_equal(cu_scan_word(at, end), word);
        assert_ptr_equal(cu_scan_pairs(&wide, at, end), cu_scan_pairs(&plain, at, end));
    }
    CuText line = CU_TEXT("a Pa Pr\n");
    assert_ptr_equal(cu_scan_pairs(&wide, line.data, cu_end(line)), line.data + 5);
}

TEST(texts_differ_in_any_one_byte) {
    char first[64];
    char second[sizeof first];
    for (size_t length = 1; length <= sizeof first; length++) {
        memset(first, 'a', sizeof first);
        memset(second, 'b', sizeof second);
        memset(second, 'a', length);
        assert_true(cu_equal((CuText){first, length}, (CuText){second, length}));
        for (size_t at = 0; at < length; at++) {
            second[at] = 'c';
            assert_false(cu_equal((CuText){first, length}, (CuText){second, length}));
            second[at] = 'a';
        }
    }
}

TEST(utf8_is_strict) {
    assert_int_equal(cu_utf8_valid_length(CU_TEXT("a\xc3\xa9\xf0\x9f\x98\x80")), 7);
    assert_int_equal(cu_utf8_valid_length(CU_TEXT("a\xc0\x80")), 1);    /* overlong */
    assert_int_equal(cu_utf8_valid_length(CU_TEXT("\xed\xa0\x80")), 0); /* a surrogate */
    assert_int_equal(cu_utf8_valid_length(CU_TEXT("\xf4\x90\x80\x80")), 0);
    assert_writes(cu_put_repaired, CU_TEXT("\xe9!"), "\xef\xbf\xbd!");
}

TEST(escapes) {
    assert_writes(cu_put_json_string, CU_TEXT("\"\\\n\0"), "\"\\\"\\\\\\n\\u0000\"");
    assert_writes(cu_put_terminal, CU_TEXT("\x1b[2J\xc2\x9b"), "\\x1b[2J\\x9b");
    assert_writes(cu_put_xml, CU_TEXT("<a b=\"&\">\x01"), "&lt;a b=&#34;&amp;&#34;&gt;\\x01");
    assert_writes(cu_put_csv, CU_TEXT("=1,\"a\""), "\"'=1,\"\"a\"\"\"");
    assert_writes(cu_put_csv, CU_TEXT("-2.5"), "-2.5");
    assert_writes(cu_put_markdown, CU_TEXT("a_b _c|"), "a_b \\_c\\|");
    assert_writes(cu_put_shell, CU_TEXT("it's $x"), "'it'\\''s $x'");
}

TEST(figures) {
    assert_string_equal(cu_grouped(UINT64_MAX).text, "18,446,744,073,709,551,615");
    assert_string_equal(cu_signed(-1000).text, "-1,000");
    assert_string_equal(cu_signed_percent(0.04).text, "+0.04%");
    assert_true(cu_add(UINT64_MAX, 2) == UINT64_MAX && cu_change(UINT64_MAX, 0) == -INT64_MAX);
    assert_false(cu_exceeds_percent(7, 1000, 0.7));
    assert_true(cu_exceeds_percent(8, 1000, 0.7));
    CuArena arena = {0};
    assert_text(cu_shorten_addresses(&arena, CU_TEXT("TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA::"
                                                     "SharedAccountsRouteWithTokenLedgerNow")),
                "Toke..Q5DA::SharedAccountsRouteWithTokenLedgerNow");
    assert_text(cu_elide(&arena, CU_TEXT("abcdefghijklmnopqrstuvwxyz"), 12), "ab...tuvwxyz");
    cu_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(codecs_give_the_published_vectors),
        cmocka_unit_test(codecs_round_trip),
        cmocka_unit_test(vector_scans_equal_the_plain_ones),
        cmocka_unit_test(a_stencil_lets_only_digits_differ),
        cmocka_unit_test(texts_differ_in_any_one_byte),
        cmocka_unit_test(utf8_is_strict),
        cmocka_unit_test(escapes),
        cmocka_unit_test(figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
