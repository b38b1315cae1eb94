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
} Job;

/* The path and the source of each file that is changed. The root file is the first. */
typedef CU_LIST(CuPair) Sources;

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

static Sources read_sources(const Job *job, CuText others) {
    CuArena *arena = job->call->arena;
    Sources sources = {0};
    *CU_APPEND(arena, sources) = (CuPair){job->root_path, cu_read_bytes(arena, job->root_path)};
    while (others.length) {
        CuText name = cu_take_word(&others);
        CuText path =
            cu_format(arena, "%.*s/%.*s", CU_SHOW(cu_folder_of(job->root_path)), CU_SHOW(name));
        *CU_APPEND(arena, sources) = (CuPair){path, cu_read_bytes(arena, path)};
    }
    return sources;
}

/* False when the anchor is in none of the files. */
static bool apply_patch(CuArena *arena, const CuPatch *patch, Sources *sources) {
    CuText text = cu_text(patch->replacement);
    text = replace(arena, text, CU_TEXT("$"), CU_TEXT("crate::cu_record"));
    text = replace(arena, text, CU_TEXT("@"), cu_text(patch->anchor));
    bool fits = false;
    CU_EACH (CuPair, source, *sources) {
        fits |= cu_contains(source->value, patch->anchor);
        source->value = replace(arena, source->value, cu_text(patch->anchor), text);
    }
    return fits;
}

static bool apply_patches(const Job *job, unsigned features, Sources *sources) {
    for (const CuPatch *patch = job->crate->patches; patch->anchor; patch++)
        if (!(patch->needs & ~features) && !apply_patch(job->call->arena, patch, sources))
            return false;
    return true;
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
    if (features & CU_HOOK_STATE)
        *CU_APPEND(arena, arguments) = CU_TEXT("--cfg=cu_state");
    if (features & CU_HOOK_THREADS) {
        *CU_APPEND(arena, arguments) = CU_TEXT("--cfg=cu_spawn_hook");
        *CU_APPEND(arena, arguments) = CU_TEXT("-Zcrate-attr=feature(thread_spawn_hook)");
        /* Allows that unstable function in this one crate. */
        setenv("RUSTC_BOOTSTRAP", job->call->crate_name.data, 1);
    }
    return arguments;
}

/* What came in a file leaves in one, since it may be too long for a command line. */
static bool put_back_in_file(const CuRustcCall *call, CuTexts *arguments) {
    if (!call->first_in_file)
        return true;
    CuBuffer lines = {0};
    for (size_t i = call->first_in_file; i < arguments->count; i++)
        cu_printf(&lines, "%.*s\n", CU_SHOW(arguments->items[i]));
    CuText argument = cu_format(call->arena, "@%s.cu-arguments", call->output.data);
    bool written = cu_write_bytes(cu_after(argument, 1), cu_buffer_text(&lines));
    cu_buffer_free(&lines);
    arguments->count = call->first_in_file;
    *CU_APPEND(call->arena, *arguments) = argument;
    return written;
}

/* False when rustc rejected the source. What it said is then kept beside the artifacts. */
static bool compile(const Job *job, const Sources *sources, CuText module, unsigned features,
                    int *exit_code) {
    CuArena *arena = job->call->arena;
    cu_remove_tree(job->overlay.folder.data);
    CuText root = {0};
    CU_EACH (const CuPair, source, *sources) {
        CuText bytes = root.data ? source->value : cu_join(arena, source->value, module);
        CuText copy = cu_overlay_write(arena, &job->overlay, source->key, bytes);
        if (!source->value.data || !copy.data)
            return false;
        root = cu_or(root, copy);
    }
    CuTexts arguments = arguments_for(job, root, features);
    CuChild rustc;
    if (!put_back_in_file(job->call, &arguments) ||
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
    if (crate->runtime)
        features |= CU_HOOK_STATE;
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
        Sources sources = read_sources(job, cu_text(crate->files));
        if (apply_patches(job, features, &sources) &&
            compile(job, &sources, module, features, exit_code))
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
    Sources root = read_sources(job, (CuText){0});
    return compile(job, &root, module, 0, exit_code);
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
    unlink(cu_join(arena, call->output, CU_TEXT(".rejected")).data);
    return compile_with_hooks(&job, exit_code) || compile_with_message(&job, exit_code);
}
