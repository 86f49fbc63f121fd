clshim_profile = 1
source = clinfo output in logs_GPU.txt, commit c673f845d351 of
    https://github.com/bbaranoff/OrangePi5-OpenCL

# The device has these, but the mock does not implement or advertise them.
withheld = SPIR-V cl_arm_controlled_kernel_termination cl_arm_import_memory
    cl_arm_import_memory_dma_buf cl_arm_import_memory_host cl_arm_non_uniform_work_group_size
    cl_arm_printf cl_arm_scheduling_controls cl_ext_image_from_buffer cl_ext_image_requirements_info
    cl_ext_image_tiling_control cl_khr_command_buffer cl_khr_egl_image cl_khr_external_semaphore
    cl_khr_external_semaphore_sync_fd cl_khr_il_program cl_khr_priority_hints cl_khr_semaphore
    cl_khr_spirv_no_integer_wrap_decoration

CL_PLATFORM_NAME = ARM Platform
CL_PLATFORM_EXTENSIONS = cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics
    cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics
    cl_khr_byte_addressable_store cl_khr_3d_image_writes cl_khr_int64_base_atomics
    cl_khr_int64_extended_atomics cl_khr_fp16 cl_khr_icd cl_khr_image2d_from_buffer
    cl_khr_depth_images cl_khr_subgroups cl_khr_subgroup_extended_types
    cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_ballot cl_khr_subgroup_non_uniform_arithmetic
    cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative cl_khr_subgroup_clustered_reduce
    cl_khr_subgroup_rotate cl_khr_create_command_queue cl_khr_extended_versioning cl_khr_device_uuid
    cl_khr_suggested_local_work_size cl_khr_extended_bit_ops cl_khr_integer_dot_product
    cl_arm_core_id cl_arm_integer_dot_product_int8 cl_arm_integer_dot_product_accumulate_int8
    cl_arm_integer_dot_product_accumulate_saturate_int8 cl_ext_cxx_for_opencl
CL_PLATFORM_EXTENSIONS_WITH_VERSION = cl_khr_integer_dot_product:2.0.0
CL_PLATFORM_HOST_TIMER_RESOLUTION = 1
CL_PLATFORM_ICD_SUFFIX_KHR = ARM
CL_PLATFORM_PROFILE = FULL_PROFILE
CL_PLATFORM_VENDOR = ARM
CL_PLATFORM_VERSION = OpenCL 3.0 v1.g13p0-01eac0.a8b6f0c7e1f83c654c60d1775112dbe4

CL_DEVICE_NAME = Mali-G610 r0p0
CL_DEVICE_VENDOR = ARM
CL_DEVICE_TYPE = CL_DEVICE_TYPE_GPU
CL_DEVICE_VERSION = OpenCL 3.0 v1.g13p0-01eac0.a8b6f0c7e1f83c654c60d1775112dbe4
CL_DRIVER_VERSION = 3.0
CL_DEVICE_ADDRESS_BITS = 64
CL_DEVICE_ATOMIC_FENCE_CAPABILITIES = CL_DEVICE_ATOMIC_ORDER_RELAXED |
    CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST |
    CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
    CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES
CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES = CL_DEVICE_ATOMIC_ORDER_RELAXED |
    CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST |
    CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
    CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES
CL_DEVICE_AVAILABLE = CL_TRUE
CL_DEVICE_BUILT_IN_KERNELS =
CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION =
CL_DEVICE_COMPILER_AVAILABLE = CL_TRUE
CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM = 327685
CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT = 1.0.0
CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES = CL_DEVICE_QUEUE_SUPPORTED |
    CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT
CL_DEVICE_DOUBLE_FP_CONFIG = 0
CL_DEVICE_ENDIAN_LITTLE = CL_TRUE
CL_DEVICE_ERROR_CORRECTION_SUPPORT = CL_FALSE
CL_DEVICE_EXECUTION_CAPABILITIES = CL_EXEC_KERNEL
CL_DEVICE_EXTENSIONS = cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics
    cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics
    cl_khr_byte_addressable_store cl_khr_3d_image_writes cl_khr_int64_base_atomics
    cl_khr_int64_extended_atomics cl_khr_fp16 cl_khr_icd cl_khr_image2d_from_buffer
    cl_khr_depth_images cl_khr_subgroups cl_khr_subgroup_extended_types
    cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_ballot cl_khr_subgroup_non_uniform_arithmetic
    cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative cl_khr_subgroup_clustered_reduce
    cl_khr_subgroup_rotate cl_khr_create_command_queue cl_khr_extended_versioning cl_khr_device_uuid
    cl_khr_suggested_local_work_size cl_khr_extended_bit_ops cl_khr_integer_dot_product
    cl_arm_core_id cl_arm_integer_dot_product_int8 cl_arm_integer_dot_product_accumulate_int8
    cl_arm_integer_dot_product_accumulate_saturate_int8 cl_ext_cxx_for_opencl
CL_DEVICE_EXTENSIONS_WITH_VERSION = cl_khr_integer_dot_product:2.0.0
CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT = CL_TRUE
CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE = 64
CL_DEVICE_GLOBAL_MEM_CACHE_SIZE = 1 MiB
CL_DEVICE_GLOBAL_MEM_CACHE_TYPE = CL_READ_WRITE_CACHE
CL_DEVICE_GLOBAL_MEM_SIZE = 16088416 KiB
CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE = 0
CL_DEVICE_HALF_FP_CONFIG = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
    CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA
CL_DEVICE_HOST_UNIFIED_MEMORY = CL_TRUE
CL_DEVICE_ILS_WITH_VERSION =
CL_DEVICE_IL_VERSION =
CL_DEVICE_IMAGE2D_MAX_HEIGHT = 65536
CL_DEVICE_IMAGE2D_MAX_WIDTH = 65536
CL_DEVICE_IMAGE3D_MAX_DEPTH = 65536
CL_DEVICE_IMAGE3D_MAX_HEIGHT = 65536
CL_DEVICE_IMAGE3D_MAX_WIDTH = 65536
CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT = 32
CL_DEVICE_IMAGE_MAX_ARRAY_SIZE = 2048
CL_DEVICE_IMAGE_MAX_BUFFER_SIZE = 65536
CL_DEVICE_IMAGE_PITCH_ALIGNMENT = 64
CL_DEVICE_IMAGE_SUPPORT = CL_TRUE
CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED = v2021-03-05-00
CL_DEVICE_LINKER_AVAILABLE = CL_TRUE
CL_DEVICE_LOCAL_MEM_SIZE = 32 KiB
CL_DEVICE_LOCAL_MEM_TYPE = CL_GLOBAL
CL_DEVICE_MAX_CLOCK_FREQUENCY = 1000
CL_DEVICE_MAX_COMPUTE_UNITS = 4
CL_DEVICE_MAX_CONSTANT_ARGS = 128
CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE = 16088416 KiB
CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE = 64 KiB
CL_DEVICE_MAX_MEM_ALLOC_SIZE = 16088416 KiB
CL_DEVICE_MAX_NUM_SUB_GROUPS = 64
CL_DEVICE_MAX_ON_DEVICE_EVENTS = 1024
CL_DEVICE_MAX_ON_DEVICE_QUEUES = 1
CL_DEVICE_MAX_PARAMETER_SIZE = 1 KiB
CL_DEVICE_MAX_PIPE_ARGS = 16
CL_DEVICE_MAX_READ_IMAGE_ARGS = 128
CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS = 64
CL_DEVICE_MAX_SAMPLERS = 16
CL_DEVICE_MAX_WORK_GROUP_SIZE = 1024
CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS = 3
CL_DEVICE_MAX_WORK_ITEM_SIZES = 1024 1024 1024
CL_DEVICE_MAX_WRITE_IMAGE_ARGS = 64
CL_DEVICE_MEM_BASE_ADDR_ALIGN = 1024
CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE = 128
CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR = 4
CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE = 0
CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT = 1
CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF = 2
CL_DEVICE_NATIVE_VECTOR_WIDTH_INT = 1
CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG = 1
CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT = 2
CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT = CL_TRUE
CL_DEVICE_OPENCL_C_ALL_VERSIONS = OpenCL C:1.0.0 OpenCL C:1.1.0 OpenCL C:1.2.0 OpenCL C:2.0.0 OpenCL
    C:3.0.0
CL_DEVICE_OPENCL_C_FEATURES = __opencl_c_images:1.0.0 __opencl_c_int64:1.0.0
    __opencl_c_3d_image_writes:1.2.0 __opencl_c_atomic_order_acq_rel:2.0.0
    __opencl_c_atomic_order_seq_cst:2.0.0 __opencl_c_atomic_scope_device:2.0.0
    __opencl_c_atomic_scope_all_devices:2.0.0 __opencl_c_device_enqueue:2.0.0
    __opencl_c_generic_address_space:2.0.0 __opencl_c_pipes:2.0.0
    __opencl_c_program_scope_global_variables:2.0.0 __opencl_c_read_write_images:2.0.0
    __opencl_c_subgroups:2.0.0 __opencl_c_work_group_collective_functions:2.0.0
CL_DEVICE_OPENCL_C_VERSION = OpenCL C 3.0 v1.g13p0-01eac0.a8b6f0c7e1f83c654c60d1775112dbe4
CL_DEVICE_PARTITION_AFFINITY_DOMAIN = 0
CL_DEVICE_PARTITION_MAX_SUB_DEVICES = 0
CL_DEVICE_PARTITION_PROPERTIES = 0
CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS = 1
CL_DEVICE_PIPE_MAX_PACKET_SIZE = 1 KiB
CL_DEVICE_PIPE_SUPPORT = CL_TRUE
CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT = 0
CL_DEVICE_PREFERRED_INTEROP_USER_SYNC = CL_FALSE
CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT = 0
CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT = 0
CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR = 16
CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE = 0
CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT = 4
CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF = 8
CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT = 4
CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG = 2
CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT = 8
CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE = 16
CL_DEVICE_PRINTF_BUFFER_SIZE = 1 MiB
CL_DEVICE_PROFILE = FULL_PROFILE
CL_DEVICE_PROFILING_TIMER_RESOLUTION = 1000
CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE = 16 MiB
CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE = 2 MiB
CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE |
    CL_QUEUE_PROFILING_ENABLE
CL_DEVICE_QUEUE_ON_HOST_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE |
    CL_QUEUE_PROFILING_ENABLE
CL_DEVICE_SINGLE_FP_CONFIG = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
    CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA
CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS = CL_TRUE
CL_DEVICE_SVM_CAPABILITIES = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER
CL_DEVICE_VENDOR_ID = 0xa8670000
CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT = CL_TRUE

CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE = 16
