// One pass of Stockham's transform, with a radix of 2^BITS points that is done in shared memory.
//
// A group holds a tile of 2^TILE_BITS elements, eight to an invocation: as many columns as fit,
// each of which is one small transform. Point p of column c is element (p << COLUMN_BITS) + c.
// In the input a column's points lie IN_STRIDE apart, and in the result OUT_STRIDE.
// An inverse transform is the forward one between two conjugations. If the pass SHRINKS, each
// stage divides by its radix before it adds, so that no sum overflows.

// @routine unit_root_$t for c64 c128
// @needs sin_series_$r cos_series_$r QUARTER_TURN_$r
// exp(-2 pi i phase / 2^32). Whole turns wrap away and quarter turns are bits, so both are exact.
$T unit_root_$t(uint phase) {
    uint quarters = phase + 0x20000000u >> 30;
    precise $R rest = $R(int(phase << 2)) * (1.0$F / 4294967296.0$F);
    precise $R r = fma(rest, QUARTER_TURN_$r.x, rest * QUARTER_TURN_$r.y), z = r * r;
    precise $T root = $T(fma(z, cos_series_$r(z), 1.0$F), -fma(r * z, sin_series_$r(z), r));
    $T turned = (quarters & 1u) == 0u ? root : $T(root.y, -root.x);
    return (quarters & 2u) == 0u ? turned : -turned;
}

// @routine rotated_$t for c64 c128
$T rotated_$t($T z, $T root) {
    return $T(fma(z.x, root.x, -z.y * root.y), fma(z.x, root.y, z.y * root.x));
}

// @routine fourier_scaled_$t for c64 c128
// Without `precise`, compilers turn a * f + b * f into (a + b) * f, which can overflow.
$T fourier_scaled_$t($T z, $T factors) {
    precise $T scaled = z * factors;
    return scaled;
}

// @routine butterfly_$t for c64 c128
// The sum, and the difference turned clockwise by up to three eighths of a turn.
void butterfly_$t(inout $T a, inout $T b, uint eighths) {
    $T z = a - b;
    a += b;
    if ((eighths & 1u) != 0u) {
        // The parts are scaled before they are added, since their sum can overflow.
        precise $T parts = z * 0.70710678118654752$F, turned = parts + $T(parts.y, -parts.x);
        z = turned;
    }
    b = (eighths & 2u) == 0u ? z : $T(z.y, -z.x);
}

// @routine fourier_tile_$t for c64 c128
shared $T fourier_tile_$t[1 << TILE_BITS];

// @routine fourier_slot
// Where an element of the tile is kept, so that any stride of 2^k meets every bank of shared
// memory. The slot of a ^ b is the slot of a ^ the slot of b.
uint fourier_slot(uint element) { return element ^ (element >> 4 ^ element >> 8) & 15u; }

// @routine fourier_row_slot
// @needs fourier_slot
uint fourier_row_slot(uint row, uint point) { return fourier_slot((point << COLUMN_BITS) + row); }

// @routine fourier_stage_$t for c64 c128
// @needs fourier_tile_$t fourier_slot unit_root_$t rotated_$t butterfly_$t fourier_scaled_$t
// Joins transforms of 2^done points, 2^bits at a time. Only the first stage may have bits < 3, and
// then the bits `apart` of an element's number e say which of several transforms it belongs to.
// The eight values are not an array: NVIDIA rounds a local array of doubles to float32 unless it
// can make every index a constant.
#define EACH_ELEMENT(action) action(v0, 0u); action(v1, 1u); action(v2, 2u); action(v3, 3u); \
    action(v4, 4u); action(v5, 5u); action(v6, 6u); action(v7, 7u)
#define FETCH(v, e) $T v = fourier_tile_$t[fourier_slot(thread) ^ fourier_slot(e * threads)]
#define SHRINK(v, e) v = fourier_scaled_$t(v, $T(factor))
#define TWIDDLE(v, e) if (e > 0u) v = rotated_$t(v, unit_root_$t(e * phase))
#define PUT_BACK(v, e) \
    fourier_tile_$t[first ^ (e & 1u) * moves.x ^ (e >> 1 & 1u) * moves.y ^ (e >> 2) * moves.z] = v

void fourier_stage_$t(uint bits, uint done) {
    const uint threads = gl_WorkGroupSize.x;
    uint thread = gl_LocalInvocationID.x, span_bits = done + COLUMN_BITS;
    uint within = (1u << span_bits) - 1u, apart = (8u >> bits) - 1u;
    EACH_ELEMENT(FETCH);
#if SHRINKS
    $R factor = $R(8u >> bits) * 0.125$F;
    EACH_ELEMENT(SHRINK);
#endif
    if (done > 0u) {
        uint phase = (thread & within) >> COLUMN_BITS << 29u - done;
        EACH_ELEMENT(TWIDDLE);
    }
    butterfly_$t(v0, v4, 0u);
    butterfly_$t(v1, v5, 1u & ~apart);
    butterfly_$t(v2, v6, 2u & ~apart);
    butterfly_$t(v3, v7, 3u & ~apart);
    if (bits > 1u) {
        butterfly_$t(v0, v2, 0u);
        butterfly_$t(v1, v3, 2u * (1u & ~apart));
        butterfly_$t(v4, v6, 0u);
        butterfly_$t(v5, v7, 2u * (1u & ~apart));
    }
    if (bits > 2u) {
        butterfly_$t(v0, v1, 0u);
        butterfly_$t(v2, v3, 0u);
        butterfly_$t(v4, v5, 0u);
        butterfly_$t(v6, v7, 0u);
    }
    barrier();
    uint first = fourier_slot((thread & ~within) << bits | thread & within);
    // Each bit of e moves the result to another transform or, reversed, to another frequency.
    uvec3 moves = uvec3(
        fourier_slot(bits > 2u ? 4u << span_bits : threads << bits),
        fourier_slot(bits > 1u ? 2u << span_bits : 4u * threads),
        fourier_slot(1u << span_bits));
    EACH_ELEMENT(PUT_BACK);
    barrier();
}

// @routine FourierWalk
// An invocation's eight elements on their way between memory and the tile: the first of each, and
// the steps to the next. Neighbouring invocations take neighbouring addresses.
struct FourierWalk { uint address, address_step, column, point, point_step; };

// @routine fourier_walk
// @needs FourierWalk
FourierWalk fourier_walk(uint stride) {
    const uint threads = gl_WorkGroupSize.x;
    uint thread = gl_LocalInvocationID.x;
    if (stride == 1u) {
        return FourierWalk((GROUP << TILE_BITS) + thread, threads, 0u, thread, threads);
    }
    uint column = thread & (1u << COLUMN_BITS) - 1u, point = thread >> COLUMN_BITS;
    uint number = (GROUP << COLUMN_BITS) + column, points = threads >> COLUMN_BITS;
    uint address = ((number / stride << BITS) + point) * stride + number % stride;
    return FourierWalk(address, points * stride, column, point, points);
}

// @routine fourier_walk_slot
// @needs FourierWalk fourier_row_slot
// A walk along rows runs past the last point of one into the next.
uint fourier_walk_slot(FourierWalk walk, uint e) {
    uint point = walk.point + e * walk.point_step;
    return fourier_row_slot(walk.column + (point >> BITS), point & (1u << BITS) - 1u);
}

// @routine fourier_mirror_$t for c64 c128
// @needs unit_root_$t rotated_$t
// A real sequence is transformed as a complex one of half the length. This takes frequencies k and
// 2^BITS - k of either spectrum to twice those of the other.
void fourier_mirror_$t(inout $T low, inout $T high, uint k) {
    const $T conjugate = $T(1.0$F, -1.0$F);
    $T root = unit_root_$t((k << 31u - BITS) + 0x40000000u);
    $T even = low + high * conjugate, odd = rotated_$t(low - high * conjugate, root);
    low = even + odd;
    high = $T(even.x - odd.x, odd.y - even.y);
}

// @routine fourier_load_$t for c64 c128
// @needs fourier_tile_$t fourier_walk fourier_walk_slot unit_root_$t rotated_$t
// Earlier passes have made transforms of 2^DONE_BITS points, which are twiddled here.
void fourier_load_$t($T signs) {
    FourierWalk walk = fourier_walk(IN_STRIDE);
    for (uint e = 0u; e < 8u; e++) {
        uint address = min(walk.address + e * walk.address_step, (COLUMNS << BITS) - 1u);
        fourier_tile_$t[fourier_walk_slot(walk, e)] = a0[(OFFSET0 >> FROM_REAL) + address] * signs;
    }
    if (FROM_REAL == 0 && DONE_BITS > 0u) {
        uint frequency = ((GROUP << COLUMN_BITS) + walk.column) / (OUT_STRIDE >> DONE_BITS);
        uint phase = (frequency & (1u << DONE_BITS) - 1u) << 32u - DONE_BITS - BITS;
        for (uint e = 0u; e < 8u; e++) {
            uint slot = fourier_walk_slot(walk, e), point = walk.point + e * walk.point_step;
            fourier_tile_$t[slot] = rotated_$t(fourier_tile_$t[slot], unit_root_$t(point * phase));
        }
    }
}

// @routine fourier_store_$t for c64 c128
// @needs fourier_tile_$t fourier_walk fourier_walk_slot
void fourier_store_$t($T factors) {
    FourierWalk walk = fourier_walk(OUT_STRIDE);
    for (uint e = 0u; e < 8u; e++) {
        uint address = walk.address + e * walk.address_step;
        $T value = fourier_tile_$t[fourier_walk_slot(walk, e)] * factors;
        if (address < COLUMNS << BITS) result[address] = value;
    }
}

// @routine fourier_exchange_halves_$t for c64 c128
// @needs fourier_tile_$t fourier_row_slot fourier_mirror_$t fourier_scaled_$t
// Loads or stores rows of 2^BITS + 1 frequencies, which are half of a real sequence's spectrum.
void fourier_exchange_halves_$t($T factors) {
    uint points = 1u << BITS, middle = points >> 1;
    for (uint e = 0u; e < 4u; e++) {
        uint pair = gl_LocalInvocationID.x + e * gl_WorkGroupSize.x;
        uint row = pair >> BITS - 1u, k = pair & middle - 1u;
        uint number = (GROUP << COLUMN_BITS) + row, start = number * (points + 1u);
        if (number >= COLUMNS) continue;
        uvec2 slots = uvec2(fourier_row_slot(row, k), fourier_row_slot(row, -k & points - 1u));
#if TO_REAL
        start += OFFSET0;
        $T low = fourier_scaled_$t(a0[start + k], factors);
        $T high = fourier_scaled_$t(a0[start + points - k], factors);
        if (k == 0u) {
            low.y = high.y = 0.0$F;
            $T centre = fourier_scaled_$t(a0[start + middle], $T(2.0$F * factors.x));
            fourier_tile_$t[fourier_row_slot(row, middle)] = centre;
        }
        fourier_mirror_$t(low, high, k);
        fourier_tile_$t[slots.y] = high;
        fourier_tile_$t[slots.x] = low;
#else
        $T low = fourier_scaled_$t(fourier_tile_$t[slots.x], factors);
        $T high = fourier_scaled_$t(fourier_tile_$t[slots.y], factors);
        fourier_mirror_$t(low, high, k);
        result[start + k] = low;
        result[start + points - k] = high;
        if (k == 0u) {
            $T centre = fourier_tile_$t[fourier_row_slot(row, middle)];
            result[start + middle] = fourier_scaled_$t(centre, $T(2.0$F, -2.0$F) * factors);
        }
#endif
    }
}

// @routine fourier_pass_$t for c64 c128
// @needs fourier_load_$t fourier_stage_$t fourier_store_$t fourier_exchange_halves_$t decode_$r
void fourier_pass_$t() {
    $T signs = $T(1.0$F, INVERSE != 0u ? -1.0$F : 1.0$F);
    $R scale = decode_$r(SCALE);
#if TO_REAL
    fourier_exchange_halves_$t(SHRINKS != 0 ? 0.25$F * signs : signs);
#else
    fourier_load_$t(signs);
#endif
    barrier();
    for (uint done = 0u, bits = (BITS + 2u) % 3u + 1u; done < BITS; done += bits, bits = 3u) {
        fourier_stage_$t(bits, done);
    }
#if FROM_REAL
    fourier_exchange_halves_$t($T(0.5$F * scale));
#else
    fourier_store_$t(signs * scale);
#endif
}

void main() {
    if (GROUP < GROUPS) fourier_pass_$t();
}
