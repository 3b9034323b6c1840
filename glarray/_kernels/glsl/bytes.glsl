// Ops on sixteen one-byte values at once, as they lie in memory. A bool is a byte of 0 or 1.

// @routine byte_masks
const uint BYTE_LOWS = 0x7F7F7F7Fu, BYTE_TOPS = 0x80808080u, BYTE_ONES = 0x01010101u;

// @routine bytes_nonzero_$t for b8 i8 u8
// @needs byte_masks
uvec4 bytes_nonzero_$t(uvec4 x) { return ((x & BYTE_LOWS) + BYTE_LOWS | x) >> 7 & BYTE_ONES; }

// @routine bytes_add_$t for i8 u8
// @needs byte_masks
// The top bits are kept out of the sum, so that nothing carries into the next byte.
uvec4 bytes_add_$t(uvec4 a, uvec4 b) {
    return (a & BYTE_LOWS) + (b & BYTE_LOWS) ^ (a ^ b) & BYTE_TOPS;
}

// @routine bytes_subtract_$t for i8 u8
// @needs byte_masks
uvec4 bytes_subtract_$t(uvec4 a, uvec4 b) {
    return (a | BYTE_TOPS) - (b & BYTE_LOWS) ^ (a ^ ~b) & BYTE_TOPS;
}

// @routine bytes_bitwise_and_$t for b8 i8 u8
uvec4 bytes_bitwise_and_$t(uvec4 a, uvec4 b) { return a & b; }

// @routine bytes_bitwise_or_$t for b8 i8 u8
uvec4 bytes_bitwise_or_$t(uvec4 a, uvec4 b) { return a | b; }

// @routine bytes_bitwise_xor_$t for b8 i8 u8
uvec4 bytes_bitwise_xor_$t(uvec4 a, uvec4 b) { return a ^ b; }

// @routine bytes_bitwise_invert_$t for i8 u8
uvec4 bytes_bitwise_invert_$t(uvec4 x) { return ~x; }

// @routine bytes_bitwise_invert_b8
// @needs byte_masks
uvec4 bytes_bitwise_invert_b8(uvec4 x) { return x ^ BYTE_ONES; }

// @routine bytes_not_equal_$t for b8 i8 u8
// @needs bytes_nonzero_$t
uvec4 bytes_not_equal_$t(uvec4 a, uvec4 b) { return bytes_nonzero_$t(a ^ b); }

// @routine bytes_equal_$t for b8 i8 u8
// @needs bytes_nonzero_$t byte_masks
uvec4 bytes_equal_$t(uvec4 a, uvec4 b) { return bytes_nonzero_$t(a ^ b) ^ BYTE_ONES; }

// @routine bytes_less_u8
// @needs byte_masks
// The borrow out of each byte of a - b.
uvec4 bytes_less_u8(uvec4 a, uvec4 b) {
    uvec4 low_borrows = ~((a | BYTE_TOPS) - (b & BYTE_LOWS));
    return (~a & b | ~(a ^ b) & low_borrows) >> 7 & BYTE_ONES;
}

// @routine bytes_less_i8
// @needs bytes_less_u8 byte_masks
uvec4 bytes_less_i8(uvec4 a, uvec4 b) { return bytes_less_u8(a ^ BYTE_TOPS, b ^ BYTE_TOPS); }

// @routine bytes_greater_$t for i8 u8
// @needs bytes_less_$t
uvec4 bytes_greater_$t(uvec4 a, uvec4 b) { return bytes_less_$t(b, a); }

// @routine bytes_less_equal_$t for i8 u8
// @needs bytes_less_$t byte_masks
uvec4 bytes_less_equal_$t(uvec4 a, uvec4 b) { return bytes_less_$t(b, a) ^ BYTE_ONES; }

// @routine bytes_greater_equal_$t for i8 u8
// @needs bytes_less_$t byte_masks
uvec4 bytes_greater_equal_$t(uvec4 a, uvec4 b) { return bytes_less_$t(a, b) ^ BYTE_ONES; }

// @routine bytes_where_$t for b8 i8 u8
uvec4 bytes_where_$t(uvec4 condition, uvec4 a, uvec4 b) { return b ^ (a ^ b) & condition * 255u; }

// @routine bytes_maximum_$t for i8 u8
// @needs bytes_less_$t bytes_where_$t
uvec4 bytes_maximum_$t(uvec4 a, uvec4 b) { return bytes_where_$t(bytes_less_$t(a, b), b, a); }

// @routine bytes_minimum_$t for i8 u8
// @needs bytes_less_$t bytes_where_$t
uvec4 bytes_minimum_$t(uvec4 a, uvec4 b) { return bytes_where_$t(bytes_less_$t(a, b), a, b); }
