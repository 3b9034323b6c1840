// Arithmetic on 64-bit integers, held as (low word, high word).

// @routine add_$t for i64 u64
uvec2 add_$t(uvec2 a, uvec2 b) {
    uint carry, low = uaddCarry(a.x, b.x, carry);
    return uvec2(low, a.y + b.y + carry);
}

// @routine subtract_$t for i64 u64
uvec2 subtract_$t(uvec2 a, uvec2 b) {
    uint borrow, low = usubBorrow(a.x, b.x, borrow);
    return uvec2(low, a.y - b.y - borrow);
}

// @routine multiply_$t for i64 u64
uvec2 multiply_$t(uvec2 a, uvec2 b) {
    uint high, low;
    umulExtended(a.x, b.x, high, low);
    return uvec2(low, high + a.x * b.y + a.y * b.x);
}
