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
    /// `numbers` holds widthOf(kind) for each key; `shapes` holds one for each key, or one for all. `handles`, if any,
    /// take the place of the shapes' own: for each key, the frames and the value in, and then out.
    KeyList(CurveKind kind, const Times& times, std::span<const double> numbers, std::span<const KeyShape> shapes,
            std::span<const double> handles = {});

    [[nodiscard]] CurveKind kind() const { return m_kind; }
    [[nodiscard]] int size() const { return m_size; }
    [[nodiscard]] bool empty() const { return m_size == 0; }

    [[nodiscard]] double frame(int index) const;
    [[nodiscard]] Value value(int index) const;
    [[nodiscard]] KeyShape shape(int index) const;
    /// The shape without its handles, which is quicker to come by. Neighbours that are alike mostly share one.
    [[nodiscard]] const KeyShape& style(int index) const;
    [[nodiscard]] Handle handle(int index, Side side) const;
    [[nodiscard]] Key key(int index) const { return {frame(index), value(index), shape(index)}; }
    [[nodiscard]] double firstFrame() const { return frame(0); }
    [[nodiscard]] double lastFrame() const { return frame(m_size - 1); }
    [[nodiscard]] std::vector<double> frames() const;
    [[nodiscard]] std::vector<Key> all() const;
    /// Whether every key has one value, and no handle leaves it.
    [[nodiscard]] bool isLevel() const;
    [[nodiscard]] bool hasAny(Interpolation interpolation) const;
    [[nodiscard]] bool hasOnly(Interpolation interpolation) const;

    /// Where a key is stored. It is the same in all lists that have the same times.
    struct Place {
        int chunk = 0;
        int offset = 0;
    };
    [[nodiscard]] Place placeOf(int index) const;
    [[nodiscard]] int chunkCount() const { return static_cast<int>(m_chunks->size()); }
    [[nodiscard]] std::span<const double> numbersIn(int chunk) const { return (*m_chunks)[chunk].columns->numbers; }
    /// As the constructor takes them; empty if all in the chunk are zero.
    [[nodiscard]] std::span<const double> handlesIn(int chunk) const { return (*m_chunks)[chunk].columns->handles; }
    /// The same frames, cut into the same chunks.
    [[nodiscard]] bool hasTimesOf(const KeyList& other) const;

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
    /// The first key from `start` on that differs from its fellow in a list of the same size, or else the size.
    [[nodiscard]] int nextDifference(const KeyList& other, int start = 0) const;
    bool operator==(const KeyList& other) const;

private:
    struct Columns {
        std::vector<double> numbers;
        std::vector<double> handles;        ///< Empty if all are zero.
        std::vector<KeyShape> styles;       ///< One for each run of keys that are alike but for their handles.
        std::vector<std::uint16_t> styleOf; ///< By key; empty if there is one run.
    };
    struct Chunk {
        int first = 0;
        std::shared_ptr<const std::vector<double>> frames;
        std::shared_ptr<const Columns> columns;
    };

    [[nodiscard]] const Chunk& chunkOf(int index) const;
    [[nodiscard]] std::shared_ptr<const Columns> makeColumns(std::span<const double> numbers,
                                                             std::span<const KeyShape> shapes,
                                                             std::span<const double> handles = {}) const;
    [[nodiscard]] std::size_t handleWidth() const { return 1 + widthOf(m_kind); }
    /// Null unless the keys only give new values and handles to keys of the chunk, as most steps of a drag do.
    [[nodiscard]] std::shared_ptr<const Columns> overwritten(const Chunk& chunk, std::span<const double> removed,
                                                             std::span<const Key> keys) const;
    void append(std::vector<Chunk>& chunks, std::span<const Key> keys) const;
    void adopt(std::vector<Chunk> chunks);

    std::shared_ptr<const std::vector<Chunk>> m_chunks;
    int m_size = 0;
    CurveKind m_kind;
};

} // namespace keyarc
