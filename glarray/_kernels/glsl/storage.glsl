// Between stored bits and the values in registers. `decode` ignores the bits above its type, and
// `encode` leaves them clear. Both keep every bit of a NaN or a subnormal.

// @routine decode_b8
bool decode_b8(uint bits) { return (bits & 0xFFu) != 0u; }

// @routine encode_b8
uint encode_b8(bool x) { return x ? 1u : 0u; }

// @routine narrow_i8
int narrow_i8(int x) { return bitfieldExtract(x, 0, 8); }

// @routine narrow_i16
int narrow_i16(int x) { return bitfieldExtract(x, 0, 16); }

// @routine narrow_u8
uint narrow_u8(uint x) { return x & 0xFFu; }

// @routine narrow_u16
uint narrow_u16(uint x) { return x & 0xFFFFu; }

// @routine decode_$t for i8 i16 u8 u16
// @needs narrow_$t
$T decode_$t(uint bits) { return narrow_$t($T(bits)); }

// @routine encode_$t for i8 u8
uint encode_$t($T x) { return uint(x) & 0xFFu; }

// @routine encode_$t for i16 u16
uint encode_$t($T x) { return uint(x) & 0xFFFFu; }

// @routine decode_$t for i32 u32
$T decode_$t(uint bits) { return $T(bits); }

// @routine encode_$t for i32 u32
uint encode_$t($T x) { return uint(x); }

// @routine decode_$t for i64 u64
uvec2 decode_$t(uvec2 bits) { return bits; }

// @routine encode_$t for i64 u64
uvec2 encode_$t(uvec2 x) { return x; }

// @routine decode_f16
float decode_f16(uint bits) {
    uint magnitude = bits & 0x7FFFu;
    uint wide = (magnitude << 13) + (magnitude >= 0x7C00u ? 0x70000000u : 0x38000000u);
    precise float subnormal = float(magnitude) * 5.9604644775390625e-8;
    if (magnitude < 0x400u) wide = floatBitsToUint(subnormal);
    return uintBitsToFloat(wide | (bits & 0x8000u) << 16);
}

// @routine encode_f16
// Rounds to nearest, ties to even, which packHalf2x16 does not promise.
uint encode_f16(float x) {
    uint magnitude = floatBitsToUint(x) & 0x7FFFFFFFu;
    uint bits = min((magnitude - 0x38000000u + 0xFFFu + (magnitude >> 13 & 1u)) >> 13, 0x7C00u);
    // Adding one half leaves the last place of the sum worth exactly the smallest float16.
    precise float aligned = uintBitsToFloat(magnitude) + 0.5;
    if (magnitude < 0x38800000u) bits = floatBitsToUint(aligned) - 0x3F000000u;
    if (magnitude > 0x7F800000u) bits = 0x7C00u | max(magnitude >> 13 & 0x3FFu, 1u);
    return bits | floatBitsToUint(x) >> 16 & 0x8000u;
}

// @routine narrow_f16
// @needs decode_f16 encode_f16
float narrow_f16(float x) { return decode_f16(encode_f16(x)); }

// @routine decode_f32
float decode_f32(uint bits) { return uintBitsToFloat(bits); }

// @routine encode_f32
uint encode_f32(float x) { return floatBitsToUint(x); }

// @routine decode_f64
double decode_f64(uvec2 bits) { return packDouble2x32(bits); }

// @routine encode_f64
uvec2 encode_f64(double x) { return unpackDouble2x32(x); }

// @routine decode_c64
vec2 decode_c64(uvec2 bits) { return uintBitsToFloat(bits); }

// @routine encode_c64
uvec2 encode_c64(vec2 z) { return floatBitsToUint(z); }

// @routine decode_c128
dvec2 decode_c128(uvec4 bits) { return dvec2(packDouble2x32(bits.xy), packDouble2x32(bits.zw)); }

// @routine encode_c128
uvec4 encode_c128(dvec2 z) { return uvec4(unpackDouble2x32(z.x), unpackDouble2x32(z.y)); }

// @routine place_16
// Each `place` gives sixteen bytes that hold one element at a position and are otherwise zero.
uvec4 place_16(uvec4 bits, uint position) { return bits; }

// @routine place_8
uvec4 place_8(uvec2 bits, uint position) {
    return position == 0u ? uvec4(bits, 0u, 0u) : uvec4(0u, 0u, bits);
}

// @routine place_4
uvec4 place_4(uint bits, uint position) {
    return uvec4(position == 0u ? bits : 0u, position == 1u ? bits : 0u,
                 position == 2u ? bits : 0u, position == 3u ? bits : 0u);
}

// @routine place_2
// @needs place_4
uvec4 place_2(uint bits, uint position) {
    return place_4((bits & 0xFFFFu) << position % 2u * 16u, position / 2u);
}

// @routine place_1
// @needs place_4
uvec4 place_1(uint bits, uint position) {
    return place_4((bits & 0xFFu) << position % 4u * 8u, position / 4u);
}

// @routine word_of_2
// NVIDIA makes a jump table of `words[position]`.
uint word_of_2(uvec2 words, uint position) { return (position & 1u) == 0u ? words.x : words.y; }

// @routine word_of_4
// @needs word_of_2
uint word_of_4(uvec4 words, uint position) {
    return word_of_2((position & 2u) == 0u ? words.xy : words.zw, position);
}

// @routine window
// Sixteen of these thirty-two bytes, after skipping up to fifteen.
uvec4 window(uvec4 low, uvec4 high, uint skipped) {
    bool two = (skipped & 8u) != 0u, one = (skipped & 4u) != 0u;
    uvec4 words = two ? uvec4(low.zw, high.xy) : low;
    uvec2 next = two ? high.zw : high.xy;
    words = one ? uvec4(words.yzw, next.x) : words;
    uint last = one ? next.y : next.x, shift = (skipped & 3u) * 8u;
    return words >> shift | uvec4(words.yzw, last) << 31u - shift << 1u;
}

// @routine index_quotient
uint index_quotient(uint index, uint multiplier, uint shift) {
    uint high, low;
    umulExtended(index, multiplier, high, low);
    return (high + index) >> shift;
}

// @routine splice
// The first `count` bytes of `a`, which may be any number, and the rest of `b`.
uvec4 splice(uvec4 a, uvec4 b, int count) {
    uvec4 half_bits = uvec4(clamp(count - ivec4(0, 4, 8, 12), 0, 4)) * 4u;
    return a ^ (a ^ b) & uvec4(0xFFFFFFFFu) << half_bits << half_bits;
}
