// Sorting rows of LENGTH records.

// @routine sort_short_rows
// A bitonic network in shared memory, for 64-bit records. A tile holds whole rows, each padded to
// 2^LEVELS records with the largest one.
const uint threads = gl_WorkGroupSize.x;
shared uvec2 tile[TILE];

void exchange(uint low, uint high) {
    uvec2 a = tile[low], b = tile[high];
    if (b.y < a.y || (b.y == a.y && b.x < a.x)) {
        tile[low] = b;
        tile[high] = a;
    }
}

void main() {
    if (GROUP >= GROUPS) return;
    uint thread = gl_LocalInvocationID.x, first_row = GROUP * (TILE >> LEVELS);
    uint used = min(ROWS - first_row, TILE >> LEVELS) << LEVELS;
    for (uint place = thread; place < used; place += threads) {
        uint row = first_row + (place >> LEVELS), column = place & (1u << LEVELS) - 1u;
        tile[place] = column < LENGTH ? a0[OFFSET0 + row * LENGTH + column] : uvec2(~0u);
    }
    barrier();
    for (uint width = 1u; width < 1u << LEVELS; width *= 2u) {
        for (uint gap = width; gap > 0u; gap /= 2u) {
            uint mask = gap == width ? 2u * width - 1u : gap;
            for (uint pair = thread; pair < used / 2u; pair += threads) {
                uint low = 2u * pair - (pair & gap - 1u);
                exchange(low, low ^ mask);
            }
            barrier();
        }
    }
    for (uint place = thread; place < used; place += threads) {
        uint row = first_row + (place >> LEVELS), column = place & (1u << LEVELS) - 1u;
        if (column < LENGTH) result[row * LENGTH + column] = tile[place];
    }
}

// @routine radix_digit
// A pass of the radix sort orders by the byte at SHIFT of a record's key. The key is the record
// with FLIP_HIGH and FLIP_LOW inverted; for FLOATS, it is the one that `sort_keys.py` defines.
uint radix_digit(uint high, uint low, uint infinity, bool in_high) {
#if FLOATS
    uint magnitude = high & 0x7FFFFFFFu;
    bool is_nan = (magnitude | min(low, 1u)) > infinity, is_negative = int(high) < 0;
    high = is_negative ? ~magnitude + uint(low == 0u) : high;
    low = is_negative ? 0u - low : low;
    high = is_nan ? ~FLIP_HIGH : high;
    low = is_nan ? ~FLIP_LOW : low;
#endif
    return (in_high ? high ^ FLIP_HIGH : low ^ FLIP_LOW) >> (SHIFT & 31u) & 255u;
}

uint radix_digit(uint record) { return radix_digit(record, 0u, 0x7F800000u, true); }

uint radix_digit(uvec2 record) {
    return radix_digit(record.y, record.x, 0x7FF00000u, SHIFT >= 32u);
}

// @routine radix_span
// Where the group's span of a row starts and ends. A row has PARTIALS spans of SPAN records.
uvec2 radix_span() {
    uint row_start = GROUP / PARTIALS * LENGTH, start = GROUP % PARTIALS * SPAN;
    return row_start + uvec2(start, min(start + SPAN, LENGTH));
}

// @routine radix_counter
// Counts are laid out by row, digit and span, so their running total is where each goes.
uint radix_counter(uint digit) {
    return (GROUP / PARTIALS * 256u + digit) * PARTIALS + GROUP % PARTIALS;
}

// @routine radix_count
// @needs radix_digit radix_span radix_counter
// Neighbours count in different copies, since many records may have one digit.
const uint copies = 16u;
shared uint counts[256u * copies];

void main() {
    if (GROUP >= GROUPS) return;
    uint thread = gl_LocalInvocationID.x;
    for (uint copy = 0u; copy < copies; copy++) counts[copy * 256u + thread] = 0u;
    barrier();
    uvec2 span = radix_span();
    for (uint first = span.x + thread; first < span.y; first += 256u * RUN) {
        RECORD records[RUN];
        for (uint k = 0u; k < RUN; k++) {
            records[k] = a0[OFFSET0 + min(first + k * 256u, span.y - 1u)];
        }
        for (uint k = 0u; k < RUN; k++) {
            uint slot = radix_digit(records[k]) * copies + thread % copies;
            if (first + k * 256u < span.y) atomicAdd(counts[slot], 1u);
        }
    }
    barrier();
    uint total = 0u;
    for (uint copy = 0u; copy < copies; copy++) {
        total += counts[thread * copies + (thread + copy) % copies];
    }
    result[radix_counter(thread)] = total;
}

// @routine group_sum_before
// The sum of the values of the earlier invocations, in a group of 256.
shared uint group_sums[512];

uint group_sum_before(uint value) {
    uint thread = gl_LocalInvocationID.x, slot = thread, total = value;
    for (uint reach = 1u; reach < 256u; reach *= 4u, slot ^= 256u) {
        group_sums[slot] = total;
        barrier();
        for (uint n = 1u; n < 4u; n++) {
            if (thread >= n * reach) total += group_sums[slot - n * reach];
        }
    }
    return total - value;
}

// @routine radix_sort_tile
// @needs radix_digit group_sum_before
// Orders the first `count` records of the tile by four bits of their digit, stably.
//
// Each invocation counts a RUN of records in its own column of sixteen half-word counters. Their
// running total, row after row, is where each record goes. RUN and the nine rows, of which the last
// is spare, are odd so that neighbours use different memory banks.
shared RECORD tile[256u * RUN];
shared uint tallies[256u * 9u];

uint tally(uint nibble) {
    uint shift = (nibble & 8u) * 2u;
    uint both = atomicAdd(tallies[(nibble & 7u) * 256u + gl_LocalInvocationID.x], 1u << shift);
    return both >> shift & 0xFFFFu;
}

void radix_sort_tile(uint count, uint shift) {
    uint thread = gl_LocalInvocationID.x;
    RECORD records[RUN];
    uint nibbles[RUN];
    for (uint row = 0u; row < 9u; row++) tallies[row * 256u + thread] = 0u;
    for (uint k = 0u; k < RUN; k++) {
        records[k] = tile[thread * RUN + k];
        nibbles[k] = thread * RUN + k < count ? radix_digit(records[k]) >> shift & 15u : 15u;
        tally(nibbles[k]);
    }
    barrier();
    uint before[9], total = 0u;
    for (uint n = 0u; n < 9u; n++) {
        before[n] = total;
        total += tallies[thread * 9u + n];
    }
    total = group_sum_before(total);
    for (uint n = 0u; n < 9u; n++) tallies[thread * 9u + n] = total + before[n];
    barrier();
    uint low_nibbles = tallies[256u * 8u] & 0xFFFFu;
    for (uint k = 0u; k < RUN; k++) {
        tile[tally(nibbles[k]) + (nibbles[k] < 8u ? 0u : low_nibbles)] = records[k];
    }
    barrier();
}

// @routine radix_move
// @needs radix_digit radix_span radix_counter radix_sort_tile
// a1 is the running total of the counts. A tile is put in order first, so that records with one
// digit leave in one stretch.
shared uint destinations[256];
shared uint ends[256];

void main() {
    if (GROUP >= GROUPS) return;
    uint thread = gl_LocalInvocationID.x, counter = radix_counter(thread);
    uint destination = counter == 0u ? 0u : a1[counter - 1u];
    uvec2 span = radix_span();
    for (uint first = span.x; first < span.y; first += 256u * RUN) {
        uint count = min(span.y - first, 256u * RUN);
        for (uint k = 0u; k < RUN; k++) {
            uint place = k * 256u + thread;
            tile[place] = a0[OFFSET0 + first + min(place, count - 1u)];
        }
        destinations[thread] = destination;
        ends[thread] = 0u;
        barrier();
        for (uint shift = 0u; shift < 8u; shift += 4u) radix_sort_tile(count, shift);

        RECORD records[RUN];
        uint digits[RUN];
        for (uint k = 0u; k < RUN; k++) {
            uint place = k * 256u + thread;
            records[k] = tile[place];
            digits[k] = radix_digit(records[k]);
            uint previous = radix_digit(tile[max(place, 1u) - 1u]);
            if (place < count && previous != digits[k]) {
                destinations[digits[k]] -= place;
                ends[previous] = place;
            }
            if (place == count - 1u) ends[digits[k]] = count;
        }
        barrier();
        for (uint k = 0u; k < RUN; k++) {
            uint place = k * 256u + thread;
            if (place < count) result[destinations[digits[k]] + place] = records[k];
        }
        destination = destinations[thread] + ends[thread];
        barrier();
    }
}
