/* Writing users' text, which may be any bytes, so that it stays text. */
#pragma once
#include <stdio.h>

/* With its quotes. */
void put_json_string(FILE *out, const char *string);

/* Good in an element and in an attribute. What XML cannot hold becomes U+FFFD. */
void put_xml_text(FILE *out, const char *string);
