// Complex arithmetic, on (real, imaginary).

// @routine real_$t for c64 c128
$R real_$t($T z) { return z.x; }

// @routine imag_$t for c64 c128
$R imag_$t($T z) { return z.y; }

// @routine multiply_$t for c64 c128
$T multiply_$t($T a, $T b) {
    precise $T result = $T(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
    return result;
}
