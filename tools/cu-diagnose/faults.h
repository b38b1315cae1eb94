/* Faults of the VM, as opposed to errors that a program returns. */
#ifndef CU_DIAGNOSE_FAULTS_H
#define CU_DIAGNOSE_FAULTS_H

#include <cu/transaction.h>

typedef enum CuFaultPlace { CU_FAULT_ELSEWHERE, CU_FAULT_IN_STACK, CU_FAULT_IN_HEAP } CuFaultPlace;

/* At any depth. NULL when the VM did not fault. */
const CuFrame *cu_faulted_frame(const CuFrames *frames);

/* From the text after `failed: `. */
CuFaultPlace cu_place_of_fault(CuText error);

#endif
