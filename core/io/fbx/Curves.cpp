#include "core/io/fbx/Curves.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/fbx/Conventions.h"

#include <bit>

namespace keyarc::fbx {
namespace {

constexpr double third = 1.0 / 3;
/// Frames. A key that jumps at the start of its segment gets a second key this much later.
constexpr double instant = 0.001;

/// A key as FBX has it: it holds its own outgoing handle and the next key's incoming one.
struct FileKey {
    double frame = 0;
    double value = 0;
    int flags = keyFlag::linear;
    /// The slopes out and into the next key, per second. An automatic key has biases instead, and a TCB key its three.
    std::array<double, 3> data{};
    std::array<double, 2> weights{third, third};

    [[nodiscard]] bool has(int flag) const { return (flags & flag) != 0; }
    [[nodiscard]] bool isCubic() const { return has(keyFlag::cubic) && !has(keyFlag::constant); }
    [[nodiscard]] bool isTcb() const { return isCubic() && has(keyFlag::tcb); }
    [[nodiscard]] bool isAutomatic() const { return isCubic() && !has(keyFlag::tcb | keyFlag::user); }
};

/// The segment on one side of a key, and the key's handle on it.
struct Flank {
    double frames = 0; ///< Zero where there is no neighbour.
    double rise = 0;
    double weight = third;
    bool curved = false;
    double slope = 0; ///< The handle's, per frame.

    [[nodiscard]] double chord() const { return frames > 0 ? rise / frames : 0; }
};

/// FBX's automatic slope, per frame. `bias`, a percentage, leans it toward the later chord.
double automaticSlope(const FileKey& key, const Flank& before, const Flank& after, double bias, double fps)
{
    const bool inner = before.frames > 0 && after.frames > 0;
    const double span = before.frames + after.frames;
    const bool level = (before.frames > 0 && before.rise == 0) || (after.frames > 0 && after.rise == 0);
    if (span == 0 || (key.has(keyFlag::clamped) && level) || (key.has(keyFlag::progressive) && !inner)) {
        return 0;
    }
    double slope = (before.rise + after.rise) / span;
    if (!key.has(keyFlag::timeIndependent)) {
        double lean = bias;
        if (inner) {
            slope = (slope + std::lerp(before.chord(), after.chord(), before.frames / span)) / 2;
            const double gap = (bias > 0 ? after : before).chord() - slope;
            slope += gap * std::abs(bias) / 100;
            lean = std::abs(gap) * fps > 1e-5 ? gap : bias;
        }
        // Past 500%, the bias also steepens the slope by an amount of its own.
        slope += std::copysign(40 * std::pow(std::max(std::abs(bias) / 100 - 5, 0.0), 2), lean) / fps;
    }
    if (key.has(keyFlag::progressive)) {
        const double sign = slope < 0 ? -1 : 1;
        for (const Flank* flank : {&before, &after}) {
            const double steepest = flank->weight > 0 ? sign * flank->chord() / flank->weight : 0;
            slope = sign * std::clamp(steepest, 0.0, sign * slope);
        }
    }
    return slope;
}

void findSlopes(const FileKey& key, const FileKey* previous, Flank& before, Flank& after, double fps)
{
    const double stored = previous && previous->isCubic() && !previous->isTcb() ? previous->data[1] : 0;
    if (key.isTcb()) {
        const auto [tension, continuity, bias] = key.data;
        const double share = (1 - tension) * (before.frames > 0 && after.frames > 0 ? 0.5 : 1);
        const Vec2 chords(share * (1 + bias) * before.chord(), share * (1 - bias) * after.chord());
        before.slope = chords.dot(Vec2(1 - continuity, 1 + continuity));
        after.slope = chords.dot(Vec2(1 + continuity, 1 - continuity));
    } else if (key.isAutomatic()) {
        before.slope = automaticSlope(key, before, after, -stored, fps);
        after.slope = automaticSlope(key, before, after, key.data[0], fps);
    } else {
        after.slope = key.isCubic() ? key.data[0] / fps : 0;
        before.slope = previous && previous->isTcb() ? after.slope : stored / fps;
    }
}

/// The tangent is Auto or TCB where that plays as the file does, and otherwise Free.
KeyShape shapeBetween(const FileKey& key, Flank before, Flank after, bool wraps)
{
    KeyShape shape{key.has(keyFlag::constant) ? Interpolation::Step
                       : key.isCubic()        ? Interpolation::Spline
                                              : Interpolation::Linear};
    const bool inner = before.frames > 0 && after.frames > 0;
    const auto isEven = [](const Flank& flank) { return !flank.curved || std::abs(flank.weight - third) < 1e-4; };
    const bool even = isEven(before) && isEven(after);
    const auto hasSlope = [](const Flank& flank, double slope) {
        return !flank.curved
            || std::abs(flank.slope - slope) <= 1e-5 * std::max(std::abs(flank.chord()), std::abs(slope));
    };
    if (key.isTcb() && even && (inner || !wraps) && Vec3(key.data.data()).lpNorm<Eigen::Infinity>() <= 1) {
        return {.tangent = Tangent::Tcb, .tcb = key.data, .uniform = true};
    }
    const double own = inner ? autoSlopeBetween({before.frames, before.rise}, {after.frames, after.rise}) : 0;
    if ((!before.curved && !after.curved)
        || (!key.has(keyFlag::user) && even && (inner || !wraps) && hasSlope(before, own) && hasSlope(after, own))) {
        return shape;
    }
    before.slope = before.curved ? before.slope : after.slope;
    after.slope = after.curved ? after.slope : before.slope;
    const auto handleOn = [&](const Flank& flank, double direction) {
        const double frames = flank.frames > 0 ? flank.frames : before.frames + after.frames;
        return Handle{1, scalarValue(flank.slope)}.scaled(direction * frames * (isEven(flank) ? third : flank.weight));
    };
    shape.tangent = Tangent::Free;
    shape.broken = !hasSlope(before, after.slope);
    shape.weighted = !even;
    shape.in = handleOn(before, -1);
    shape.out = handleOn(after, 1);
    return shape;
}

/// Separates keys that share a frame, and drops any that is earlier than the one before it.
void makeAscending(std::vector<FileKey>& keys)
{
    std::size_t kept = 0;
    for (FileKey& key : keys) {
        const double gap = kept == 0 ? 1 : key.frame - keys[kept - 1].frame;
        key.frame += std::abs(gap) <= frameTolerance ? instant : 0;
        if (gap >= -frameTolerance) {
            keys[kept++] = key;
        }
    }
    keys.resize(kept);
}

void requireUsable(double number)
{
    if (!(std::abs(number) <= limits::number)) {
        failAsDamaged(QString("a key holds the number %1").arg(number));
    }
}

KeyList keysFrom(std::vector<FileKey> source, bool wraps, double fps)
{
    makeAscending(source);
    std::vector<Key> keys;
    keys.reserve(source.size());
    for (std::size_t index = 0; index < source.size(); ++index) {
        const FileKey& key = source[index];
        const FileKey* previous = index > 0 ? &source[index - 1] : nullptr;
        const FileKey* next = index + 1 < source.size() ? &source[index + 1] : nullptr;
        const auto flankOf = [](const FileKey* from, const FileKey* to, int end) {
            return from && to
                ? Flank{to->frame - from->frame, to->value - from->value, from->weights[end], from->isCubic()}
                : Flank();
        };
        Flank before = flankOf(previous, &key, 1);
        Flank after = flankOf(&key, next, 0);
        findSlopes(key, previous, before, after, fps);
        std::ranges::for_each(std::array{key.value, before.slope, after.slope, before.weight, after.weight},
                              requireUsable);
        keys.push_back({key.frame, scalarValue(key.value), shapeBetween(key, before, after, wraps)});
        if (key.has(keyFlag::constant) && key.has(keyFlag::takesNext) && after.frames > 2 * instant
            && after.rise != 0) {
            keys.push_back({key.frame + instant, scalarValue(next->value), {Interpolation::Step}});
        }
    }
    return KeyList(CurveKind::Scalar, keys);
}

/// Before version 7000, a curve is one list of numbers and letters, in which each letter says what follows it.
class LegacyKeys {
public:
    explicit LegacyKeys(const Record& channel)
        : m_numbers(channel["Key"].numbers<double>(std::int64_t{10} * limits::keysPerChannel))
    {
    }

    [[nodiscard]] bool atEnd() const { return m_at == m_numbers.size(); }

    /// Its frame is in ticks.
    FileKey next()
    {
        FileKey key{number(), number()};
        if (const char mode = letter("ULC"); mode == 'U') {
            readCubic(key);
        } else if (mode == 'C') {
            key.flags = keyFlag::constant | (hasLetter("sn") && letter("sn") == 'n' ? keyFlag::takesNext : 0);
        }
        return key;
    }

private:
    void readCubic(FileKey& key)
    {
        const char mode = letter("sbtpqda");
        const int count = mode == 't' ? 3 : mode == 'd' ? 1 : mode == 'a' ? 0 : 2;
        std::generate_n(key.data.begin(), count, [&] { return number(); });
        key.flags = keyFlag::cubic
            | (mode == 's' || mode == 'b' ? keyFlag::user
                   : mode == 't'          ? keyFlag::tcb
                                          : keyFlag::progressive | keyFlag::timeIndependent);
        if (key.isAutomatic()) {
            key.data = {};
        }
        // Only the first set of weights is the handles' lengths; a second is their velocities.
        for (bool first = true; hasLetter("nalrcd"); first = false) {
            const char weighted = letter("nalrcd");
            const double out = weighted == 'a' || weighted == 'r' ? number() : third;
            const double in = weighted == 'a' || weighted == 'l' ? number() : third;
            key.weights = first ? std::array{out, in} : key.weights;
        }
    }

    double number()
    {
        atEnd() ? failAsDamaged("a curve ends within a key") : void();
        return m_numbers[m_at++];
    }

    [[nodiscard]] bool hasLetter(Text letters) const
    {
        return !atEnd() && std::ranges::any_of(letters, [&](char one) { return m_numbers[m_at] == one; });
    }

    char letter(Text letters)
    {
        hasLetter(letters) ? void() : failAsDamaged("a key is of an unknown kind");
        return char(number());
    }

    std::vector<double> m_numbers;
    std::size_t m_at = 0;
};

/// The mode, and how many times it repeats, or infinity.
std::pair<Extrapolation, double> extrapolationOf(const Record& record)
{
    const std::size_t mode = extrapolationLetters.find(char(record["Type"].value().integer));
    const double repeats = record["Repetition"].exists() ? record["Repetition"].value().number : -1;
    const bool repeating = mode != Text::npos && Extrapolation(mode) >= Extrapolation::Cycle;
    if (mode == Text::npos || (repeating && repeats == 0)) {
        return {Extrapolation::Constant, HUGE_VAL};
    }
    return {Extrapolation(mode), repeating && repeats > 0 ? repeats : HUGE_VAL};
}

} // namespace

CurveReader::CurveReader(const File& file, std::int64_t start)
    : m_file(file)
    , m_start(double(start))
{
}

double CurveReader::frameOf(double tick) const
{
    const double frame = (tick - m_start) / m_file.ticksPerSecond * m_file.fps;
    if (!(std::abs(frame) <= limits::frame)) {
        throw Error(QString("it has a key or a take at frame %1, past the limit of ±%2").arg(frame).arg(limits::frame));
    }
    return std::abs(frame - std::round(frame)) < instant / 2 ? std::round(frame) + 0.0 : frame;
}

KeyedCurve CurveReader::read(const Record& record)
{
    const auto [before, repeatsBefore] = extrapolationOf(record["Pre-Extrapolation"]);
    const auto [after, repeatsAfter] = extrapolationOf(record["Post-Extrapolation"]);
    KeyedCurve keyed{{KeyList(), before, after}};
    const bool wraps = keyed.curve.wraps();
    const KeyList& keys = keyed.curve.keys =
        m_file.version < 7000 ? readLegacy(record, wraps) : readModern(record, wraps);
    if (keys.size() > 1) {
        // Just short of the end of the last cycle, where it would start again.
        const double span = keys.lastFrame() - keys.firstFrame();
        keyed.first = keys.firstFrame() - repeatsBefore * span + frameTolerance / 10;
        keyed.last = keys.lastFrame() + repeatsAfter * span - frameTolerance / 10;
    }
    return keyed;
}

const CurveReader::Clock& CurveReader::clockOf(const Record& times)
{
    const auto [found, added] = m_clocks.try_emplace(times.data);
    if (Clock& clock = found->second; added) {
        clock.frames = times.numbers<double>(limits::keysPerChannel);
        std::ranges::for_each(clock.frames, [&](double& time) { time = frameOf(time); });
        const auto tooClose = [](double a, double b) { return b - a <= frameTolerance; };
        if (!clock.frames.empty() && std::ranges::adjacent_find(clock.frames, tooClose) == clock.frames.end()) {
            clock.shared = KeyList::shareTimes(clock.frames);
        }
    }
    return found->second;
}

KeyList CurveReader::readModern(const Record& record, bool wraps)
{
    const Clock& clock = clockOf(record["KeyTime"]);
    const auto values = record["KeyValueFloat"].numbers<double>(limits::keysPerChannel);
    const auto flags = record["KeyAttrFlags"].numbers<int>(limits::keysPerChannel);
    if (values.size() != clock.frames.size()) {
        failAsDamaged(QString("a curve has %1 times but %2 values").arg(clock.frames.size()).arg(values.size()));
    }
    if (clock.shared
        && std::ranges::none_of(flags, [](int bits) { return bits & (keyFlag::constant | keyFlag::cubic); })) {
        std::ranges::for_each(values, requireUsable);
        return {CurveKind::Scalar, *clock.shared, values, std::array{KeyShape{Interpolation::Linear}}};
    }
    // Each set of attributes serves a run of keys.
    const auto runs = record["KeyAttrRefCount"].numbers<int>(limits::keysPerChannel);
    const auto data = record["KeyAttrDataFloat"].numbers<double>(std::int64_t{4} * limits::keysPerChannel);
    if (runs.size() != flags.size() || data.size() != 4 * flags.size()) {
        failAsDamaged("a curve's lists of tangents differ in length");
    }
    const bool printsBits = record.encoding == Encoding::Plain && m_file.version >= 7200;
    const auto floatAt = [&](std::size_t at) {
        return printsBits ? std::bit_cast<float>(std::uint32_t(saturated<std::int64_t>(data[at]))) : float(data[at]);
    };
    std::vector<FileKey> keys(values.size());
    for (std::size_t run = 0, index = 0; run < runs.size(); ++run) {
        FileKey key{0, 0, flags[run], {floatAt(4 * run), floatAt(4 * run + 1), floatAt(4 * run + 2)}};
        const auto packed = std::bit_cast<std::uint32_t>(floatAt(4 * run + 2));
        key.weights = {key.has(keyFlag::weightedOut) && !key.isTcb() ? (packed & 0xFFFF) / weightSteps : third,
                       key.has(keyFlag::weightedNextIn) && !key.isTcb() ? (packed >> 16) / weightSteps : third};
        for (int repeat = 0; repeat < runs[run] && index < keys.size(); ++repeat) {
            keys[index++] = key;
        }
    }
    for (std::size_t index = 0; index < keys.size(); ++index) {
        keys[index].frame = clock.frames[index];
        keys[index].value = values[index];
    }
    return keysFrom(std::move(keys), wraps, m_file.fps);
}

KeyList CurveReader::readLegacy(const Record& record, bool wraps) const
{
    std::vector<FileKey> keys;
    for (LegacyKeys list(record); !list.atEnd();) {
        FileKey& key = keys.emplace_back(list.next());
        key.frame = frameOf(key.frame);
    }
    return keysFrom(std::move(keys), wraps, m_file.fps);
}

} // namespace keyarc::fbx
