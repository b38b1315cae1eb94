/* The formats that programs read: JSON, CSV and JUnit. */
#ifndef CU_DATA_H
#define CU_DATA_H

#include "limits.h"

#endif
