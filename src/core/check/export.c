#include "core/check/export.h"
#include "core/log.h"
#include "core/quoting.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PUT(...) (void)fprintf(out, __VA_ARGS__)

static struct {
    char *pattern; /* of the path; NULL if nothing is exported */
    int folder;    /* that was current at the start */
    struct report *reports;
    size_t count;
} export;

static void put_uri(FILE *out, const char *path)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/-._~";
    PUT("%s", *path == '/' ? "file://" : "");
    for (; *path; path++)
        PUT(strchr(plain, *path) ? "%c" : "%%%02X", (unsigned char)*path);
}

/* In a SARIF message, braces would be placeholders and brackets a link. */
static void put_message(FILE *out, const char *text)
{
    char escaped[2 * sizeof export.reports->text], *end = escaped;
    for (; *text; *end++ = *text++)
        if (*text == '{' || *text == '}')
            *end++ = *text;
        else if (*text == ']' && text[1] == '(')
            *end++ = '\\';
    *end = 0;
    put_json_string(out, escaped);
}

static void put_sarif(FILE *out)
{
    static const char *const meanings[] = {
#define X(kind, name, meaning) meaning,
        FAULT_KINDS(X)
#undef X
    };
    PUT("{\"version\":\"2.1.0\",\"runs\":[{\n"
        "\"tool\":{\"driver\":{\"name\":\"CharCL\",\"version\":\"" CHARCL_VERSION "\",\"rules\":[");
    for (int fault = 0; fault < FAULT_KIND_COUNT; fault++)
        PUT("%s\n{\"id\":\"%s\",\"shortDescription\":{\"text\":\"%s\"}}", fault ? "," : "", fault_name(fault),
            meanings[fault]);
    PUT("]}},\n\"results\":[");
    for (size_t i = 0; i < export.count; i++) {
        const struct report *report = &export.reports[i];
        PUT("%s\n{\"ruleId\":\"%s\",\"level\":\"error\",\"message\":{\"text\":", i ? "," : "",
            fault_name(report->fault));
        put_message(out, report->text);
        PUT("}");
        if (report->line) {
            PUT(",\"locations\":[{\"physicalLocation\":{\"artifactLocation\":{\"uri\":\"");
            put_uri(out, report->file);
            PUT("\"},\"region\":{\"startLine\":%u}}}]", report->line);
        }
        PUT("}");
    }
    PUT("]}]}\n");
}

static void put_test_case(FILE *out, const struct report *report, size_t number)
{
    char title[512];
    (void)snprintf(title, sizeof title, "%.*s", (int)strcspn(report->text, "\n"), report->text);
    PUT("<testcase classname=\"charcl.%s\" name=\"%zu: ", fault_name(report->fault), number);
    put_xml_text(out, title);
    if (report->line) {
        PUT("\" line=\"%u\" file=\"", report->line);
        put_xml_text(out, report->file);
    }
    PUT("\">\n<failure type=\"%s\" message=\"", fault_name(report->fault));
    put_xml_text(out, title);
    PUT("\">");
    put_xml_text(out, report->text);
    PUT("</failure>\n</testcase>\n");
}

static void put_junit(FILE *out)
{
    PUT("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<testsuites>\n<testsuite name=\"CharCL checked mode\" tests=\"%zu\" failures=\"%zu\">\n",
        export.count ? export.count : 1, export.count);
    for (size_t i = 0; i < export.count; i++)
        put_test_case(out, &export.reports[i], i + 1);
    if (!export.count) /* some systems take a suite without tests for a failure */
        PUT("<testcase classname=\"charcl\" name=\"no fault was found\"/>\n");
    PUT("</testsuite>\n</testsuites>\n");
}

static FILE *open_file(void)
{
    char path[PATH_MAX];
    const char *pattern = export.pattern, *mark = strstr(pattern, "%p");
    if (mark && snprintf(path, sizeof path, "%.*s%d%s", (int)(mark - pattern), pattern, getpid(), mark + 2) >= PATH_MAX)
        return errno = ENAMETOOLONG, NULL;
    int file =
        openat(export.folder, mark ? path : pattern, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK, 0666);
    FILE *out = file < 0 ? NULL : fdopen(file, "w");
    if (!out && file >= 0)
        close(file);
    return out;
}

static void write_file(void)
{
    const char *suffix = strrchr(export.pattern, '.');
    FILE *out = open_file();
    if (out)
        (suffix && strcasecmp(suffix, ".xml") == 0 ? put_junit : put_sarif)(out);
    if (!out || fclose(out))
        log_line("the file that CHARCL_CHECK_REPORT names cannot be written: %m");
}

void export_open(void)
{
    const char *pattern = secure_getenv("CHARCL_CHECK_REPORT");
    if (!pattern || !*pattern || !(export.pattern = strdup(pattern)))
        return;
    export.folder = open(".", O_PATH | O_CLOEXEC);
    write_file();
}

void export_add(const struct report *report)
{
    if (!export.pattern)
        return;
    checks_lock();
    struct report *reports = realloc(export.reports, (export.count + 1) * sizeof *reports);
    if (reports) {
        reports[export.count++] = *report;
        export.reports = reports;
        write_file();
    }
    checks_unlock();
}
