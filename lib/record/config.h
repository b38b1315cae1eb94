/* cu-profiler.yaml or cu-profiler.toml. schemas/config.schema.json describes every key. */
#ifndef CU_CONFIG_H
#define CU_CONFIG_H

#include "data/schema.h"
#include "formats.h"

#include <cu/scenario.h>

typedef struct CuMatch {
    CuText program;
    CuText instruction;
    CuText log;
    CuText test;
} CuMatch;

typedef struct CuScenarioConfig {
    CuText name;
    uint64_t line;
    CuDescription about;
    CuPolicy policy;
    CuMatch *match;
    bool is_from_init;       /* its budget has the comment that `cu-ci init` writes */
    bool budget_is_measured; /* and is still 20% over that sample, with no room for other bumps */
    CuCount samples;
    CuTexts fixtures;
    bool may_fail; /* its samples may have either outcome */
    bool demo;     /* its log is made up, so it is dropped once there is a real input */
} CuScenarioConfig;

typedef struct CuNameRule {
    CuText name;
    uint64_t line;
    CuText log;
    CuText data;
} CuNameRule;

typedef struct CuNameRules {
    CuText program;
    CU_LIST(CuNameRule) rules;
} CuNameRules;

typedef struct CuProjectConfig {
    CuText name;
    CuText program_id;
    unsigned mode;
} CuProjectConfig;

typedef struct CuOutputConfig {
    unsigned default_format; /* of cu_format_names */
    CuText json_path;
    CuText markdown_path;
    CuText junit_path;
    CuText html_path;
    CuText csv_path;
    bool raw_logs;
} CuOutputConfig;

typedef struct CuAnchorConfig {
    CuTexts idl;
} CuAnchorConfig;

typedef struct CuTestConfig {
    CuTexts command; /* one item is a line for the shell; several are arguments */
    CuTexts prepare; /* lines for the shell */
} CuTestConfig;

typedef struct CuConfig {
    const char *path; /* NULL when there is no file */
    CuProjectConfig project;
    CuPolicy defaults;
    CuGrouping by;
    CuText focus;
    CuTexts ignore;
    CuTexts inputs;
    CuTexts programs;
    CuCount lamports_per_byte;
    CuTestConfig test;
    CuOutputConfig output;
    CuPairs program_labels;
    CU_LIST(CuNameRules) instruction_names;
    CuAnchorConfig anchor;
    CU_LIST(CuScenarioConfig) scenario;
    CuRules rules;
} CuConfig;

extern const CuSchema cu_config_schema;

#define CU_DEFAULT_BASELINE ".cu/baseline.json"
#define CU_DEFAULT_LOGS_DIR ".cu/logs"

/* With a NULL path, it looks in the current folder. Empty with no file; NULL on an error. */
const CuConfig *cu_load_config(CuContext *context, CuArena *arena, const char *path);

/* Leaves `path` NULL when there is none. Two are an error: either choice could drop a gate. */
bool cu_find_config(CuContext *context, const char **path);

/* Begins the comment on a budget of `cu-ci init`, which ends in the cost of that sample. */
#define CU_BUDGET_COMMENT "the most expensive of "

/* One search in 4,096 takes twelve more tries than the luckiest. */
enum { CU_ROOM_FOR_ONE_SEARCH = 18000 };

/* A round figure that is 20% above `cu`, or `room` above it if that is more. */
uint64_t cu_first_budget(uint64_t cu, uint64_t room);

/* On the first line of a log that is made up, as those of `cu-ci init` are. */
#define CU_DEMO_MARK "DEMO_DATA_ONLY"

/* Whether `name` can stand for a file under the logs folder. */
bool cu_is_safe_name(CuText name);

#endif
