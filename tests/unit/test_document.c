/* The document model's writers, and names as they are shown. */
#include "unit.h"

#include "base/escape.h"
#include "report/document.h"
#include "report/names.h"

static CuArena arena;
static CuBuffer out;

static CuDocument open_document(const CuDocumentWriter *writer) {
    out.length = 0;
    return (CuDocument){.writer = writer, .arena = &arena, .out = &out};
}

static void add_table(CuDocument *document, CuAlignment alignment, CuText text) {
    CuGrid grid = {.arena = &arena};
    cu_grid_column(&grid, "Name", alignment);
    cu_grid_column(&grid, "CU", CU_RIGHT);
    cu_grid_cell(&grid, text);
    cu_grid_change(&grid, 1500);
    cu_table(document, &grid);
}

static void add_every_block(CuDocument *document, CuText text) {
    cu_title(document, text);
    cu_heading(document, text);
    cu_paragraph(document, text);
    cu_item(document, text);
    cu_finding(document, (CuFinding){text.data, CU_RED, text, text});
    add_table(document, CU_LEFT, text);
    cu_open_fold(document, text);
    cu_command(document, text, text);
    cu_close_fold(document);
}

static void add_sample(CuDocument *document) {
    cu_heading(document, CU_TEXT("Swap"));
    cu_item(document, CU_TEXT("run `cu-ci test`"));
    cu_item(document, CU_TEXT("a < b"));
    add_table(document, CU_LEFT, CU_TEXT("x|y"));
}

TEST(a_terminal_indents_a_section_and_aligns_figures) {
    CuDocument document = open_document(&cu_terminal_writer);
    add_sample(&document);
    assert_text(cu_buffer_text(&out),
                "Swap\n  run `cu-ci test`\n  a < b\n\n  Name      CU\n  x|y   +1,500\n");
}

TEST(markdown_keeps_commands_as_code) {
    CuDocument document = open_document(&cu_markdown_writer);
    add_sample(&document);
    assert_text(cu_buffer_text(&out), "### Swap\n\n- run `cu-ci test`\n- a &lt; b\n\n"
                                      "| Name | CU |\n|---|--:|\n| x\\|y | +1,500 |\n");
}

TEST(csv_sets_prose_aside) {
    CuDocument document = open_document(&cu_csv_writer);
    add_sample(&document);
    assert_text(cu_buffer_text(&out), "Name,CU\nx|y,\"'+1,500\"\n");
    assert_int_equal(document.asides.count, 2);
    assert_text(document.asides.items[1], "a < b");
}

TEST(no_block_starts_a_workflow_command) {
    const CuDocumentWriter *const writers[] = {&cu_terminal_writer, &cu_markdown_writer};
    for (size_t i = 0; i < CU_LENGTH(writers); i++) {
        CuDocument document = open_document(writers[i]);
        add_every_block(&document, CU_TEXT("::error::a\n ::error::b ##[error]c \x1b[2J"));
        CuText written = cu_buffer_text(&out);
        assert_false(cu_contains(written, "##[") || cu_contains(written, "\x1b"));
        while (written.length)
            assert_false(cu_starts(cu_trim(cu_take_until(&written, '\n')), "::"));
    }
}

TEST(no_block_of_html_holds_a_logs_markup) {
    CuDocument document = open_document(&cu_html_writer);
    add_every_block(&document, CU_TEXT("`<script>` \"x\""));
    assert_false(cu_contains(cu_buffer_text(&out), "<script"));
    assert_true(cu_contains(cu_buffer_text(&out), "&lt;script&gt;"));
}

TEST(a_findings_word_may_be_wider_than_the_page) {
    CuDocument document = open_document(&cu_terminal_writer);
    cu_finding(&document,
               (CuFinding){.word = cu_format(&arena, "%0300d", 7).data, .text = CU_TEXT("a")});
    assert_true(cu_ends(cu_buffer_text(&out), "007 a\n"));
}

TEST(a_paragraph_opens_no_markdown_block) {
    CuDocument document = open_document(&cu_markdown_writer);
    cu_paragraph(&document, CU_TEXT("# a"));
    cu_paragraph(&document, CU_TEXT("    > b"));
    assert_text(cu_buffer_text(&out), "\\# a\n\n\\> b\n");
}

/* 100 columns, less a gap of 2 and a figure of 6, leave 92 for the text. */
static CuText narrowed(CuAlignment alignment, CuText text) {
    CuDocument document = open_document(&cu_terminal_writer);
    add_table(&document, alignment, text);
    CuText lines = cu_buffer_text(&out);
    cu_take_until(&lines, '\n');
    assert_int_equal(cu_display_width(cu_trim(lines)), CU_PAGE_COLUMNS);
    return (CuText){lines.data, 92};
}

TEST(each_kind_of_column_gives_way_in_its_own_place) {
    CuText text = cu_format(&arena, "%0120d::Swap", 7);
    assert_true(cu_ends(narrowed(CU_NAME, text), "000...::Swap"));
    assert_true(cu_contains(narrowed(CU_LEFT, text), "000...000"));
}

TEST(a_long_command_breaks_between_words) {
    CuDocument document = open_document(&cu_terminal_writer);
    cu_command(&document, CU_TEXT("Run:"), cu_format(&arena, "%080d --also 'a b c d e f'", 0));
    assert_true(cu_ends(cu_buffer_text(&out), "000 \\\n  --also 'a b c d e f'\n"));
}

TEST(only_a_whole_address_gets_a_label) {
    assert_text(
        cu_display_name(&arena, CU_TEXT("a > whirLbMiicVdio4qvUfM5KAg6Ct8VwpYzGff3uctyCc::Swap")),
        "a > Orca Whirlpools::Swap");
    assert_text(
        cu_display_name(&arena, CU_TEXT("whirLbMiicVdio4qvUfM5KAg6Ct8VwpYzGff3uctyCd::Swap")),
        "whir..tyCd::Swap");
}

TEST(a_whole_word_beats_the_end_of_one) {
    CuText items[] = {CU_LITERAL("a::FlashSwap"), CU_LITERAL("a::Swap"), CU_LITERAL("b::Swap2")};
    CuTexts names = {items, CU_LENGTH(items), 0};
    CuContext context = {0};
    size_t index = 0;
    assert_true(cu_select_name(&context, &arena, &names, CU_TEXT("Swap"), &index));
    assert_int_equal(index, 1);
    assert_false(cu_select_name(&context, &arena, &names, CU_TEXT("wap"), &index));
    assert_non_null(strstr(context.message, "`a::FlashSwap` and `a::Swap`"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_terminal_indents_a_section_and_aligns_figures),
        cmocka_unit_test(markdown_keeps_commands_as_code),
        cmocka_unit_test(csv_sets_prose_aside),
        cmocka_unit_test(no_block_starts_a_workflow_command),
        cmocka_unit_test(no_block_of_html_holds_a_logs_markup),
        cmocka_unit_test(a_findings_word_may_be_wider_than_the_page),
        cmocka_unit_test(a_paragraph_opens_no_markdown_block),
        cmocka_unit_test(each_kind_of_column_gives_way_in_its_own_place),
        cmocka_unit_test(a_long_command_breaks_between_words),
        cmocka_unit_test(only_a_whole_address_gets_a_label),
        cmocka_unit_test(a_whole_word_beats_the_end_of_one),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    cu_buffer_free(&out);
    cu_arena_free(&arena);
    return failed;
}
