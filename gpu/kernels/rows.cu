// The sparse layers of the nets, forwards and backwards. `sanqi_gpu/rows.py` says what they
// compute.
//
// An input is the number of a row, or negative for none. A lane handles four columns.

#include "warp.h"

namespace {

// The engine keeps a squared lane in these units, which loses the smallest.
constexpr float UNIT = 512;
// The lanes that share a row of 32 columns.
constexpr int ROW_LANES = 8;

template <class Operation> __device__ float4 by_columns(float4 a, float4 b, Operation operation) {
    return {operation(a.x, b.x), operation(a.y, b.y), operation(a.z, b.z), operation(a.w, b.w)};
}

__device__ float4 plus(float4 a, float4 b, float scale = 1) {
    return by_columns(a, b, [=](float x, float y) { return x + scale * y; });
}

__device__ float4 gather(const float4* column, int stride, const int16_t* inputs, int count) {
    float4 sum = {};
#pragma unroll 5
    for (int place = 0; place < count; ++place) {
        const int input = inputs[place];
        sum = plus(sum, input >= 0 ? column[ptrdiff_t(input) * stride] : float4{});
    }
    return sum;
}

__device__ void scatter(float4* column, int stride, const int16_t* inputs, int count,
                        float4 amount) {
    for (int place = 0; place < count; ++place) {
        if (inputs[place] < 0) {
            continue;
        }
        float4* target = column + ptrdiff_t(inputs[place]) * stride;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
        atomicAdd(&target->x, amount.x);
        atomicAdd(&target->y, amount.y);
        atomicAdd(&target->z, amount.z);
        atomicAdd(&target->w, amount.w);
#else
        atomicAdd(target, amount);
#endif
    }
}

} // namespace

// Lists of `length` inputs, into rows of `stride` times four columns.
struct Lists {
    const int16_t* inputs;
    int count, length, stride;
};

// For each sample, room for `most` points of `parts` inputs, and the number that are there.
struct Points {
    const int16_t* inputs;
    const int* counts;
    int samples, most, parts;

    __device__ const int16_t* of(int point) const {
        return inputs + (ptrdiff_t(warp_number()) * most + point) * parts;
    }

    __device__ float4 sum(const float4* rows, int point) const {
        return gather(rows + lane() % ROW_LANES, ROW_LANES, of(point), parts);
    }

    __device__ float4 activation(const float4* rows, int point) const {
        return by_columns(sum(rows, point), {}, [](float sum, float) {
            return rintf(__saturatef(sum) * __saturatef(sum) * UNIT) / UNIT;
        });
    }

    // A point's entry in `shares`, which are all 1 if there are none.
    __device__ float share(const float* shares, int point) const {
        return shares == nullptr ? 1 : shares[warp_number() * most + point];
    }
};

__global__ void sum_rows(const float4* rows, Lists lists, float4* sums) {
    const int place = warp_number() * WARP + lane(), list = place / lists.stride;
    if (list < lists.count) {
        sums[place] = gather(rows + place % lists.stride, lists.stride,
                             lists.inputs + ptrdiff_t(list) * lists.length, lists.length);
    }
}

__global__ void sum_rows_back(float4* by_rows, Lists lists, const float4* by_sums) {
    const int place = warp_number() * WARP + lane(), list = place / lists.stride;
    if (list < lists.count) {
        scatter(by_rows + place % lists.stride, lists.stride,
                lists.inputs + ptrdiff_t(list) * lists.length, lists.length, by_sums[place]);
    }
}

__global__ void pool_points(const float4* rows, Points points, const float* shares, float4* pools) {
    float4 pool = {};
    const int count = points.counts[warp_number()];
    for (int point = lane() / ROW_LANES; point < count; point += WARP / ROW_LANES) {
        pool = plus(pool, points.activation(rows, point), points.share(shares, point));
    }
    pools[warp_number() * ROW_LANES + lane() % ROW_LANES] =
        by_columns(pool, {}, [](float own, float) { return lane_sum<ROW_LANES>(own); });
}

__global__ void rate_points(const float4* rows, Points points, const float4* weights,
                            float* logits) {
    const float4 own = weights[warp_number() * ROW_LANES + lane() % ROW_LANES];
    const int count = points.counts[warp_number()];
    for (int first = 0; first < count; first += WARP / ROW_LANES) {
        const int point = min(first + lane() / ROW_LANES, count - 1);
        const float4 lanes = points.activation(rows, point);
        logits[warp_number() * points.most + point] = lane_sum<1, ROW_LANES / 2>(
            lanes.x * own.x + lanes.y * own.y + lanes.z * own.z + lanes.w * own.w);
    }
}

// The gradient of the sum of all activations, each times its point's share and its lane's weight.
// The samples are spread over copies of the gradient, or they would queue for the commonest rows.
__global__ void points_back(const float4* rows, Points points, const float* shares,
                            const float4* weights, float4* by_rows, int row_count, int copies) {
    const float4 own = weights[warp_number() * ROW_LANES + lane() % ROW_LANES];
    by_rows += warp_number() % copies * row_count * ROW_LANES + lane() % ROW_LANES;
    const int count = points.counts[warp_number()];
    for (int point = lane() / ROW_LANES; point < count; point += WARP / ROW_LANES) {
        const float share = points.share(shares, point);
        const float4 slope = by_columns(points.sum(rows, point), own, [=](float sum, float weight) {
            return sum > 0 && sum < 1 ? 2 * sum * weight * share : 0.0F;
        });
        scatter(by_rows, ROW_LANES, points.of(point), points.parts, slope);
    }
}

extern "C" {

int sum(Stream stream, const float4* rows, Lists lists, float4* sums) {
    return launch<sum_rows>(stream, lists.count * lists.stride / WARP + 1, 0, rows, lists, sums);
}

int sum_back(Stream stream, float4* by_rows, Lists lists, const float4* by_sums) {
    const int warps = lists.count * lists.stride / WARP + 1;
    return launch<sum_rows_back>(stream, warps, 0, by_rows, lists, by_sums);
}

int pool(Stream stream, const float4* rows, Points points, const float* shares, float4* pools) {
    return launch<pool_points>(stream, points.samples, 0, rows, points, shares, pools);
}

int rate(Stream stream, const float4* rows, Points points, const float4* weights, float* logits) {
    return launch<rate_points>(stream, points.samples, 0, rows, points, weights, logits);
}

int back(Stream stream, const float4* rows, Points points, const float* shares,
         const float4* weights, float4* by_rows, int row_count, int copies) {
    return launch<points_back>(stream, points.samples, 0, rows, points, shares, weights, by_rows,
                               row_count, copies);
}
}
