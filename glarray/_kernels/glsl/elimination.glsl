// LU, Cholesky and substitution on panels (see panels.glsl). Each element goes through the portable
// form's operations in the same order, so the results have the same bits.

// @routine subtract_rows_$t for f32 f64 c64 c128
// @needs entry_$t multiply_$t own_panel subtract_$t
// Each task keeps up to DEPTH pivot rows of its panel here.
shared $T pivot_rows[SHARED_ELEMENTS];

uint pivot_slot(uint depth, uint j) {
    return (local_task * DEPTH + depth) * WIDTH + j - own_panel.first;
}

$T less_product($T x, $T a, $T b) { return subtract_$t(x, multiply_$t(a, b)); }

// Steps [from, to) on row i, from column `first` to the end of the panel. Four columns share each
// multiplier and their wait for memory. Those past the end repeat the last one.
void subtract_rows_$t(uint i, uint first, uint from, uint to) {
    for (; first < own_panel.end; first += 4u) {
        uvec4 j = min(first + uvec4(0u, 1u, 2u, 3u), own_panel.end - 1u);
        $T x = entry_$t(i, j.x), y = entry_$t(i, j.y), z = entry_$t(i, j.z), w = entry_$t(i, j.w);
        for (uint k = from; k < to; k++) {
            $T factor = multiplier(i, k);
            x = less_product(x, factor, pivot_rows[pivot_slot(k - from, j.x)]);
            y = less_product(y, factor, pivot_rows[pivot_slot(k - from, j.y)]);
            z = less_product(z, factor, pivot_rows[pivot_slot(k - from, j.z)]);
            w = less_product(w, factor, pivot_rows[pivot_slot(k - from, j.w)]);
        }
        set_entry(i, j.x, x);
        set_entry(i, j.y, y);
        set_entry(i, j.z, z);
        set_entry(i, j.w, w);
    }
}

// @routine substitute_block_$t for f32 f64 c64 c128
// @needs divide_$t entry_$t meet_group own_panel subtract_rows_$t
// Steps [from, to) of forward substitution: on their own rows in shared memory, then on the rest.
void substitute_block_$t(uint from, uint to, bool unit_diagonal) {
    uint depth = to - from, size = depth * (own_panel.end - own_panel.first);
    for (uint e = thread; e < size; e += THREADS) {
        uint j = own_panel.first + e / depth;
        pivot_rows[pivot_slot(e % depth, j)] = entry_$t(from + e % depth, j);
    }
    meet_group();
    for (uint k = from; k < to; k++) {
        for (uint e = thread; e < size; e += THREADS) {
            uint i = from + e % depth, j = own_panel.first + e / depth;
            if (i < k) continue;
            // Step k - 1 is the last that row k needs, so no one reads a row that is changing.
            $T x = pivot_rows[pivot_slot(i - from, j)];
            if (k > from) {
                $T solved = pivot_rows[pivot_slot(k - 1u - from, j)];
                x = less_product(x, multiplier(i, k - 1u), solved);
            }
            if (i == k) {
                if (!unit_diagonal) x = divide_$t(x, multiplier(k, k));
                set_entry(i, j, x);
            }
            pivot_rows[pivot_slot(i - from, j)] = x;
        }
        meet_group();
    }
    for (uint i = to + thread; i < ROWS; i += THREADS) {
        subtract_rows_$t(i, own_panel.first, from, to);
    }
    meet_group();
}

// @routine substitute_panels_$t for f32 f64 c64 c128
// @needs substitute_block_$t
void main() {
    if (GROUP >= GROUPS) return;
    take_panel();
    for (uint from = FROM; from < TO; from += DEPTH) {
        substitute_block_$t(from, min(from + DEPTH, TO), false);
    }
}

// @routine eliminate_panels_$t for f32 f64 c64 c128
// @needs divide_$t entry_$t largest_entry_$t meet_group negative_$t own_panel
// @needs substitute_block_$t subtract_rows_$t
// Brings row `best` up to row k and gives its entry. Negating the other keeps the determinant.
$T exchange(uint k, uint best, uint j) {
    $T rising = entry_$t(best, j), sinking = entry_$t(k, j);
    set_entry(best, j, negative_$t(sinking));
    set_entry(k, j, rising);
    return rising;
}

// The spare row records each step's pivot row.
void main() {
    if (GROUP >= GROUPS) return;
    take_panel();
    uint j = own_panel.first + thread;
    if (FROM < TO) {
        for (uint k = FROM; k < TO && j < own_panel.end; k++) {
            exchange(k, uint(entry_$t(ROWS, k)), j);
        }
        meet_group();
        substitute_block_$t(FROM, TO, true);
    }
    if (own_panel.first != START) return;
    for (uint k = START; k < min(own_panel.end, STEPS); k++) {
        $R size;
        uint best = largest_entry_$t(uvec2(0u, k), uvec2(1u, 0u), k, ROWS, size);
        if (j < own_panel.end) pivot_rows[pivot_slot(0u, j)] = exchange(k, best, j);
        if (j == k) set_entry(ROWS, k, $T(best));
        meet_group();
        $T pivot = pivot_rows[pivot_slot(0u, k)];
        for (uint i = k + 1u + thread; i < ROWS; i += THREADS) {
            set_entry(i, k, pivot == $T(0) ? $T(0) : divide_$t(entry_$t(i, k), pivot));
            subtract_rows_$t(i, k + 1u, k, k + 1u);
        }
        meet_group();
    }
}

// @routine cholesky_panels_$t for f32 f64 c64 c128
// @needs as_number_$t conj_$t divide_$t entry_$t meet_group own_panel sqrt_$r subtract_rows_$t
// The diagonal keeps the pivots themselves. What is above it never reaches what is below.
void main() {
    if (GROUP >= GROUPS) return;
    take_panel();
    uint width = own_panel.end - own_panel.first;
    if (FROM < TO) {
        for (uint e = thread; e < (TO - FROM) * width; e += THREADS) {
            uint j = own_panel.first + e % width;
            pivot_rows[pivot_slot(e / width, j)] = conj_$t(multiplier(j, FROM + e / width));
        }
        meet_group();
        for (uint i = own_panel.first + thread; i < ROWS; i += THREADS) {
            subtract_rows_$t(i, own_panel.first, FROM, TO);
        }
        meet_group();
    }
    if (own_panel.first != START) return;
    for (uint k = START; k < min(own_panel.end, STEPS); k++) {
        $T root = as_number_$t(sqrt_$r($R(entry_$t(k, k))));
        for (uint i = k + 1u + thread; i < ROWS; i += THREADS) {
            $T factor = divide_$t(entry_$t(i, k), root);
            set_entry(i, k, factor);
            if (i < own_panel.end) pivot_rows[pivot_slot(0u, i)] = conj_$t(factor);
        }
        meet_group();
        for (uint i = k + 1u + thread; i < ROWS; i += THREADS) {
            subtract_rows_$t(i, k + 1u, k, k + 1u);
        }
        meet_group();
    }
}
