#include "core/edit/clips/Strips.h"

#include "core/base/Error.h"
#include "core/edit/clips/Clips.h"
#include "core/edit/clips/Layers.h"
#include "core/edit/clips/Tracks.h"
#include "core/eval/constraints/Constraint.h"
#include "core/sequence/Sequence.h"
#include "core/sequence/StepMatch.h"
#include "core/sequence/TrackTiming.h"

namespace keyarc {
namespace {

using StripList = std::vector<Strip>;

StripList& stripsOn(Document& document, int clip, int track)
{
    return document.clips[clip].edit().tracks.at(track).strips;
}

const Clip& sourceOf(const Document& document, const Strip& strip)
{
    return *document.clips[document.indexOfClip(strip.clip)];
}

/// False while it has the length that a new clip is given, which is another clip's or the usual one.
bool hasOwnLength(const Document& document, int index, const Clip& clip)
{
    const auto isAsLong = [&](const Clip& other) {
        return std::abs(other.end - other.start - (clip.end - clip.start)) < frameTolerance;
    };
    return !isAsLong(Clip()) && std::ranges::none_of(document.clips, [&](const Shared<Clip>& other) {
        return &other != &document.clips[index] && isAsLong(*other);
    });
}

/// Links the strips after an edit, and keeps the range fitted to them. `old` is the clip as it was.
void settleStrips(Document& document, int clip, const Clip& old)
{
    linkStrips(document);
    const auto was = stripRange(old);
    if (const auto now = stripRange(*document.clips[clip]); now) {
        Clip& edited = document.clips[clip].edit();
        const bool fresh = !old.hasMotion() && !hasOwnLength(document, clip, old);
        edited.start = fresh || (was && old.start == std::floor(was->start)) ? std::floor(now->start) : old.start;
        edited.end =
            std::max(fresh || (was && old.end == std::ceil(was->end)) ? std::ceil(now->end) : old.end, edited.start);
    }
}

/// One past the last of the strips from `first` on that each touch or overlap the one before.
int endOfRun(const StripList& strips, int first)
{
    int end = first + 1;
    while (end < std::ssize(strips) && strips[end].start <= strips[end - 1].end() + frameTolerance) {
        ++end;
    }
    return end;
}

void shiftStrips(StripList& strips, int first, int end, double frames)
{
    std::for_each(strips.begin() + first, strips.begin() + end, [&](Strip& strip) { strip.start += frames; });
}

/// Gives the strip a new value, and moves those that are joined after it as its end moves.
void replaceStrip(StripList& strips, int index, const Strip& strip)
{
    shiftStrips(strips, index + 1, endOfRun(strips, index), strip.end() - strips[index].end());
    strips[index] = strip;
}

int insertStrip(StripList& strips, const Strip& strip)
{
    const auto at = strips.insert(std::ranges::upper_bound(strips, strip.start, {}, &Strip::start), strip);
    return static_cast<int>(at - strips.begin());
}

/// For measuring strips that may not be in order yet.
Repertoire repertoireFor(const Document& document, int clip, int track)
{
    Document heard = document;
    heard.clips[clip].edit().tracks[track].muted = false;
    return {std::make_shared<PlayedClips>(heard, clip), *heard.clips[clip], heard.clips[clip]->tracks[track].character};
}

/// See StripSource::period().
double periodOf(const Document& document, int clip, const StripId& id)
{
    const Clip& own = *document.clips[clip];
    return own.tracks[id.track].muted ? repertoireFor(document, clip, id.track).sourceOf(own.strip(id)).period()
                                      : repertoireOf(own, id.track)->sourceOf(own.strip(id)).period();
}

void joinInStep(Document& document, int clip, const StripId& id, double blend, const Repertoire& repertoire)
{
    StripList& strips = stripsOn(document, clip, id.track);
    Strip first = strips[id.strip - 1];
    Strip second = strips[id.strip];
    // What the first strip shares with the one before it is not for this join to take.
    const double free = id.strip > 1 ? strips[id.strip - 2].end() : first.start;
    matchStep(repertoire, first, second, blend, free);
    replaceStrip(strips, id.strip, second);
    strips[id.strip - 1] = first;
}

Strip wholeStrip(const Clip& source, double start, double fps)
{
    const double fade = std::round(fps / 4);
    return {.clip = source.name,
            .start = start,
            .from = source.start,
            .to = source.end > source.start ? source.end : source.start + std::ceil(fps),
            .fadeIn = fade,
            .fadeOut = fade};
}

/// Where strips play a constraint's result, the sequence must not move the node by one of its own as well.
void dropRepeatedConstraints(Document& document, int clip)
{
    const Shared<Clip> old = document.clips[clip];
    std::set<int> sources;
    for (const StripTrack& track : old->tracks) {
        std::ranges::for_each(track.strips,
                              [&](const Strip& strip) { sources.insert(document.indexOfClip(strip.clip)); });
    }
    for (const Shared<Node>& node : document.nodes) {
        const auto isSolved = [&](int source) {
            return isPlacedDifferently(document, *document.clips[source], *old, node->id);
        };
        for (const ConstraintType& type : constraintTypes()) {
            if (type.replacesParent && type.isOn(document, *old, node->id) && std::ranges::any_of(sources, isSolved)) {
                std::ranges::for_each(type.switches, [&](Property property) {
                    document.clips[clip].edit().fixed[{node->id, property}] = scalarValue(0);
                });
            }
        }
    }
}

/// Keys cannot correct strips from the base, and IK would pull the limbs off the FK pose that strips give.
void prepareForStrips(Document& document, int clip)
{
    if (document.clips[clip]->layers.empty()) {
        renameLayer(document, clip, addLayer(document, clip), "Corrections");
    }
    dropRepeatedConstraints(document, clip);
    const Shared<Clip> linked = document.clips[clip];
    for (const Limb& limb : limbsOf(document, *linked)) {
        if (const Address blend{limb.tip, Property::IkBlend};
            !linked->animates(blend) && linked->stripsPlay({limb.target})) {
            document.clips[clip].edit().fixed.try_emplace(blend, scalarValue(0));
        }
    }
}

} // namespace

std::optional<FrameRange> stripRange(const Clip& clip)
{
    std::optional<FrameRange> range;
    for (const StripTrack& track : clip.tracks) {
        if (!track.strips.empty()) {
            const FrameRange all = range.value_or(FrameRange{HUGE_VAL, -HUGE_VAL});
            range = {std::min(all.start, track.strips.front().start),
                     std::max(all.end, track.strips.back().end() - frameTolerance)};
        }
    }
    return range;
}

void removeTrack(Document& document, int clip, int track)
{
    const Shared<Clip> old = document.clips[clip];
    Clip& edited = document.clips[clip].edit();
    edited.tracks.erase(edited.tracks.begin() + track);
    edited.strips = {};
    settleStrips(document, clip, *old);
}

StripId addStrip(Document& document, int clip, int track, int source, std::optional<double> start)
{
    const Shared<Clip> old = document.clips[clip];
    const StripList& before = old->tracks.at(track).strips;
    const Strip strip = wholeStrip(*document.clips[source],
                                   start.value_or(before.empty() ? old->start : before.back().end()), document.fps);
    const StripId id{track, insertStrip(stripsOn(document, clip, track), strip)};
    linkStrips(document);
    if (!start && id.strip > 0) {
        joinInStep(document, clip, id, std::round(joinSeconds * document.fps), repertoireFor(document, clip, track));
    }
    prepareForStrips(document, clip);
    settleStrips(document, clip, *old);
    return id;
}

int addSequence(Document& document, std::span<const int> sources)
{
    const Shared<Clip> first = document.clips[sources.front()];
    const int clip = appendClip(document, {.name = "Sequence", .start = first->start, .end = first->end});
    const Shared<Clip> old = document.clips[clip];
    // The first character's track also plays all that belongs to no other, such as its props and the camera.
    std::vector<NodeId> characters = charactersIn(document, sources);
    characters.resize(std::max<std::size_t>(characters.size(), 1));
    characters.front() = noNode;
    std::ranges::for_each(characters, [&](NodeId character) { addTrack(document, clip, character); });
    for (double start = old->start; const int source : sources) {
        start =
            stripsOn(document, clip, 0).emplace_back(wholeStrip(*document.clips[source], start, document.fps)).end();
    }
    linkStrips(document);
    const auto repertoire = repertoireOf(*document.clips[clip], 0);
    for (int strip = 1; strip < std::ssize(sources); ++strip) {
        joinInStep(document, clip, {0, strip}, std::round(joinSeconds * document.fps), *repertoire);
    }
    // Characters that share their clips must keep time with each other.
    const StripList joined = stripsOn(document, clip, 0);
    std::ranges::for_each(document.clips[clip].edit().tracks, [&](StripTrack& track) { track.strips = joined; });
    linkStrips(document);
    prepareForStrips(document, clip);
    settleStrips(document, clip, *old);
    return clip;
}

void removeStrip(Document& document, int clip, const StripId& id, bool alone)
{
    const Shared<Clip> old = document.clips[clip];
    StripList& strips = stripsOn(document, clip, id.track);
    const int end = endOfRun(strips, id.strip);
    const bool closes = !alone && id.strip + 1 < end;
    if (closes) {
        shiftStrips(strips, id.strip + 1, end, strips[id.strip].start - strips[id.strip + 1].start);
    }
    strips.erase(strips.begin() + id.strip);
    if (closes && id.strip > 0 && strips[id.strip].start < strips[id.strip - 1].end()) {
        joinInStep(document, clip, id, strips[id.strip - 1].end() - strips[id.strip].start,
                   repertoireFor(document, clip, id.track));
    }
    settleStrips(document, clip, *old);
}

StripId moveStrip(Document& document, int clip, const StripId& id, const StripMove& move)
{
    const Shared<Clip> old = document.clips[clip];
    StripList& own = stripsOn(document, clip, id.track);
    const int end = move.alone || move.track != id.track ? id.strip + 1 : endOfRun(own, id.strip);
    StripList moving(own.begin() + id.strip, own.begin() + end);
    own.erase(own.begin() + id.strip, own.begin() + end);
    shiftStrips(moving, 0, end - id.strip, move.start - moving.front().start);

    StripList& strips = stripsOn(document, clip, move.track);
    const auto next = std::ranges::upper_bound(strips, move.start, {}, &Strip::start);
    if (move.snaps && moving.front().join.inStep && next != strips.begin() && move.track == id.track
        && !old->tracks[id.track].muted) {
        shiftStrips(moving, 0, end - id.strip,
                    nearestStartInStep(*repertoireOf(*old, id.track), next[-1], moving.front()) - move.start);
    }
    const StripId moved{move.track, insertStrip(strips, moving.front())};
    std::ranges::for_each(moving | std::views::drop(1), [&](const Strip& strip) { insertStrip(strips, strip); });
    settleStrips(document, clip, *old);
    return moved;
}

void trimStrip(Document& document, int clip, const StripId& id, const FrameRange& range, bool ripples)
{
    const Shared<Clip> old = document.clips[clip];
    const double period = periodOf(document, clip, id);
    Strip strip = writtenOut(old->strip(id), period);
    const Clip& source = sourceOf(document, strip);
    // A clip of one pose can be held for any time.
    const bool endless = period > 0 || source.end <= source.start;
    const auto within = [&](double frame) {
        return endless ? frame : std::clamp(frame, std::min(source.start, strip.from), std::max(source.end, strip.to));
    };
    const Strip whole = strip;
    const double opening = within(sourceFrame(whole, range.start));
    strip.start += (opening - sourceFrame(whole, whole.start)) / strip.speed * (strip.reversed ? -1 : 1);
    (strip.reversed ? strip.to : strip.from) = opening;
    if (strip.repeats == 1) {
        (strip.reversed ? strip.from : strip.to) = within(sourceFrame(whole, range.end));
    } else {
        strip.repeats = (range.end - strip.start) / strip.lap();
    }
    StripList& strips = stripsOn(document, clip, id.track);
    ripples ? replaceStrip(strips, id.strip, strip) : void(strips[id.strip] = strip);
    settleStrips(document, clip, *old);
}

StripId splitStrip(Document& document, int clip, const StripId& id, double frame)
{
    const Shared<Clip> old = document.clips[clip];
    const double period = periodOf(document, clip, id);
    const Strip whole = writtenOut(old->strip(id), period);
    const StripList& neighbours = old->tracks[id.track].strips;
    if (frame <= whole.start || frame >= whole.end() - frameTolerance) {
        throw Error("The strip is not on that frame. Move the playhead onto it");
    }
    if ((id.strip > 0 && frame <= neighbours[id.strip - 1].end())
        || (id.strip + 1 < std::ssize(neighbours) && frame >= neighbours[id.strip + 1].start)) {
        throw Error("A strip cannot be split where it blends with another. Move the playhead clear of the join");
    }
    // A cut inside a repeat leaves the rest of that repeat, and then any whole ones.
    const double laps = (frame - whole.start) / whole.lap();
    const double done = std::floor(laps + 1e-9);
    StripList parts{whole};
    parts[0].repeats = laps;
    Strip rest{whole.clip,  frame,          whole.from,     whole.to,     1,
               whole.speed, whole.reversed, whole.mirrored, whole.fadeIn, whole.fadeOut};
    if (laps - done > 1e-9) {
        Strip& remainder = parts.emplace_back(rest);
        (whole.reversed ? remainder.to : remainder.from) = sourceFrame(whole, frame - done * whole.lap());
        remainder.repeats = std::min(1.0, (whole.end() - frame) / remainder.lap());
        rest.start = remainder.end();
    }
    if (rest.repeats = (whole.end() - rest.start) / whole.lap(); rest.repeats > 1e-9) {
        parts.push_back(rest);
    }
    std::ranges::for_each(parts, [&](Strip& part) { part = writtenOut(part, period); });
    StripList& strips = stripsOn(document, clip, id.track);
    strips.insert(strips.erase(strips.begin() + id.strip), parts.begin(), parts.end());
    settleStrips(document, clip, *old);
    return {id.track, id.strip + 1};
}

void changeStrip(Document& document, int clip, const StripId& id, const std::function<void(Strip&)>& change)
{
    const Shared<Clip> old = document.clips[clip];
    Strip strip = old->strip(id);
    change(strip);
    replaceStrip(stripsOn(document, clip, id.track), id.strip, strip);
    linkStrips(document);
    for (const StripId join : {id, StripId{id.track, id.strip + 1}}) {
        constexpr double noticed = 0.03; // Legs.
        const Shared<Clip> now = document.clips[clip];
        if (const auto mismatch = joinMismatch(*now, join);
            mismatch && now->strip(join).join.inStep && *mismatch > joinMismatch(*old, join).value_or(0) + noticed) {
            joinInStep(document, clip, join, now->strip({join.track, join.strip - 1}).end() - now->strip(join).start,
                       *repertoireOf(*now, id.track));
        }
    }
    settleStrips(document, clip, *old);
}

double repeatLength(const Document& document, int clip, const StripId& id)
{
    const Strip& strip = document.clips[clip]->strip(id);
    const double period = periodOf(document, clip, id);
    return period > 0 ? period * std::max(std::round((strip.to - strip.from) / period), 1.0) : strip.to - strip.from;
}

void repeatStrip(Document& document, int clip, const StripId& id, double repeats)
{
    changeStrip(document, clip, id, [repeats, length = repeatLength(document, clip, id)](Strip& strip) {
        strip.reversed ? strip.from = strip.to - length : strip.to = strip.from + length;
        strip.repeats = repeats;
    });
}

void rejoinStrip(Document& document, int clip, const StripId& id, double blend)
{
    const Shared<Clip> old = document.clips[clip];
    joinInStep(document, clip, id, blend, repertoireFor(document, clip, id.track));
    settleStrips(document, clip, *old);
}

std::optional<double> joinMismatch(const Clip& clip, const StripId& id)
{
    if (!clip.hasStrip(id) || id.strip == 0 || clip.tracks[id.track].muted) {
        return {};
    }
    const Strip& first = clip.strip({id.track, id.strip - 1});
    const Strip& second = clip.strip(id);
    return second.start < first.end() - frameTolerance
        ? std::optional(mismatchOf(*repertoireOf(clip, id.track), first, second))
        : std::nullopt;
}

} // namespace keyarc
