/* Types, as Clang lays them out for spir64. An opaque type is a pointer. */
#include "compiler/frontend/spirv/reader.h"

#include <sys/param.h>

enum { MOST_NESTING = 255, MOST_BITS = 128 };
#define MAX_TYPE_SIZE ((uint64_t)1 << 40)

bool is_of_class(const struct type *type, char letter)
{
    const struct type *scalar = type->kind == SpvOpTypeVector ? type->element : type;
    bool is_integer = scalar->kind == SpvOpTypeInt || scalar->kind == SpvOpTypeBool;
    switch (letter) {
    case 'v': return type->scalars || type->kind == SpvOpTypeVoid;
    case 'a': return type->scalars;
    case 'i': return is_integer;
    case 'f': return scalar->kind == SpvOpTypeFloat;
    case 'b': return scalar->llvm == LLVMInt1TypeInContext(LLVMGetTypeContext(type->llvm));
    case 'n': return is_integer || scalar->kind == SpvOpTypeFloat;
    case 'q': return is_integer || type->kind == SpvOpTypePointer;
    case 'I': return is_integer && type == scalar;
    case 'B': return is_of_class(type, 'b') && type == scalar;
    case 'V': return type != scalar;
    case 'p': return type->kind == SpvOpTypePointer;
    case 'g': return type->kind == SpvOpTypeImage;
    case 'h': return ir_is_kind(type->llvm, LLVMPointerTypeKind);
    default:  return false;
    }
}

const struct type *pointee_of(const struct instruction *in, const struct type *pointer)
{
    const struct type *pointee = type_of_id(in, pointer->pointee);
    DEMAND(in, pointee->scalars, "it needs the size of %%%u, which has none", pointer->pointee->number);
    return pointee;
}

const struct type *part_of(const struct instruction *in, const struct type *composite, uint64_t index)
{
    SpvOp kind = composite->kind;
    DEMAND(in, kind == SpvOpTypeVector || kind == SpvOpTypeArray || kind == SpvOpTypeStruct,
           "it indexes what is no composite");
    DEMAND(in, index < composite->count, "the composite has no part %ju", (uintmax_t)index);
    return kind == SpvOpTypeStruct ? composite->members[index] : composite->element;
}

const char *number_type_name(const struct instruction *in, Type type, bool is_unsigned)
{
    static const char *const names[2][4] = { { "", "half", "float", "double" }, { "char", "short", "int", "long" } };
    unsigned bytes = ir_size(in->ir, ir_scalar_type(type));
    return job_format(in->module->job, "%s%s%.0u", is_unsigned && holds_integers(type) ? "u" : "",
                      names[holds_integers(type)][__builtin_ctz(bytes | 8)], ir_is_vector(type) ? lanes_of(type) : 0);
}

static struct type *declare(struct instruction *in, Type llvm, bool is_scalar)
{
    struct type *type = NEW(in->ir->arena, struct type, 1);
    *type = (struct type){ OPCODE(in->at), llvm, .scalars = is_scalar, .weight = 1 };
    in->result->type = type;
    return type;
}

/* Counts `count` of a part into a composite. */
static void include(const struct instruction *in, struct type *whole, const struct type *part, uint64_t count,
                    uint64_t *size)
{
    DEMAND(in, part->scalars, "a part's type has no size");
    DEMAND(in, part->depth < MOST_NESTING, "types nest more than %d deep", MOST_NESTING);
    uint64_t each = MAX(ir_size(in->ir, part->llvm), part->scalars);
    DEMAND(in, count <= MIN(UINT32_MAX, (MAX_TYPE_SIZE - *size) / each), "the type is too large");
    spend(in, part->weight);
    *size += count * each;
    whole->scalars += count * part->scalars;
    whole->weight += part->weight;
    whole->depth = MAX(whole->depth, part->depth + 1);
}

static Value declare_void(struct instruction *in)
{
    declare(in, in->ir->none, false);
    return NULL;
}

static Value declare_opaque(struct instruction *in)
{
    declare(in, in->ir->none, false)->name = take_string(in);
    return NULL;
}

static Value declare_bool(struct instruction *in)
{
    declare(in, in->ir->i1, true);
    return NULL;
}

static Value declare_integer(struct instruction *in)
{
    uint32_t bits = take_word(in);
    take_word(in); /* its signedness, which no instruction heeds */
    DEMAND(in, bits && bits <= MOST_BITS, "this device has no integers of %u bits", bits);
    declare(in, LLVMIntTypeInContext(in->ir->context, bits), true);
    return NULL;
}

static Value declare_float(struct instruction *in)
{
    uint32_t bits = take_word(in);
    DEMAND(in, (bits == 16 || bits == 32 || bits == 64) && !has_more(in), "this device has no such floats");
    declare(in,
            (bits == 16   ? LLVMHalfTypeInContext
             : bits == 32 ? LLVMFloatTypeInContext
                          : LLVMDoubleTypeInContext)(in->ir->context),
            true);
    return NULL;
}

static Value declare_vector(struct instruction *in)
{
    const struct type *element = take_type(in);
    uint32_t count = take_word(in);
    DEMAND(in, is_of_class(element, 'n') && !is_of_class(element, 'V'), "the components are not numbers");
    DEMAND(in, count >= 2 && count <= MAX_LANES, "this device has no vectors of %u components", count);
    struct type *type = declare(in, LLVMVectorType(element->llvm, count), false);
    type->element = element;
    type->scalars = type->count = count;
    return NULL;
}

static Value declare_array(struct instruction *in)
{
    struct type *type = declare(in, NULL, false);
    type->kind = SpvOpTypeArray;
    type->element = take_type(in);
    uint64_t count = OPCODE(in->at) == SpvOpTypeArray ? take_constant(in) : 0;
    include(in, type, type->element, count, &(uint64_t){ 0 });
    type->count = count;
    type->scalars = MAX(type->scalars, 1);
    type->llvm = LLVMArrayType2(type->element->llvm, count);
    return NULL;
}

static Type *take_members(struct instruction *in, struct type *type)
{
    uint64_t size = 0;
    type->count = in->end - in->next;
    type->members = NEW(in->ir->arena, const struct type *, type->count);
    Type *members = NEW(in->ir->arena, Type, type->count);
    FOR(i, type->count) {
        include(in, type, type->members[i] = take_type(in), 1, &size);
        members[i] = type->members[i]->llvm;
    }
    return members;
}

static Value declare_struct(struct instruction *in)
{
    struct type *type = declare(in, NULL, false);
    Type *members = take_members(in, type);
    bool is_packed = decoration_of(in->result, SpvDecorationCPacked);
    type->llvm = LLVMStructTypeInContext(in->ir->context, members, type->count, is_packed);
    type->scalars = MAX(type->scalars, 1);
    type->name = in->result->name;
    return NULL;
}

static Value declare_function(struct instruction *in)
{
    struct type *type = declare(in, NULL, false);
    type->element = take_type(in);
    DEMAND(in, is_of_class(type->element, 'v'), "a function cannot return that type");
    Type *parameters = take_members(in, type);
    type->llvm = LLVMFunctionType(type->element->llvm, parameters, type->count, false);
    type->scalars = 0;
    return NULL;
}

static unsigned take_space(struct instruction *in)
{
    uint32_t storage = take_word(in);
    switch (storage) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassInput:
    case SpvStorageClassCodeSectionINTEL: return SPACE_PRIVATE;
    case SpvStorageClassCrossWorkgroup:
    case SpvStorageClassDeviceOnlyINTEL:
    case SpvStorageClassHostOnlyINTEL:    return SPACE_GLOBAL;
    case SpvStorageClassUniformConstant:  return SPACE_CONSTANT;
    case SpvStorageClassWorkgroup:        return SPACE_LOCAL;
    case SpvStorageClassGeneric:          return SPACE_GENERIC;
    default:                              reject(in, "OpenCL has no storage class %u", storage);
    }
}

static struct type *declare_in_space(struct instruction *in, unsigned space)
{
    struct type *type = declare(in, LLVMPointerTypeInContext(in->ir->context, space), true);
    type->name = in->operation->name;
    return type;
}

static Value declare_pointer(struct instruction *in)
{
    struct type *type = declare_in_space(in, take_space(in));
    type->pointee = take_id(in);
    DEMAND(in, type->pointee->definition && in->module->families[OPCODE(type->pointee->definition)] == &spirv_types,
           "%%%u is not a type", type->pointee->number);
    return NULL;
}

static SpvAccessQualifier take_access(struct instruction *in)
{
    uint32_t access = has_more(in) ? take_word(in) : SpvAccessQualifierReadOnly;
    DEMAND(in, access <= SpvAccessQualifierReadWrite, "there is no access qualifier %u", access);
    return access;
}

static Value declare_handle(struct instruction *in)
{
    declare_in_space(in, in->operation->detail)->access = take_access(in);
    return NULL;
}

static Value declare_image(struct instruction *in)
{
    struct type *type = declare_in_space(in, SPACE_GLOBAL);
    take_type(in);
    uint32_t shape = take_word(in);
    type->image.dims = shape == SpvDimBuffer ? 1 : shape + 1;
    type->image.is_depth = take_word(in) == 1;
    type->image.is_layered = take_word(in);
    bool is_multisampled = take_word(in);
    DEMAND(in, (shape <= SpvDim3D || shape == SpvDimBuffer) && !is_multisampled, "this device has no such images");
    take_word(in), take_word(in); /* whether it is sampled, and its format */
    type->access = take_access(in);
    type->name = job_format(in->module->job, "image%ud%s%s%s", type->image.dims, shape == SpvDimBuffer ? "_buffer" : "",
                            type->image.is_layered ? "_array" : "", type->image.is_depth ? "_depth" : "");
    return NULL;
}

static Value declare_sampled_image(struct instruction *in)
{
    const struct type *image = take_type(in);
    DEMAND(in, is_of_class(image, 'g'), "the operand is not an image's type");
    Type sampler = LLVMPointerTypeInContext(in->ir->context, SPACE_CONSTANT);
    declare(in, LLVMStructTypeInContext(in->ir->context, TYPES(image->llvm, sampler), false), true)->element = image;
    return NULL;
}

static const struct operation types[] = {
    { SpvOpTypeVoid, "#", declare_void },
    { SpvOpTypeOpaque, "#", declare_opaque },
    { SpvOpTypeBool, "#", declare_bool },
    { SpvOpTypeInt, "#", declare_integer },
    { SpvOpTypeFloat, "#", declare_float },
    { SpvOpTypeVector, "#", declare_vector },
    { SpvOpTypeArray, "#", declare_array },
    { SpvOpTypeRuntimeArray, "#", declare_array },
    { SpvOpTypeStruct, "#", declare_struct },
    { SpvOpTypeFunction, "#", declare_function },
    { SpvOpTypePointer, "#", declare_pointer },
    { SpvOpTypeImage, "#", declare_image },
    { SpvOpTypeSampledImage, "#", declare_sampled_image },
    { SpvOpTypeSampler, "#", declare_handle, SPACE_CONSTANT, "sampler" },
    { SpvOpTypePipe, "#", declare_handle, SPACE_GLOBAL, "pipe" },
    { SpvOpTypeEvent, "#", declare_handle, SPACE_PRIVATE, "event" },
    { SpvOpTypeDeviceEvent, "#", declare_handle, SPACE_PRIVATE, "clk_event" },
    { SpvOpTypeReserveId, "#", declare_handle, SPACE_PRIVATE, "reserve_id" },
    { SpvOpTypeQueue, "#", declare_handle, SPACE_PRIVATE, "queue" },
};
FAMILY(spirv_types, DECLARATION, types);
