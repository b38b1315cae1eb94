/* Flags, as tables. Parsing, --help, the man pages and shell completions all read these. */
#ifndef CU_OPTIONS_H
#define CU_OPTIONS_H

#include "data/schema.h"

typedef struct CuOption {
    const char *name;       /* without the dashes */
    const char *value_name; /* NULL for a switch. PATH, FILE and DIR complete as paths */
    const char *help;       /* NULL for a flag that works, and that no help or completion lists */
    size_t offset;
    /* A scalar; LIST for a CuTexts or MAP for a CuPairs (KEY=VALUE), which may both repeat. */
    CuKind kind;
    const char *const *names; /* of an enum's values; for text, what to offer as completions */
} CuOption;

/* The flags that fill one struct of settings. Texts in it end in NUL. */
typedef struct CuOptionGroup {
    const char *title; /* NULL when none of them is listed */
    size_t size;
    const CuOption *options;
    size_t count;
    const char *footnote; /* stands for unlisted flags, where the first is taken; may be NULL */
} CuOptionGroup;

/* clang-format off */
#define CU_OPTION(name, value_name, Type, member, help)                                           \
    {name, value_name, help, offsetof(Type, member), CU_KIND_OF(Type, member), NULL}
#define CU_CHOICE(name, value_name, Type, member, names, help)                                    \
    {name, value_name, help, offsetof(Type, member), CU_KIND_ENUM, names}
#define CU_OPTION_GROUP(title, Type, options) CU_FOOTNOTED_GROUP(title, Type, options, NULL)
#define CU_FOOTNOTED_GROUP(title, Type, options, footnote)                                        \
    {title, sizeof(Type), options, CU_LENGTH(options), footnote}
/* clang-format on */

enum { CU_MAX_OPTION_GROUPS = 20 };

typedef struct CuCommand CuCommand;

/* A command line, parsed. */
typedef struct CuInvocation {
    CuContext *context;
    CuArena *arena; /* lives until the program ends */
    const char *argv0;
    const CuCommand *command;
    CuTexts operands; /* each ends in NUL */
    void *settings[CU_MAX_OPTION_GROUPS];
} CuInvocation;

/* A program, or one of its commands. */
struct CuCommand {
    const char *name;     /* "cu-tree", or for a command its words: "baseline save" */
    const char *operands; /* for the usage line: "[FILE...]" */
    const char *summary;
    const CuOptionGroup *groups[CU_MAX_OPTION_GROUPS];
    /* The flags that its help leads with, one space apart. */
    const char *usual;
    /* Likewise, the flags of those groups that mean nothing to this command. */
    const char *without;
    /* False after an error. A verdict is true, with the context's exit set and no message. */
    bool (*run)(CuInvocation *invocation);
    /* Ends in NULL. Without a command's words, the program itself runs. */
    const CuCommand *const *commands;
    /* A usage error is then passed down the pipe as well. */
    bool writes_records;
    /* The program that a flag belongs to, or NULL, for the error message. May be NULL. */
    const char *(*owner_of)(CuText flag);
};

/* The zeroed or filled settings of one of the command's groups; NULL when it has no such group. */
void *cu_settings(const CuInvocation *invocation, const CuOptionGroup *group);

/* The flag of that name that the command takes, or NULL. */
const CuOption *cu_command_option(const CuCommand *command, CuText name);

/*
 * Whether the command's help has the flag: not when it is unlisted, when the command is `without`
 * it, or when an earlier group has a namesake.
 */
bool cu_lists_option(const CuCommand *program, const CuCommand *command, const CuOption *option);

/* Appends the flags that would fill `settings` again, to hand them to another program. */
void cu_restate_options(CuArena *arena, const CuOptionGroup *group, const void *settings,
                        CuTexts *arguments);

/* The flags of every program. */
typedef struct CuCommonSettings {
    bool help;
    bool version;
    bool quiet;
    bool trace;
    uint64_t verbose;
    unsigned describe;
} CuCommonSettings;

enum { CU_DESCRIBE_BASH = 1, CU_DESCRIBE_ZSH, CU_DESCRIBE_FISH, CU_DESCRIBE_MAN };

/* Both fill a CuCommonSettings. Only the first is listed for each command as well. */
extern const CuOptionGroup cu_common_options, cu_about_options;

/* Picks the command and fills the invocation, whose context and arena are set. */
bool cu_parse_command_line(const CuCommand *program, int argc, char **argv,
                           CuInvocation *invocation, CuCommonSettings *common);

#endif
