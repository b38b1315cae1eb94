#include "replays.h"

#include "base/map.h"
#include "capture/lines.h"
#include "capture/outline.h"
#include "cli/sibling.h"
#include "cli/symbol_options.h"
#include "cu-baseline/baseline.h"
#include "cu-parse/parse.h"
#include "cu-replay/options.h"
#include "data/json_writer.h"
#include "inputs.h"
#include "io/output.h"
#include "io/paths.h"
#include "replay_sources.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static CuPairs *stand_ins(const CuInvocation *invocation) {
    return &((CuParseSettings *)cu_settings(invocation, &cu_parse_options))->stand_ins;
}

void cu_stand_in(CuInvocation *invocation, CuText capture, CuText path) {
    CuPairs all = {0};
    *CU_APPEND(invocation->arena, all) = (CuPair){capture, path};
    CU_EACH (const CuPair, pair, *stand_ins(invocation))
        *CU_APPEND(invocation->arena, all) = *pair;
    *stand_ins(invocation) = all;
}

static CuText file_of(const CuReplays *replays, CuText capture) {
    return cu_or(cu_pairs_get(stand_ins(replays->invocation), capture), capture);
}

/* A pipe would be emptied, and the pipeline has yet to read it. */
static bool is_plain_file(CuText path) {
    struct stat facts;
    return !cu_is(path, "-") && !cu_starts(path, "/dev/") && stat(path.data, &facts) == 0 &&
           S_ISREG(facts.st_mode);
}

static bool is_recording(CuText path) {
    char start[sizeof "{\"cuCommand\":"];
    size_t length = 0;
    CuContext quiet = {0};
    CuInput *input = cu_input_open_capture(&quiet, path.data);
    bool ok = input && cu_input_read(&quiet, input, start, sizeof start, &length);
    cu_input_close(input);
    return ok && cu_line_kind((CuText){start, length}) == CU_LINE_COMMAND;
}

CuReplays cu_begin_replays(CuInvocation *invocation) {
    const CuRegressionSettings *regression = cu_settings(invocation, &cu_regression_options);
    CuReplays replays = {.invocation = invocation,
                         .earlier_stand_ins = *stand_ins(invocation),
                         .can_read_again = true};
    CuTexts paths = cu_list_inputs(invocation);
    CuListedFiles files = {0};
    cu_list_files(&(CuContext){0}, invocation->arena, &paths, &files);
    CU_EACH (const CuListedFile, file, files) {
        CuText path = file_of(&replays, file->path);
        replays.can_read_again &= is_plain_file(path);
        if (is_plain_file(path) && is_recording(path))
            *CU_APPEND(invocation->arena, replays.inputs) = file->path;
    }
    if (replays.inputs.count && regression && regression->against.data) {
        CuText path = file_of(&replays, regression->against);
        if (is_plain_file(path) && is_recording(path))
            replays.reference = regression->against;
    }
    return replays;
}

void cu_end_replays(CuReplays *replays) {
    *stand_ins(replays->invocation) = replays->earlier_stand_ins;
    if (replays->folder.data)
        cu_remove_tree(replays->folder.data);
}

CuText cu_replay_path(CuReplays *replays) {
    CuArena *arena = replays->invocation->arena;
    if (!replays->folder.data)
        replays->folder =
            cu_make_temporary_folder(replays->invocation->context, arena, "cu-replays");
    if (!replays->folder.data)
        return (CuText){0};
    return cu_format(arena, "%s/%s", replays->folder.data,
                     cu_hash_text(arena, ++replays->files).data);
}

CuTexts cu_replay_arguments(CuInvocation *invocation, CuText name) {
    CuTexts command = cu_sibling_command(invocation, "cu-replay");
    cu_add_text(invocation->arena, &command, "--name=%.*s", CU_SHOW(name));
    return command;
}

/* Ends the command with the capture and a new output, and runs it in `folder`, if there is one. */
static CuText run_replay(CuReplays *replays, CuContext *context, CuTexts command, CuText capture,
                         CuText folder) {
    CuArena *arena = replays->invocation->arena;
    CuText output = cu_replay_path(replays);
    cu_add_text(arena, &command, "--output=%.*s", CU_SHOW(output));
    *CU_APPEND(arena, command) = cu_resolve_path(arena, file_of(replays, capture).data);
    int here = folder.data ? open(".", O_RDONLY | O_CLOEXEC) : -1;
    bool ok = output.data && (!folder.data || (here >= 0 && chdir(folder.data) == 0)) &&
              cu_run_sibling(context, &command, STDERR_FILENO);
    if (here >= 0)
        ok = fchdir(here) == 0 && close(here) == 0 && ok;
    return ok ? output : (CuText){0};
}

bool cu_replay_on_cluster(CuReplays *replays) {
    CuInvocation *invocation = replays->invocation;
    if (!replays->inputs.count)
        return cu_fail(invocation->context, CU_EXIT_UNMEASURED,
                       "--cluster replays a recording, and no input is one; record the tests with "
                       "`cu-ci test`, and name no pipe");
    CU_EACH (const CuText, capture, replays->inputs) {
        CuTexts command = cu_replay_arguments(invocation, *capture);
        cu_pass_options(invocation, &cu_cluster_options, &command);
        CuText output = run_replay(replays, invocation->context, command, *capture, (CuText){0});
        if (!output.data)
            return false;
        cu_stand_in(invocation, *capture, output);
    }
    return true;
}

/* A failure leaves the run as it would be without replay. `loss` says what it then lacks. */
static CuText try_replay(CuReplays *replays, CuTexts command, CuText capture, CuText folder,
                         const char *loss) {
    CuContext attempt = {0};
    cu_add_text(replays->invocation->arena, &command, "--without=%s", loss);
    CuText output = run_replay(replays, &attempt, command, capture, folder);
    if (attempt.message[0])
        cu_note(replays->invocation->context, CU_NOTE, "%s: %s", loss, attempt.message);
    replays->has_failed = !output.data;
    return output;
}

static bool pass_tests(CuReplays *replays, const CuTexts *tests, CuTexts *command) {
    CuText path = cu_replay_path(replays);
    if (!path.data)
        return false;
    path = cu_join(replays->invocation->arena, path, CU_TEXT(".json"));
    CuBuffer json = {0};
    CU_EACH (const CuText, test, *tests) {
        cu_putc(&json, test == tests->items ? '[' : ',');
        cu_put_json_string(&json, *test);
    }
    cu_puts(&json, tests->count ? "]" : "[]");
    bool ok = cu_write_file(replays->invocation->context, path.data, cu_buffer_text(&json));
    cu_buffer_free(&json);
    cu_add_text(replays->invocation->arena, command, "--tests=%s", path.data);
    return ok;
}

static bool outline_of(const CuReplays *replays, CuText capture, CuOutline *outline) {
    return !replays->has_failed &&
           cu_outline_capture(&(CuContext){0}, replays->invocation->arena,
                              file_of(replays, capture).data, outline) &&
           outline->with_state;
}

/* A merge base is recorded after the branch's source was written, and is older all the same. */
static int64_t time_of(const CuReplays *replays, CuText capture) {
    bool is_merge_base = capture.data && cu_starts(capture, CU_TEST_CACHE "/");
    return is_merge_base ? 0 : cu_file_time(file_of(replays, capture).data);
}

/* The copy keeps the capture's time, which tells whether the source has changed since. */
static bool take_copy(CuReplays *replays, CuText capture, CuText copy) {
    if (!copy.data)
        return false;
    cu_set_file_time(copy.data, time_of(replays, capture));
    cu_stand_in(replays->invocation, capture, copy);
    return true;
}

static bool add_luck_to(CuReplays *replays, CuText capture) {
    CuOutline outline;
    if (!outline_of(replays, capture, &outline) || outline.with_calls >= outline.with_state)
        return false;
    CuTexts command = cu_replay_arguments(replays->invocation, capture);
    *CU_APPEND(replays->invocation->arena, command) = CU_TEXT("--luck");
    return take_copy(
        replays, capture,
        try_replay(replays, command, capture, (CuText){0}, "address searches are not counted"));
}

bool cu_add_luck(CuReplays *replays, bool to_reference_too) {
    bool added = false;
    CU_EACH (const CuText, capture, replays->inputs)
        added |= add_luck_to(replays, *capture);
    return (to_reference_too && replays->reference.data &&
            add_luck_to(replays, replays->reference)) ||
           added;
}

static bool add_profiles_to(CuReplays *replays, CuText capture, const CuTexts *tests,
                            CuCounts costs) {
    CuInvocation *invocation = replays->invocation;
    CuOutline outline;
    CuTexts command = cu_replay_arguments(invocation, capture);
    if (!outline_of(replays, capture, &outline) || (tests && !pass_tests(replays, tests, &command)))
        return false;
    CU_EACH (const uint64_t, cost, costs)
        cu_add_text(invocation->arena, &command, "--cost=%" PRIu64, *cost);
    CuText empty = cu_replay_path(replays);
    if (!empty.data)
        return false;
    CuText folder = cu_find_sources(invocation->arena, time_of(replays, capture), &outline, empty);
    if (!folder.data)
        cu_pass_options(invocation, &cu_symbol_options, &command);
    *CU_APPEND(invocation->arena, command) = CU_TEXT("--profile");
    return take_copy(replays, capture,
                     try_replay(replays, command, capture, folder, "no call is profiled"));
}

static bool add_profiles(CuReplays *replays, const CuTexts *tests, CuCounts costs,
                         bool to_reference_too) {
    bool added = false;
    CU_EACH (const CuText, capture, replays->inputs)
        added |= add_profiles_to(replays, *capture, tests, costs);
    return (to_reference_too && replays->reference.data &&
            add_profiles_to(replays, replays->reference, tests, costs)) ||
           added;
}

bool cu_trace_captures(CuReplays *replays, const CuTexts *tests, bool to_reference_too) {
    return add_profiles(replays, tests, (CuCounts){0}, to_reference_too);
}

bool cu_trace_samples(CuReplays *replays, const CuTexts *tests, CuCounts costs) {
    return add_profiles(replays, tests, costs, true);
}

static bool has_other_programs(const CuOutline *outline, const CuOutline *base) {
    CU_EACH (const CuRecordedProgram, program, outline->programs) {
        bool is_in_base = false;
        CU_EACH (const CuRecordedProgram, other, base->programs)
            is_in_base |= cu_equal(program->hash, other->hash);
        if (!is_in_base)
            return true;
    }
    return false;
}

static bool add_partners_of(CuReplays *replays, CuText capture, const CuTexts *tests) {
    CuInvocation *invocation = replays->invocation;
    CuOutline outline;
    CuOutline base;
    CuTexts command = cu_replay_arguments(invocation, capture);
    if (!outline_of(replays, capture, &outline) ||
        !outline_of(replays, replays->reference, &base) || !has_other_programs(&outline, &base) ||
        !pass_tests(replays, tests, &command))
        return false;
    CuText parts[] = {file_of(replays, replays->reference), cu_replay_path(replays)};
    CuText joined = cu_replay_path(replays);
    cu_add_text(invocation->arena, &command, "--base=%s", parts[0].data);
    cu_add_text(invocation->arena, &command, "--old-output=%s", parts[1].data);
    CuText output = try_replay(replays, command, capture, (CuText){0}, "new tests are not gated");
    return output.data &&
           cu_join_captures(invocation->context, &(CuTexts){parts, CU_LENGTH(parts), 0},
                            joined.data) &&
           take_copy(replays, capture, output) && take_copy(replays, replays->reference, joined);
}

bool cu_add_partners(CuReplays *replays, const CuTexts *tests) {
    bool added = false;
    CU_EACH (const CuText, capture, replays->inputs)
        added |= replays->reference.data && add_partners_of(replays, *capture, tests);
    return added;
}
