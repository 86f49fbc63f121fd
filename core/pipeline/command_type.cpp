#include "core/pipeline/tracking.hpp"

namespace clshim {

cl_command_type command_type_of(api::CallId id) {
    using enum api::CallId;
    switch (id) {
    case clEnqueueNDRangeKernel: return CL_COMMAND_NDRANGE_KERNEL;
    case clEnqueueTask: return CL_COMMAND_TASK;
    case clEnqueueNativeKernel: return CL_COMMAND_NATIVE_KERNEL;
    case clEnqueueReadBuffer: return CL_COMMAND_READ_BUFFER;
    case clEnqueueWriteBuffer: return CL_COMMAND_WRITE_BUFFER;
    case clEnqueueCopyBuffer: return CL_COMMAND_COPY_BUFFER;
    case clEnqueueFillBuffer: return CL_COMMAND_FILL_BUFFER;
    case clEnqueueReadBufferRect: return CL_COMMAND_READ_BUFFER_RECT;
    case clEnqueueWriteBufferRect: return CL_COMMAND_WRITE_BUFFER_RECT;
    case clEnqueueCopyBufferRect: return CL_COMMAND_COPY_BUFFER_RECT;
    case clEnqueueReadImage: return CL_COMMAND_READ_IMAGE;
    case clEnqueueWriteImage: return CL_COMMAND_WRITE_IMAGE;
    case clEnqueueCopyImage: return CL_COMMAND_COPY_IMAGE;
    case clEnqueueFillImage: return CL_COMMAND_FILL_IMAGE;
    case clEnqueueCopyImageToBuffer: return CL_COMMAND_COPY_IMAGE_TO_BUFFER;
    case clEnqueueCopyBufferToImage: return CL_COMMAND_COPY_BUFFER_TO_IMAGE;
    case clEnqueueMapBuffer: return CL_COMMAND_MAP_BUFFER;
    case clEnqueueMapImage: return CL_COMMAND_MAP_IMAGE;
    case clEnqueueUnmapMemObject: return CL_COMMAND_UNMAP_MEM_OBJECT;
    case clEnqueueMigrateMemObjects: return CL_COMMAND_MIGRATE_MEM_OBJECTS;
    case clEnqueueMarker:
    case clEnqueueMarkerWithWaitList: return CL_COMMAND_MARKER;
    case clEnqueueBarrier:
    case clEnqueueWaitForEvents:
    case clEnqueueBarrierWithWaitList: return CL_COMMAND_BARRIER;
    case clEnqueueSVMFree: return CL_COMMAND_SVM_FREE;
    case clEnqueueSVMMemcpy: return CL_COMMAND_SVM_MEMCPY;
    case clEnqueueSVMMemFill: return CL_COMMAND_SVM_MEMFILL;
    case clEnqueueSVMMap: return CL_COMMAND_SVM_MAP;
    case clEnqueueSVMUnmap: return CL_COMMAND_SVM_UNMAP;
    case clEnqueueSVMMigrateMem: return CL_COMMAND_SVM_MIGRATE_MEM;
    default: return 0;
    }
}

} // namespace clshim
