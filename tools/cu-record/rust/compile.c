#include "compile.h"

#include "base/buffer.h"
#include "files.h"
#include "io/child.h"
#include "io/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Rustc's exit code for source that it rejects. Any other failure is not the patch's fault. */
enum { REJECTED = 1 };

typedef struct Job {
    const CuRustcCall *call;
    const CuCrate *crate;
    CuOverlay overlay;
    size_t root_index; /* among the arguments */
    CuText root_path;
    CuText patched_path; /* may be the root's */
} Job;

static CuText replace(CuArena *arena, CuText text, CuText old, CuText with) {
    if (!text.data)
        return text;
    CuBuffer out = {0};
    for (const char *found; (found = cu_find(text, old));) {
        cu_put(&out, cu_span(text.data, found));
        cu_put(&out, with);
        text = cu_span(found + old.length, cu_end(text));
    }
    cu_put(&out, text);
    CuText replaced = cu_copy(arena, cu_buffer_text(&out));
    cu_buffer_free(&out);
    return replaced;
}

/* Absent when an anchor is missing. */
static CuText apply_patches(const Job *job, unsigned features) {
    CuArena *arena = job->call->arena;
    CuText source = cu_read_bytes(arena, job->patched_path);
    for (const CuPatch *patch = job->crate->patches; patch->anchor; patch++) {
        if (patch->needs & ~features)
            continue;
        if (!cu_contains(source, patch->anchor))
            return (CuText){0};
        CuText text = cu_text(patch->replacement);
        text = replace(arena, text, CU_TEXT("$"), CU_TEXT("crate::cu_record"));
        text = replace(arena, text, CU_TEXT("@"), cu_text(patch->anchor));
        source = replace(arena, source, cu_text(patch->anchor), text);
    }
    return source;
}

/* What goes at the end of the root file. */
static CuText hook_module(const Job *job, CuText modules, CuText constant) {
    CuArena *arena = job->call->arena;
    CuText text =
        cu_format(arena, "\nmod cu_record {\nconst _: Option<&str> = option_env!(\"%s\");\n%s\n",
                  cu_patch_stamp(arena, job->crate).key.data, constant.data);
    while (modules.length) {
        CuText name = cu_take_word(&modules);
        CuText source = cu_hook_source(name);
        text = cu_format(arena, "%spub mod %.*s {\n%.*s}\n", text.data, CU_SHOW(name),
                         CU_SHOW(source));
    }
    return cu_join(arena, text, CU_TEXT("}\n"));
}

/* Cargo must watch the real sources: the overlay's are newer than the build that made them. */
static void restore_dependency_paths(const Job *job) {
    CuArena *arena = job->call->arena;
    CuText path = cu_join(arena, job->call->output, CU_TEXT(".d"));
    CuText rules = cu_read_bytes(arena, path);
    CuText overlay = replace(arena, job->overlay.folder, CU_TEXT(" "), CU_TEXT("\\ "));
    CuText original = replace(arena, job->overlay.original, CU_TEXT(" "), CU_TEXT("\\ "));
    if (rules.data)
        cu_write_bytes(path, replace(arena, rules, overlay, original));
}

static CuTexts arguments_for(const Job *job, CuText root, unsigned features) {
    CuArena *arena = job->call->arena;
    CuTexts arguments = {0};
    for (size_t i = 0; i < job->call->arguments.count; i++)
        *CU_APPEND(arena, arguments) = i == job->root_index ? root : job->call->arguments.items[i];
    if (!cu_texts_contain(&arguments, CU_TEXT("--cap-lints")))
        *CU_APPEND(arena, arguments) = CU_TEXT("--cap-lints=allow");
    if (cu_texts_contain(&arguments, CU_TEXT("--edition=2024")))
        *CU_APPEND(arena, arguments) = CU_TEXT("--cfg=cu_edition_2024");
    if (features & CU_HOOK_TRACING)
        *CU_APPEND(arena, arguments) = CU_TEXT("--cfg=cu_tracing");
    if (features & CU_HOOK_THREADS) {
        *CU_APPEND(arena, arguments) = CU_TEXT("--cfg=cu_spawn_hook");
        *CU_APPEND(arena, arguments) = CU_TEXT("-Zcrate-attr=feature(thread_spawn_hook)");
        /* Allows that unstable function in this one crate. */
        setenv("RUSTC_BOOTSTRAP", job->call->crate_name.data, 1);
    }
    return arguments;
}

/* False when rustc rejected the source. What it said is then kept beside the artifacts. */
static bool compile(const Job *job, CuText patched, CuText module, unsigned features,
                    int *exit_code) {
    CuArena *arena = job->call->arena;
    cu_remove_tree(job->overlay.folder.data);
    bool patches_root = cu_equal(job->patched_path, job->root_path);
    CuText root = patches_root ? patched : cu_read_bytes(arena, job->root_path);
    if (!root.data || !patched.data ||
        !cu_overlay_write(arena, &job->overlay, job->patched_path, patched).data)
        return false;
    CuText copy =
        cu_overlay_write(arena, &job->overlay, job->root_path, cu_join(arena, root, module));
    CuTexts arguments = arguments_for(job, copy, features);
    CuChild rustc;
    if (!copy.data ||
        cu_spawn(&rustc, &arguments, (CuChildStreams){STDIN_FILENO, STDOUT_FILENO, CU_PIPE}) != 0)
        return false;
    CuText said = cu_read_to_end(arena, rustc.errors);
    *exit_code = cu_reap(&rustc);
    if (*exit_code == REJECTED) {
        cu_write_bytes(cu_join(arena, job->call->output, CU_TEXT(".rejected")), said);
        return false;
    }
    restore_dependency_paths(job);
    fprintf(stderr, "%.*s", CU_SHOW(said));
    return true;
}

static unsigned features_wanted(const CuCrate *crate) {
    unsigned features = cu_contains(cu_text(crate->modules), "origin") ? CU_HOOK_THREADS : 0;
    for (const CuPatch *patch = crate->patches; patch->anchor; patch++)
        features |= patch->needs;
    return features;
}

static bool compile_with_hooks(const Job *job, int *exit_code) {
    const CuCrate *crate = job->crate;
    CuText constant = CU_TEXT("");
    if (crate->runtime)
        constant = cu_format(job->call->arena, "const RUNTIME: &str = \"%s %s\";", crate->runtime,
                             job->call->version.data);
    CuText module = hook_module(job, cu_text(crate->modules), constant);
    unsigned wanted = features_wanted(crate);
    /* Each subset of the features, from all of them down to none. */
    for (unsigned features = wanted;; features = (features - 1) & wanted) {
        if (compile(job, apply_patches(job, features), module, features, exit_code))
            return true;
        if (!features)
            return false;
    }
}

static bool compile_with_message(const Job *job, int *exit_code) {
    const CuRustcCall *call = job->call;
    CuText problem =
        cu_format(call->arena,
                  "cu-record " CU_VERSION " has no patch that fits %s %s, so %s. Update "
                  "cu-tools, or use a version that its manual lists.",
                  call->package.data, call->version.data, job->crate->loss);
    const char *spool = getenv("CU_RECORD_DIR");
    if (spool)
        cu_write_bytes(cu_format(call->arena, "%s/rustc-%d.ndjson", spool, (int)getpid()),
                       cu_format(call->arena, "{\"problem\":\"%s\"}\n", problem.data));
    CuText constant = cu_format(call->arena, "const PROBLEM: &str = \"%s\";", problem.data);
    CuText module = hook_module(job, CU_TEXT("start spool unpatched"), constant);
    Job root_only = *job;
    root_only.patched_path = job->root_path;
    return compile(&root_only, cu_read_bytes(call->arena, job->root_path), module, 0, exit_code);
}

bool cu_compile_patched(const CuRustcCall *call, const CuCrate *crate, int *exit_code) {
    CuArena *arena = call->arena;
    Job job = {.call = call, .crate = crate};
    const char *package_folder = getenv("CARGO_MANIFEST_DIR");
    job.overlay.folder = cu_join(arena, call->output, CU_TEXT(".cu-patched"));
    while (job.root_index < call->arguments.count &&
           !cu_ends(call->arguments.items[job.root_index], ".rs"))
        job.root_index++;
    if (!package_folder || job.root_index == call->arguments.count)
        return false;
    job.overlay.original = cu_resolve_path(arena, package_folder);
    job.root_path = cu_resolve_path(arena, call->arguments.items[job.root_index].data);
    if (!job.overlay.original.data || !job.root_path.data)
        return false;
    job.patched_path = job.root_path;
    if (crate->file)
        job.patched_path =
            cu_format(arena, "%.*s/%s", CU_SHOW(cu_folder_of(job.root_path)), crate->file);
    return compile_with_hooks(&job, exit_code) || compile_with_message(&job, exit_code);
}
