/*
 * An IDL; then, after a NUL, two versions of an account's data, of equal length.
 * Seeds: idl replay
 */
#include "fuzz.h"

#include "cu-replay/differences.h"
#include "cu-replay/types.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    CuArena arena = {0};
    CuText rest = {(const char *)data, size};
    CuText json = cu_take_until(&rest, '\0');
    CuText before = {rest.data, rest.length / 2};
    CuText after = {cu_after(rest, before.length).data, before.length};
    CuValue root;
    if (before.length && cu_parse_json(&(CuContext){0}, &arena, json, "", CU_EXIT_USAGE, &root)) {
        CuLayoutOwner owner = {CU_TEXT("owner"), &root};
        CuLayoutOwners owners = {&owner, 1, 1};
        CuDataLayout layouts[] = {cu_account_layout(&owners, owner.address, after),
                                  cu_event_layout(&owners, after),
                                  {CU_TEXT("First"), &root,
                                   cu_field_type(cu_value_at(cu_value_get(&root, "types"), 0)), 0}};
        for (size_t i = 0; i < CU_LENGTH(layouts); i++) {
            CuBehaviors found = {0};
            cu_add_differences(&arena, &found, (CuBehavior){0}, layouts[i], before, after);
            if (cu_equal(before, after) != !found.count)
                abort();
        }
    }
    cu_arena_free(&arena);
    return 0;
}
