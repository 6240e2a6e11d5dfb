/* Fuzzes the compiled scanner under AddressSanitizer, outside CI.
 *
 *   native=insightlite/readers/trace/native
 *   clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I $native \
 *       tests/fuzz/scanner.c $native/scanner.c -o fuzz
 *   ./fuzz CORPUS -max_total_time=1200 -max_len=4096
 *
 * Good seeds are one byte and then a trace of tests/helpers/random_traces.py from after its `[`.
 * The first byte of an input chooses the options. Each input is scanned twice, so that expected forms are met too.
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "scanner.h"

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
    if (!size--) return 0;
    Scanner *scanner = scanner_new(input[0] & 7, input[0] & 8 ? 1700000000000000 : 0, 1);
    for (size_t part = size / 2, turn = 0; turn < 2; part = size, turn++) {
        char *data = memcpy(malloc(part + !part), input + 1, part); /* of its own, so that one byte too far is seen */
        const Batch *batch = scanner_scan(scanner, data, part);
        assert(batch->used <= part && batch->operand_bytes <= part);
        for (const Row *row = batch->rows; batch->count && row < batch->rows + batch->count; row++) {
            assert(row->end <= batch->used && data[row->start] == '{' && data[row->end - 1] == '}');
            size_t next = row + 1 < batch->rows + batch->count ? row[1].operand : batch->operand_bytes;
            assert(row->operand + strlen(batch->operands + row->operand) + 1 == next);
        }
        free(data);
    }
    scanner_free(scanner);
    return 0;
}
