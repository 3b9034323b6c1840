// The tiled matrix product. _routines/linalg/tiled_matmul.py supplies the defines and uniforms.

// @routine tiled_matmul
// A group of SIDE x SIDE invocations makes a square tile of the result. Each of them keeps
// BLOCKS x BLOCKS blocks of 4 x 4 in registers. The operands pass through shared memory in tiles
// along the inner axis, and the next pair is on its way while this one is multiplied. Loops over
// blocks are written out, since Mesa 22 counts every loop's iterations towards its limit.
#pragma optionNV(unroll all)
struct Block { Quad x, y, z, w; };

const Block no_block = Block(Quad(0), Quad(0), Quad(0), Quad(0));
const uint side = uint(SIDE), tile_quads = uint(SIDE * BLOCKS), tile_depth = uint(SIDE / BLOCKS);

// Quads run along the outer axis. The spare one in each layer puts neighbouring depths in
// different banks. Deeper or double tiles were no faster on NVIDIA.
const uint pitch = tile_quads + 1u, shared_quads = tile_depth * pitch;
shared Quad left_tile[shared_quads], right_tile[shared_quads];

// What an invocation reads of an operand's tile: one element from each of four rows or columns.
struct Reader {
    uvec4 lines;
    uint depth, slot;
};

// Neighbouring invocations read along the denser axis. Lines past the edge repeat the last one,
// and only reach sums that are never written.
Reader reader_of(uint offset, uint origin, uint extent, uint stride, bool inner_is_denser) {
    uint id = gl_LocalInvocationID.x;
    uint quad = inner_is_denser ? id / tile_depth : id % tile_quads;
    uint depth = inner_is_denser ? id % tile_depth : id / tile_quads;
    uvec4 lines = min(origin + 4u * quad + uvec4(0u, 1u, 2u, 3u), extent - 1u);
    return Reader(offset + lines * stride, depth, depth * pitch + quad);
}

Quad read_left(Reader reader, uint inner) {
    uvec4 at = reader.lines + min(inner + reader.depth, INNER - 1u) * INNER_STRIDE0;
    return Quad(a0[at.x], a0[at.y], a0[at.z], a0[at.w]);
}

Quad read_right(Reader reader, uint inner) {
    uvec4 at = reader.lines + min(inner + reader.depth, INNER - 1u) * INNER_STRIDE1;
    return Quad(a1[at.x], a1[at.y], a1[at.z], a1[at.w]);
}

void add_outer_product(inout Block sums, Quad column, Quad row) {
    sums.x = MULTIPLY_ADD(column.xxxx, row, sums.x);
    sums.y = MULTIPLY_ADD(column.yyyy, row, sums.y);
    sums.z = MULTIPLY_ADD(column.zzzz, row, sums.z);
    sums.w = MULTIPLY_ADD(column.wwww, row, sums.w);
}

void write_quad(uint matrix, uint row, uint column, Quad quad) {
    if (row >= ROWS || column >= COLUMNS) return;
    uint at = (matrix * ROWS + row) * COLUMNS + column;
#if WHOLE_QUADS
    result[at >> 2] = quad;
#else
    result[at] = quad.x;
    if (column + 1u < COLUMNS) result[at + 1u] = quad.y;
    if (column + 2u < COLUMNS) result[at + 2u] = quad.z;
    if (column + 3u < COLUMNS) result[at + 3u] = quad.w;
#endif
}

void write_block(uint matrix, uvec2 corner, Block block) {
    write_quad(matrix, corner.x, corner.y, block.x);
    write_quad(matrix, corner.x + 1u, corner.y, block.y);
    write_quad(matrix, corner.x + 2u, corner.y, block.z);
    write_quad(matrix, corner.x + 3u, corner.y, block.w);
}

void main() {
    if (GROUP >= GROUPS) return;
    const uint tile = 4u * tile_quads;
    uvec2 tiles = (uvec2(ROWS, COLUMNS) + tile - 1u) / tile;
    uvec2 origin = tile * uvec2(GROUP / tiles.y % tiles.x, GROUP % tiles.y);
    uint matrix = GROUP / (tiles.x * tiles.y), batch = matrix % BATCHES;
    uint start = matrix / BATCHES * SPAN, stop = min(start + SPAN, INNER);
    Reader left = reader_of(
        OFFSET0 + batch * BATCH_STRIDE0, origin.x, ROWS, OUTER_STRIDE0, INNER_IS_DENSER0 != 0u);
    Reader right = reader_of(
        OFFSET1 + batch * BATCH_STRIDE1, origin.y, COLUMNS, OUTER_STRIDE1, INNER_IS_DENSER1 != 0u);

    uvec2 own = uvec2(gl_LocalInvocationID.x / side, gl_LocalInvocationID.x % side);
    Block upper_left = no_block, upper_right = no_block;
    Block lower_left = no_block, lower_right = no_block;
    Quad next_left = read_left(left, start), next_right = read_right(right, start);
    for (uint inner = start; inner < stop; inner += tile_depth) {
        left_tile[left.slot] = inner + left.depth < stop ? next_left : Quad(0);
        right_tile[right.slot] = inner + right.depth < stop ? next_right : Quad(0);
        barrier();
        next_left = read_left(left, inner + tile_depth);
        next_right = read_right(right, inner + tile_depth);
        for (uint layer = 0u; layer < shared_quads; layer += pitch) {
            Quad column = left_tile[own.x + layer], row = right_tile[own.y + layer];
            add_outer_product(upper_left, column, row);
#if BLOCKS == 2
            Quad lower_column = left_tile[own.x + (side + layer)];
            Quad right_row = right_tile[own.y + (side + layer)];
            add_outer_product(upper_right, column, right_row);
            add_outer_product(lower_left, lower_column, row);
            add_outer_product(lower_right, lower_column, right_row);
#endif
        }
        barrier();
    }
    uvec2 corner = origin + 4u * own;
    write_block(matrix, corner, upper_left);
#if BLOCKS == 2
    write_block(matrix, corner + uvec2(0u, 4u * side), upper_right);
    write_block(matrix, corner + uvec2(4u * side, 0u), lower_left);
    write_block(matrix, corner + 4u * side, lower_right);
#endif
}
