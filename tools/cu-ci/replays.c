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
#include "file_kinds.h"
#include "inputs.h"
#include "io/output.h"
#include "io/paths.h"
#include "replay_sources.h"

#include <fcntl.h>
#include <inttypes.h>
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

static bool is_recording(CuText path) {
    if (!cu_is_plain_file(path))
        return false;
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
        replays.can_read_again &= cu_is_plain_file(path);
        if (is_recording(path))
            *CU_APPEND(invocation->arena, replays.inputs) = file->path;
    }
    if (replays.inputs.count && regression && regression->against.data) {
        CuText path = file_of(&replays, regression->against);
        if (is_recording(path))
            replays.reference = regression->against;
    }
    return replays;
}

void cu_end_replays(CuReplays *replays) {
    *stand_ins(replays->invocation) = replays->earlier_stand_ins;
    if (replays->folder.data)
        cu_remove_tree(replays->folder.data);
}

/* A new path in the temporary folder. Absent after an error. */
static CuText new_path(CuReplays *replays) {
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
    CuText output = new_path(replays);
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

static bool pass_choice(CuReplays *replays, CuReplayChoice choice, CuTexts *command) {
    CU_EACH (const uint64_t, cost, choice.costs)
        cu_add_text(replays->invocation->arena, command, "--cost=%" PRIu64, *cost);
    if (!choice.tests.count)
        return true;
    CuText path = new_path(replays);
    if (!path.data)
        return false;
    path = cu_join(replays->invocation->arena, path, CU_TEXT(".json"));
    CuBuffer json = {0};
    CU_EACH (const CuText, test, choice.tests) {
        cu_putc(&json, test == choice.tests.items ? '[' : ',');
        cu_put_json_string(&json, *test);
    }
    cu_putc(&json, ']');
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

typedef bool Adder(CuReplays *replays, CuText capture, CuReplayChoice choice);

static bool add_to_each(CuReplays *replays, Adder *add, CuReplayChoice choice) {
    bool added = false;
    CU_EACH (const CuText, capture, replays->inputs)
        added |= add(replays, *capture, choice);
    if (choice.reference_too && replays->reference.data)
        added |= add(replays, replays->reference, choice);
    return added;
}

static bool add_luck_to(CuReplays *replays, CuText capture, CuReplayChoice choice) {
    CuOutline outline;
    CuTexts command = cu_replay_arguments(replays->invocation, capture);
    if (!outline_of(replays, capture, &outline) || outline.with_calls >= outline.with_state ||
        !pass_choice(replays, choice, &command))
        return false;
    *CU_APPEND(replays->invocation->arena, command) = CU_TEXT("--luck");
    return take_copy(
        replays, capture,
        try_replay(replays, command, capture, (CuText){0}, "address searches are not counted"));
}

bool cu_add_luck(CuReplays *replays, CuReplayChoice choice) {
    return add_to_each(replays, add_luck_to, choice);
}

static bool add_profiles_to(CuReplays *replays, CuText capture, CuReplayChoice choice) {
    CuInvocation *invocation = replays->invocation;
    CuOutline outline;
    CuTexts command = cu_replay_arguments(invocation, capture);
    if (!outline_of(replays, capture, &outline) || !pass_choice(replays, choice, &command))
        return false;
    CuText empty = new_path(replays);
    if (!empty.data)
        return false;
    CuText folder = cu_find_sources(invocation->arena, time_of(replays, capture), &outline, empty);
    if (!folder.data)
        cu_pass_options(invocation, &cu_symbol_options, &command);
    *CU_APPEND(invocation->arena, command) = CU_TEXT("--profile");
    return take_copy(replays, capture,
                     try_replay(replays, command, capture, folder, "no call is profiled"));
}

bool cu_trace_captures(CuReplays *replays, CuReplayChoice choice) {
    return add_to_each(replays, add_profiles_to, choice);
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

static bool add_partners_of(CuReplays *replays, CuText capture, CuReplayChoice choice) {
    CuInvocation *invocation = replays->invocation;
    CuOutline outline;
    CuOutline base;
    CuTexts command = cu_replay_arguments(invocation, capture);
    if (!outline_of(replays, capture, &outline) ||
        !outline_of(replays, replays->reference, &base) || !has_other_programs(&outline, &base) ||
        !pass_choice(replays, choice, &command))
        return false;
    CuText parts[] = {file_of(replays, replays->reference), new_path(replays)};
    CuText joined = new_path(replays);
    cu_add_text(invocation->arena, &command, "--base=%s", parts[0].data);
    cu_add_text(invocation->arena, &command, "--old-output=%s", parts[1].data);
    CuText output = try_replay(replays, command, capture, (CuText){0}, "new tests are not gated");
    return output.data &&
           cu_join_captures(invocation->context, &(CuTexts){parts, CU_LENGTH(parts), 0},
                            joined.data) &&
           take_copy(replays, capture, output) && take_copy(replays, replays->reference, joined);
}

bool cu_add_partners(CuReplays *replays, CuTexts tests) {
    return replays->reference.data &&
           add_to_each(replays, add_partners_of, (CuReplayChoice){.tests = tests});
}
