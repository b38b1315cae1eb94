/* Encoding, decoding and copying by schema. */
#include "unit.h"

#include "data/json_writer.h"
#include "record/records.h"

#include <stdlib.h>

static void assert_indents_like_text(const CuSchema *schema, const void *value, CuText json) {
    CuBuffer direct = {0};
    CuBuffer from_text = {0};
    cu_encode_indented(&direct, schema, value, 1);
    cu_put_json_indented(&from_text, json, 1);
    cu_putc(&from_text, '\0');
    assert_text(cu_buffer_text(&direct), from_text.data);
    cu_buffer_free(&direct);
    cu_buffer_free(&from_text);
}

/* Through a copy, and then through the packed form. */
static void assert_reencodes(const CuSchema *schema, const char *json, const char *wanted) {
    CuContext context = {0};
    CuArena first = {0};
    CuArena second = {0};
    CuBuffer out = {0};
    char *text = strdup(json);
    void *value = cu_arena_array(&first, 1, schema->size);
    assert_true(cu_decode(&context, &first, schema, value, cu_text(text), "x", 1));
    void *copy = cu_clone(&second, schema, value);
    free(text);
    cu_arena_free(&first);
    cu_encode(&out, schema, copy);
    assert_text(cu_buffer_text(&out), wanted);
    CuBuffer packed = {0};
    cu_pack(&packed, schema, copy);
    cu_arena_free(&second);
    value = cu_arena_array(&first, 1, schema->size);
    assert_ptr_equal(cu_unpack(&first, schema, value, packed.data), packed.data + packed.length);
    out.length = 0;
    cu_encode(&out, schema, value);
    assert_text(cu_buffer_text(&out), wanted);
    assert_indents_like_text(schema, value, cu_text(wanted));
    cu_buffer_free(&packed);
    cu_buffer_free(&out);
    cu_arena_free(&first);
}

TEST(keys_come_in_any_order_and_unknown_ones_stay) {
    assert_reencodes(&cu_frame_schema,
                     "{\"mine\": [1,\n2], \"children\":[{\"program_id\":\"b\",\"x\":{}}], "
                     "\"label\":null, \"program_id\":\"\\u00e9\\ud83d\\ude00\", \"self_units\":0}",
                     "{\"program_id\":\"\xc3\xa9\xf0\x9f\x98\x80\",\"line\":0,\"depth\":0,\"self_"
                     "units\":0,\"log_index\":0,"
                     "\"children\":[{\"program_id\":\"b\",\"line\":0,\"depth\":0,\"log_index\":0,"
                     "\"x\":{}}],\"mine\": [1, 2]}");
}

static void assert_kept(const CuSchema *schema, const char *json) {
    assert_reencodes(schema, json, json);
}

TEST(every_kind_of_field_is_kept) {
    assert_kept(&cu_frame_schema,
                "{\"program_id\":\"\",\"line\":128,\"depth\":16384,\"status\":\"failed\","
                "\"named_error\":{\"name\":\"E\",\"code\":0},\"unbalanced\":true,\"logs\":[\"\","
                "\"a\\u0000b\"],"
                "\"log_index\":0}");
    assert_kept(&cu_policy_schema, "{\"max_regression_pct\":0.0,\"fail_on_regression\":false}");
    assert_kept(&cu_histogram_schema,
                "{\"count\":3,\"min\":1,\"max\":2,\"sum\":5,\"histogram\":[[1,1],[2,2]]}");
    assert_kept(&cu_baseline_sample_schema, "{\"cu\":9,\"paths\":{\"a\":0,\"a > b\":9}}");
    assert_kept(&cu_description_schema, "{\"metadata\":{\"a\":[1,2],\"b\":[{}]}}");
}

TEST(numbers_as_jq_writes_them) {
    assert_reencodes(
        &cu_policy_schema,
        "{\"budget\":1e3,\"max_regression_pct\":5,\"max_cpi_count\":18446744073709552000}",
        "{\"budget\":1000,\"max_regression_pct\":5.0,\"max_cpi_count\":18446744073709551615}");
    assert_reencodes(&cu_blame_schema, "{\"path\":\"a\",\"delta_units\":-7}",
                     "{\"path\":\"a\",\"delta_units\":-7}");
}

static void assert_refused(const CuSchema *schema, const char *json, const char *message) {
    CuContext context = {0};
    CuArena arena = {0};
    assert_false(cu_decode(&context, &arena, schema, cu_arena_array(&arena, 1, schema->size),
                           cu_text(json), "f", 10));
    assert_int_equal(context.exit, CU_EXIT_DATA);
    assert_string_equal(context.message, message);
    cu_arena_free(&arena);
}

TEST(a_fault_names_its_line_and_key) {
    assert_refused(&cu_policy_schema, "{\n\"budget\":-1}",
                   "f:11: malformed policy: budget: expected a whole number from 0 up");
    assert_refused(&cu_frame_schema, "{\"children\":[{}]}",
                   "f:10: malformed frame: program_id: the key is missing");
    assert_refused(&cu_histogram_schema, "{\"histogram\":[[1]]}",
                   "f:10: malformed histogram: histogram: the list is too short");
}

static void allocate_too_much(void *reached) {
    free(cu_resize(NULL, SIZE_MAX, 2));
    *(bool *)reached = true;
}

TEST(a_failed_allocation_unwinds_to_the_guard) {
    bool reached = false;
    assert_false(cu_guard(allocate_too_much, &reached));
    assert_false(reached);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_come_in_any_order_and_unknown_ones_stay),
        cmocka_unit_test(every_kind_of_field_is_kept),
        cmocka_unit_test(numbers_as_jq_writes_them),
        cmocka_unit_test(a_fault_names_its_line_and_key),
        cmocka_unit_test(a_failed_allocation_unwinds_to_the_guard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
