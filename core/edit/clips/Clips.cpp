#include "core/edit/clips/Clips.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/curve/Retiming.h"
#include "core/edit/clips/Seams.h"
#include "core/eval/Looping.h"

#include <QSet>

namespace keyarc {
namespace {

QString freeName(const Document& document, const QString& wanted)
{
    QSet<QString> names;
    for (const Shared<Clip>& clip : document.clips) {
        names.insert(clip->name);
    }
    return uniqueName(wanted, names);
}

/// A cycle stores a copy of each first key one period later. This moves the copy when the period changes, or it would
/// be left behind as a key of its own.
void moveSeam(Clip& clip, double oldPeriod)
{
    if (oldPeriod <= 0 || clip.period() <= 0 || clip.period() == oldPeriod) {
        return;
    }
    clip.channels.editEach([&](const ChannelId&, Channel& channel) {
        KeyList& keys = channel.curve.keys;
        const double opening = keys.frame(std::min(keys.countUpTo(clip.start - frameTolerance), keys.size() - 1));
        if (const auto closing = keys.indexAt(opening + oldPeriod);
            closing && !keys.indexAt(opening + clip.period()) && std::abs(opening + clip.period()) <= limits::frame) {
            Key key = keys.key(*closing);
            const double old = std::exchange(key.frame, opening + clip.period());
            keys = keys.changed({&old, 1}, {&key, 1});
        }
    });
}

void renameStrips(Clip& clip, const QHash<QString, QString>& names)
{
    for (StripTrack& track : clip.tracks) {
        std::ranges::for_each(track.strips, [&](Strip& strip) { strip.clip = names.value(strip.clip, strip.clip); });
    }
}

bool playsClip(const Clip& sequence, const QString& name)
{
    return std::ranges::any_of(sequence.tracks, [&](const StripTrack& track) {
        return std::ranges::count(track.strips, name, &Strip::clip) > 0;
    });
}

/// Two keys are kept on each side, since a key's tangent depends on its neighbours.
void dropKeysOutside(Channel& channel, const FrameRange& range)
{
    const KeyList& keys = channel.curve.keys;
    std::vector<double> frames = keys.frames();
    const int first = std::max(keys.countUpTo(range.start - channel.offset) - 2, 0);
    const int end = std::min(keys.countUpTo(range.end - channel.offset - frameTolerance) + 2, keys.size());
    frames.erase(frames.begin() + first, frames.begin() + end);
    if (channel.curve.before <= Extrapolation::Linear && channel.curve.after <= Extrapolation::Linear) {
        channel.curve.keys = keys.changed(frames, {});
    }
}

} // namespace

void appendClips(Document& document, std::vector<Clip> clips)
{
    QHash<QString, QString> names;
    const std::size_t first = document.clips.size();
    for (Clip& clip : clips) {
        const QString old = clip.name;
        names.insert(old, names.value(old, document.clips[appendClip(document, std::move(clip))]->name));
    }
    for (Shared<Clip>& clip : document.clips | std::views::drop(first)) {
        renameStrips(clip.edit(), names);
    }
}

int appendClip(Document& document, Clip clip)
{
    clip.name = freeName(document, clip.name);
    document.clips.emplace_back(std::move(clip));
    return static_cast<int>(document.clips.size()) - 1;
}

int addClip(Document& document, int like)
{
    // A loop that was cut from a capture may start anywhere.
    const double start = std::min(document.clips[like]->start, document.clips.front()->start);
    return appendClip(document,
                      {.start = start, .end = start + document.clips[like]->end - document.clips[like]->start});
}

int duplicateClip(Document& document, int clip)
{
    return appendClip(document, *document.clips[clip]);
}

void renameClip(Document& document, int clip, const QString& name)
{
    if (const QString wanted = name.trimmed(); !wanted.isEmpty() && wanted != document.clips[clip]->name) {
        const QString given = freeName(document, wanted);
        const QString old = std::exchange(document.clips[clip].edit().name, given);
        for (Shared<Clip>& other : document.clips) {
            playsClip(*other, old) ? renameStrips(other.edit(), {{old, given}}) : void();
        }
    }
}

void removeClips(Document& document, std::span<const int> clips)
{
    const std::set<int> going(clips.begin(), clips.end());
    if (going.size() == document.clips.size()) {
        throw Error("A scene must keep one clip");
    }
    std::vector<Shared<Clip>> kept;
    for (int index = 0; const Shared<Clip>& clip : document.clips) {
        if (going.contains(index++)) {
            continue;
        }
        for (const int other : going) {
            if (const QString& name = document.clips[other]->name; playsClip(*clip, name)) {
                throw Error(QString("“%1” has a strip of “%2”. Delete that strip first").arg(clip->name, name));
            }
        }
        kept.push_back(clip);
    }
    document.clips = std::move(kept);
}

void trimClip(Document& document, int clip, const FrameRange& range)
{
    const Shared<Clip> old = document.clips[clip];
    if (range.end < range.start) {
        throw Error("The clip cannot end before it starts");
    }
    if (old->cycle && range == FrameRange{old->start, old->end}) {
        return;
    }
    for (const Shared<Clip>& other : document.clips) {
        if (playsClip(*other, old->name)) {
            throw Error(
                QString(
                    "“%1” has a strip of “%2”, which this would change. Duplicate the clip first, or trim the strip")
                    .arg(other->name, old->name));
        }
    }
    Clip& edited = document.clips[clip].edit();
    edited.cycle.reset();
    edited.preview.reset();
    edited.start = range.start;
    edited.end = range.end;
    // A flight that the range cuts still needs the keys at both its ends.
    const auto isInRange = [&](const Flight& flight) {
        return flight.end + flight.easeOut > range.start && flight.start - flight.easeIn < range.end;
    };
    FrameRange keyed = range;
    for (const Flight& flight : old->flights | std::views::filter(isInRange)) {
        keyed = {std::min(keyed.start, flight.start - flight.easeIn - 1),
                 std::max(keyed.end, flight.end + flight.easeOut + 1)};
    }
    edited.channels.editEach([&](const ChannelId& id, Channel& channel) {
        channel.curve = playedCurve(*old, id, channel);
        channel.offset = 0;
        // Under a warp, keys play on other frames than their own.
        old->shownWarpOf(id.address) ? void() : dropKeysOutside(channel, keyed);
    });
    const auto isOutside = [&](const auto& entry) { return entry.first < range.start || entry.first > range.end; };
    std::erase_if(edited.markers, isOutside);
    if (old->period() > 0) {
        edited.flights.clear();
        for (const Flight& flight : old->flights) {
            const FrameRange own{flight.start, flight.end};
            const auto last = std::llround(old->roundsTo(own, range.end)) + 1;
            for (auto round = std::llround(old->roundsTo(own, range.start)) - 1; round <= last && old->plays(flight);
                 ++round) {
                edited.flights.push_back(flight);
                edited.flights.back().start += double(round) * old->period();
                edited.flights.back().end += double(round) * old->period();
            }
        }
    }
    std::erase_if(edited.flights,
                  [&](const Flight& flight) { return !old->isWarped({flight.node}) && !isInRange(flight); });
    std::erase_if(edited.plants, [&](const Plant& plant) {
        return !old->isWarped({plant.node})
            && (plant.end + plant.easeOut < range.start || plant.start - plant.easeIn > range.end);
    });
}

int splitClip(Document& document, int clip, double frame)
{
    const Shared<Clip> old = document.clips[clip];
    if (frame <= old->start || frame >= old->end) {
        throw Error("Choose a frame inside the clip’s range");
    }
    const int second = duplicateClip(document, clip);
    trimClip(document, clip, {old->start, frame});
    trimClip(document, second, {frame, old->end});
    return second;
}

void replaceNamedNodes(Clip& clip, const std::function<NodeId(NodeId)>& replacement)
{
    const auto replaceIn = [&](std::optional<BodyMask>& mask) {
        if (mask) {
            for (const auto& [id, weight] : std::exchange(mask->weights, {})) {
                mask->weights[replacement(id)] = weight;
            }
            mask->weights.erase(noNode);
        }
    };
    std::ranges::for_each(clip.layers, replaceIn, &Layer::mask);
    if (std::erase_if(clip.tracks,
                      [&](const StripTrack& track) {
                          return track.character != noNode && replacement(track.character) == noNode;
                      })
        > 0) {
        clip.strips = {};
    }
    for (StripTrack& track : clip.tracks) {
        track.character = replacement(track.character);
        track.path = replacement(track.path);
        replaceIn(track.mask);
    }
    std::ranges::for_each(clip.flights, [&](Flight& flight) { flight.node = replacement(flight.node); });
    std::erase_if(clip.flights, [](const Flight& flight) { return flight.node == noNode; });
    const std::set<NodeId> warped = std::exchange(clip.warped, {});
    std::ranges::transform(warped, std::inserter(clip.warped, clip.warped.end()), replacement);
    clip.warped.erase(noNode);
    if (clip.warped.empty() && !warped.empty()) {
        clip.channels.erase({timeWarpAddress}); // It would otherwise retime the whole clip.
    }
}

void setClipStart(Document& document, int clip, double frame)
{
    withSeamRespread(document, clip, [&](Clip& edited) {
        edited.start = std::clamp(frame, -limits::frame, limits::frame);
        edited.end = std::max(edited.end, edited.start);
    });
}

void setClipEnd(Document& document, int clip, double frame)
{
    withSeamRespread(document, clip, [&](Clip& edited) {
        const double period = edited.period();
        edited.end = std::clamp(frame, -limits::frame, limits::frame);
        edited.start = std::min(edited.start, edited.end);
        moveSeam(edited, period);
    });
}

} // namespace keyarc
