/* From the bytes of a JSON event array to columns. It knows nothing of Python, or of any tool's dialect.
 *
 * An event is cut into what changes from one execution to the next (times, id, operand) and its *form*, which is all
 * the rest, byte for byte. Forms are numbered. The caller decodes one event of each, so a form needs no checking here,
 * and all that is cut out of it is checked in full. At anything unusual the scan stops, and the caller goes on.
 */
#include <stddef.h>
#include <stdint.h>

enum {
    PID_IS_GROUP = 1,    /* cut it out, and number it by itself */
    TID_IS_UNUSED = 2,   /* cut it out */
    ARGS_IS_OPERAND = 4, /* else the operand is args.detail */
};

typedef struct {
    double ts, dur;      /* NaN if missing */
    uint64_t id;         /* FNV-1a of its text, or of "None" */
    uint64_t operand;    /* its offset in the batch */
    uint32_t start, end; /* of the event in the data */
    uint32_t form, group;
} Row;

typedef struct {
    Row *rows;
    char *operands; /* one for each row, ended by a NUL */
    size_t count, operand_bytes;
    size_t used; /* bytes of the data; they end between two events */
} Batch;

typedef struct Scanner Scanner;

/* `origin` is taken from each ts, exactly. `seed` keeps a file from choosing its hashes. NULL if memory is short. */
Scanner *scanner_new(int options, int64_t origin, uint64_t seed);
void scanner_free(Scanner *scanner);
/* Takes whole events, each with the comma after it. The batch is the scanner's, and holds until the next call. */
const Batch *scanner_scan(Scanner *scanner, const char *data, size_t size);
