// A table-driven CRC of each row: bytes are walked along the row, and each step waits for a look-up.
// @let ROWS = 8192, LENGTH = 256
// @global ROWS
// @local 64
// @arg sums out uint[ROWS]
// @arg rows in uchar[ROWS * LENGTH] rand(0, 256)
// @arg table in uint[256] rand(0, 2**32)
// @arg length int = LENGTH

__kernel void checksum_rows(__global uint *sums, __global const uchar *rows, __constant uint *table, int length)
{
    __global const uchar *row = rows + get_global_id(0) * length;
    uint crc = ~0u;
    for (int i = 0; i < length; i++)
        crc = table[(crc ^ row[i]) & 255] ^ crc >> 8;
    sums[get_global_id(0)] = ~crc;
}
