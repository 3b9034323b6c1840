// Stand-ins for what GLSL 400 added. A shader gets `stand_in_<word>` if it has that word. Macros
// rename the built-ins, since some compilers reserve their names in every version.

// @routine opaque_operands
// What opaque.py calls. Neither side uses `^`, which would cancel the one in the opaque routines.
#define precise
float opaque_left(float x) { return uintBitsToFloat(floatBitsToUint(x) | OPAQUE_ZERO); }
float opaque_right(float x) { return uintBitsToFloat(floatBitsToUint(x) + OPAQUE_ZERO); }
vec2 opaque_left(vec2 x) { return uintBitsToFloat(floatBitsToUint(x) | OPAQUE_ZERO); }
vec2 opaque_right(vec2 x) { return uintBitsToFloat(floatBitsToUint(x) + OPAQUE_ZERO); }
vec3 opaque_left(vec3 x) { return uintBitsToFloat(floatBitsToUint(x) | OPAQUE_ZERO); }
vec3 opaque_right(vec3 x) { return uintBitsToFloat(floatBitsToUint(x) + OPAQUE_ZERO); }
vec4 opaque_left(vec4 x) { return uintBitsToFloat(floatBitsToUint(x) | OPAQUE_ZERO); }
vec4 opaque_right(vec4 x) { return uintBitsToFloat(floatBitsToUint(x) + OPAQUE_ZERO); }
bool opaque_bool(bool x) { return uint(x) != OPAQUE_ZERO; }

// @routine opaque_double_operands
double opaque_left(double x) { return packDouble2x32(unpackDouble2x32(x) | OPAQUE_ZERO); }
double opaque_right(double x) { return packDouble2x32(unpackDouble2x32(x) + OPAQUE_ZERO); }
dvec2 opaque_left(dvec2 x) { return dvec2(opaque_left(x.x), opaque_left(x.y)); }
dvec2 opaque_right(dvec2 x) { return dvec2(opaque_right(x.x), opaque_right(x.y)); }
dvec3 opaque_left(dvec3 x) { return dvec3(opaque_left(x.xy), opaque_left(x.z)); }
dvec3 opaque_right(dvec3 x) { return dvec3(opaque_right(x.xy), opaque_right(x.z)); }
dvec4 opaque_left(dvec4 x) { return dvec4(opaque_left(x.xy), opaque_left(x.zw)); }
dvec4 opaque_right(dvec4 x) { return dvec4(opaque_right(x.xy), opaque_right(x.zw)); }

// @routine stand_in_fma
#define fma(a, b, c) (opaque_left((a) * (b)) + (c))

// @routine stand_in_bitfieldExtract
#define bitfieldExtract stand_in_bitfieldExtract
uint bitfieldExtract(uint x, int low, int count) { return x << 32 - low - count >> 32 - count; }
int bitfieldExtract(int x, int low, int count) { return x << 32 - low - count >> 32 - count; }

// @routine stand_in_uaddCarry
#define uaddCarry stand_in_uaddCarry
uint uaddCarry(uint a, uint b, out uint carry) { carry = uint(a + b < a); return a + b; }

// @routine stand_in_usubBorrow
#define usubBorrow stand_in_usubBorrow
uint usubBorrow(uint a, uint b, out uint borrow) { borrow = uint(a < b); return a - b; }

// @routine stand_in_umulExtended
#define umulExtended stand_in_umulExtended
void umulExtended(uint a, uint b, out uint high, out uint low) {
    uvec2 x = uvec2(a & 0xFFFFu, a >> 16), y = uvec2(b & 0xFFFFu, b >> 16);
    uint first = x.y * y.x + (x.x * y.x >> 16), second = x.x * y.y + (first & 0xFFFFu);
    high = x.y * y.y + (first >> 16) + (second >> 16);
    low = a * b;
}
void umulExtended(uvec2 a, uvec2 b, out uvec2 high, out uvec2 low) {
    umulExtended(a.x, b.x, high.x, low.x);
    umulExtended(a.y, b.y, high.y, low.y);
}

// @routine stand_in_bitCount
#define bitCount stand_in_bitCount
int bitCount(uint x) {
    x -= x >> 1 & 0x55555555u;
    x = (x & 0x33333333u) + (x >> 2 & 0x33333333u);
    return int((x + (x >> 4) & 0x0F0F0F0Fu) * 0x01010101u >> 24);
}
int bitCount(int x) { return bitCount(uint(x)); }
ivec2 bitCount(uvec2 x) { return ivec2(bitCount(x.x), bitCount(x.y)); }

// @routine stand_in_findLSB
// @needs stand_in_bitCount
#define findLSB stand_in_findLSB
int findLSB(uint x) { return x == 0u ? -1 : stand_in_bitCount(~x & x - 1u); }

// @routine stand_in_findMSB
// @needs stand_in_bitCount
#define findMSB stand_in_findMSB
int findMSB(uint x) {
    x |= x >> 1, x |= x >> 2, x |= x >> 4, x |= x >> 8, x |= x >> 16;
    return stand_in_bitCount(x) - 1;
}
