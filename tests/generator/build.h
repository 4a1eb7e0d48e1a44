/* What the generator's parts share: the program being grown, chance, and short ways to make nodes. */
#pragma once
#include "generator/interpret.h"
#include "generator/values.h"

/* Variables that every kernel has. */
enum {
    LIMIT,       /* an argument near the number of work-items */
    PITCH,       /* an argument near the first global size */
    SMALL,       /* an argument from 1 to 8 */
    GLOBAL_RANK, /* numbers the work-items from zero */
    ITEM_COUNT,
    LOCAL_RANK,
    GROUP_ITEMS,
    FIXED_VARIABLES
};

extern struct program *growing;
void start_growing(struct program *p, uint64_t seed);

unsigned below(unsigned bound);
unsigned between(unsigned low, unsigned high);
bool percent(unsigned chance);
#define ONE_OF(...) ((const unsigned[]){ __VA_ARGS__ }[below(COUNT(((const unsigned[]){ __VA_ARGS__ })))])

/* Numbers that sit near the edges of the integer types. */
uint64_t edge_value(void);

#define NODE(...) add_node(growing, (struct node){ __VA_ARGS__ })
#define BLOCK_OF(...) NODE(BLOCK, .kid = { __VA_ARGS__ })
struct type one(enum scalar scalar);
struct node *constant(struct type type, int64_t value);
struct node *variable(unsigned ref);
struct node *query(enum query query, unsigned dimension);
struct node *cast(enum scalar to, struct node *node);
struct node *assignment(struct node *place, struct node *value);
struct node *guarded(struct node *condition, struct node *statement);

/* Both convert the right operand to the left's type. */
struct node *binary(enum operation op, struct node *left, struct node *right);
struct node *with_constant(enum operation op, struct node *left, int64_t right);

/* expressions.c. The role says how a value should differ between work-items. */
enum scalar any_integer(void);
enum scalar any_scalar(void);
struct node *expression(enum role role, struct type type, int depth);
struct node *condition(enum role role, int depth);
struct node *any_variable(enum role role);
struct node *element(unsigned memory, struct node *index);
struct node *any_index(unsigned memory, enum role role, int depth);
struct node *own_index(unsigned memory);
struct node *component(struct node *vector, enum role role);
struct node *checksum(struct node *sum, struct node *value); /* `sum` may be NULL */

/* loose.c */
struct node *loose_statement(void);

/* statements.c */
struct node *grow_body(void);

/* repair.c. Returns false if the program is past mending. */
bool repair(struct fault fault);
