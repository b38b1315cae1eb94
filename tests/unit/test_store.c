#include "base/map.h"
#include "io/store.h"
#include "unit.h"

/* Enough keys for its table to grow twice. */
static void test_the_store_keeps_each_keys_first_value(void **state) {
    (void)state;
    enum { KEYS = 40000 };
    CuStore *store = cu_store_open(&(CuContext){0});
    for (uint64_t round = 0; round < 2; round++)
        for (uint64_t i = 0; i < KEYS; i++)
            assert_int_equal(cu_store_put_number(store, cu_hash(CU_TEXT("k"), i), i + round),
                             !round);
    for (uint64_t i = 0; i < KEYS + 100; i++) {
        uint64_t value = 0;
        assert_int_equal(cu_store_get_number(store, cu_hash(CU_TEXT("k"), i), &value), i < KEYS);
        assert_int_equal(value, i < KEYS ? i : 0);
    }
    cu_store_close(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_store_keeps_each_keys_first_value)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
