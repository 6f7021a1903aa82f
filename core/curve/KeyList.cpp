#include "core/curve/KeyList.h"

#include <algorithm>
#include <ranges>

namespace keyarc {
namespace {

constexpr std::size_t chunkSize = 512;

template <class T>
std::span<const T> chunkAt(std::span<const T> all, std::size_t first)
{
    return all.subspan(first, std::min(chunkSize, all.size() - first));
}

/// Removes the leading items whose frames are before `limit`, and returns them.
template <class T, class Frame>
std::span<const T> takeBefore(std::span<const T>& items, double limit, Frame frameOf)
{
    const std::size_t count = std::ranges::lower_bound(items, limit, {}, frameOf) - items.begin();
    const auto taken = items.first(count);
    items = items.subspan(count);
    return taken;
}

bool hasHandles(const KeyShape& shape)
{
    return shape.in != Handle() || shape.out != Handle();
}

KeyShape styleOf(KeyShape shape)
{
    shape.in = shape.out = {};
    // Files do not hold an easing that is not in use, so neither do documents.
    shape.easing = shape.interpolation == Interpolation::Ease ? shape.easing : Easing();
    return shape;
}

void putHandles(const KeyShape& shape, int width, double* numbers)
{
    for (const Handle* handle : {&shape.in, &shape.out}) {
        *numbers = handle->frames;
        numbers = std::copy_n(handle->value.data(), width, numbers + 1);
    }
}

} // namespace

KeyList::Times KeyList::shareTimes(std::span<const double> frames)
{
    Times times;
    for (std::size_t first = 0; first < frames.size(); first += chunkSize) {
        const auto part = chunkAt(frames, first);
        times.push_back(std::make_shared<std::vector<double>>(part.begin(), part.end()));
    }
    return times;
}

KeyList::KeyList(CurveKind kind, std::span<const Key> keys)
    : m_kind(kind)
{
    std::vector<Chunk> chunks;
    append(chunks, keys);
    adopt(std::move(chunks));
}

KeyList::KeyList(CurveKind kind, const Times& times, std::span<const double> numbers, std::span<const KeyShape> shapes,
                 std::span<const double> handles)
    : m_kind(kind)
{
    std::vector<Chunk> chunks;
    chunks.reserve(times.size());
    std::size_t first = 0;
    for (const auto& frames : times) {
        const auto own = [&](auto all, std::size_t width) {
            return all.subspan(first * width, frames->size() * width);
        };
        chunks.push_back({0, frames,
                          makeColumns(own(numbers, widthOf(kind)), shapes.size() == 1 ? shapes : own(shapes, 1),
                                      handles.empty() ? handles : own(handles, 2 * handleWidth()))});
        first += frames->size();
    }
    adopt(std::move(chunks));
}

std::shared_ptr<const KeyList::Columns> KeyList::makeColumns(std::span<const double> numbers,
                                                             std::span<const KeyShape> shapes,
                                                             std::span<const double> handles) const
{
    Columns columns{{numbers.begin(), numbers.end()}, {handles.begin(), handles.end()}};
    if (handles.empty() && std::ranges::any_of(shapes, hasHandles)) {
        const std::size_t count = numbers.size() / widthOf(m_kind);
        columns.handles.resize(count * 2 * handleWidth());
        for (std::size_t index = 0; index < count; ++index) {
            putHandles(shapes[shapes.size() == 1 ? 0 : index], widthOf(m_kind),
                       &columns.handles[index * 2 * handleWidth()]);
        }
    }
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        if (const KeyShape style = styleOf(shapes[index]); index == 0 || style != columns.styles.back()) {
            columns.styles.push_back(style);
        }
        if (columns.styles.size() > 1) {
            columns.styleOf.resize(shapes.size());
            columns.styleOf[index] = columns.styles.size() - 1;
        }
    }
    return std::make_shared<Columns>(std::move(columns));
}

void KeyList::append(std::vector<Chunk>& chunks, std::span<const Key> keys) const
{
    // The parts are equal, so that adding one key to a full chunk does not leave a chunk of one key.
    for (std::size_t parts = (keys.size() + chunkSize - 1) / chunkSize; parts > 0; --parts) {
        const auto part = keys.first(keys.size() / parts);
        keys = keys.subspan(part.size());
        std::vector<double> frames;
        std::vector<double> numbers;
        std::vector<KeyShape> shapes;
        frames.reserve(part.size());
        shapes.reserve(part.size());
        for (const Key& key : part) {
            frames.push_back(key.frame);
            numbers.insert(numbers.end(), key.value.data(), key.value.data() + widthOf(m_kind));
            shapes.push_back(key.shape);
        }
        chunks.push_back({0, std::make_shared<std::vector<double>>(std::move(frames)), makeColumns(numbers, shapes)});
    }
}

void KeyList::adopt(std::vector<Chunk> chunks)
{
    m_size = 0;
    for (Chunk& chunk : chunks) {
        chunk.first = m_size;
        m_size += static_cast<int>(chunk.frames->size());
    }
    m_chunks = std::make_shared<std::vector<Chunk>>(std::move(chunks));
}

const KeyList::Chunk& KeyList::chunkOf(int index) const
{
    // Until keys are added or removed, every chunk is full.
    if (const std::size_t guess = index / chunkSize;
        guess + 1 < m_chunks->size() && (*m_chunks)[guess].first <= index && index < (*m_chunks)[guess + 1].first) {
        return (*m_chunks)[guess];
    }
    return *(std::ranges::upper_bound(m_chunks->begin() + 1, m_chunks->end(), index, {}, &Chunk::first) - 1);
}

KeyList::Place KeyList::placeOf(int index) const
{
    const Chunk& chunk = chunkOf(index);
    return {static_cast<int>(&chunk - m_chunks->data()), index - chunk.first};
}

double KeyList::frame(int index) const
{
    const Chunk& chunk = chunkOf(index);
    return (*chunk.frames)[index - chunk.first];
}

Value KeyList::value(int index) const
{
    const Chunk& chunk = chunkOf(index);
    const double* numbers = &chunk.columns->numbers[(index - chunk.first) * std::size_t(widthOf(m_kind))];
    return m_kind == CurveKind::Scalar ? scalarValue(*numbers) : Value(numbers);
}

const KeyShape& KeyList::style(int index) const
{
    const Chunk& chunk = chunkOf(index);
    const Columns& columns = *chunk.columns;
    return columns.styles[columns.styleOf.empty() ? 0 : columns.styleOf[index - chunk.first]];
}

Handle KeyList::handle(int index, Side side) const
{
    const Chunk& chunk = chunkOf(index);
    if (chunk.columns->handles.empty()) {
        return {};
    }
    const double* numbers = &chunk.columns->handles[(2 * (index - chunk.first) + int(side)) * handleWidth()];
    return {numbers[0], m_kind == CurveKind::Scalar ? scalarValue(numbers[1]) : Value(numbers + 1)};
}

KeyShape KeyList::shape(int index) const
{
    KeyShape shape = style(index);
    shape.in = handle(index, Side::In);
    shape.out = handle(index, Side::Out);
    return shape;
}

bool KeyList::hasAny(Interpolation interpolation) const
{
    return std::ranges::any_of(*m_chunks, [&](const Chunk& chunk) {
        return std::ranges::count(chunk.columns->styles, interpolation, &KeyShape::interpolation) > 0;
    });
}

bool KeyList::hasOnly(Interpolation interpolation) const
{
    return std::ranges::all_of(*m_chunks, [&](const Chunk& chunk) {
        const auto& styles = chunk.columns->styles;
        return std::ranges::count(styles, interpolation, &KeyShape::interpolation) == std::ssize(styles);
    });
}

bool KeyList::hasTimesOf(const KeyList& other) const
{
    return m_size == other.m_size && std::ranges::equal(*m_chunks, *other.m_chunks, [](const Chunk& a, const Chunk& b) {
               return a.frames == b.frames || *a.frames == *b.frames;
           });
}

std::vector<double> KeyList::frames() const
{
    std::vector<double> frames;
    frames.reserve(m_size);
    for (const Chunk& chunk : *m_chunks) {
        frames.insert(frames.end(), chunk.frames->begin(), chunk.frames->end());
    }
    return frames;
}

bool KeyList::isLevel() const
{
    return std::ranges::all_of(std::views::iota(0, m_size), [this](int index) {
        return value(index) == value(0) && handle(index, Side::In).value.isZero(0)
            && handle(index, Side::Out).value.isZero(0);
    });
}

std::vector<Key> KeyList::all() const
{
    std::vector<Key> keys;
    keys.reserve(m_size);
    for (int index = 0; index < m_size; ++index) {
        keys.push_back(key(index));
    }
    return keys;
}

int KeyList::countUpTo(double frame) const
{
    const auto next = std::ranges::upper_bound(*m_chunks, frame, {}, [](const Chunk& c) { return c.frames->front(); });
    if (next == m_chunks->begin()) {
        return 0;
    }
    const Chunk& chunk = *(next - 1);
    return chunk.first + static_cast<int>(std::ranges::upper_bound(*chunk.frames, frame) - chunk.frames->begin());
}

std::optional<int> KeyList::indexAt(double frame) const
{
    const int index = countUpTo(frame + frameTolerance) - 1;
    return index >= 0 && this->frame(index) >= frame - frameTolerance ? std::optional(index) : std::nullopt;
}

std::shared_ptr<const KeyList::Columns> KeyList::overwritten(const Chunk& chunk, std::span<const double> removed,
                                                             std::span<const Key> keys) const
{
    if (!std::ranges::includes(keys, removed, {}, &Key::frame)) {
        return {};
    }
    auto columns = std::make_shared<Columns>(*chunk.columns);
    const int width = widthOf(m_kind);
    for (const Key& key : keys) {
        const std::size_t offset = std::ranges::lower_bound(*chunk.frames, key.frame) - chunk.frames->begin();
        if (offset == chunk.frames->size() || (*chunk.frames)[offset] != key.frame
            || styleOf(key.shape) != style(chunk.first + static_cast<int>(offset))
            || (hasHandles(key.shape) && columns->handles.empty())) {
            return {};
        }
        std::copy_n(key.value.data(), width, &columns->numbers[offset * width]);
        if (!columns->handles.empty()) {
            putHandles(key.shape, width, &columns->handles[2 * offset * handleWidth()]);
        }
    }
    return columns;
}

KeyList KeyList::changed(std::span<const double> removed, std::span<const Key> added) const
{
    if (empty()) {
        return KeyList(m_kind, added);
    }
    std::vector<Chunk> chunks;
    std::vector<Key> merged;
    for (auto chunk = m_chunks->begin(); chunk != m_chunks->end(); ++chunk) {
        const double limit = chunk + 1 == m_chunks->end() ? HUGE_VAL : (chunk + 1)->frames->front() - frameTolerance;
        auto going = takeBefore(removed, limit, std::identity());
        auto coming = takeBefore(added, limit, &Key::frame);
        if (going.empty() && coming.empty()) {
            chunks.push_back(*chunk);
            continue;
        }
        if (auto columns = overwritten(*chunk, going, coming)) {
            chunks.push_back({0, chunk->frames, std::move(columns)});
            continue;
        }
        merged.clear();
        for (int offset = 0; offset < std::ssize(*chunk->frames); ++offset) {
            const double at = (*chunk->frames)[offset];
            while (!going.empty() && going.front() < at - frameTolerance) {
                going = going.subspan(1);
            }
            for (; !coming.empty() && coming.front().frame <= at + frameTolerance; coming = coming.subspan(1)) {
                merged.push_back(coming.front());
            }
            const bool replaced = !merged.empty() && merged.back().frame >= at - frameTolerance;
            if (!replaced && (going.empty() || going.front() > at + frameTolerance)) {
                merged.push_back(key(chunk->first + offset));
            }
        }
        merged.insert(merged.end(), coming.begin(), coming.end());
        append(chunks, merged);
        if (!merged.empty() && *chunks.back().frames == *chunk->frames) {
            chunks.back().frames = chunk->frames;
        }
    }
    KeyList result = *this;
    result.adopt(std::move(chunks));
    return result;
}

std::size_t KeyList::bytesNotIn(const KeyList& other) const
{
    std::size_t bytes = 0;
    for (const Chunk& chunk : *m_chunks) {
        if (std::ranges::find(*other.m_chunks, chunk.frames, &Chunk::frames) == other.m_chunks->end()) {
            bytes += std::span(*chunk.frames).size_bytes();
        }
        if (std::ranges::find(*other.m_chunks, chunk.columns, &Chunk::columns) == other.m_chunks->end()) {
            const auto& [numbers, handles, styles, runs] = *chunk.columns;
            bytes += std::span(numbers).size_bytes() + std::span(handles).size_bytes() + std::span(styles).size_bytes()
                + std::span(runs).size_bytes();
        }
    }
    return bytes;
}

int KeyList::nextDifference(const KeyList& other, int start) const
{
    while (start < m_size) {
        const Chunk& own = chunkOf(start);
        const Chunk& fellow = other.chunkOf(start);
        if (own.first == fellow.first && own.frames == fellow.frames && own.columns == fellow.columns) {
            start = own.first + static_cast<int>(own.frames->size());
        } else if (frame(start) == other.frame(start) && value(start) == other.value(start)
                   && shape(start) == other.shape(start)) {
            ++start;
        } else {
            break;
        }
    }
    return start;
}

bool KeyList::operator==(const KeyList& other) const
{
    return m_kind == other.m_kind && m_size == other.m_size && (isSharedWith(other) || nextDifference(other) == m_size);
}

} // namespace keyarc
