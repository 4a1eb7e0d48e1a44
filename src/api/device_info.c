/* clGetDeviceInfo, by topic. Each function passes the names that are not its own to the next. */
#include "api/command_buffer.h"
#include "api/platform.h"
#include "compiler/language.h"
#include "core/device_queue.h"
#include "core/kernel.h"
#include "core/memory.h"

#include <string.h>

#define IEEE_754 \
    (CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA)
#define ALL_ATOMICS                                                                                     \
    (CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST | \
     CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)
#define ALL_FLOAT_ATOMICS                                                                \
    (CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT | CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT |    \
     CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT | \
     CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT)
#define ALL_CLOCKS                                                                           \
    (CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR | CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR | \
     CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR)
#define ALL_DOT_PRODUCTS \
    (CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR | CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR)
#define ALL_SVM                                                                                              \
    (CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | \
     CL_DEVICE_SVM_ATOMICS)
#define ALL_USM                                                                             \
    (CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL | \
     CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL)

enum { MAX_OBJECT_ARGS = 128 }; /* of each kind; more work */

static cl_int query_language(cl_device_info name, struct info out)
{
    static const cl_name_version versions[] = {
        { CL_MAKE_VERSION(1, 0, 0), "OpenCL C" }, { CL_MAKE_VERSION(1, 1, 0), "OpenCL C" },
        { CL_MAKE_VERSION(1, 2, 0), "OpenCL C" }, { CL_MAKE_VERSION(2, 0, 0), "OpenCL C" },
        { CL_MAKE_VERSION(3, 0, 0), "OpenCL C" }, { CL_MAKE_VERSION(3, 1, 0), "OpenCL C" },
    };
    static const cl_device_integer_dot_product_acceleration_properties_khr not_accelerated;
    switch (name) {
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT: return INFO(out, cl_bool, CL_TRUE);
    case CL_DEVICE_OPENCL_C_VERSION:
        return info_string(out, "OpenCL C 2.0 CharCL"); /* the last that includes all before it */
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:              return info_bytes(out, versions, sizeof versions);
    case CL_DEVICE_OPENCL_C_FEATURES:                  return info_language_features(out);
    case CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT: return INFO(out, cl_version, CL_MAKE_VERSION(1, 0, 0));
    case CL_DEVICE_BUILT_IN_KERNELS:                   return info_string(out, "");
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:      return info_bytes(out, NULL, 0);
    case CL_DEVICE_HALF_FP_CONFIG:
    case CL_DEVICE_DOUBLE_FP_CONFIG:                   return INFO(out, cl_device_fp_config, IEEE_754);
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return INFO(out, cl_device_fp_config, IEEE_754 | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: return INFO(out, cl_bitfield, ALL_ATOMICS);
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
        return INFO(out, cl_bitfield, ALL_ATOMICS | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
    case CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT:
    case CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT:
    case CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT: return INFO(out, cl_bitfield, ALL_FLOAT_ATOMICS);
    case CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR:     return INFO(out, cl_bitfield, ALL_CLOCKS);
    case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES:  return INFO(out, cl_bitfield, ALL_DOT_PRODUCTS);
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT:
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED:
        return info_bytes(out, &not_accelerated, sizeof not_accelerated);
    case CL_DEVICE_PRINTF_BUFFER_SIZE:                   return INFO(out, size_t, PRINTF_BUFFER_SIZE);
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE: return INFO(out, size_t, MAX_VARIABLE_SIZE);
    default:                                             return query_spirv(name, out);
    }
}

static cl_int query_images_and_pipes(cl_device_info name, struct info out)
{
    switch (name) {
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_PIPE_SUPPORT:                 return INFO(out, cl_bool, CL_TRUE);
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_SAMPLERS:
    case CL_DEVICE_MAX_PIPE_ARGS:                return INFO(out, cl_uint, MAX_OBJECT_ARGS);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:           return INFO(out, size_t, MAX_IMAGE_2D_SIZE);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH:            return INFO(out, size_t, MAX_IMAGE_3D_SIZE);
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:         return INFO(out, size_t, MAX_IMAGE_LAYERS);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:        return INFO(out, size_t, MAX_IMAGE_BUFFER_SIZE);
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: return INFO(out, cl_uint, 1);
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS: return INFO(out, cl_uint, 1);
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE:         return INFO(out, cl_uint, MAX_PIPE_PACKET_SIZE);
    default:                                     return query_language(name, out);
    }
}

static cl_int query_memory(const struct hardware *hardware, cl_device_info name, struct info out)
{
    switch (name) {
    case CL_DEVICE_ADDRESS_BITS:                                return INFO(out, cl_uint, 64);
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_HOST_UNIFIED_MEMORY:                         return INFO(out, cl_bool, CL_TRUE);
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:                    return INFO(out, cl_bool, CL_FALSE);
    case CL_DEVICE_GLOBAL_MEM_SIZE:                             return INFO(out, cl_ulong, hardware->memory_size);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:                          return INFO(out, cl_ulong, hardware->max_allocation);
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:                       return INFO(out, cl_device_mem_cache_type, CL_READ_WRITE_CACHE);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:                       return INFO(out, cl_ulong, hardware->cache_size);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:                   return INFO(out, cl_uint, hardware->cache_line);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:                    return INFO(out, cl_ulong, 4 << 20); /* more works */
    case CL_DEVICE_MAX_CONSTANT_ARGS:                           return INFO(out, cl_uint, MAX_OBJECT_ARGS);
    case CL_DEVICE_LOCAL_MEM_TYPE:                              return INFO(out, cl_device_local_mem_type, CL_GLOBAL);
    case CL_DEVICE_LOCAL_MEM_SIZE:                              return INFO(out, cl_ulong, MAX_LOCAL_MEMORY);
    case CL_DEVICE_MAX_PARAMETER_SIZE:                          return INFO(out, size_t, PROMISED_ARGUMENTS_SIZE);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:                         return INFO(out, cl_uint, 8 * ABI_ALIGNMENT);
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:                    return INFO(out, cl_uint, ABI_ALIGNMENT);
    case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:           return INFO(out, cl_uint, hardware->cache_line);
    case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT:            return INFO(out, cl_uint, 0);
    case CL_DEVICE_SVM_CAPABILITIES:                            return INFO(out, cl_bitfield, ALL_SVM);
    case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL:        return INFO(out, cl_bitfield, ALL_USM);
    default:                                                    return query_images_and_pipes(name, out);
    }
}

static cl_uint native_width(const struct hardware *hardware, cl_uint element_size)
{
    size_t elements = hardware->processor.vector_bits / 8 / element_size;
    return elements < 16 ? elements : 16;
}

static cl_int query_execution(const struct hardware *hardware, cl_device_info name, struct info out)
{
    switch (name) {
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:      return INFO(out, cl_uint, hardware->megahertz);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return INFO(out, cl_uint, 3);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:      return INFO(out, size_t, MAX_WORK_GROUP_SIZE);
    case CL_DEVICE_MAX_WORK_GROUP_SIZES:
        return INFO(out, size_t, MAX_WORK_GROUP_SIZE, MAX_WORK_GROUP_SIZE, MAX_WORK_GROUP_SIZE);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:     return INFO(out, size_t, preferred_multiple(hardware));
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:         return INFO(out, cl_bool, CL_TRUE);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:                     return INFO(out, cl_uint, MAX_WORK_GROUP_SIZE);
    case CL_DEVICE_SUB_GROUP_SIZES_INTEL:                  return INFO(out, size_t, REQUIRABLE_SUB_GROUP_SIZES);
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS: return INFO(out, cl_bool, CL_FALSE);
    /* Vectors are made across work-items, so kernels need bring none of their own. */
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:          return INFO(out, cl_uint, 1);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:               return INFO(out, cl_uint, native_width(hardware, 1));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:              return INFO(out, cl_uint, native_width(hardware, 2));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:              return INFO(out, cl_uint, native_width(hardware, 4));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:             return INFO(out, cl_uint, native_width(hardware, 8));
    case CL_DEVICE_EXECUTION_CAPABILITIES:                 return INFO(out, cl_bitfield, CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL);
    default:                                               return query_memory(hardware, name, out);
    }
}

static cl_int query_queues(const struct hardware *hardware, cl_device_info name, struct info out)
{
    switch (name) {
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:                      return INFO(out, cl_bitfield, HOST_QUEUE_FLAGS);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:                    return INFO(out, size_t, 1);
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:                   return INFO(out, cl_bool, CL_TRUE);
    case CL_DEVICE_SEMAPHORE_TYPES_KHR:                           return INFO(out, cl_semaphore_type_khr, CL_SEMAPHORE_TYPE_BINARY_KHR);
    case CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR:               return INFO(out, cl_bitfield, COMMAND_BUFFER_CAPABILITIES);
    case CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR: return INFO(out, cl_bitfield, HOST_QUEUE_FLAGS);
    case CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR:  return INFO(out, cl_bitfield, 0);
    case CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR:             return INFO(out, cl_bitfield, MUTABLE_FIELDS);
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
        return INFO(out, cl_bitfield, CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT);
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:     return INFO(out, cl_bitfield, HOST_QUEUE_FLAGS);
    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE: return INFO(out, cl_uint, PREFERRED_DEVICE_QUEUE_SIZE);
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:       return INFO(out, cl_uint, MAX_DEVICE_QUEUE_SIZE);
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:           return INFO(out, cl_uint, MAX_DEVICE_QUEUES);
    case CL_DEVICE_MAX_ON_DEVICE_EVENTS:           return INFO(out, cl_uint, MAX_DEVICE_EVENTS);
    default:                                       return query_execution(hardware, name, out);
    }
}

static cl_int info_partition_schemes(struct info out, cl_device_id device)
{
    if (device->units.count == 1)
        return INFO(out, cl_device_partition_property, 0);
    if (!device_domains(device))
        return INFO(out, cl_device_partition_property, CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS);
    return INFO(out, cl_device_partition_property, CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS,
                CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN);
}

/* The same in every process, and different for each part of the device. */
static cl_int info_device_uuid(struct info out, cl_device_id device)
{
    char uuid[CL_UUID_SIZE] = "CharCL";
    if (device->parent)
        memcpy(uuid + CL_UUID_SIZE - sizeof device->units, &device->units, sizeof device->units);
    return info_bytes(out, uuid, sizeof uuid);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value, size_t *size_ret)
{
    static const char driver_uuid[CL_UUID_SIZE] = "CharCL " CHARCL_VERSION, no_luid[CL_LUID_SIZE];
    struct info out = { size, value, size_ret };
    REQUIRE(is_device(device), CL_INVALID_DEVICE);
    switch (name) {
    case CL_DEVICE_PLATFORM:                          return INFO(out, cl_platform_id, &the_platform);
    case CL_DEVICE_TYPE:                              return INFO(out, cl_device_type, device->type);
    case CL_DEVICE_NAME:                              return info_string(out, device->hardware->name);
    case CL_DEVICE_VENDOR:                            return info_string(out, VENDOR_NAME);
    case CL_DEVICE_VENDOR_ID:                         return INFO(out, cl_uint, 0); /* none has been assigned */
    case CL_DEVICE_PROFILE:                           return info_string(out, "FULL_PROFILE");
    case CL_DEVICE_VERSION:                           return info_string(out, OPENCL_VERSION_TEXT);
    case CL_DEVICE_NUMERIC_VERSION:                   return INFO(out, cl_version, OPENCL_VERSION);
    case CL_DRIVER_VERSION:                           return info_string(out, CHARCL_VERSION);
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return info_string(out, "v0000-01-01-00"); /* none */
    case CL_DEVICE_EXTENSIONS:                        return info_extension_names(out);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:           return info_extension_versions(out);
    case CL_DEVICE_AVAILABLE:                         return INFO(out, cl_bool, CL_TRUE);
    case CL_DEVICE_UUID:                              return info_device_uuid(out, device);
    case CL_DRIVER_UUID:                              return info_bytes(out, driver_uuid, sizeof driver_uuid);
    case CL_DEVICE_LUID_VALID:                        return INFO(out, cl_bool, CL_FALSE);
    case CL_DEVICE_LUID:                              return info_bytes(out, no_luid, sizeof no_luid);
    case CL_DEVICE_NODE_MASK:                         return INFO(out, cl_uint, 0);
    case CL_DEVICE_REFERENCE_COUNT:                   return INFO(out, cl_uint, object_user_refs(&device->base));
    case CL_DEVICE_MAX_COMPUTE_UNITS:                 return INFO(out, cl_uint, device->units.count);
    case CL_DEVICE_PARENT_DEVICE:                     return INFO(out, cl_device_id, device->parent);
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
        return INFO(out, cl_uint, device->units.count > 1 ? device->units.count : 0);
    case CL_DEVICE_PARTITION_PROPERTIES:      return info_partition_schemes(out, device);
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN: return INFO(out, cl_device_affinity_domain, device_domains(device));
    case CL_DEVICE_PARTITION_TYPE:            return info_bytes(out, device->partition, device->partition_size);
    default:                                  return query_queues(device->hardware, name, out);
    }
}
