// Conversions between the 32-bit and 64-bit types.

// @routine cast_$t_i32 for u32 f32 f64
int cast_$t_i32($T x) { precise int result = int(x); return result; }

// @routine cast_$t_u32 for i32 f32 f64
uint cast_$t_u32($T x) { precise uint result = uint(x); return result; }

// @routine cast_$t_f32 for i32 u32 f64
float cast_$t_f32($T x) { precise float result = float(x); return result; }

// @routine cast_$t_f64 for i32 u32 f32
double cast_$t_f64($T x) { precise double result = double(x); return result; }

// @routine cast_i32_$t for i64 u64
uvec2 cast_i32_$t(int x) { return uvec2(x, x >> 31); }

// @routine cast_u32_$t for i64 u64
uvec2 cast_u32_$t(uint x) { return uvec2(x, 0u); }

// @routine cast_$t_i32 for i64 u64
int cast_$t_i32(uvec2 x) { return int(x.x); }

// @routine cast_$t_u32 for i64 u64
uint cast_$t_u32(uvec2 x) { return x.x; }

// @routine cast_i64_u64
uvec2 cast_i64_u64(uvec2 x) { return x; }

// @routine cast_u64_i64
uvec2 cast_u64_i64(uvec2 x) { return x; }

// @routine cast_u64_f64
double cast_u64_f64(uvec2 x) {
    precise double result = double(x.y) * 4294967296.0lf + double(x.x);
    return result;
}

// @routine cast_i64_f64
double cast_i64_f64(uvec2 x) {
    precise double result = double(int(x.y)) * 4294967296.0lf + double(x.x);
    return result;
}

// @routine from_real_$t for c64 c128
// A literal zero would be folded into whatever the fused kernel does next.
$T from_real_$t($R x) { return $T(x, $R(OPAQUE_ZERO)); }
