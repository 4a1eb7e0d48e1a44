/* Each record is written over the file's closing bracket and brings a new one, so the trace is whole whenever the
 * process ends. In the format's terms, process 0 holds the threads' tracks and process N is queue N. */
#include "core/trace.h"
#include "base/clock.h"
#include "core/log.h"
#include "core/quoting.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define OPENING "[{\"ph\":\"M\",\"pid\":0,\"name\":\"process_name\",\"args\":{\"name\":\"threads\"}}"
#define CLOSING "\n]\n"

/* Integers only: the host's locale may put a comma in a floating-point number. */
#define MICROS "%" PRIu64 ".%03" PRIu64
#define AS_MICROS(nanoseconds) (nanoseconds) / 1000, (nanoseconds) % 1000

bool trace_is_on;
static int file;
static off_t end; /* where the closing bracket is */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool append(const char *text, size_t size)
{
    pthread_mutex_lock(&lock);
    bool written = pwrite(file, text, size, end) == (ssize_t)size;
    if (written)
        end += size - strlen(CLOSING);
    else if (end && pwrite(file, CLOSING, strlen(CLOSING), end) > 0) /* a full disk loses only this record */
        (void)!ftruncate(file, end + strlen(CLOSING));
    pthread_mutex_unlock(&lock);
    return written;
}

static void stop_in_child(void)
{
    trace_is_on = false;
}

void trace_open(void)
{
    const char *path = secure_getenv("CHARCL_TRACE");
    if (!path || !*path)
        return;
    file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK, 0666);
    trace_is_on = file >= 0 && append(OPENING CLOSING, strlen(OPENING CLOSING));
    if (trace_is_on)
        pthread_atfork(NULL, NULL, stop_in_child);
    else
        (void)fputs("charcl: the file that CHARCL_TRACE names cannot be written\n", stderr);
}

struct record {
    FILE *out;
    char *text;
    size_t size;
};

static bool begin_record(struct record *record)
{
    *record = (struct record){ 0 };
    return trace_is_on && (record->out = open_memstream(&record->text, &record->size));
}

static void end_record(struct record *record)
{
    bool is_whole = fputs(CLOSING, record->out) >= 0 && !ferror(record->out);
    if (!fclose(record->out) && is_whole && record->text)
        append(record->text, record->size);
    free(record->text);
}

/* Leaves the object open for more members. */
static void put_slice(FILE *out, unsigned track, const char *category, const char *name, uint64_t start, uint64_t now)
{
    (void)fprintf(
        out,
        ",\n{\"ph\":\"X\",\"pid\":%u,\"tid\":%d,\"ts\":" MICROS ",\"dur\":" MICROS ",\"cat\":\"%s\",\"name\":", track,
        (int)syscall(SYS_gettid), AS_MICROS(start), AS_MICROS(now - start), category);
    put_json_string(out, name);
}

void trace_work(const char *category, const char *name, uint64_t start)
{
    uint64_t now = clock_now();
    struct record record;
    if (!begin_record(&record))
        return;
    put_slice(record.out, 0, category, name, start, now);
    (void)fputc('}', record.out);
    end_record(&record);
}

void trace_code(const char *name, const char *kernel, const char *recipe, uint64_t start)
{
    uint64_t now = clock_now();
    struct record record;
    if (!begin_record(&record))
        return;
    put_slice(record.out, 0, start ? "build" : "race", name, start ? start : now, now);
    (void)fputs(",\"args\":{\"kernel\":", record.out);
    put_json_string(record.out, kernel);
    (void)fprintf(record.out, ",\"recipe\":\"%s\"}}", recipe);
    end_record(&record);
}

static const char *command_name(cl_command_type type)
{
    static const char *const names[] = {
        "NDRangeKernel",
        "Task",
        "NativeKernel",
        "ReadBuffer",
        "WriteBuffer",
        "CopyBuffer",
        "ReadImage",
        "WriteImage",
        "CopyImage",
        "CopyImageToBuffer",
        "CopyBufferToImage",
        "MapBuffer",
        "MapImage",
        "UnmapMemObject",
        "Marker",
        "AcquireGLObjects",
        "ReleaseGLObjects",
        "ReadBufferRect",
        "WriteBufferRect",
        "CopyBufferRect",
        "User",
        "Barrier",
        "MigrateMemObjects",
        "FillBuffer",
        "FillImage",
        "SVMFree",
        "SVMMemcpy",
        "SVMMemFill",
        "SVMMap",
        "SVMUnmap",
        "SVMMigrateMem",
    };
    _Static_assert(COUNT_OF(names) == CL_COMMAND_SVM_MIGRATE_MEM - CL_COMMAND_NDRANGE_KERNEL + 1, "one for each type");
    switch (type) {
    case CL_COMMAND_NDRANGE_KERNEL ... CL_COMMAND_SVM_MIGRATE_MEM: return names[type - CL_COMMAND_NDRANGE_KERNEL];
    case CL_COMMAND_COMMAND_BUFFER_KHR:                            return "CommandBuffer";
    case CL_COMMAND_SEMAPHORE_WAIT_KHR:                            return "WaitSemaphores";
    case CL_COMMAND_SEMAPHORE_SIGNAL_KHR:                          return "SignalSemaphores";
    case CL_COMMAND_MEMFILL_INTEL:                                 return "MemFill";
    case CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL:                    return "ReadGlobalVariable";
    case CL_COMMAND_WRITE_GLOBAL_VARIABLE_INTEL:                   return "WriteGlobalVariable";
    case CL_COMMAND_MEMCPY_INTEL:                                  return "Memcpy";
    case CL_COMMAND_MIGRATEMEM_INTEL:                              return "MigrateMem";
    case CL_COMMAND_MEMADVISE_INTEL:                               return "MemAdvise";
    default:                                                       return "Command";
    }
}

void trace_command(const struct traced_command *command)
{
    uint64_t now = clock_now();
    struct record record;
    if (!begin_record(&record))
        return;
    const char *type = command_name(command->type);
    unsigned tracks[] = { 0, command->queue_number };
    for (size_t i = 0; i < COUNT_OF(tracks); i++) {
        put_slice(record.out, tracks[i], "command", command->name ? command->name : type, command->start, now);
        (void)fprintf(record.out, ",\"args\":{\"type\":\"%s\",\"queue\":%u,\"status\":%d,\"waited_us\":" MICROS "}}",
                      type, command->queue_number, command->status, AS_MICROS(command->start - command->queued));
    }
    end_record(&record);
}

unsigned trace_queue(void)
{
    static atomic_uint count;
    unsigned number = ++count;
    struct record record;
    if (begin_record(&record)) {
        (void)fprintf(record.out,
                      ",\n{\"ph\":\"M\",\"pid\":%u,\"name\":\"process_name\",\"args\":{\"name\":\"queue %u\"}}", number,
                      number);
        end_record(&record);
    }
    return number;
}
