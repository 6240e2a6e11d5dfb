#include "scanner.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#if !defined(PORTABLE) && defined(__GNUC__) && defined(__SSE2__)
#include <emmintrin.h>
#define HAS_SSE2
#elif !defined(PORTABLE) && defined(__GNUC__) && defined(__aarch64__)
#include <arm_neon.h>
#define HAS_NEON
#endif

enum { MAX_DATA = 1 << 24, MAX_DEPTH = 32, MAX_PROBES = 200, MAX_DIGITS = 19, MAX_DECIMALS = 26, HASH_STEP = 16 };
enum { TS = 1, DUR = 2, ID = 4, PID = 8, TID = 16, ARGS = 32, DETAIL = 64 };

/* Each function that reads takes where to begin and where the data ends. It returns where it stopped, or NULL. */
typedef const unsigned char *At;

typedef struct {
    uint64_t hash;
    size_t offset;
    uint32_t size, number; /* 0 is a free slot */
} Slot;

typedef struct {
    Slot *slots;
    unsigned char *texts;
    size_t capacity, count, text_bytes, text_room;
} Numbering;

struct Scanner {
    int options;
    int64_t origin;
    uint64_t seed;
    Numbering forms, groups;
    Batch batch;
    size_t row_room, byte_room;
    unsigned char *form; /* these four: of the event being read */
    size_t form_size;
    At uncopied;
    int seen;
};

/* Text */

static inline int peek(At at, At end) { return at < end ? *at : 0; }
static inline bool is_digit(int c) { return c >= '0' && c <= '9'; }
static inline bool is_blank(int c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

static inline At past_blanks(At at, At end) {
    while (at < end && *at <= ' ' && is_blank(*at)) at++;
    return at;
}

/* The next quote; with `or_special`, also a backslash, a control character, or one that is not ASCII. */
static inline At next_mark(At at, At end, bool or_special) {
#if defined(HAS_SSE2)
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)at), hits = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"'));
        if (or_special) {
            hits = _mm_or_si128(hits, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
            hits = _mm_or_si128(hits, _mm_cmplt_epi8(bytes, _mm_set1_epi8(' '))); /* signed */
        }
        int mask = _mm_movemask_epi8(hits);
        if (mask) return at + __builtin_ctz((unsigned)mask);
    }
#elif defined(HAS_NEON)
    for (; end - at >= 16; at += 16) {
        uint8x16_t bytes = vld1q_u8(at), hits = vceqq_u8(bytes, vdupq_n_u8('"'));
        if (or_special) {
            hits = vorrq_u8(hits, vceqq_u8(bytes, vdupq_n_u8('\\')));
            hits = vorrq_u8(hits, vcltq_s8(vreinterpretq_s8_u8(bytes), vdupq_n_s8(' ')));
        }
        uint64_t mask = vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(hits), 4)), 0);
        if (mask) return at + __builtin_ctzll(mask) / 4;
    }
#else
    if (!or_special) {
        At quote = memchr(at, '"', (size_t)(end - at));
        return quote ? quote : end;
    }
#endif
    while (at < end && *at != '"' && !(or_special && (*at == '\\' || *at < ' ' || *at > 127))) at++;
    return at;
}

static inline At past_unchecked_string(At opening, At end) {
    for (At at = opening + 1; (at = next_mark(at, end, false)) < end; at++) {
        At first = at;
        while (first[-1] == '\\') first--; /* the opening quote stops it */
        if ((at - first) % 2 == 0) return at + 1;
    }
    return NULL;
}

/* Of ASCII alone, with no escapes. */
static inline At past_plain_string(At opening, At end) {
    At at = next_mark(opening + 1, end, true);
    return peek(at, end) == '"' ? at + 1 : NULL;
}

static At past_escape(At at, At end) {
    int kind = peek(at + 1, end);
    if (kind != 'u') return kind && strchr("\"\\/bfnrt", kind) ? at + 2 : NULL;
    if (end - at < 6 || ((at[2] | 32) == 'd' && at[3] > '7')) return NULL; /* half a character */
    for (int i = 2; i < 6; i++)
        if (!is_digit(at[i]) && !((at[i] | 32) >= 'a' && (at[i] | 32) <= 'f')) return NULL;
    return at + 6;
}

/* Valid UTF-8 of two or three bytes. */
static At past_wide_character(At at, At end) {
    int size = *at >= 0xC2 && *at <= 0xDF ? 2 : *at >= 0xE1 && *at <= 0xEF && *at != 0xED ? 3 : 0;
    if (!size || end - at < size || (at[1] & 0xC0) != 0x80 || (at[size - 1] & 0xC0) != 0x80) return NULL;
    return at + size;
}

static At past_string(At opening, At end) {
    for (At at = opening + 1; at && (at = next_mark(at, end, true)) < end;) {
        if (*at == '"') return at + 1;
        at = *at == '\\' ? past_escape(at, end) : past_wide_character(at, end);
    }
    return NULL;
}

/* Numbers */

typedef struct {
    uint64_t digits;
    int decimals; /* the value is digits / 10 ** decimals */
    bool is_negative, is_too_long, is_whole;
} Decimal;

static inline At past_digits(At at, At end, Decimal *number) {
    uint64_t digits = number->digits;
    for (; at < end && is_digit(*at); at++) {
        number->is_too_long |= digits >= 1000000000000000000u;
        digits = digits * 10 + (uint64_t)(*at - '0');
    }
    number->digits = digits;
    return at;
}

static At past_number(At at, At end, Decimal *number) {
    *number = (Decimal){.is_negative = peek(at, end) == '-'};
    At first = at + number->is_negative;
    at = past_digits(first, end, number);
    if (at == first || (*first == '0' && at - first > 1)) return NULL;
    At whole_end = at;
    if (peek(at, end) == '.') {
        at = past_digits(first = at + 1, end, number);
        if (at == first) return NULL;
        number->decimals = (int)(at - first);
    }
    if ((peek(at, end) | 32) == 'e') {
        int sign = peek(at + 1, end);
        Decimal exponent = {0};
        at = past_digits(first = at + 1 + (sign == '-' || sign == '+'), end, &exponent);
        if (at == first || at - first > 2) return NULL;
        number->decimals += sign == '-' ? (int)exponent.digits : -(int)exponent.digits;
    }
    number->is_whole = at == whole_end;
    return at;
}

static inline int bits_of(uint64_t value) {
#if !defined(PORTABLE) && defined(__GNUC__)
    return value ? 64 - __builtin_clzll(value) : 0;
#else
    int bits = 0;
    for (int step = 32; step; step /= 2)
        if (value >> step) value >>= step, bits += step;
    return bits + (int)value;
#endif
}

static uint64_t power_of_five(int exponent) {
    static const uint64_t small[] = {1, 5, 25, 125, 625, 3125, 15625, 78125, 390625};
    static const uint64_t ninth[] = {1, 1953125, 3814697265625};
    return small[exponent % 9] * ninth[exponent / 9];
}

/* Correctly rounded: long division by the power of five, until there are more bits than a double holds. */
static double nearest_double(uint64_t digits, int decimals) {
    uint64_t divisor = power_of_five(decimals);
    if (digits < (uint64_t)1 << 53 && decimals <= 22)
        return (double)digits / ((double)divisor * (double)((uint64_t)1 << decimals));
    uint64_t quotient = digits / divisor, rest = digits % divisor;
    int shifted = 0;
    while (rest && bits_of(quotient) < 56) {
        int room = 64 - bits_of(divisor > quotient ? divisor : quotient);
        rest <<= room;
        quotient = quotient << room | rest / divisor;
        rest %= divisor;
        shifted += room;
    }
    return ldexp((double)(quotient | (rest != 0)), -shifted - decimals);
}

static bool to_double(Decimal number, int64_t origin, double *value) {
    if (number.is_too_long || number.decimals > MAX_DECIMALS) return false;
    for (; number.decimals < 0; number.decimals++, number.digits *= 10)
        if (number.digits > UINT64_MAX / 10) return false;
    if (origin) {
        uint64_t scaled = (uint64_t)origin;
        for (int i = 0; i < number.decimals; i++, scaled *= 10)
            if (scaled > UINT64_MAX / 10) return false;
        if (number.is_negative) return false;
        number.is_negative = number.digits < scaled;
        number.digits = number.is_negative ? scaled - number.digits : number.digits - scaled;
    }
    *value = nearest_double(number.digits, number.decimals);
    if (number.is_negative) *value = -*value;
    return !(number.is_negative && !number.digits);
}

/* Values */

static At past_word(At at, At end, const char *word) {
    size_t size = strlen(word);
    return (size_t)(end - at) >= size && !memcmp(at, word, size) ? at + size : NULL;
}

static At past_value(At at, At end, int depth) {
    int first = peek(at, end), closing = first + 2; /* of [ and { */
    Decimal unused;
    if (first == '"') return past_string(at, end);
    if (first == 't' || first == 'f' || first == 'n')
        return past_word(at, end, first == 't' ? "true" : first == 'f' ? "false" : "null");
    if (first != '{' && first != '[') return past_number(at, end, &unused);
    if (depth == MAX_DEPTH) return NULL;
    if (peek(at = past_blanks(at + 1, end), end) == closing) return at + 1;
    for (;; at = past_blanks(at + 1, end)) {
        if (first == '{') {
            if (peek(at, end) != '"' || !(at = past_string(at, end))) return NULL;
            if (peek(at = past_blanks(at, end), end) != ':') return NULL;
            at = past_blanks(at + 1, end);
        }
        if (!(at = past_value(at, end, depth + 1))) return NULL;
        if (peek(at = past_blanks(at, end), end) != ',') return peek(at, end) == closing ? at + 1 : NULL;
    }
}

/* A string with no escapes, or a whole number that has only one spelling. */
static At past_name(At at, At end) {
    if (peek(at, end) == '"') return past_plain_string(at, end);
    Decimal number;
    At after = past_number(at, end, &number);
    return after && number.is_whole && after - at < MAX_DIGITS && (number.digits || !number.is_negative) ? after : NULL;
}

static uint64_t fnv1a(At at, At end) {
    uint64_t hash = 0xCBF29CE484222325u;
    while (at < end) hash = (hash ^ *at++) * 0x100000001B3u;
    return hash;
}

/* Numbering texts */

/* The text must have room for HASH_STEP bytes after it. */
static uint64_t hash_of(unsigned char *text, size_t size, uint64_t seed) {
    uint64_t one = seed, other = seed ^ size, words[2];
    memset(text + size, 0, HASH_STEP);
    for (size_t at = 0; at < size; at += HASH_STEP) {
        memcpy(words, text + at, HASH_STEP);
        one = ((one << 29 | one >> 35) ^ words[0]) * 0x9E3779B97F4A7C15u;
        other = ((other << 29 | other >> 35) ^ words[1]) * 0xC2B2AE3D27D4EB4Fu;
    }
    one = (one ^ one >> 32) * 0xC2B2AE3D27D4EB4Fu + (other ^ other >> 32) * 0x9E3779B97F4A7C15u;
    return one ^ one >> 32;
}

static bool make_room(Numbering *known, size_t size) {
    if (known->text_bytes + size >= known->text_room) {
        size_t room = 2 * (known->text_bytes + size) + 1;
        unsigned char *texts = realloc(known->texts, room);
        if (!texts) return false;
        known->texts = texts, known->text_room = room;
    }
    if (2 * known->count < known->capacity) return true;
    size_t capacity = known->capacity ? 2 * known->capacity : 64;
    Slot *slots = calloc(capacity, sizeof(Slot));
    if (!slots) return false;
    for (size_t old = 0; old < known->capacity; old++) {
        size_t at = known->slots[old].hash & (capacity - 1);
        while (known->slots[old].number && slots[at].number) at = (at + 1) & (capacity - 1);
        if (known->slots[old].number) slots[at] = known->slots[old];
    }
    free(known->slots);
    known->slots = slots, known->capacity = capacity;
    return true;
}

/* From 0, in the order of first sight. */
static bool number_of(Numbering *known, unsigned char *text, size_t size, uint64_t seed, uint32_t *number) {
    if (!make_room(known, size)) return false;
    uint64_t hash = hash_of(text, size, seed);
    for (size_t probe = 0; probe < MAX_PROBES; probe++) {
        Slot *slot = &known->slots[(hash + probe) & (known->capacity - 1)];
        if (!slot->number) {
            *slot = (Slot){hash, known->text_bytes, (uint32_t)size, (uint32_t)++known->count};
            memcpy(known->texts + known->text_bytes, text, size);
            known->text_bytes += size;
        } else if (slot->hash != hash || slot->size != size || memcmp(known->texts + slot->offset, text, size)) {
            continue;
        }
        *number = slot->number - 1;
        return true;
    }
    return false;
}

/* Events */

typedef struct {
    Row row;
    At operand, operand_end, pid, pid_end;
} Event;

/* A NUL marks the place, so that no event without that value has the same form. */
static At cut_out(Scanner *scanner, At from, At to) {
    if (!to) return NULL;
    size_t size = (size_t)(from - scanner->uncopied);
    memcpy(scanner->form + scanner->form_size, scanner->uncopied, size);
    scanner->form[scanner->form_size + size] = 0;
    scanner->form_size += size + 1;
    return scanner->uncopied = to;
}

static At past_time(Scanner *scanner, At at, At end, int64_t origin, double *value) {
    bool is_quoted = peek(at, end) == '"';
    Decimal number;
    At after = cut_out(scanner, at + is_quoted, past_number(at + is_quoted, end, &number));
    if (!after || !to_double(number, origin, value) || (is_quoted && peek(after, end) != '"')) return NULL;
    return after + is_quoted;
}

static inline int role_of(At key, size_t size, int options, bool is_in_args) {
    if (is_in_args) return size == 6 && !memcmp(key, "detail", 6) ? DETAIL : 0;
    if (size == 2) return !memcmp(key, "ts", 2) ? TS : !memcmp(key, "id", 2) ? ID : 0;
    if (size == 4) return !memcmp(key, "args", 4) ? ARGS : 0;
    if (size != 3) return 0;
    if (!memcmp(key, "pid", 3)) return options & PID_IS_GROUP ? PID : 0;
    if (!memcmp(key, "tid", 3)) return options & TID_IS_UNUSED ? TID : 0;
    return !memcmp(key, "dur", 3) ? DUR : 0;
}

static At past_object(Scanner *scanner, Event *event, At at, At end, bool is_in_args);

static inline At past_member(Scanner *scanner, Event *event, int role, At at, At end) {
    bool is_string = peek(at, end) == '"';
    At after;
    switch (role) {
    case TS:
        return past_time(scanner, at, end, scanner->origin, &event->row.ts);
    case DUR:
        return past_time(scanner, at, end, 0, &event->row.dur);
    case ID:
        if ((after = past_name(at, end))) event->row.id = fnv1a(at + is_string, after - is_string);
        return cut_out(scanner, at, after);
    case PID:
        return event->pid_end = cut_out(scanner, event->pid = at, past_name(at, end));
    case TID:
        return cut_out(scanner, at, past_name(at, end));
    case ARGS:
        if (!(scanner->options & ARGS_IS_OPERAND)) return past_object(scanner, event, at, end, true);
        return event->operand_end = cut_out(scanner, event->operand = at, past_value(at, end, 0));
    case DETAIL:
        return event->operand_end = cut_out(scanner, event->operand = at, is_string ? past_string(at, end) : NULL);
    default:
        return is_string ? past_unchecked_string(at, end) : past_value(at, end, 0);
    }
}

static At past_object(Scanner *scanner, Event *event, At at, At end, bool is_in_args) {
    if (peek(at, end) != '{') return NULL;
    if (peek(at = past_blanks(at + 1, end), end) == '}') return at + 1;
    for (;; at = past_blanks(at + 1, end)) {
        At key = at;
        if (peek(key, end) != '"' || !(at = past_plain_string(key, end))) return NULL;
        int role = role_of(key + 1, (size_t)(at - key) - 2, scanner->options, is_in_args);
        if (scanner->seen & role || peek(at = past_blanks(at, end), end) != ':') return NULL;
        scanner->seen |= role;
        if (!(at = past_member(scanner, event, role, past_blanks(at + 1, end), end))) return NULL;
        if (peek(at = past_blanks(at, end), end) != ',') return peek(at, end) == '}' ? at + 1 : NULL;
    }
}

/* On one line: a break, and the blanks after it, can only lie between values. */
static void add_operand(Batch *batch, At at, At end, bool may_break) {
    char *to = batch->operands + batch->operand_bytes;
    if (at && !(may_break && memchr(at, '\n', (size_t)(end - at)))) {
        memcpy(to, at, (size_t)(end - at));
        to += end - at;
    } else {
        while (at != end) {
            if (*at == '\n' || *at == '\r') at = past_blanks(at, end);
            else *to++ = (char)*at++;
        }
    }
    *to++ = 0;
    batch->operand_bytes = (size_t)(to - batch->operands);
}

static At past_event(Scanner *scanner, At data, At start, At end) {
    static const unsigned char no_id[] = "None";
    Event event = {.row = {.ts = NAN, .dur = NAN, .id = fnv1a(no_id, no_id + 4)}};
    scanner->uncopied = start, scanner->form_size = 0, scanner->seen = 0;
    At after = past_object(scanner, &event, start, end, false), comma;
    if (!after || peek(comma = past_blanks(after, end), end) != ',') return NULL;
    cut_out(scanner, after, after);
    if (!number_of(&scanner->forms, scanner->form, scanner->form_size, scanner->seed, &event.row.form)) return NULL;
    size_t pid_size = event.pid ? (size_t)(event.pid_end - event.pid) : 0;
    if (pid_size) memcpy(scanner->form, event.pid, pid_size);
    if (!number_of(&scanner->groups, scanner->form, pid_size, scanner->seed, &event.row.group)) return NULL;
    event.row.start = (uint32_t)(start - data), event.row.end = (uint32_t)(after - data);
    scanner->batch.rows[scanner->batch.count++] = event.row;
    add_operand(&scanner->batch, event.operand, event.operand_end, scanner->options & ARGS_IS_OPERAND);
    return past_blanks(comma + 1, end);
}

/* Neither a form nor the operands can be longer than the data, with a byte more for each event, which has a comma. */
static bool reserve_bytes(Scanner *scanner, size_t size) {
    if (scanner->form && size <= scanner->byte_room) return true;
    free(scanner->form), free(scanner->batch.operands);
    scanner->form = malloc(size + HASH_STEP + 1), scanner->batch.operands = malloc(size + 1);
    scanner->byte_room = scanner->form && scanner->batch.operands ? size : 0;
    return scanner->form && scanner->batch.operands;
}

static bool reserve_row(Scanner *scanner) {
    if (scanner->batch.count < scanner->row_room) return true;
    size_t room = 2 * scanner->row_room + 64;
    Row *rows = realloc(scanner->batch.rows, room * sizeof(Row));
    if (rows) scanner->batch.rows = rows, scanner->row_room = room;
    return rows != NULL;
}

const Batch *scanner_scan(Scanner *scanner, const char *data, size_t size) {
    Batch *batch = &scanner->batch;
    batch->count = batch->operand_bytes = batch->used = 0;
    if (!size || size > MAX_DATA || !reserve_bytes(scanner, size)) return batch;
    At first = (At)data, end = first + size, at = past_blanks(first, end);
    while (reserve_row(scanner) && (at = past_event(scanner, first, at, end))) batch->used = (size_t)(at - first);
    return batch;
}

Scanner *scanner_new(int options, int64_t origin, uint64_t seed) {
    Scanner *scanner = calloc(1, sizeof(Scanner));
    if (scanner) scanner->options = options, scanner->origin = origin, scanner->seed = seed;
    return scanner;
}

void scanner_free(Scanner *scanner) {
    free(scanner->forms.slots), free(scanner->forms.texts), free(scanner->groups.slots), free(scanner->groups.texts);
    free(scanner->batch.rows), free(scanner->batch.operands), free(scanner->form), free(scanner);
}
