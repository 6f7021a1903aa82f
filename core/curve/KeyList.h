#pragma once

#include "core/curve/Key.h"

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace keyarc {

/// Immutable keys in ascending frames. They are stored in chunks, so an edit copies only the chunks that it touches.
class KeyList {
public:
    /// Frames cut into chunks, for many lists to share.
    using Times = std::vector<std::shared_ptr<const std::vector<double>>>;
    [[nodiscard]] static Times shareTimes(std::span<const double> frames);

    explicit KeyList(CurveKind kind = CurveKind::Scalar, std::span<const Key> keys = {});
    /// `numbers` holds widthOf(kind) for each key; `shapes` holds one for each key, or one for all.
    KeyList(CurveKind kind, const Times& times, std::span<const double> numbers, std::span<const KeyShape> shapes);

    [[nodiscard]] CurveKind kind() const { return m_kind; }
    [[nodiscard]] int size() const { return m_size; }
    [[nodiscard]] bool empty() const { return m_size == 0; }

    [[nodiscard]] double frame(int index) const;
    [[nodiscard]] Value value(int index) const;
    [[nodiscard]] const KeyShape& shape(int index) const;
    [[nodiscard]] Key key(int index) const { return {frame(index), value(index), shape(index)}; }
    [[nodiscard]] double firstFrame() const { return frame(0); }
    [[nodiscard]] double lastFrame() const { return frame(m_size - 1); }
    [[nodiscard]] std::vector<double> frames() const;
    [[nodiscard]] std::vector<Key> all() const;
    /// Whether every key has one value, and no handle leaves it.
    [[nodiscard]] bool isLevel() const;

    /// How many keys lie at or before `frame`.
    [[nodiscard]] int countUpTo(double frame) const;
    /// The key within frameTolerance of `frame`.
    [[nodiscard]] std::optional<int> indexAt(double frame) const;

    /// Without the keys at `removed`, then with `added`, which replace any on their frames. Both ascend.
    [[nodiscard]] KeyList changed(std::span<const double> removed, std::span<const Key> added) const;
    [[nodiscard]] KeyList with(const Key& key) const { return changed({}, {&key, 1}); }

    /// True for copies of one list; a quick test that nothing was edited.
    [[nodiscard]] bool isSharedWith(const KeyList& other) const { return m_chunks == other.m_chunks; }
    /// The bytes of key data in this list that `other` does not share.
    [[nodiscard]] std::size_t bytesNotIn(const KeyList& other) const;
    bool operator==(const KeyList& other) const;

private:
    struct Columns {
        std::vector<double> numbers;
        std::vector<KeyShape> shapes; ///< One if all are alike.
    };
    struct Chunk {
        int first = 0;
        std::shared_ptr<const std::vector<double>> frames;
        std::shared_ptr<const Columns> columns;
    };

    [[nodiscard]] const Chunk& chunkOf(int index) const;
    static std::shared_ptr<const Columns> makeColumns(std::span<const double> numbers,
                                                      std::span<const KeyShape> shapes);
    void append(std::vector<Chunk>& chunks, std::span<const Key> keys) const;
    void adopt(std::vector<Chunk> chunks);

    std::shared_ptr<const std::vector<Chunk>> m_chunks;
    int m_size = 0;
    CurveKind m_kind;
};

} // namespace keyarc
