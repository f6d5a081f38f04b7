// How kernels reach an NVIDIA GPU. `emulator.h` offers the same on a processor.
#pragma once

#include <cuda_fp16.h>

#include <cstdint>

using Stream = cudaStream_t;

// Every block is one warp, so whatever is `__shared__` is that warp's own.
template <auto KERNEL, class... Arguments>
int launch(Stream stream, int warps, int spare_bytes, Arguments... arguments) {
    KERNEL<<<warps, 32, spare_bytes, stream>>>(arguments...);
    return cudaGetLastError();
}

// The shared memory that `launch` was asked to spare.
template <class T> __device__ T* spare_memory() {
    extern __shared__ uint4 spare[];
    return reinterpret_cast<T*>(spare);
}

// The compiler would otherwise allow for a pointer to a lane's own memory.
template <class T> __device__ T* in_global_memory(T* pointer) {
    __builtin_assume(__isGlobal(pointer));
    return pointer;
}

template <class T> int upload(Stream stream, T& variable, const void* bytes, int size) {
    return size != sizeof(T) ? cudaErrorInvalidValue
                             : cudaMemcpyToSymbolAsync(variable, bytes, size, 0,
                                                       cudaMemcpyDeviceToDevice, stream);
}

// How many of a kernel's warps can run at once.
template <auto KERNEL> int count_warps(int spare_bytes, int* warps) {
    int multiprocessors = 0;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(warps, KERNEL, 32, spare_bytes);
    *warps *= multiprocessors;
    return cudaGetLastError();
}

__device__ inline uint32_t microseconds() {
    uint64_t nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds / 1000;
}

extern "C" const char* error_text(int error) { return cudaGetErrorString(cudaError_t(error)); }
