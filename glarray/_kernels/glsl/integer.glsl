// Arithmetic on booleans and 32-bit integers.

// @routine add_b8
bool add_b8(bool a, bool b) { return a || b; }

// @routine multiply_b8
bool multiply_b8(bool a, bool b) { return a && b; }

// @routine bitwise_and_b8
bool bitwise_and_b8(bool a, bool b) { return a && b; }

// @routine bitwise_or_b8
bool bitwise_or_b8(bool a, bool b) { return a || b; }

// @routine bitwise_xor_b8
bool bitwise_xor_b8(bool a, bool b) { return a != b; }

// @routine bitwise_invert_b8
bool bitwise_invert_b8(bool x) { return !x; }

// @routine add_$t for i32 u32
$T add_$t($T a, $T b) { return a + b; }

// @routine subtract_$t for i32 u32
$T subtract_$t($T a, $T b) { return a - b; }

// @routine multiply_$t for i32 u32
$T multiply_$t($T a, $T b) { return a * b; }

// @routine bitwise_and_$t for i32 u32 i64 u64
$T bitwise_and_$t($T a, $T b) { return a & b; }

// @routine bitwise_or_$t for i32 u32 i64 u64
$T bitwise_or_$t($T a, $T b) { return a | b; }

// @routine bitwise_xor_$t for i32 u32 i64 u64
$T bitwise_xor_$t($T a, $T b) { return a ^ b; }

// @routine bitwise_invert_$t for i32 u32 i64 u64
$T bitwise_invert_$t($T x) { return ~x; }
