#include "builds.h"

#include "base/number.h"
#include "base/path.h"
#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 20 };

/* Stops early on what is no SBF file, so that a wrong path is refused at once whatever its size. */
static bool read_all(CuContext *context, const char *path, int descriptor, CuBuffer *bytes) {
    while (bytes->length < sizeof(Elf64_Ehdr) || cu_is_sbf_file(cu_buffer_text(bytes))) {
        ssize_t got = read(descriptor, cu_buffer_room(bytes, READ_BYTES), READ_BYTES);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return cu_fail(context, CU_EXIT_USAGE, "cannot read %s: %s", path, strerror(errno));
        bytes->length += got > 0 ? (size_t)got : 0;
        if (bytes->length > CU_MAX_ELF_BYTES)
            return cu_fail(context, CU_EXIT_DATA,
                           "%s is larger than the limit of %d MiB; strip its debug sections", path,
                           CU_MAX_ELF_BYTES >> 20);
    }
    return true;
}

static CuBuild *open_build(CuContext *context, CuArena *arena, CuText path, CuBuildList *list) {
    bool piped = cu_is(path, "-");
    const char *shown = piped ? "standard input" : path.data;
    int descriptor = piped ? STDIN_FILENO : open(path.data, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        cu_set_error(context, CU_EXIT_USAGE, "cannot read %s: %s", shown, strerror(errno));
        return NULL;
    }
    CuBuild *build = *CU_APPEND(arena, *list) = CU_NEW(arena, CuBuild);
    CuBuffer bytes = {0};
    bool ok = read_all(context, shown, descriptor, &bytes);
    if (!piped)
        close(descriptor);
    build->bytes = bytes.data;
    build->name = piped ? CU_TEXT("program") : cu_repaired_copy(arena, cu_path_stem(path));
    return ok && cu_open_image(context, &build->image, shown, bytes.data, bytes.length) ? build
                                                                                        : NULL;
}

static void close_all(CuBuildList *list) {
    CU_EACH (CuBuild *, build, *list) {
        cu_close_image(&(*build)->image);
        free((*build)->bytes);
    }
}

static CuText code_of(const CuImage *image) {
    return (CuText){image->slot_count ? image->bytes.data + image->text->header.sh_offset : NULL,
                    image->slot_count * CU_SLOT_BYTES};
}

/* A file of debug information alone has no code to compare, only its place and size. */
static bool is_same_build(const CuImage *program, const CuImage *other) {
    return other->text->address == program->text->address &&
           other->text->header.sh_size == program->text->header.sh_size &&
           other->header.e_entry == program->header.e_entry &&
           (!other->slot_count || cu_equal(code_of(program), code_of(other)));
}

static bool attach_symbols(CuContext *context, CuArena *arena, CuText path, CuBuilds *builds) {
    const CuBuild *symbols = open_build(context, arena, path, &builds->others);
    if (!symbols)
        return false;
    if (symbols->image.stripped)
        return cu_fail(context, CU_EXIT_USAGE,
                       "--symbols: %s is stripped too; give the file that the linker wrote, as in "
                       "target/sbpf-solana-solana/release",
                       path.data);
    bool used = false;
    CU_EACH (CuBuild *, program, builds->programs)
        if (is_same_build(&(*program)->image, &symbols->image)) {
            (*program)->image.unstripped = &symbols->image;
            used = true;
        }
    return used || cu_fail(context, CU_EXIT_USAGE,
                           "--symbols: %s has other code than the program, so its names would be "
                           "wrong; take both files from one build",
                           path.data);
}

/* Where `cargo build-sbf` leaves the unstripped build of a file in target/deploy. */
static CuTexts usual_symbol_files(CuArena *arena, const char *path) {
    static const char *const triples[] = {"sbpf", "sbpfv1", "sbpfv2", "sbpfv3", "sbf"};
    const char *file = cu_last_part(cu_text(path)).data;
    CuText folder = cu_span(path, file);
    CuText stem = cu_path_stem(cu_text(file));
    CuTexts paths = {0};
    cu_add_text(arena, &paths, "%.*sdebug/%s.debug", CU_SHOW(folder), file);
    cu_add_text(arena, &paths, "%.*s%s.debug", CU_SHOW(folder), file);
    cu_add_text(arena, &paths, "%.*s%.*s.debug", CU_SHOW(folder), CU_SHOW(stem));
    for (size_t i = 0; i < CU_LENGTH(triples); i++)
        cu_add_text(arena, &paths, "%.*s../%s-solana-solana/release/%s", CU_SHOW(folder),
                    triples[i], file);
    return paths;
}

/* How much a build can say of its code: nothing, its functions' names, or its lines too. */
typedef enum Detail { NO_NAMES, NAMES, LINES } Detail;

static Detail detail_of(const CuImage *image) {
    CU_EACH (const CuSection, section, image->sections)
        if (cu_is(section->name, ".debug_line"))
            return LINES;
    return image->stripped ? NO_NAMES : NAMES;
}

static void find_symbols(CuContext *context, CuArena *arena, CuImage *image, const CuTexts *paths,
                         CuBuilds *builds) {
    CU_EACH (const CuText, path, *paths) {
        Detail known = detail_of(cu_named_image(image));
        if (known == LINES || !cu_file_exists(path->data))
            continue;
        CuContext attempt = {0};
        const CuBuild *found = open_build(&attempt, arena, *path, &builds->others);
        /* Only a .debug file is taken on trust when it has no code to compare. */
        if (found && (found->image.slot_count || cu_ends(*path, ".debug")) &&
            detail_of(&found->image) > known && is_same_build(image, &found->image)) {
            image->unstripped = &found->image;
            cu_note(context, CU_VERBOSE, "%s: function names are from %s", image->path, path->data);
        }
    }
}

static void name_functions(CuContext *context, CuArena *arena, CuBuild *build, CuBuilds *builds) {
    CuTexts usual = usual_symbol_files(arena, build->image.path);
    if (!build->image.unstripped)
        find_symbols(context, arena, &build->image, &usual, builds);
    cu_find_routines(&build->image);
}

CuBuild *cu_add_found_build(CuContext *context, CuArena *arena, CuText path, const CuTexts *symbols,
                            CuBuilds *builds) {
    CuContext attempt = {0};
    CuBuildList opened = {0};
    CuBuild *build = open_build(&attempt, arena, path, &opened);
    if (!build || !build->image.slot_count) {
        close_all(&opened);
        return NULL;
    }
    *CU_APPEND(arena, builds->programs) = build;
    build->sha256 = cu_sha256(build->image.bytes);
    find_symbols(context, arena, &build->image, symbols, builds);
    name_functions(context, arena, build, builds);
    return build;
}

bool cu_open_builds(CuContext *context, CuArena *arena, const CuTexts *programs,
                    const CuTexts *symbols, CuBuilds *builds) {
    *builds = (CuBuilds){0};
    CU_EACH (const CuText, path, *programs) {
        CuBuild *build = open_build(context, arena, *path, &builds->programs);
        if (!build)
            return false;
        if (!build->image.slot_count)
            return cu_fail(context, CU_EXIT_DATA,
                           "%s holds debug information and no code; give it as --symbols",
                           build->image.path);
        build->sha256 = cu_sha256(build->image.bytes);
    }
    CU_EACH (const CuText, path, *symbols)
        if (!attach_symbols(context, arena, *path, builds))
            return false;
    CU_EACH (CuBuild *, build, builds->programs)
        name_functions(context, arena, *build, builds);
    return true;
}

void cu_close_builds(CuBuilds *builds) {
    close_all(&builds->programs);
    close_all(&builds->others);
}
