#pragma once

#include <atomic>
#include <utility>

namespace keyarc {

/// A copy-on-write value: copies share it until one of them is edited. The copies may belong to different threads.
template <class T>
class Shared {
public:
    explicit Shared(T value = {})
        : m_block(new Block{std::move(value)})
    {
    }
    Shared(const Shared& other) noexcept
        : m_block(other.m_block)
    {
        if (m_block) {
            m_block->owners.fetch_add(1, std::memory_order_relaxed);
        }
    }
    Shared(Shared&& other) noexcept
        : m_block(std::exchange(other.m_block, nullptr))
    {
    }
    Shared& operator=(Shared other) noexcept
    {
        std::swap(m_block, other.m_block);
        return *this;
    }
    ~Shared()
    {
        if (m_block && m_block->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) {
            destroy(m_block);
        }
    }

    const T& operator*() const { return m_block->value; }
    const T* operator->() const { return &m_block->value; }

    /// The reference is valid until this object is next copied.
    T& edit()
    {
        // Acquiring puts the last reads of an owner on another thread before our writes. shared_ptr::use_count() is a
        // relaxed load, and would not.
        if (m_block->owners.load(std::memory_order_acquire) > 1) {
            *this = Shared(m_block->value);
        }
        return m_block->value;
    }

    [[nodiscard]] bool isSharedWith(const Shared& other) const { return m_block == other.m_block; }
    bool operator==(const Shared& other) const { return isSharedWith(other) || **this == *other; }

private:
    struct Block {
        T value;
        std::atomic<int> owners = 1;
    };

    /// Not inlined, so that the many destructor calls compile to little more than the decrement.
    [[gnu::noinline]] static void destroy(Block* block) { delete block; }

    Block* m_block; ///< Null once moved from.
};

} // namespace keyarc
