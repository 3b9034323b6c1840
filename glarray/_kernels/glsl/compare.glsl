// Comparison, selection and logic.

// @routine where_$t for b8 i32 u32 i64 u64 f32 f64 c64 c128 i8 i16 u8 u16 f16
$T where_$t(bool condition, $T a, $T b) { return condition ? a : b; }

// @routine nonzero_$t for i32 u32 i64 u64
bool nonzero_$t($T x) { return x != $T(0); }

// @routine nonzero_$t for f32 f64 c64 c128
bool nonzero_$t($T x) { precise bool result = x != $T(0); return result; }

// @routine nonzero_b8
bool nonzero_b8(bool x) { return x; }

// @routine equal_$t for b8 i32 u32 i64 u64 f32 f64 c64 c128
bool equal_$t($T a, $T b) { precise bool result = a == b; return result; }

// @routine not_equal_$t for b8 i32 u32 i64 u64 f32 f64 c64 c128
bool not_equal_$t($T a, $T b) { precise bool result = a != b; return result; }

// @routine less_$t for i32 u32 f32 f64
bool less_$t($T a, $T b) { precise bool result = a < b; return result; }

// @routine less_equal_$t for i32 u32 f32 f64
bool less_equal_$t($T a, $T b) { precise bool result = a <= b; return result; }

// @routine less_b8
bool less_b8(bool a, bool b) { return !a && b; }

// @routine less_u64
bool less_u64(uvec2 a, uvec2 b) { return a.y < b.y || (a.y == b.y && a.x < b.x); }

// @routine less_i64
bool less_i64(uvec2 a, uvec2 b) { return int(a.y) < int(b.y) || (a.y == b.y && a.x < b.x); }

// @routine less_equal_$t for b8 i64 u64
// @needs less_$t
bool less_equal_$t($T a, $T b) { return !less_$t(b, a); }

// @routine less_$t for c64 c128
// Complex numbers order by their real parts, then their imaginary ones, as in NumPy.
bool less_$t($T a, $T b) {
    precise bool result = (a.x < b.x && !isnan(a.y) && !isnan(b.y)) || (a.x == b.x && a.y < b.y);
    return result;
}

// @routine less_equal_$t for c64 c128
bool less_equal_$t($T a, $T b) {
    precise bool result = (a.x < b.x && !isnan(a.y) && !isnan(b.y)) || (a.x == b.x && a.y <= b.y);
    return result;
}

// @routine greater_$t for b8 i32 u32 i64 u64 f32 f64 c64 c128
// @needs less_$t
bool greater_$t($T a, $T b) { return less_$t(b, a); }

// @routine greater_equal_$t for b8 i32 u32 i64 u64 f32 f64 c64 c128
// @needs less_equal_$t
bool greater_equal_$t($T a, $T b) { return less_equal_$t(b, a); }

// @routine isnan_$t for b8 i32 u32 i64 u64
bool isnan_$t($T x) { return false; }

// @routine isnan_$t for f32 f64
bool isnan_$t($T x) { precise bool result = isnan(x); return result; }

// @routine isnan_$t for c64 c128
bool isnan_$t($T z) { precise bool result = isnan(z.x) || isnan(z.y); return result; }

// @routine isinf_$t for b8 i32 u32 i64 u64
bool isinf_$t($T x) { return false; }

// @routine isfinite_$t for b8 i32 u32 i64 u64
bool isfinite_$t($T x) { return true; }

// @routine maximum_$t for b8 i32 u32 i64 u64 f32 f64 c64 c128
// @needs greater_$t isnan_$t
// The built-in max and min drop NaN.
$T maximum_$t($T a, $T b) { return greater_$t(a, b) || isnan_$t(a) ? a : b; }

// @routine minimum_$t for b8 i32 u32 i64 u64 f32 f64 c64 c128
// @needs less_$t isnan_$t
$T minimum_$t($T a, $T b) { return less_$t(a, b) || isnan_$t(a) ? a : b; }

// @routine maximum_f16
// @needs greater_equal_f32 isnan_f32
// Given two zeros, NumPy returns the first in float16 and the second in the wider types.
float maximum_f16(float a, float b) { return greater_equal_f32(a, b) || isnan_f32(a) ? a : b; }

// @routine minimum_f16
// @needs less_equal_f32 isnan_f32
float minimum_f16(float a, float b) { return less_equal_f32(a, b) || isnan_f32(a) ? a : b; }

// @routine fmax_$t for b8 i32 u32 i64 u64 f32 f64 c64 c128
// @needs greater_equal_$t isnan_$t
$T fmax_$t($T a, $T b) { return greater_equal_$t(a, b) || isnan_$t(b) ? a : b; }

// @routine fmin_$t for b8 i32 u32 i64 u64 f32 f64 c64 c128
// @needs less_equal_$t isnan_$t
$T fmin_$t($T a, $T b) { return less_equal_$t(a, b) || isnan_$t(b) ? a : b; }

// @routine argmax_prefers_$t for b8 i32 u32 i64 u64 f32 f64 c64 c128
// @needs greater_$t isnan_$t
bool argmax_prefers_$t($T a, $T b) { return !isnan_$t(b) && (greater_$t(a, b) || isnan_$t(a)); }

// @routine argmin_prefers_$t for b8 i32 u32 i64 u64 f32 f64 c64 c128
// @needs less_$t isnan_$t
bool argmin_prefers_$t($T a, $T b) { return !isnan_$t(b) && (less_$t(a, b) || isnan_$t(a)); }

// @routine logical_and_$t for b8 i32 u32 i64 u64 f32 f64 c64 c128
// @needs nonzero_$t
bool logical_and_$t($T a, $T b) { return nonzero_$t(a) && nonzero_$t(b); }

// @routine logical_or_$t for b8 i32 u32 i64 u64 f32 f64 c64 c128
// @needs nonzero_$t
bool logical_or_$t($T a, $T b) { return nonzero_$t(a) || nonzero_$t(b); }

// @routine logical_xor_$t for b8 i32 u32 i64 u64 f32 f64 c64 c128
// @needs nonzero_$t
bool logical_xor_$t($T a, $T b) { return nonzero_$t(a) != nonzero_$t(b); }

// @routine logical_not_$t for b8 i32 u32 i64 u64 f32 f64 c64 c128
// @needs nonzero_$t
bool logical_not_$t($T x) { return !nonzero_$t(x); }
