#include "last_recording.h"

#include "capture/outline.h"
#include "cli/config_options.h"
#include "inputs.h"
#include "io/paths.h"
#include "project.h"

#include <sys/stat.h>
#include <time.h>

static bool has_hash(const CuOutline *outline, CuText file, CuText hash) {
    CU_EACH (const CuRecordedProgram, program, outline->programs)
        if (cu_equal(program->hash, hash) && (!file.data || cu_equal(program->file, file)))
            return true;
    return false;
}

/* For a recording that ties no program to a file, as when its hooks could take no state. */
static CuTexts built_since(CuArena *arena, const CuOutline *outline, time_t recorded) {
    CuTexts rebuilt = {0};
    CuText folder = cu_find_above(arena, "target/deploy");
    CuTexts paths =
        cu_matching_paths(arena, cu_join(arena, folder, CU_TEXT("target/deploy/*.so")).data);
    CU_EACH (const CuText, path, paths) {
        struct stat facts;
        if (stat(path->data, &facts) == 0 && facts.st_mtime > recorded &&
            !has_hash(outline, (CuText){0}, cu_hash_program_file(arena, path->data)))
            *CU_APPEND(arena, rebuilt) = *path;
    }
    return rebuilt;
}

/* A file that is gone, as after `cargo clean`, says nothing either way. */
static CuTexts list_rebuilt(CuArena *arena, const CuOutline *outline, time_t recorded) {
    CuTexts rebuilt = {0};
    bool has_files = false;
    CU_EACH (const CuRecordedProgram, program, outline->programs) {
        if (!program->file.length)
            continue;
        has_files = true;
        CuText hash = cu_hash_program_file(arena, cu_copy(arena, program->file).data);
        if (hash.length && !has_hash(outline, program->file, hash) &&
            !cu_texts_contain(&rebuilt, program->file))
            *CU_APPEND(arena, rebuilt) = program->file;
    }
    return has_files ? rebuilt : built_since(arena, outline, recorded);
}

CuText cu_announce_last_recording(CuInvocation *invocation) {
    CuArena *arena = invocation->arena;
    struct stat facts;
    CuOutline outline;
    /* The pipeline reports a file that cannot be read. */
    if (!cu_reads_last_recording(invocation) || stat(CU_KEPT_CAPTURE, &facts) != 0 ||
        !cu_outline_capture(&(CuContext){0}, arena, CU_KEPT_CAPTURE, &outline))
        return (CuText){0};
    char when[sizeof "YYYY-MM-DD HH:MM"] = "";
    struct tm parts;
    if (localtime_r(&facts.st_mtime, &parts))
        strftime(when, sizeof when, "%Y-%m-%d %H:%M", &parts);
    CuText line = cu_line_of_command(arena, &outline.command);
    cu_note(invocation->context, CU_NOTE,
            "reading the last recording, " CU_KEPT_CAPTURE ", made at %s%s%.*s%s", when,
            line.length ? " from `" : "", CU_SHOW(line), line.length ? "`" : "");
    CuTexts rebuilt = list_rebuilt(arena, &outline, facts.st_mtime);
    CuText files = {0};
    CU_EACH (const CuText, file, rebuilt)
        files = cu_listed(arena, files, *file);
    if (!rebuilt.count)
        return (CuText){0};
    return cu_format(arena, "the last recording is old: %.*s %s been rebuilt since", CU_SHOW(files),
                     rebuilt.count == 1 ? "has" : "have");
}

bool cu_check_last_recording(CuInvocation *invocation) {
    if (!cu_config(invocation))
        return false;
    CuText old = cu_announce_last_recording(invocation);
    return !old.length || cu_fail(invocation->context, CU_EXIT_UNMEASURED,
                                  "%s. Run `cu-ci test` again, or name " CU_KEPT_CAPTURE
                                  " to read it all the same",
                                  old.data);
}
