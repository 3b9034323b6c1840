// frexp and ldexp for complex numbers, whose two parts share the exponent of the larger.

// @routine scale_$t for c64 c128
// @needs scale_$r
$T scale_$t(int octaves, $T z) { return $T(scale_$r(octaves, z.x), scale_$r(octaves, z.y)); }

// @routine frexp_exponent_$t for c64 c128
// @needs abs_$r frexp_exponent_$r
int frexp_exponent_$t($T z) {
    precise bool wide = abs_$r(z.x) >= abs_$r(z.y);
    return frexp_exponent_$r(wide ? z.x : z.y);
}

// @routine frexp_fraction_$t for c64 c128
// @needs frexp_exponent_$t scale_$t
$T frexp_fraction_$t($T z) { return scale_$t(-frexp_exponent_$t(z), z); }
