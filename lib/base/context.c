#include "context.h"

#include <stdarg.h>
#include <stdio.h>

void cu_set_error(CuContext *context, CuExit code, const char *format, ...) {
    if (context->exit != CU_EXIT_OK)
        return;
    context->exit = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->message, sizeof context->message, format, arguments);
    va_end(arguments);
}

void cu_note(CuContext *context, CuVerbosity level, const char *format, ...) {
    if (level > context->verbosity || !context->listen)
        return;
    char note[CU_MAX_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    context->listen(context->listener, note);
}

bool cu_fail_missing_stage(CuContext *context, CuRecordType unusable) {
    bool events = cu_is_log_event(unusable);
    return cu_fail(context, CU_EXIT_USAGE, "the input holds %s: put %s before this stage",
                   events ? "log events" : "transactions", events ? "cu-tree" : "cu-budget");
}
