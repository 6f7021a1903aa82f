#pragma once

#include "core/curve/Key.h"

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace keyarc {

/// Immutable keys in ascending frames. They are stored as columns in chunks of up to 512, so an edit copies only the
/// chunks that it touches, even in a long motion capture. A run of keys that differ only in their handles stores one
/// style, and imported channels share their frames.
class KeyList {
public:
    /// Frames cut into chunks, for many lists to share.
    using Times = std::vector<std::shared_ptr<const std::vector<double>>>;
    [[nodiscard]] static Times shareTimes(std::span<const double> frames);

    explicit KeyList(CurveKind kind = CurveKind::Scalar, std::span<const Key> keys = {});
    /// `numbers` holds widthOf(kind) numbers for each key; `shapes` holds one shape for each key, or one for all.
    /// `handles`, if given, replaces the shapes' handles: for each key, the in handle's frames and value, then the
    /// out's.
    KeyList(CurveKind kind, const Times& times, std::span<const double> numbers, std::span<const KeyShape> shapes,
            std::span<const double> handles = {});

    [[nodiscard]] CurveKind kind() const { return m_kind; }
    [[nodiscard]] int size() const { return m_size; }
    [[nodiscard]] bool empty() const { return m_size == 0; }

    [[nodiscard]] double frame(int index) const;
    [[nodiscard]] Value value(int index) const;
    [[nodiscard]] KeyShape shape(int index) const;
    /// The key's shape without its handles, which is quicker to get. Similar neighbouring keys usually share one.
    [[nodiscard]] const KeyShape& style(int index) const;
    [[nodiscard]] Handle handle(int index, Side side) const;
    [[nodiscard]] Key key(int index) const { return {frame(index), value(index), shape(index)}; }
    [[nodiscard]] double firstFrame() const { return frame(0); }
    [[nodiscard]] double lastFrame() const { return frame(m_size - 1); }
    [[nodiscard]] std::vector<double> frames() const;
    [[nodiscard]] std::vector<Key> all() const;
    /// Whether the curve is constant: all keys have the same value and all handles are flat.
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
    /// Laid out as for the constructor. Empty if all the chunk's handles are zero.
    [[nodiscard]] std::span<const double> handlesIn(int chunk) const { return (*m_chunks)[chunk].columns->handles; }
    /// Whether both lists have the same frames, cut into the same chunks.
    [[nodiscard]] bool hasTimesOf(const KeyList& other) const;

    /// How many keys lie at or before `frame`.
    [[nodiscard]] int countUpTo(double frame) const;
    /// The key within frameTolerance of `frame`.
    [[nodiscard]] std::optional<int> indexAt(double frame) const;

    /// A copy without the keys on the `removed` frames and with the `added` keys, which replace any on their frames.
    /// Both spans must be in ascending order.
    [[nodiscard]] KeyList changed(std::span<const double> removed, std::span<const Key> added) const;
    [[nodiscard]] KeyList with(const Key& key) const { return changed({}, {&key, 1}); }

    /// True for copies of one list; a quick test that nothing was edited.
    [[nodiscard]] bool isSharedWith(const KeyList& other) const { return m_chunks == other.m_chunks; }
    /// The bytes of key data in this list that `other` does not share.
    [[nodiscard]] std::size_t bytesNotIn(const KeyList& other) const;
    /// The index of the first key from `start` on that differs between the lists, or size() if none does. The lists
    /// must have the same size.
    [[nodiscard]] int nextDifference(const KeyList& other, int start = 0) const;
    bool operator==(const KeyList& other) const;

private:
    struct Columns {
        std::vector<double> numbers;
        std::vector<double> handles;        ///< Empty if all are zero.
        std::vector<KeyShape> styles;       ///< One for each run of keys whose shapes differ only in their handles.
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
    /// The chunk's columns with `keys` written over them. This is the fast path for most steps of a drag, and returns
    /// null unless the edit only changes the values and handles of existing keys.
    [[nodiscard]] std::shared_ptr<const Columns> overwritten(const Chunk& chunk, std::span<const double> removed,
                                                             std::span<const Key> keys) const;
    void append(std::vector<Chunk>& chunks, std::span<const Key> keys) const;
    void adopt(std::vector<Chunk> chunks);

    std::shared_ptr<const std::vector<Chunk>> m_chunks;
    int m_size = 0;
    CurveKind m_kind;
};

} // namespace keyarc
