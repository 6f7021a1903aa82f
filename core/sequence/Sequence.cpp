#include "core/sequence/Sequence.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/eval/physics/SpringHistory.h"
#include "core/sequence/TrackPlayer.h"

#include <deque>

namespace keyarc {
namespace {

bool isHeard(const StripTrack& track)
{
    return !track.muted && !track.strips.empty();
}

using Repertoires = std::map<NodeId, std::shared_ptr<const Repertoire>>;

class SequencePlayer : public StripMotion {
public:
    SequencePlayer(std::vector<StripTrack> tracks, Repertoires repertoires)
        : tracks(std::move(tracks))
        , repertoires(std::move(repertoires))
    {
    }

    const std::vector<StripTrack> tracks;
    const Repertoires repertoires; ///< By character.

    [[nodiscard]] const std::vector<Address>& addresses() const override
    {
        std::call_once(m_listed, [this] {
            std::set<Address> all;
            for (const auto& [character, repertoire] : repertoires) {
                for (const Address& address : repertoire->cast().addresses()) {
                    all.insert(address);
                    m_characters[address.owner].insert(character);
                }
            }
            m_addresses.assign(all.begin(), all.end());
        });
        return m_addresses;
    }

    [[nodiscard]] std::shared_ptr<const std::vector<Value>> sample(double time, double frame) const override
    {
        // An edit asks for each address in turn on one frame, and each set of springs for the same few steps.
        {
            const std::scoped_lock lock(m_mutex);
            if (const auto known = std::ranges::find(m_recent, std::pair(time, frame), &Sample::times);
                known != m_recent.end()) {
                return known->values;
            }
        }
        auto values = std::make_shared<std::vector<Value>>(addresses().size());
        for (const Performer& performer : performers()) {
            std::optional<LocalPose> pose;
            std::ranges::for_each(performer.tracks, [&](const auto& track) { track->play(pose, time, frame); });
            if (pose) {
                pose->matchControls();
                pose->write(performer.places, *values);
            }
        }
        const std::scoped_lock lock(m_mutex);
        m_recent.push_front({{time, frame}, values});
        m_recent.resize(std::min(m_recent.size(), keptSamples));
        return values;
    }

    [[nodiscard]] std::vector<double> breaks() const override
    {
        std::vector<double> frames;
        for (const Performer& performer : performers()) {
            for (const auto& track : performer.tracks) {
                std::ranges::copy(track->breaks(), std::back_inserter(frames));
            }
        }
        return frames;
    }

    [[nodiscard]] std::shared_ptr<const StripMotion> partFor(const std::set<int>& owners) const override
    {
        if (repertoires.size() < 2 || addresses().empty()) {
            return shared_from_this();
        }
        Repertoires own;
        for (const int owner : owners) {
            if (const auto found = m_characters.find(owner); found != m_characters.end()) {
                std::ranges::for_each(found->second, [&](NodeId id) { own.insert(*repertoires.find(id)); });
            }
        }
        if (own.size() == repertoires.size()) {
            return shared_from_this();
        }
        const std::scoped_lock lock(m_mutex);
        auto& part = m_parts[own];
        return part = part ? part : std::make_shared<SequencePlayer>(tracks, own);
    }

private:
    static constexpr std::size_t keptSamples = SpringHistory::fewestSteps + 4;

    struct Sample {
        std::pair<double, double> times;
        std::shared_ptr<const std::vector<Value>> values;
    };

    struct Performer {
        std::vector<std::unique_ptr<TrackPlayer>> tracks;
        std::vector<std::size_t> places; ///< For LocalPose::write().
    };

    [[nodiscard]] const std::vector<Performer>& performers() const
    {
        const std::scoped_lock lock(m_mutex);
        if (m_performers.empty()) {
            std::vector<Performer> made;
            for (const auto& [character, repertoire] : repertoires) {
                Performer& performer = made.emplace_back();
                for (bool lowest = true; const StripTrack& track : tracks) {
                    if (track.character == character && isHeard(track)) {
                        performer.tracks.push_back(
                            std::make_unique<TrackPlayer>(track, *repertoire, std::exchange(lowest, false)));
                    }
                }
                for (const Address& address : repertoire->cast().addresses()) {
                    performer.places.push_back(std::ranges::lower_bound(addresses(), address) - addresses().begin());
                }
            }
            m_performers = std::move(made);
        }
        return m_performers;
    }

    mutable std::once_flag m_listed;
    mutable std::vector<Address> m_addresses;
    mutable std::map<int, std::set<NodeId>> m_characters; ///< By the owners of the addresses.
    mutable std::mutex m_mutex;
    mutable std::map<Repertoires, std::shared_ptr<const StripMotion>> m_parts;
    mutable std::vector<Performer> m_performers;
    mutable std::deque<Sample> m_recent; ///< The latest first.
};

void requireSoundTrack(const Document& document, const Clip& clip, const StripTrack& track)
{
    const auto require = [&](bool holds, const QString& fault) {
        if (!holds) {
            throw Error(QString("“%1” %2").arg(clip.name, fault));
        }
    };
    require(track.path == noNode || document.node(track.path).type == NodeType::Path,
            "cannot be laid along a node that is not a path");
    require(!clip.cycle || track.strips.empty(),
            "cannot both be a cycle and have strips. Use a cycle as a strip, or bake a sequence to make it one");
    for (std::size_t index = 0; index < track.strips.size(); ++index) {
        const Strip& strip = track.strips[index];
        const QString name = QString("a strip of “%1”").arg(strip.clip);
        require(document.indexOfClip(strip.clip) >= 0, "has " + name + ", but there is no such clip");
        require(strip.lap() >= 0.01 && strip.end() - strip.start >= 0.01, "would have " + name + " with no length");
        require(strip.speed >= 1 / limits::stripSpeed && strip.speed <= limits::stripSpeed,
                QString("would have %1 more than the limit of %2 times faster or slower")
                    .arg(name)
                    .arg(limits::stripSpeed));
        require(std::max({-strip.start, strip.end(), -strip.from, strip.to}) <= limits::frame
                    && strip.end() - track.strips.front().start <= limits::capturedFrames,
                QString("would have a track longer than the limit of %1 frames, or past the last frame")
                    .arg(limits::capturedFrames));
        require(index < 1
                    || (strip.start > track.strips[index - 1].start && strip.end() > track.strips[index - 1].end()),
                "would have " + name + " wholly over another. Put it on a track above");
        require(index < 2 || strip.start >= track.strips[index - 2].end() - frameTolerance,
                "would have three strips over one frame of a track");
    }
}

class StripLinker {
public:
    explicit StripLinker(Document& document)
        : m_document(document)
        , m_depths(document.clips.size(), unvisited)
    {
    }

    /// Links the clips that this one plays, and then this one. Returns how deeply they nest.
    int link(int index)
    {
        const Shared<Clip> clip = m_document.clips[index];
        if (m_depths[index] == visiting) {
            throw Error(QString("“%1” would contain itself").arg(clip->name));
        }
        if (m_depths[index] != unvisited) {
            return m_depths[index];
        }
        const auto tooDeep = [&] {
            return Error(QString("“%1” would nest sequences deeper than the limit of %2")
                             .arg(clip->name)
                             .arg(limits::stripNesting));
        };
        if (std::ranges::count(m_depths, visiting) > limits::stripNesting) {
            throw tooDeep();
        }
        m_depths[index] = visiting;
        int depth = 0;
        double laps = 0;
        for (const StripTrack& track : clip->tracks) {
            requireSoundTrack(m_document, *clip, track);
            for (const Strip& strip : track.strips) {
                const int source = m_document.indexOfClip(strip.clip);
                depth = std::max(depth, 1 + link(source));
                laps += std::ceil(strip.repeats);
            }
        }
        if (depth > limits::stripNesting) {
            throw tooDeep();
        }
        if (laps > limits::strips) {
            throw Error(QString("“%1” would have more than the limit of %2 strips and repeats")
                            .arg(clip->name)
                            .arg(limits::strips));
        }
        update(index);
        return m_depths[index] = depth;
    }

private:
    static constexpr int unvisited = -1;
    static constexpr int visiting = -2;

    void update(int index)
    {
        const Clip& clip = *m_document.clips[index];
        const auto* old = dynamic_cast<const SequencePlayer*>(clip.strips.motion.get());
        const auto played = std::make_shared<const PlayedClips>(m_document, index);
        Repertoires repertoires;
        for (const StripTrack& track : clip.tracks) {
            if (isHeard(track) && !repertoires.contains(track.character)) {
                const bool keeps = old && old->repertoires.contains(track.character)
                    && old->repertoires.at(track.character)->suits(*played, clip);
                repertoires[track.character] = keeps ? old->repertoires.at(track.character)
                                                     : std::make_shared<Repertoire>(played, clip, track.character);
            }
        }
        if (old ? old->tracks != clip.tracks || old->repertoires != repertoires : !repertoires.empty()) {
            auto motion =
                repertoires.empty() ? nullptr : std::make_shared<SequencePlayer>(clip.tracks, std::move(repertoires));
            m_document.clips[index].edit().strips.motion = std::move(motion);
        }
    }

    Document& m_document;
    std::vector<int> m_depths; ///< By clip.
};

} // namespace

void linkStrips(Document& document)
{
    StripLinker linker(document);
    for (int index = 0; index < std::ssize(document.clips); ++index) {
        // An excerpt has the motion of its strips without their tracks, and keeps it.
        if (!document.clips[index]->tracks.empty()) {
            linker.link(index);
        }
    }
}

std::shared_ptr<const Repertoire> repertoireOf(const Clip& clip, int track)
{
    return dynamic_cast<const SequencePlayer&>(*clip.strips.motion).repertoires.at(clip.tracks[track].character);
}

bool isLowestTrack(const Clip& clip, int track)
{
    return std::none_of(clip.tracks.begin(), clip.tracks.begin() + track, [&](const StripTrack& below) {
        return isHeard(below) && below.character == clip.tracks[track].character;
    });
}

} // namespace keyarc
