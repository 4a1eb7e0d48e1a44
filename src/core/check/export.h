/* The file that CHARCL_CHECK_REPORT names: JUnit if that ends in .xml, and otherwise SARIF 2.1.0. It is written anew
 * after each fault, so that it is whole however the process ends. */
#pragma once
#include "core/check/report.h"

/* Writes a file without faults. */
void export_open(void);
void export_add(const struct report *report);
