// The same five calls as by_ctypes.py, through P/Invoke.
using System;
using System.Runtime.InteropServices;
using System.Text;

static class Client {
    [DllImport("OpenCL")] static extern int clGetPlatformIDs(uint count, out IntPtr platform, IntPtr found);
    [DllImport("OpenCL")] static extern int clGetPlatformInfo(IntPtr platform, uint name, IntPtr size, StringBuilder value, IntPtr used);
    [DllImport("OpenCL")] static extern int clGetDeviceIDs(IntPtr platform, ulong type, uint count, out IntPtr device, IntPtr found);
    [DllImport("OpenCL")] static extern IntPtr clCreateContext(IntPtr properties, uint count, ref IntPtr device, IntPtr notify, IntPtr data, out int status);
    [DllImport("OpenCL")] static extern int clReleaseContext(IntPtr context);

    static int Main() {
        IntPtr platform, device;
        int status;
        var name = new StringBuilder(256);
        clGetPlatformIDs(1, out platform, IntPtr.Zero);
        clGetPlatformInfo(platform, 0x0902, (IntPtr)256, name, IntPtr.Zero);
        clGetDeviceIDs(platform, 0xFFFFFFFF, 1, out device, IntPtr.Zero);
        IntPtr context = clCreateContext(IntPtr.Zero, 1, ref device, IntPtr.Zero, IntPtr.Zero, out status);
        Console.WriteLine(name);
        return clReleaseContext(context);
    }
}
