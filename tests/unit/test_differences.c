/* The fields that replay names. The bytes are laid out by hand, by Borsh's rules. */
#include "base/codec.h"
#include "cu-replay/differences.h"
#include "model/solana.h"
#include "unit.h"

static CuText from_hex(CuArena *arena, const char *hex) {
    CuBuffer bytes = {0};
    for (CuText words = cu_text(hex); words.length;)
        assert_true(cu_decode_hex(&bytes, cu_take_word(&words)));
    CuText copy = cu_copy(arena, cu_buffer_text(&bytes));
    cu_buffer_free(&bytes);
    return copy;
}

/* `expected` has `FIELD@OFFSET:BEFORE>AFTER` for each, with a space after it. */
static void check_layouts(const CuLayoutOwners *owners, const char *owner, CuText before,
                          CuText after, const char *expected) {
    CuArena arena = {0};
    CuBehaviors found = {0};
    cu_add_differences(&arena, &found, (CuBehavior){0},
                       cu_account_layout(owners, cu_text(owner), after), before, after);
    CuText all = CU_TEXT("");
    CU_EACH (const CuBehavior, each, found)
        all = cu_format(&arena, "%s%.*s@%d:%.*s>%.*s ", all.data, CU_SHOW(each->field),
                        (int)each->offset.value, CU_SHOW(each->before), CU_SHOW(each->after));
    assert_string_equal(all.data, expected);
    cu_arena_free(&arena);
}

/* The IDL is written with apostrophes for quotes. */
static void check(const char *idl, const char *before, const char *after, const char *expected) {
    CuArena arena = {0};
    char *json = (char *)cu_copy(&arena, cu_text(idl)).data;
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    CuValue root;
    assert_true(cu_parse_json(&(CuContext){0}, &arena, cu_text(json), "", CU_EXIT_USAGE, &root));
    CuLayoutOwner owner = {CU_TEXT("owner"), &root};
    check_layouts(&(CuLayoutOwners){&owner, 1, 1}, "owner", from_hex(&arena, before),
                  from_hex(&arena, after), expected);
    cu_arena_free(&arena);
}

#define ANCHOR(fields, more)                                                                       \
    "{'accounts':[{'name':'A','discriminator':[9]}],"                                              \
    "'types':[{'name':'A','type':{'kind':'struct','fields':[" fields "]}}" more "]}"

static void test_numbers_of_any_width_and_sign(void **state) {
    (void)state;
    check(ANCHOR("{'name':'a','type':'i16'},{'name':'b','type':'u128'},{'name':'c','type':'bool'}",
                 ""),
          "09 feff 00000000000000000100000000000000 00",
          "09 0080 e8030000000000000000000000000000 01",
          "A.a@1:-2>-32,768 A.b@3:18,446,744,073,709,551,616>1,000 A.c@19:false>true ");
}

static void test_a_field_is_found_behind_others_of_other_lengths(void **state) {
    (void)state;
    check(ANCHOR("{'name':'s','type':'string'},{'name':'o','type':{'option':'u16'}},"
                 "{'name':'n','type':'u8'}",
                 ""),
          "09 01000000 61 00 05 ffffff", "09 02000000 6162 01 0700 06",
          "A.s@1:0100000061>020000006162 A.o@7:none>7 A.n@10:5>6 A@11:ffffff>(no bytes) ");
}

static void test_with_no_idl_each_run_of_bytes_is_shown(void **state) {
    (void)state;
    static const char zeros[200];
    char bytes[sizeof zeros] = {[16] = 1, [18] = 2, [120] = 3};
    CuText before = {zeros, sizeof zeros};
    CuText after = {bytes, sizeof bytes};
    check_layouts(&(CuLayoutOwners){0}, "owner", before, after,
                  "@16:000000 [byte 120] 00>010002 [byte 120] 03 ");
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(i % 20 == 0);
    check_layouts(&(CuLayoutOwners){0}, "owner", before, after,
                  "@0:00 [byte 20] 00 [byte 40] 00 [byte 60] 00 [byte 80] 00 [byte 100] 00 "
                  "[byte 120] 00 [byte 140] 00 ...>01 [byte 20] 01 [byte 40] 01 [byte 60] 01 "
                  "[byte 80] 01 [byte 100] 01 [byte 120] 01 [byte 140] 01 ... ");
}

static void test_the_items_of_a_list_share_a_name(void **state) {
    (void)state;
    check(ANCHOR("{'name':'v','type':{'array':[{'defined':{'name':'P'}},3]}},"
                 "{'name':'e','type':{'defined':'E'}}",
                 ",{'name':'P','type':{'kind':'struct','fields':['u8','u8']}},"
                 "{'name':'E','type':{'kind':'enum','variants':[{'name':'On'},{'name':'Off'}]}}"),
          "09 0101 0202 0303 00", "09 0101 0204 0305 01", "A.v[].1@4:2>4 A.e@7:On>Off ");
}

static void test_what_the_idl_does_not_explain_is_shown_as_bytes(void **state) {
    (void)state;
    check(ANCHOR("{'name':'a','type':'u8'},{'name':'b','type':{'defined':'A'}}", ""),
          "09 01 aabbcc", "09 02 aaddcc", "A.a@1:1>2 A@3:bb>dd ");
    check(ANCHOR("{'name':'a','type':'u8'}", ""), "08 01", "08 02", "@1:01>02 ");
}

/* SHA-256 of `account:Vault` begins d308e82b02987577. */
static void test_old_anchor_shank_and_codama(void **state) {
    (void)state;
    check("{'accounts':[{'name':'Vault','type':{'kind':'struct','fields':[{'name':'n','type':'u8'}]"
          "}}]}",
          "d308e82b02987577 01", "d308e82b02987577 02", "Vault.n@8:1>2 ");
    check("{'metadata':{'origin':'shank'},'accounts':[{'name':'S','type':{'kind':'struct',"
          "'fields':[{'name':'n','type':'u8'}]}}]}",
          "01", "02", "S.n@0:1>2 ");
#define U8 "{'kind':'numberTypeNode','format':'u8'}"
    check("{'accounts':[{'name':'other'},{'name':'c','data':{'kind':'structTypeNode','fields':["
          "{'name':'tag','type':" U8 ",'defaultValue':{'number':4}},"
          "{'name':'list','type':{'kind':'arrayTypeNode','item':{'kind':'numberTypeNode',"
          "'format':'u16'},'count':{'kind':'prefixedCountNode','prefix':" U8 "}}}]}}]}",
          "04 02 0100 0200", "04 02 0100 0300", "c.list[]@4:2>3 ");
}

static void test_a_token_account_needs_no_idl(void **state) {
    (void)state;
    CuArena arena = {0};
    CuLayoutOwners owners = {0};
    char before[200] = {[64] = 5, [165] = 2};
    char after[200] = {[64] = 6, [165] = 2};
    assert_true(cu_load_layouts(&(CuContext){0}, &arena, &(CuTexts){0}, &owners));
    check_layouts(&owners, CU_TOKEN_PROGRAM, (CuText){before, 165}, (CuText){after, 165},
                  "TokenAccount.amount@64:5>6 ");
    check_layouts(&owners, CU_TOKEN_2022_PROGRAM, (CuText){before, 200}, (CuText){after, 200},
                  "TokenAccount.amount@64:5>6 ");
    cu_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_numbers_of_any_width_and_sign),
        cmocka_unit_test(test_a_field_is_found_behind_others_of_other_lengths),
        cmocka_unit_test(test_with_no_idl_each_run_of_bytes_is_shown),
        cmocka_unit_test(test_the_items_of_a_list_share_a_name),
        cmocka_unit_test(test_what_the_idl_does_not_explain_is_shown_as_bytes),
        cmocka_unit_test(test_old_anchor_shank_and_codama),
        cmocka_unit_test(test_a_token_account_needs_no_idl),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
