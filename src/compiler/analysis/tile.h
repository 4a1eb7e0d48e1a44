/* The work-items that run at once: `rows` of `vectors` each, with `lanes` in a vector. */
#pragma once
#include "compiler/lower/item.h"

struct tile {
    unsigned lanes, vectors, rows;
    unsigned axis; /* the range's dimension that lanes run along */
};

/* The ways through a box, as a tile sees them. */
enum way { ALONG, DOWN, DEEP };

static inline unsigned tile_columns(struct tile tile)
{
    return tile.lanes * tile.vectors;
}

static inline bool has_neighbours(struct tile tile)
{
    return tile_columns(tile) * tile.rows > 1;
}

/* The range's dimension that lies that way. */
static inline unsigned dimension_of(struct tile tile, enum way way)
{
    return way == ALONG ? tile.axis : way == tile.axis ? 0 : way;
}

/* With one lane, a tile is several work-items side by side, which keep their own scalar and vector types. */
static inline bool keeps_own_types(const struct item *item, struct tile tile)
{
    return tile.lanes == 1 && !item->uses_sub_groups;
}

/* Zero if the recipe does not know it. */
static inline unsigned box_extent(const struct item *item, struct tile tile, enum way way)
{
    return known_box_size(item, dimension_of(tile, way));
}

/* Whether each row of a box is known to be a multiple of that many columns, which must divide the tile's. */
static inline bool fills_rows_with(const struct item *item, struct tile tile, unsigned columns)
{
    uint64_t size = box_multiple(item, dimension_of(tile, ALONG));
    if (item->linear)
        size *= (uint64_t)box_extent(item, tile, DOWN) * box_extent(item, tile, DEEP);
    return columns == 1 || (size && size % columns == 0);
}

/* A tile that is the whole group runs it in step, so that its barriers need no regions. */
static inline bool is_whole_group(const struct item *item, struct tile tile)
{
    uint64_t along = box_extent(item, tile, ALONG), down = box_extent(item, tile, DOWN),
             deep = box_extent(item, tile, DEEP);
    return item->has_barriers && item->recipe->tuned &&
           along * down * deep == (uint64_t)tile_columns(tile) * tile.rows &&
           (item->linear || (along == tile_columns(tile) && down == tile.rows));
}
