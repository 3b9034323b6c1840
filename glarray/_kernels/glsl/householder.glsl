// Householder's reflections on panels (see panels.glsl). The first spare row holds the taus.

// @routine Lane
// @needs own_panel
// A task's threads are dealt out evenly to the columns. Those left over have nothing to do.
struct Lane { uint column, number, count, stop; };

Lane lane_among(uint first) {
    uint count = THREADS / WIDTH, column = own_panel.first + thread / count;
    bool busy = column >= first && column < own_panel.end;
    return Lane(column, thread % count, count, busy ? ROWS : 0u);
}

// @routine reflect_columns_$t for f32 f64 c64 c128
// @needs Lane as_number_$t conj_$t entry_$t meet_group multiply_$t sum_of_lanes_$t
// Rows go four at a time, to share their wait for memory. Those past the end read the last one.
$T reflector(uint i, uint k) {
    $T below = multiplier(min(i, ROWS - 1u), k);
    return i == k ? as_number_$t($R(1)) : below;
}

$T overlap(uint i, uint j, uint k) {
    $T product = multiply_$t(conj_$t(reflector(i, k)), entry_$t(min(i, ROWS - 1u), j));
    return i < ROWS ? product : $T(0);
}

$T reflected(uint i, uint j, uint k, $T amount) {
    return entry_$t(min(i, ROWS - 1u), j) - multiply_$t(reflector(i, k), amount);
}

// Multiplies the panel's columns from `first` on by I - tau v v*, with the v of step k.
void reflect_columns_$t(uint k, $T tau, uint first) {
    Lane lane = lane_among(first);
    uvec4 rows = k + lane.number + lane.count * uvec4(0u, 1u, 2u, 3u);
    uint j = lane.column;
    $T sum = $T(0);
    for (uvec4 i = rows; i.x < lane.stop; i += 4u * lane.count) {
        sum += overlap(i.x, j, k) + overlap(i.y, j, k) + (overlap(i.z, j, k) + overlap(i.w, j, k));
    }
    $T amount = multiply_$t(tau, sum_of_lanes_$t(sum, lane.number, lane.count, lane.stop > 0u));
    for (uvec4 i = rows; i.x < lane.stop; i += 4u * lane.count) {
        $T x = reflected(i.x, j, k, amount), y = reflected(i.y, j, k, amount);
        $T z = reflected(i.z, j, k, amount), w = reflected(i.w, j, k, amount);
        set_entry(i.x, j, x);
        if (i.y < ROWS) set_entry(i.y, j, y);
        if (i.z < ROWS) set_entry(i.z, j, z);
        if (i.w < ROWS) set_entry(i.w, j, w);
    }
    meet_group();
}

// @routine make_reflector_$t for f32 f64 c64 c128
// @needs as_number_$t binade_$r copysign_$r divide_$t entry_$t exponent_of_$r
// @needs float_format_$r hypot_$r largest_entry_$t meet_group sqrt_$r sum_of_lanes_$t
// The norm of column k below the diagonal. Scaled to near one, no square that counts is lost.
$R length_below(uint k) {
    $R largest, squares = $R(0);
    largest_entry_$t(uvec2(0u, k), uvec2(1u, 0u), k + 1u, ROWS, largest);
    int exponent = clamp(exponent_of_$r(largest), 1 - EXPONENT_BIAS_$r, EXPONENT_BIAS_$r - 1);
    for (uint i = k + 1u + thread; i < ROWS; i += THREADS) {
        precise $T scaled = entry_$t(i, k) * binade_$r(-exponent);
        squares += dot(scaled, scaled);
    }
    precise $R size = sqrt_$r($R(sum_of_lanes_$t($T(squares), thread, THREADS, true)));
    size *= binade_$r(exponent);
    return size;
}

// Turns column k into its element of R, its v and its tau.
void make_reflector_$t(uint k) {
    $T head = entry_$t(k, k);
    $R real = $R(head), rest = length_below(k);
#if COMPLEX
    rest = hypot_$r(rest, head.y);
#endif
    precise bool idle = rest == $R(0);
    // The image has the sign that keeps `head - image` from cancelling.
    precise $T image = as_number_$t(-copysign_$r(hypot_$r(real, rest), real)), gap = head - image;
    for (uint i = k + thread; i < ROWS && !idle; i += THREADS) {
        // The thread on the diagonal has no element of v to divide, so it divides for tau.
        $T quotient = divide_$t(i == k ? -gap : entry_$t(i, k), i == k ? image : gap);
        set_entry(i == k ? ROWS : i, k, quotient);
    }
    if (thread == 0u) set_entry(idle ? ROWS : k, k, idle ? $T(0) : image);
    meet_group();
}

// @routine householder_panels_$t for f32 f64 c64 c128
// @needs conj_$t entry_$t make_reflector_$t own_panel reflect_columns_$t
void main() {
    if (GROUP >= GROUPS) return;
    take_panel();
    uint stop = own_panel.first == START ? min(own_panel.end, STEPS) : TO;
    for (uint k = FROM; k < stop; k++) {
        if (k >= START) make_reflector_$t(k);
        reflect_columns_$t(k, conj_$t(entry_$t(ROWS, k)), k + 1u);
    }
}

// @routine multiply_by_q_panels_$t for f32 f64 c64 c128
// @needs reflect_columns_$t
// a0 is a factored stack with its spare row. The last step comes first.
void main() {
    if (GROUP >= GROUPS) return;
    take_panel();
    for (uint done = FROM; done < TO; done++) {
        uint k = STEPS - 1u - done;
        reflect_columns_$t(k, multiplier(ROWS, k), 0u);
    }
}

// @routine pivoted_householder_panels_$t for f32 f64 c64 c128
// @needs Lane conj_$t entry_$t largest_entry_$t make_reflector_$t meet_group reflect_columns_$t
// @needs sum_of_lanes_$t
// Until a column's turn comes, the first spare row holds the sum of its remaining squares. The
// second holds its number in the input.
void bring_longest_column_to(uint k) {
    $R size;
    uint best = largest_entry_$t(uvec2(ROWS, 0u), uvec2(0u, 1u), k, COLUMNS, size);
    for (uint i = thread; i < PITCH; i += THREADS) {
        $T coming = entry_$t(i, best), going = entry_$t(i, k);
        set_entry(i, best, going);
        set_entry(i, k, coming);
    }
    meet_group();
}

void measure_columns_after(uint k) {
    Lane lane = lane_among(k + 1u);
    $R squares = $R(0);
    for (uint i = k + 1u + lane.number; i < lane.stop; i += lane.count) {
        $T x = entry_$t(i, lane.column);
        squares += dot(x, x);
    }
    $T sum = sum_of_lanes_$t($T(squares), lane.number, lane.count, lane.stop > 0u);
    if (lane.stop > 0u && lane.number == 0u) set_entry(ROWS, lane.column, sum);
    meet_group();
}

// Choosing a column needs the whole matrix, so a step is one launch that CHOOSES and one that
// REFLECTS, unless one panel is all there is. Steps count from a0.
void main() {
    if (GROUP >= GROUPS) return;
    take_panel();
    uint origin = uint(a0[OFFSET0]);
    for (uint k = origin + FROM; k < min(origin + TO, STEPS); k++) {
        if (CHOOSES != 0u) {
            bring_longest_column_to(k);
            make_reflector_$t(k);
        }
        if (REFLECTS != 0u) {
            reflect_columns_$t(k, conj_$t(entry_$t(ROWS, k)), k + 1u);
            measure_columns_after(k);
        }
    }
}
