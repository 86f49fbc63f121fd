clshim_profile = 1
source = clinfo output in clinfo.txt, commit 417c4b223510 of https://github.com/mairooni/TornadoVM

# The device has these, but the mock does not implement or advertise them.
withheld = SPIR-V cl_ext_float_atomics cl_intel_accelerator cl_intel_command_queue_families
    cl_intel_driver_diagnostics cl_intel_media_block_io cl_intel_mem_force_host_memory
    cl_intel_packed_yuv cl_intel_planar_yuv cl_intel_sharing_format_query
    cl_intel_spirv_media_block_io cl_intel_spirv_subgroups cl_intel_split_work_group_barrier
    cl_intel_unified_shared_memory cl_intel_va_api_media_sharing cl_khr_expect_assume
    cl_khr_external_memory cl_khr_gl_depth_images cl_khr_gl_event cl_khr_gl_msaa_sharing
    cl_khr_gl_sharing cl_khr_il_program cl_khr_mipmap_image cl_khr_mipmap_image_writes
    cl_khr_priority_hints cl_khr_spir cl_khr_spirv_linkonce_odr
    cl_khr_spirv_no_integer_wrap_decoration cl_khr_throttle_hints

CL_PLATFORM_NAME = Intel(R) OpenCL Graphics
CL_PLATFORM_EXTENSIONS = cl_khr_byte_addressable_store cl_khr_device_uuid cl_khr_fp16
    cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics cl_khr_icd
    cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_intel_subgroups
    cl_intel_required_subgroup_size cl_intel_subgroups_short cl_khr_create_command_queue
    cl_intel_subgroups_char cl_intel_subgroups_long cl_khr_subgroup_extended_types
    cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_ballot cl_khr_subgroup_non_uniform_arithmetic
    cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative cl_khr_subgroup_clustered_reduce
    cl_intel_device_attribute_query cl_khr_extended_bit_ops cl_khr_suggested_local_work_size
    cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_image2d_from_buffer
    cl_khr_depth_images cl_khr_3d_image_writes cl_intel_subgroup_local_block_io
    cl_khr_integer_dot_product cl_khr_pci_bus_info
CL_PLATFORM_EXTENSIONS_WITH_VERSION = cl_khr_integer_dot_product:2.0.0
CL_PLATFORM_HOST_TIMER_RESOLUTION = 1
CL_PLATFORM_ICD_SUFFIX_KHR = INTEL
CL_PLATFORM_PROFILE = FULL_PROFILE
CL_PLATFORM_VENDOR = Intel(R) Corporation
CL_PLATFORM_VERSION = "OpenCL 3.0 "

CL_DEVICE_NAME = Intel(R) Iris(R) Xe Graphics
CL_DEVICE_VENDOR = Intel(R) Corporation
CL_DEVICE_TYPE = CL_DEVICE_TYPE_GPU
CL_DEVICE_VERSION = OpenCL 3.0 NEO
CL_DRIVER_VERSION = 25.31.34666.3
CL_DEVICE_ADDRESS_BITS = 64
CL_DEVICE_ATOMIC_FENCE_CAPABILITIES = CL_DEVICE_ATOMIC_ORDER_RELAXED |
    CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST |
    CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
    CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES
CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES = CL_DEVICE_ATOMIC_ORDER_RELAXED |
    CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST |
    CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | CL_DEVICE_ATOMIC_SCOPE_DEVICE |
    CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES
CL_DEVICE_AVAILABLE = CL_TRUE
CL_DEVICE_BUILT_IN_KERNELS =
CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION =
CL_DEVICE_COMPILER_AVAILABLE = CL_TRUE
CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES = 0
CL_DEVICE_DOUBLE_FP_CONFIG = 0
CL_DEVICE_ENDIAN_LITTLE = CL_TRUE
CL_DEVICE_ERROR_CORRECTION_SUPPORT = CL_FALSE
CL_DEVICE_EXECUTION_CAPABILITIES = CL_EXEC_KERNEL
CL_DEVICE_EXTENSIONS = cl_khr_byte_addressable_store cl_khr_device_uuid cl_khr_fp16
    cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics cl_khr_icd
    cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_intel_subgroups
    cl_intel_required_subgroup_size cl_intel_subgroups_short cl_khr_create_command_queue
    cl_intel_subgroups_char cl_intel_subgroups_long cl_khr_subgroup_extended_types
    cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_ballot cl_khr_subgroup_non_uniform_arithmetic
    cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative cl_khr_subgroup_clustered_reduce
    cl_intel_device_attribute_query cl_khr_extended_bit_ops cl_khr_suggested_local_work_size
    cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_image2d_from_buffer
    cl_khr_depth_images cl_khr_3d_image_writes cl_intel_subgroup_local_block_io
    cl_khr_integer_dot_product cl_khr_pci_bus_info
CL_DEVICE_EXTENSIONS_WITH_VERSION = cl_khr_integer_dot_product:2.0.0
CL_DEVICE_FEATURE_CAPABILITIES_INTEL = 0x1
CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT = CL_TRUE
CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE = 64
CL_DEVICE_GLOBAL_MEM_CACHE_SIZE = 480 KiB
CL_DEVICE_GLOBAL_MEM_CACHE_TYPE = CL_READ_WRITE_CACHE
CL_DEVICE_GLOBAL_MEM_SIZE = 30052044 KiB
CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE = 4194296 KiB
CL_DEVICE_HALF_FP_CONFIG = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
    CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA
CL_DEVICE_HOST_UNIFIED_MEMORY = CL_TRUE
CL_DEVICE_ID_INTEL = 0xa7a0
CL_DEVICE_ILS_WITH_VERSION =
CL_DEVICE_IL_VERSION =
CL_DEVICE_IMAGE2D_MAX_HEIGHT = 16384
CL_DEVICE_IMAGE2D_MAX_WIDTH = 16384
CL_DEVICE_IMAGE3D_MAX_DEPTH = 2048
CL_DEVICE_IMAGE3D_MAX_HEIGHT = 2048
CL_DEVICE_IMAGE3D_MAX_WIDTH = 2048
CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT = 4
CL_DEVICE_IMAGE_MAX_ARRAY_SIZE = 2048
CL_DEVICE_IMAGE_MAX_BUFFER_SIZE = 268434944
CL_DEVICE_IMAGE_PITCH_ALIGNMENT = 4
CL_DEVICE_IMAGE_SUPPORT = CL_TRUE
CL_DEVICE_IP_VERSION_INTEL = 12.12.0
CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED = v2025-04-14-00
CL_DEVICE_LINKER_AVAILABLE = CL_TRUE
CL_DEVICE_LOCAL_MEM_SIZE = 64 KiB
CL_DEVICE_LOCAL_MEM_TYPE = CL_LOCAL
CL_DEVICE_MAX_CLOCK_FREQUENCY = 1500
CL_DEVICE_MAX_COMPUTE_UNITS = 96
CL_DEVICE_MAX_CONSTANT_ARGS = 8
CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE = 4194296 KiB
CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE = 64 KiB
CL_DEVICE_MAX_MEM_ALLOC_SIZE = 4194296 KiB
CL_DEVICE_MAX_NUM_SUB_GROUPS = 64
CL_DEVICE_MAX_ON_DEVICE_EVENTS = 0
CL_DEVICE_MAX_ON_DEVICE_QUEUES = 0
CL_DEVICE_MAX_PARAMETER_SIZE = 2 KiB
CL_DEVICE_MAX_PIPE_ARGS = 0
CL_DEVICE_MAX_READ_IMAGE_ARGS = 128
CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS = 128
CL_DEVICE_MAX_SAMPLERS = 16
CL_DEVICE_MAX_WORK_GROUP_SIZE = 512
CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS = 3
CL_DEVICE_MAX_WORK_ITEM_SIZES = 512 512 512
CL_DEVICE_MAX_WRITE_IMAGE_ARGS = 128
CL_DEVICE_MEM_BASE_ADDR_ALIGN = 1024
CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE = 128
CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR = 16
CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE = 0
CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT = 1
CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF = 8
CL_DEVICE_NATIVE_VECTOR_WIDTH_INT = 4
CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG = 1
CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT = 8
CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT = CL_TRUE
CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL = 16
CL_DEVICE_NUM_SLICES_INTEL = 1
CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL = 6
CL_DEVICE_NUM_THREADS_PER_EU_INTEL = 7
CL_DEVICE_OPENCL_C_ALL_VERSIONS = OpenCL C:1.0.0 OpenCL C:1.1.0 OpenCL C:1.2.0 OpenCL C:3.0.0
CL_DEVICE_OPENCL_C_FEATURES = __opencl_c_int64:3.0.0 __opencl_c_3d_image_writes:3.0.0
    __opencl_c_images:3.0.0 __opencl_c_read_write_images:3.0.0 __opencl_c_atomic_order_acq_rel:3.0.0
    __opencl_c_atomic_order_seq_cst:3.0.0 __opencl_c_atomic_scope_all_devices:3.0.0
    __opencl_c_atomic_scope_device:3.0.0 __opencl_c_generic_address_space:3.0.0
    __opencl_c_program_scope_global_variables:3.0.0 __opencl_c_work_group_collective_functions:3.0.0
    __opencl_c_subgroups:3.0.0 __opencl_c_integer_dot_product_input_4x8bit:3.0.0
    __opencl_c_integer_dot_product_input_4x8bit_packed:3.0.0
CL_DEVICE_OPENCL_C_VERSION = "OpenCL C 1.2 "
CL_DEVICE_PARTITION_AFFINITY_DOMAIN = 0
CL_DEVICE_PARTITION_MAX_SUB_DEVICES = 0
CL_DEVICE_PARTITION_PROPERTIES = 0
CL_DEVICE_PCI_BUS_INFO_KHR = 0 0 2 0
CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS = 0
CL_DEVICE_PIPE_MAX_PACKET_SIZE = 0
CL_DEVICE_PIPE_SUPPORT = CL_FALSE
CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT = 64
CL_DEVICE_PREFERRED_INTEROP_USER_SYNC = CL_TRUE
CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT = 64
CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT = 64
CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR = 16
CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE = 0
CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT = 1
CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF = 8
CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT = 4
CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG = 1
CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT = 8
CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE = 64
CL_DEVICE_PRINTF_BUFFER_SIZE = 4 MiB
CL_DEVICE_PROFILE = FULL_PROFILE
CL_DEVICE_PROFILING_TIMER_RESOLUTION = 52
CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE = 0
CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE = 0
CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES = 0
CL_DEVICE_QUEUE_ON_HOST_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE |
    CL_QUEUE_PROFILING_ENABLE
CL_DEVICE_SINGLE_FP_CONFIG = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
    CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA
CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS = CL_FALSE
CL_DEVICE_SUB_GROUP_SIZES_INTEL = 8 16 32
CL_DEVICE_SVM_CAPABILITIES = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER
CL_DEVICE_VENDOR_ID = 0x8086
CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT = CL_TRUE

CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE = 64
