#include "builds.h"

#include "base/figures.h"
#include "base/map.h"
#include "base/number.h"
#include "base/path.h"
#include "io/output.h"
#include "model/names.h"
#include "net/accounts.h"

enum { LISTED_PROGRAMS = 8 };

static void add_replacement(const CuBuildFinder *finder, const CuStoredProgram *recorded,
                            CuText elf, CuText file, CuReplacements *list) {
    uint64_t hash = cu_program_hash(elf);
    CuReplacement replacement = {
        .recorded = recorded,
        .named = {recorded->named.address, cu_hash_text(finder->arena, hash), file},
        .hash = hash,
        .elf = cu_keep_data(finder->capture->store, elf),
    };
    *CU_APPEND(finder->arena, *list) = replacement;
}

const CuReplacement *cu_find_replacement(const CuReplacements *list, const CuAddress *address,
                                         uint64_t recorded_hash) {
    CU_EACH (const CuReplacement, replacement, *list)
        if (replacement->recorded->hash == recorded_hash &&
            cu_same_address(&replacement->recorded->address, address))
            return replacement;
    return NULL;
}

/* What a file says of the program that it is a build of. */
typedef struct Clues {
    CuText name; /* an address or a label if the user gave one, and else the file's stem */
    bool is_given;
    CuText keypair; /* the address in NAME-keypair.json beside the file */
    uint64_t hash;
} Clues;

/* From the weakest. */
typedef enum Fit { NO_FIT, COULD_BE, SAME_BYTES, BY_LABEL, BY_FILE_NAME, BY_ADDRESS } Fit;

static Fit fit_of(const CuBuildFinder *finder, const Clues *clues, const CuStoredProgram *program) {
    const CuRecordedProgram *named = &program->named;
    const CuKnownProgram *known = cu_known_program(named->address);
    CuText label = cu_pairs_get(finder->labels, named->address);
    if (cu_equal(named->address, clues->name))
        return BY_ADDRESS;
    if (named->file.length && cu_equal_loosely(cu_path_stem(named->file), clues->name))
        return BY_FILE_NAME;
    if ((label.length && cu_equal_loosely(label, clues->name)) ||
        (known && cu_equal_loosely(known->label, clues->name)) ||
        cu_equal(named->address, clues->keypair))
        return BY_LABEL;
    if (clues->is_given)
        return NO_FIT;
    if (program->hash == clues->hash)
        return SAME_BYTES;
    return program->is_teams ? COULD_BE : NO_FIT;
}

static bool refuse_unplaced(const CuBuildFinder *finder, CuText flag, CuText path) {
    CuText choices = {0};
    size_t listed = 0;
    for (int teams = 1; teams >= 0; teams--)
        CU_EACH (const CuStoredProgram, program, finder->capture->programs) {
            CuText what = cu_or(cu_pairs_get(finder->labels, program->named.address),
                                cu_last_part(cu_or(program->named.file, CU_TEXT(""))));
            const CuKnownProgram *known = cu_known_program(program->named.address);
            what = known ? known->label : what;
            if (program->is_teams == teams && listed++ < LISTED_PROGRAMS)
                choices = cu_listed(finder->arena, choices,
                                    cu_format(finder->arena, what.length ? "%s (%.*s)" : "%s%.*s",
                                              program->named.address.data, CU_SHOW(what)));
        }
    return cu_fail(finder->context, CU_EXIT_USAGE,
                   "cannot tell which program of %s `%s` replaces; give it as ADDRESS=%s, with one "
                   "of: %s",
                   finder->capture->name.data, flag.data, path.data,
                   cu_or(choices, CU_TEXT("none, as only builtins were called")).data);
}

/* Tests that put several builds at one address, to try an upgrade, keep all but the project's. */
static bool is_older_build(const CuCapture *capture, const CuStoredProgram *program) {
    CU_EACH (const CuStoredProgram, other, capture->programs)
        if (other->is_teams && !program->is_teams &&
            cu_same_address(&other->address, &program->address))
            return true;
    return false;
}

static Fit best_fit(const CuBuildFinder *finder, const Clues *clues) {
    Fit best = NO_FIT;
    CU_EACH (const CuStoredProgram, program, finder->capture->programs)
        if (fit_of(finder, clues, program) > best)
            best = fit_of(finder, clues, program);
    return best;
}

/* One build that tests load at several addresses is one program. */
static bool place_file(const CuBuildFinder *finder, const Clues *clues, CuText elf, CuText path,
                       CuReplacements *list) {
    Fit best = best_fit(finder, clues);
    size_t first = list->count;
    CU_EACH (const CuStoredProgram, program, finder->capture->programs) {
        if (!best || fit_of(finder, clues, program) != best ||
            is_older_build(finder->capture, program))
            continue;
        if (best == COULD_BE && list->count > first &&
            list->items[first].recorded->hash != program->hash)
            return false;
        add_replacement(finder, program, elf, path, list);
    }
    if (best == COULD_BE && list->count > first)
        cu_note(finder->context, CU_VERBOSE, "%s replaces %s, the only program that it can be",
                path.data, list->items[first].named.address.data);
    return list->count > first;
}

static bool replace_by_file(const CuBuildFinder *finder, CuText flag, CuReplacements *list) {
    CuArena *arena = finder->arena;
    CuText path = flag;
    Clues clues = {.is_given = cu_contains(flag, "=") && !cu_file_exists(flag.data)};
    clues.name = clues.is_given ? cu_take_until(&path, '=') : cu_path_stem(path);
    CuText elf = {0};
    if (!cu_read_program_file(finder->context, arena, path.data, &elf))
        return false;
    clues.hash = cu_program_hash(elf);
    CuText stem = path;
    cu_take_suffix(&stem, ".so");
    if (!clues.is_given)
        clues.keypair =
            cu_read_keypair_address(arena, cu_join(arena, stem, CU_TEXT("-keypair.json")).data);
    size_t first = list->count;
    if (!place_file(finder, &clues, elf, path, list))
        return refuse_unplaced(finder, flag, path);
    const CuStoredProgram *placed = list->items[first].recorded;
    const CuReplacement *earliest = cu_find_replacement(list, &placed->address, placed->hash);
    return earliest == &list->items[first] ||
           cu_fail(finder->context, CU_EXIT_USAGE,
                   "%s and %s would both replace %s; give each as ADDRESS=FILE",
                   earliest->named.file.data, path.data, placed->named.address.data);
}

bool cu_replace_by_files(const CuBuildFinder *finder, const CuTexts *flags, CuReplacements *list) {
    CU_EACH (const CuText, flag, *flags)
        if (!replace_by_file(finder, *flag, list))
            return false;
    return true;
}

/* False for a program that only the tests have, and for one that is a builtin on the cluster. */
static bool is_deployed(CuRpc *rpc, CuArena *arena, CuText address) {
    CuText params = cu_format(
        arena, "[\"%s\",{\"encoding\":\"base64\",\"dataSlice\":{\"offset\":0,\"length\":0}}]",
        address.data);
    const CuValue *reply = cu_rpc_probe(rpc, arena, "getAccountInfo", params);
    CuText owner = cu_text_in(cu_value_get(reply, "value"), "owner");
    /* With no reply, asking for the program gives the error. */
    return !reply || cu_starts(owner, "BPFLoader") || cu_is(owner, CU_LOADER_4);
}

bool cu_replace_from_cluster(const CuBuildFinder *finder, CuText url, const CuReplacements *others,
                             CuReplacements *list, CuText *origin) {
    CuRpc *rpc = cu_rpc_open(finder->context, &(CuRpcSettings){.url = url});
    CuArena scratch = {0};
    bool ok = rpc != NULL;
    CU_EACH (const CuStoredProgram, program, finder->capture->programs) {
        CuText address = program->named.address;
        CuText elf = {0};
        if (!ok || program->is_teams || is_older_build(finder->capture, program) ||
            cu_find_replacement(others, &program->address, program->hash))
            continue;
        if (!is_deployed(rpc, &scratch, address))
            cu_note(finder->context, CU_NOTE, "%s has no program %s, so the recorded one is used",
                    cu_rpc_origin(rpc), address.data);
        else if ((ok = cu_get_program(rpc, &scratch, address, &elf)))
            add_replacement(finder, program, elf, (CuText){0}, list);
        cu_arena_reset(&scratch);
    }
    if (rpc)
        *origin = cu_copy(finder->arena, cu_text(cu_rpc_origin(rpc)));
    cu_arena_free(&scratch);
    cu_rpc_close(rpc);
    return ok;
}

/* By its file before its address, which may be drawn afresh in each checkout. */
static const CuStoredProgram *counterpart_in(const CuCapture *other,
                                             const CuStoredProgram *program) {
    const CuStoredProgram *found = NULL;
    CU_EACH (const CuStoredProgram, candidate, other->programs) {
        bool same_address = cu_same_address(&candidate->address, &program->address);
        if (same_address && candidate->hash == program->hash)
            return candidate;
        if ((same_address && !found) ||
            (program->named.file.length && cu_equal(candidate->named.file, program->named.file)))
            found = candidate;
    }
    return found;
}

void cu_replace_from_capture(const CuBuildFinder *finder, const CuCapture *other,
                             CuReplacements *list) {
    CuBuffer elf = {0};
    CU_EACH (const CuStoredProgram, program, finder->capture->programs) {
        const CuStoredProgram *build = counterpart_in(other, program);
        if (!build)
            continue;
        elf.length = 0;
        cu_put_elf(&elf, other->store, build);
        add_replacement(finder, program, cu_buffer_text(&elf), build->named.file, list);
    }
    cu_buffer_free(&elf);
}

/* The holder's data with the build behind its header. The store remembers it. */
static uint64_t data_with_build(CuStore *store, CuCode code, const CuReplacement *replacement) {
    uint64_t parts[] = {code.holder->data, replacement->elf};
    uint64_t key = cu_hash((CuText){(const char *)parts, sizeof parts}, code.offset);
    uint64_t id = 0;
    if (cu_store_get_number(store, key, &id))
        return id;
    CuBuffer data = {0};
    cu_store_get(store, code.holder->data, &data);
    data.length = cu_min(data.length, code.offset);
    cu_store_get(store, replacement->elf, &data);
    id = cu_keep_data(store, cu_buffer_text(&data));
    cu_store_put_number(store, key, id);
    cu_buffer_free(&data);
    return id;
}

CuAccounts cu_apply_replacements(CuArena *arena, CuStore *store, const CuReplacements *list,
                                 CuAccounts accounts) {
    CuAccounts changed = accounts;
    for (size_t i = 0; list->count && i < accounts.count; i++) {
        const CuAccount *account = &accounts.items[i];
        CuCode code = cu_code_of(store, &accounts, account);
        const CuReplacement *replacement =
            code.holder ? cu_find_replacement(list, &account->address, cu_hash_code(store, code))
                        : NULL;
        if (!replacement || replacement->hash == replacement->recorded->hash)
            continue;
        if (changed.items == accounts.items)
            changed = cu_copy_accounts(arena, &accounts);
        changed.items[code.holder - accounts.items].data =
            data_with_build(store, code, replacement);
    }
    return changed;
}
