#include "program.h"

#include "base/escape.h"
#include "base/number.h"
#include "io/output.h"
#include "record/stream.h"
#include "usage.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CLEAR_LINE "\r\x1b[K"

typedef struct Process {
    const CuCommand *program;
    int argc;
    char **argv;
    bool showing_progress;
    CuContext context;
    CuArena arena;
    CuCounts protected_files;
} Process;

static void print_line(Process *process, const char *kind, const char *message) {
    CuBuffer line = {0};
    cu_printf(&line, "%s%s", process->showing_progress ? CLEAR_LINE : "", kind);
    cu_put_terminal(&line, cu_text(message));
    cu_putc(&line, '\n');
    cu_print(&(CuContext){0}, STDERR_FILENO, cu_buffer_text(&line));
    process->showing_progress = false;
    cu_buffer_free(&line);
}

static void print_note(void *process, const char *note) {
    print_line(process, "note: ", note);
}

void cu_show_progress(const CuContext *context, const char *status) {
    if (context->listen != print_note || context->verbosity == CU_QUIET)
        return;
    Process *process = context->listener;
    if (status ? !isatty(STDERR_FILENO) : !process->showing_progress)
        return;
    fprintf(stderr, CLEAR_LINE "%s", status ? status : "");
    process->showing_progress = status != NULL;
}

static void print_about(Process *process, const CuCommand *command,
                        const CuCommonSettings *common) {
    CuBuffer out = {0};
    if (common->help)
        cu_put_help(&out, process->program, command);
    else if (common->version)
        cu_printf(&out, "%s " CU_VERSION "\n", process->program->name);
    else
        cu_put_description(&out, process->program, common->describe);
    cu_write_stdout(&process->context, cu_buffer_text(&out));
    cu_buffer_free(&out);
}

static void run_process(void *argument) {
    Process *process = argument;
    CuContext *context = &process->context;
    CuInvocation invocation = {.context = context, .arena = &process->arena};
    CuCommonSettings common = {0};
    if (!cu_parse_command_line(process->program, process->argc, process->argv, &invocation,
                               &common)) {
        CuWriter writer;
        if (invocation.command->writes_records && !isatty(STDOUT_FILENO)) {
            cu_writer_open(&writer, context);
            cu_writer_close(&writer);
        }
    } else if (common.help || common.version || common.describe) {
        print_about(process, invocation.command, &common);
    } else {
        context->verbosity = common.quiet   ? CU_QUIET
                             : common.trace ? CU_TRACE
                                            : (CuVerbosity)cu_min(common.verbose, CU_TRACE);
        if (!invocation.command->run(&invocation))
            cu_set_error(context, CU_EXIT_DATA, "stopped for no stated cause; please report this");
    }
    cu_show_progress(context, NULL);
    /* In a pipe, the failed filter and the last one tell the user; those between pass it on. */
    bool passed_on = invocation.command->writes_records && cu_failed_upstream(context);
    if (context->message[0] && !passed_on)
        print_line(process, "error: ", context->message);
}

int cu_main(const CuCommand *program, int argc, char **argv) {
    Process process = {.program = program, .argc = argc, .argv = argv};
    process.context = (CuContext){
        .listen = print_note, .listener = &process, .protected_files = &process.protected_files};
    if (!cu_guard(run_process, &process)) {
        fputs("error: out of memory\n", stderr);
        return CU_EXIT_DATA;
    }
    cu_arena_free(&process.arena);
    free(process.protected_files.items);
    return (int)process.context.exit;
}

bool cu_run_filter(CuInvocation *invocation, CuStageMaker *make) {
    CuWriter writer;
    CuStage *stage =
        cu_writer_open(&writer, invocation->context) ? make(invocation, &writer.stage) : NULL;
    if (stage && cu_read_record_files(invocation->context, &invocation->operands, stage, &writer))
        stage->finish(stage);
    if (stage)
        stage->destroy(stage);
    return cu_writer_close(&writer);
}
