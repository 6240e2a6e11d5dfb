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

enum { MAX_DATA = 1 << 24, MAX_DEPTH = 32, MAX_PROBES = 200, MAX_DIGITS = 19, MAX_DECIMALS = 26 };
enum { HASH_STEP = 16, MAX_HOLES = 6 };
enum { TS = 1, DUR = 2, ID = 4, PID = 8, TID = 16, ARGS = 32, DETAIL = 64 };

/* Each function that reads takes where to begin and where the data ends. It returns where it stopped, or NULL. */
typedef const unsigned char *At;

/* Where a value was cut out of a form. */
typedef struct {
    uint32_t at;
    int role;
} Hole;

typedef struct {
    uint64_t hash;
    size_t offset;
    uint32_t size;
    uint32_t next; /* these three: of a form. This one followed it last */
    int hole_count;
    Hole holes[MAX_HOLES];
} Text;

typedef struct {
    uint32_t *slots; /* a text's number plus 1, or 0 */
    Text *list;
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
    unsigned char *form; /* of the event being read */
    uint32_t last_form, last_group;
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

/* All at once: pairs, then fours, then the eight. Compilers make one load of the bytes. */
static inline bool are_eight_digits(At at, uint32_t *value) {
    uint64_t word = (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
                    (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
    word ^= 0x3030303030303030u;
    if ((word | (word + 0x7676767676767676u)) & 0x8080808080808080u) return false;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FFu;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFFu;
    *value = (uint32_t)(word * 10000 + (word >> 32));
    return true;
}

static inline At past_digits(At at, At end, Decimal *number) {
    uint64_t digits = number->digits;
    for (uint32_t eight; end - at >= 8 && digits < 10000000000u && are_eight_digits(at, &eight); at += 8)
        digits = digits * 100000000u + eight;
    for (; at < end && is_digit(*at); at++) {
        number->is_too_long |= digits >= 1000000000000000000u;
        digits = digits * 10 + (uint64_t)(*at - '0');
    }
    number->digits = digits;
    return at;
}

static inline At past_number(At at, At end, Decimal *number) {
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
    uint64_t bits = (uint64_t)(1023 - shifted - decimals) << 52;
    double power_of_two;
    memcpy(&power_of_two, &bits, sizeof bits);
    return (double)(quotient | (rest != 0)) * power_of_two;
}

static inline bool to_double(Decimal number, int64_t origin, double *value) {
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

static const uint64_t HASH_OF_NONE = 0x669B18C6D2D9C95Bu;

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
    Text *list = realloc(known->list, capacity / 2 * sizeof(Text));
    if (list) known->list = list;
    uint32_t *slots = list ? calloc(capacity, sizeof(uint32_t)) : NULL;
    if (!slots) return false;
    for (uint32_t number = 0; number < known->count; number++) {
        size_t at = list[number].hash & (capacity - 1);
        while (slots[at]) at = (at + 1) & (capacity - 1);
        slots[at] = number + 1;
    }
    free(known->slots);
    known->slots = slots, known->capacity = capacity;
    return true;
}

static inline bool is_text(const Numbering *known, uint32_t number, At text, size_t size) {
    if (number >= known->count || known->list[number].size != size) return false;
    return !size || !memcmp(known->texts + known->list[number].offset, text, size);
}

/* From 0, in the order of first sight. */
static bool number_of(Numbering *known, unsigned char *text, size_t size, uint64_t seed, uint32_t *number) {
    if (!make_room(known, size)) return false;
    uint64_t hash = hash_of(text, size, seed);
    for (size_t probe = 0; probe < MAX_PROBES; probe++) {
        uint32_t *slot = &known->slots[(hash + probe) & (known->capacity - 1)];
        if (!*slot) {
            known->list[known->count] = (Text){.hash = hash, .offset = known->text_bytes, .size = (uint32_t)size};
            memcpy(known->texts + known->text_bytes, text, size);
            known->text_bytes += size;
            *slot = (uint32_t)++known->count;
        }
        *number = *slot - 1;
        if (known->list[*number].hash == hash && is_text(known, *number, text, size)) return true;
    }
    return false;
}

/* Events */

typedef struct {
    Row row;
    At operand, operand_end, pid, pid_end;
} Event;

/* The form of an event, as it is put together. */
typedef struct {
    Text text;
    At uncopied;
    int roles_seen;
} Draft;

static inline At past_time(At at, At end, int64_t origin, double *value) {
    Decimal number;
    return (at = past_number(at, end, &number)) && to_double(number, origin, value) ? at : NULL;
}

/* Reads the value that fills a hole. */
static inline At past_hole(const Scanner *scanner, Event *event, int role, At at, At end) {
    bool is_string = peek(at, end) == '"';
    At after;
    switch (role) {
    case TS:
        return past_time(at, end, scanner->origin, &event->row.ts);
    case DUR:
        return past_time(at, end, 0, &event->row.dur);
    case ID:
        if ((after = past_name(at, end))) event->row.id = fnv1a(at + is_string, after - is_string);
        return after;
    case PID:
        return event->pid_end = past_name(event->pid = at, end);
    case TID:
        return past_name(at, end);
    case ARGS:
        return event->operand_end = past_value(event->operand = at, end, 0);
    default:
        return event->operand_end = is_string ? past_string(event->operand = at, end) : NULL;
    }
}

static void copy_until(Scanner *scanner, Draft *draft, At until) {
    memcpy(scanner->form + draft->text.size, draft->uncopied, (size_t)(until - draft->uncopied));
    draft->text.size += (uint32_t)(until - draft->uncopied);
}

/* The quotes around a time stay in the form. A NUL marks the place, so no event without that value has this form. */
static At cut_out(Scanner *scanner, Event *event, Draft *draft, int role, At at, At end) {
    bool is_quoted = (role == TS || role == DUR) && peek(at, end) == '"';
    At after = past_hole(scanner, event, role, at + is_quoted, end);
    if (!after || (is_quoted && peek(after, end) != '"')) return NULL;
    copy_until(scanner, draft, at + is_quoted);
    draft->text.holes[draft->text.hole_count++] = (Hole){draft->text.size, role};
    scanner->form[draft->text.size++] = 0;
    draft->uncopied = after;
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

/* Each role comes once at most, and `args` and `detail` make one hole between them, so MAX_HOLES is enough. */
static At past_object(Scanner *scanner, Event *event, Draft *draft, At at, At end, bool is_in_args) {
    if (peek(at, end) != '{') return NULL;
    if (peek(at = past_blanks(at + 1, end), end) == '}') return at + 1;
    for (;; at = past_blanks(at + 1, end)) {
        At key = at;
        if (peek(key, end) != '"' || !(at = past_plain_string(key, end))) return NULL;
        int role = role_of(key + 1, (size_t)(at - key) - 2, scanner->options, is_in_args);
        if (draft->roles_seen & role || peek(at = past_blanks(at, end), end) != ':') return NULL;
        draft->roles_seen |= role;
        at = past_blanks(at + 1, end);
        if (role == ARGS && !(scanner->options & ARGS_IS_OPERAND)) at = past_object(scanner, event, draft, at, end, true);
        else if (role) at = cut_out(scanner, event, draft, role, at, end);
        else at = peek(at, end) == '"' ? past_unchecked_string(at, end) : past_value(at, end, 0);
        if (!at) return NULL;
        if (peek(at = past_blanks(at, end), end) != ',') return peek(at, end) == '}' ? at + 1 : NULL;
    }
}

static At past_any_form(Scanner *scanner, Event *event, At start, At end) {
    Draft draft = {.uncopied = start};
    At after = past_object(scanner, event, &draft, start, end, false);
    if (!after) return NULL;
    copy_until(scanner, &draft, after);
    size_t known = scanner->forms.count;
    if (!number_of(&scanner->forms, scanner->form, draft.text.size, scanner->seed, &event->row.form)) return NULL;
    if (event->row.form == known) {
        scanner->forms.list[known].hole_count = draft.text.hole_count;
        memcpy(scanner->forms.list[known].holes, draft.text.holes, sizeof draft.text.holes);
    }
    return after;
}

/* Programs loop, so most events have the form that came next last time. Then comparing bytes is all that it takes. */
static inline At past_expected_form(const Scanner *scanner, Event *event, At at, At end) {
    if (!scanner->forms.count) return NULL;
    const Text *form = &scanner->forms.list[event->row.form = scanner->forms.list[scanner->last_form].next];
    At text = scanner->forms.texts + form->offset;
    for (uint32_t hole = 0, from = 0;; from = form->holes[hole++].at + 1) {
        bool is_last = hole == (uint32_t)form->hole_count;
        size_t size = (is_last ? form->size : form->holes[hole].at) - from;
        if ((size_t)(end - at) < size || memcmp(at, text + from, size)) return NULL;
        if (is_last) return at + size;
        if (!(at = past_hole(scanner, event, form->holes[hole].role, at + size, end))) return NULL;
    }
}

static inline bool number_group(Scanner *scanner, Event *event) {
    size_t size = event->pid ? (size_t)(event->pid_end - event->pid) : 0;
    if (is_text(&scanner->groups, event->row.group = scanner->last_group, event->pid, size)) return true;
    if (size) memcpy(scanner->form, event->pid, size);
    return number_of(&scanner->groups, scanner->form, size, scanner->seed, &event->row.group);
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
    const Event blank = {.row = {.ts = NAN, .dur = NAN, .id = HASH_OF_NONE}};
    Event event = blank;
    At after = past_expected_form(scanner, &event, start, end), comma;
    if (!after) event = blank, after = past_any_form(scanner, &event, start, end);
    if (!after || peek(comma = past_blanks(after, end), end) != ',' || !number_group(scanner, &event)) return NULL;
    scanner->forms.list[scanner->last_form].next = event.row.form;
    scanner->last_form = event.row.form, scanner->last_group = event.row.group;
    event.row.start = (uint32_t)(start - data), event.row.end = (uint32_t)(after - data);
    event.row.operand = scanner->batch.operand_bytes;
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
    free(scanner->forms.slots), free(scanner->forms.list), free(scanner->forms.texts);
    free(scanner->groups.slots), free(scanner->groups.list), free(scanner->groups.texts);
    free(scanner->batch.rows), free(scanner->batch.operands), free(scanner->form), free(scanner);
}
