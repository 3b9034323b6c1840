// One pass of an inclusive scan along the middle axis of an array of shape (any, LENGTH, WIDTH).
//
// Each line is divided into PARTS. With TOTALS the pass gives only the total of each part. With
// CARRIES, a1 holds the scan of those totals, and each part goes on from the one before. No group
// waits for another. Elements are handled as BITS, and only `combine` knows what they mean.

// @routine scan_parts
BITS combine(BITS earlier, BITS later);

#if BY_ROWS
// WIDTH is 1. A group takes a tile: one part of a long row, or as many short rows as fit. Each
// invocation scans a RUN of it, which is odd so that neighbours use different memory banks.
const uint members = gl_WorkGroupSize.x, tile_size = members * RUN;
shared BITS tile[tile_size];
shared BITS run_totals[2u * members];

void scan_parts() {
    if (GROUP >= GROUPS) return;
    uint member = gl_LocalInvocationID.x, part = GROUP % PARTS;
    uint whole_rows = max(tile_size / LENGTH, 1u) * LENGTH;
    uint first = GROUP / PARTS * whole_rows + part * tile_size;
    uint count = min(min(whole_rows - part * tile_size, tile_size), SIZE - first);
    for (uint k = 0u; k < RUN; k++) {
        uint place = k * members + member;
        tile[place] = a0[OFFSET0 + first + min(place, count - 1u)];
    }
    barrier();

    uint start = member * RUN, first_column = start % LENGTH, column = first_column;
    BITS run[RUN];
    run[0] = tile[start];
    for (uint k = 1u; k < RUN; k++) {
        column = column + 1u == LENGTH ? 0u : column + 1u;
        BITS element = tile[start + k];
        run[k] = column == 0u ? element : combine(run[k - 1u], element);
    }

    BITS total = run[RUN - 1u];
    uint slot = member;
    run_totals[slot] = total;
    barrier();
    for (uint reach = 1u; reach < members; reach *= 2u) {
        if (reach * RUN <= column) total = combine(run_totals[slot - reach], total);
        slot ^= members;
        run_totals[slot] = total;
        barrier();
    }

#if TOTALS
    if (member == members - 1u) result[GROUP] = total;
#else
    bool carries = first_column != 0u;
    BITS carry = run_totals[max(slot, 1u) - 1u];
#if CARRIES
    if (part != 0u) {
        carry = carries ? combine(a1[GROUP - 1u], carry) : a1[GROUP - 1u];
        carries = true;
    }
#endif
    for (uint k = 0u; k < RUN; k++) {
        tile[start + k] = carries && first_column + k < LENGTH ? combine(carry, run[k]) : run[k];
    }
    barrier();
    for (uint k = 0u; k < RUN; k++) {
        uint place = k * members + member;
        if (place < count) result[first + place] = tile[place];
    }
#endif
}
#else
// An invocation walks a RUN down one column, beside its neighbours.
void scan_parts() {
    uint walker = GROUP * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    if (GROUP >= GROUPS || walker >= SIZE / LENGTH * PARTS) return;
    uint part = walker / WIDTH % PARTS, block = walker / WIDTH / PARTS;
    uint address = (block * LENGTH + part * RUN) * WIDTH + walker % WIDTH;
    BITS total = BITS(0u);
    for (uint k = 0u, count = min(LENGTH - part * RUN, RUN); k < count; k++, address += WIDTH) {
        BITS element = a0[OFFSET0 + address];
        total = k == 0u ? element : combine(total, element);
#if CARRIES
        result[address] = part == 0u ? total : combine(a1[walker - WIDTH], total);
#elif !TOTALS
        result[address] = total;
#endif
    }
#if TOTALS
    result[walker] = total;
#endif
}
#endif

// @routine scan_add_$t for i32 u32 i64 u64 f32 f64 c64 c128
// @needs scan_parts add_$t decode_$t encode_$t
BITS combine(BITS a, BITS b) { return encode_$t(add_$t(decode_$t(a), decode_$t(b))); }
void main() { scan_parts(); }

// @routine scan_multiply_$t for i32 u32 i64 u64 f32 f64 c64 c128
// @needs scan_parts multiply_$t decode_$t encode_$t
BITS combine(BITS a, BITS b) { return encode_$t(multiply_$t(decode_$t(a), decode_$t(b))); }
void main() { scan_parts(); }

// @routine scan_maximum_$t for i32 u32 i64 u64 f32 f64 c64 c128
// @needs scan_parts maximum_$t decode_$t encode_$t
BITS combine(BITS a, BITS b) { return encode_$t(maximum_$t(decode_$t(a), decode_$t(b))); }
void main() { scan_parts(); }

// @routine scan_minimum_$t for i32 u32 i64 u64 f32 f64 c64 c128
// @needs scan_parts minimum_$t decode_$t encode_$t
BITS combine(BITS a, BITS b) { return encode_$t(minimum_$t(decode_$t(a), decode_$t(b))); }
void main() { scan_parts(); }
