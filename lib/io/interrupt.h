/* Ctrl-C, and the unfinished files that a signal must not leave behind. */
#ifndef CU_INTERRUPT_H
#define CU_INTERRUPT_H

#include <stdbool.h>

/* From here on, the first SIGINT ends every input as if it were the end of the file. */
void cu_catch_interrupt(void);
bool cu_interrupted(void);

/* Removes the file if a signal ends the process. `path` must last until it is taken back. */
void cu_remove_on_signal(const char *path);
void cu_keep_on_signal(const char *path);

#endif
