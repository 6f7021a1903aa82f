#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

/// Eight vertices at a time, one in each lane of the compiler's vectors. Inside a KEYARC_HOT_LOOP, each operator is one
/// instruction where the processor has AVX2.
namespace keyarc::lanes {

constexpr int width = 8;
using Floats = float __attribute__((vector_size(4 * width)));
using Ints = std::int32_t __attribute__((vector_size(4 * width)));

struct Triple {
    Floats x{};
    Floats y{};
    Floats z{};

    void operator+=(const Triple& other) { *this = *this + other; }
    friend Triple operator+(const Triple& a, const Triple& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Triple operator-(const Triple& a, const Triple& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    /// `factor` is a float, or a Floats with one for each lane.
    friend Triple operator*(const Triple& a, const auto& factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
};

inline Triple cross(const Triple& a, const Triple& b)
{
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline Triple choose(const Ints& mask, const Triple& set, const Triple& clear)
{
    return {mask ? set.x : clear.x, mask ? set.y : clear.y, mask ? set.z : clear.z};
}

/// A bit for each lane in which a comparison holds.
inline unsigned bitsOf(const Ints& mask)
{
#ifdef __SSE__
    return _mm_movemask_ps(std::bit_cast<__m128>(__builtin_shufflevector(mask, mask, 0, 1, 2, 3)))
        | _mm_movemask_ps(std::bit_cast<__m128>(__builtin_shufflevector(mask, mask, 4, 5, 6, 7))) << 4;
#else
    unsigned bits = 0;
    for (int lane = 0; lane < width; ++lane) {
        bits |= (mask[lane] & 1) << lane;
    }
    return bits;
#endif
}

/// Calls `visit(lane, mask)` once for each distinct number other than the first lane's. `lane` is one lane that holds
/// the number, and `mask` marks all that do.
void forEachOther(const Ints& numbers, const auto& visit)
{
    for (unsigned left = bitsOf(numbers != numbers[0]); left != 0;) {
        const int lane = std::countr_zero(left);
        const Ints mask = numbers == numbers[lane];
        visit(lane, mask);
        left &= ~bitsOf(mask);
    }
}

/// Loads eight vertices that are interleaved as x, y, z, x, y, z and so on.
inline Triple load(const float* numbers)
{
    Floats a;
    Floats b;
    Floats c;
    std::memcpy(&a, numbers, sizeof a);
    std::memcpy(&b, numbers + width, sizeof b);
    std::memcpy(&c, numbers + width + width, sizeof c);
    const Floats x =
        __builtin_shufflevector(__builtin_shufflevector(a, b, 0, 9, 2, 3, 12, 5, 6, 15), c, 0, 1, 10, 3, 4, 13, 6, 7);
    const Floats y =
        __builtin_shufflevector(__builtin_shufflevector(a, b, 0, 1, 10, 3, 4, 13, 6, 7), c, 8, 1, 2, 11, 4, 5, 14, 7);
    const Floats z =
        __builtin_shufflevector(__builtin_shufflevector(a, b, 8, 1, 2, 11, 4, 5, 14, 7), c, 0, 9, 2, 3, 12, 5, 6, 15);
    return {__builtin_shufflevector(x, x, 0, 3, 6, 1, 4, 7, 2, 5),
            __builtin_shufflevector(y, y, 1, 4, 7, 2, 5, 0, 3, 6),
            __builtin_shufflevector(z, z, 2, 5, 0, 3, 6, 1, 4, 7)};
}

inline void store(const Triple& triple, float* numbers)
{
    const Floats x = __builtin_shufflevector(triple.x, triple.x, 0, 3, 6, 1, 4, 7, 2, 5);
    const Floats y = __builtin_shufflevector(triple.y, triple.y, 5, 0, 3, 6, 1, 4, 7, 2);
    const Floats z = __builtin_shufflevector(triple.z, triple.z, 2, 5, 0, 3, 6, 1, 4, 7);
    const Floats a =
        __builtin_shufflevector(__builtin_shufflevector(x, y, 0, 9, 2, 3, 12, 5, 6, 15), z, 0, 1, 10, 3, 4, 13, 6, 7);
    const Floats b =
        __builtin_shufflevector(__builtin_shufflevector(x, y, 0, 1, 10, 3, 4, 13, 6, 7), z, 8, 1, 2, 11, 4, 5, 14, 7);
    const Floats c =
        __builtin_shufflevector(__builtin_shufflevector(x, y, 8, 1, 2, 11, 4, 5, 14, 7), z, 0, 9, 2, 3, 12, 5, 6, 15);
    std::memcpy(numbers, &a, sizeof a);
    std::memcpy(numbers + width, &b, sizeof b);
    std::memcpy(numbers + width + width, &c, sizeof c);
}

} // namespace keyarc::lanes
