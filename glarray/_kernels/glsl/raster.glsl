// What fragment shaders need in order to act as kernels.

// @routine texel_at
// The texel with this number, of an array whose words lie four to a texel, row after row.
ivec2 texel_at(uint number) {
    return ivec2(number & ((1u << TEXTURE_BITS) - 1u), number >> TEXTURE_BITS);
}

// @routine cover_viewport
// One triangle that reaches past every corner.
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }

// @routine mark_addresses
// @needs texel_at
// Draws one point for each address, and leaves its position plus one there. GL blends points in
// the order in which they are drawn, so the last one wins.
#ifdef VERTEX_STAGE
uniform usampler2D a0;
uniform vec2 viewport;
uniform uint word;
flat out uint mark;
void main() {
    uint position = uint(gl_VertexID) + OFFSET0;
    uint address = texelFetch(a0, texel_at(position / 4u), 0)[position % 4u];
    vec2 centre = (vec2(texel_at(address / 4u)) + 0.5) / viewport * 2.0 - 1.0;
    bool drawn = address < SIZE && address % 4u == word;
    gl_Position = vec4(drawn ? centre : vec2(-4.0), 0.0, 1.0);
    mark = uint(gl_VertexID) + 1u;
}
#else
flat in uint mark;
out uvec4 result;
void main() { result = uvec4(mark); }
#endif

// @routine glsl_330
// Stand-ins for what GLSL 400 added. An `invariant` output holds fast-math back as `precise` does.
#define precise
#define fma(a, b, c) ((a) * (b) + (c))
uint bitfieldExtract(uint x, int low, int count) { return x << 32 - low - count >> 32 - count; }
int bitfieldExtract(int x, int low, int count) { return x << 32 - low - count >> 32 - count; }
uint uaddCarry(uint a, uint b, out uint carry) { carry = uint(a + b < a); return a + b; }
uint usubBorrow(uint a, uint b, out uint borrow) { borrow = uint(a < b); return a - b; }
void umulExtended(uint a, uint b, out uint high, out uint low) {
    uvec2 x = uvec2(a & 0xFFFFu, a >> 16), y = uvec2(b & 0xFFFFu, b >> 16);
    uint first = x.y * y.x + (x.x * y.x >> 16), second = x.x * y.y + (first & 0xFFFFu);
    high = x.y * y.y + (first >> 16) + (second >> 16);
    low = a * b;
}
int bitCount(uint x) {
    x -= x >> 1 & 0x55555555u;
    x = (x & 0x33333333u) + (x >> 2 & 0x33333333u);
    return int((x + (x >> 4) & 0x0F0F0F0Fu) * 0x01010101u >> 24);
}
int findLSB(uint x) { return x == 0u ? -1 : bitCount(~x & x - 1u); }
int findMSB(uint x) {
    x |= x >> 1, x |= x >> 2, x |= x >> 4, x |= x >> 8, x |= x >> 16;
    return bitCount(x) - 1;
}
