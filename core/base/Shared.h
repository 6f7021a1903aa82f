#pragma once

#include <memory>

namespace keyarc {

/// A value that copies share until one of them is edited.
template <class T>
class Shared {
public:
    explicit Shared(T value = {})
        : m_value(std::make_shared<T>(std::move(value)))
    {
    }

    const T& operator*() const { return *m_value; }
    const T* operator->() const { return m_value.get(); }

    /// The reference is good until this object is next copied.
    T& edit()
    {
        if (m_value.use_count() > 1) {
            m_value = std::make_shared<T>(*m_value);
        }
        return *m_value;
    }

    [[nodiscard]] bool isSharedWith(const Shared& other) const { return m_value == other.m_value; }
    bool operator==(const Shared& other) const { return isSharedWith(other) || *m_value == *other.m_value; }

private:
    std::shared_ptr<T> m_value;
};

} // namespace keyarc
