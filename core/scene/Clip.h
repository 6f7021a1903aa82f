#pragma once

#include "core/scene/ChannelMap.h"
#include "core/scene/Drawing.h"
#include "core/scene/Flight.h"
#include "core/scene/Passthrough.h"
#include "core/scene/SoundStrip.h"
#include "core/scene/Strip.h"
#include "core/scene/Warp.h"

#include <algorithm>
#include <map>
#include <set>

namespace keyarc {

/// Its channels change those below it, by its weight times its mask. The weight is Property::LayerWeight.
struct Layer {
    int id = 1;
    QString name;
    bool muted = false;
    bool overrides = false; ///< Its keys are values, which replace those below. Otherwise they are added to them.
    bool solo = false;      ///< While any layer is soloed, the others do not play.
    std::optional<BodyMask> mask;

    bool operator==(const Layer&) const = default;
};

using AddressValues = std::map<Address, Value>;

/// A cyclic clip repeats start..end on every channel, and moves `root` by `rootMotion` each time round.
struct Cycle {
    NodeId root = noNode;
    Vec3 rootMotion = Vec3::Zero(); ///< Added to the root's position.
    /// IK targets and poles that are not under the root, each with the same root motion in the space of its position.
    std::map<NodeId, Vec3> followers;

    bool operator==(const Cycle&) const = default;
};

struct FrameRange {
    double start = 0;
    double end = 0;

    bool operator==(const FrameRange&) const = default;
};

/// Holds the IK target of `node` still from `start` to `end`. In a cyclic clip it repeats, offset by the root motion.
///
/// It is stored as a world-space transform and not as keys, so it is exact between frames and survives any edit of the
/// body.
struct Plant {
    NodeId node = noNode;
    double start = 0;
    double end = 0;
    double easeIn = 2; ///< Frames before the start, and after the end.
    double easeOut = 2;
    Vec3 position = Vec3::Zero(); ///< Of the target, in world space.
    Vec4 rotation{0, 0, 0, 1};    ///< Of the target, in world space, as a quaternion.

    bool operator==(const Plant&) const = default;
};

/// A note on a frame. One that is an event goes out with an export, for a game to act on.
struct TimeMarker {
    QString name;
    std::optional<QString> payload; ///< Set, though perhaps empty, on an event.

    bool operator==(const TimeMarker&) const = default;
};

/// A cache for editors, which restoreInvariants() derives from the rest of the document. It is not saved or compared.
struct Warps {
    std::map<NodeId, std::shared_ptr<const Warp>> byNode; ///< Of nodes that are retimed along their routes.
    std::shared_ptr<const Warp> ofClip;                   ///< Of its time warp.

    bool operator==(const Warps&) const { return true; }
};

/// The curve that gives, for each frame of a clip, the frame of its keys that plays.
constexpr Address timeWarpAddress{0, Property::TimeWarp};

struct Clip {
    QString name = "Clip";
    double start = 1; ///< The frames that play. They do not clamp evaluation.
    double end = 48;
    std::optional<FrameRange> preview;    ///< What the editor plays in place of start..end.
    std::map<double, TimeMarker> markers; ///< By frame.
    std::set<double> ghosts;              ///< The frames of the custom ghosts.
    std::vector<SoundStrip> sounds;
    Drawings drawings;
    std::optional<Cycle> cycle;
    std::vector<Layer> layers; ///< Above the base layer, in ascending ids.
    ChannelMap channels;
    /// Values that hold in this clip in place of the document's.
    AddressValues fixed;
    /// By frame, changes to animated properties that have not been keyed. Only the editor shows them.
    std::map<double, AddressValues> unkeyed;
    std::vector<Plant> plants;
    Warps warps;
    Passthrough passthrough;
    std::vector<StripTrack> tracks; ///< From the lowest up.
    LinkedStrips strips;
    std::set<NodeId> warped; ///< The nodes that its time warp retimes. Without any, it retimes the whole clip.
    bool additive = false;   ///< Its difference from the rest pose is added to what plays below it.
    QString folder;          ///< In the clip browser.
    std::vector<Flight> flights;
    bool holdsPoses = true; ///< False in excerpts, whose motion is wanted without any holding on twos.
    bool sprung = true;     ///< False in the rest pose, and in excerpts that leave out the springs on joints.

    [[nodiscard]] const Channel* channel(const ChannelId& id) const;
    /// The layer must exist.
    [[nodiscard]] const Layer& layer(int id) const { return *std::ranges::find(layers, id, &Layer::id); }
    [[nodiscard]] bool hasLayer(int id) const { return std::ranges::count(layers, id, &Layer::id) > 0; }
    [[nodiscard]] FrameRange playedRange() const { return preview.value_or(FrameRange{start, end}); }
    /// False if the layer is muted, or others are soloed. The base always plays.
    [[nodiscard]] bool plays(int id) const;
    /// A cycle leaves out the flights beyond its range, as it does the keys there.
    [[nodiscard]] bool plays(const Flight& flight) const
    {
        return !cycle || (flight.end > start && flight.start < end);
    }
    /// Whether the address has a channel on any layer, or strips play it.
    [[nodiscard]] bool animates(const Address& address) const;
    /// The same for any address of a node, or of anything.
    [[nodiscard]] bool animates(NodeId node) const;
    [[nodiscard]] bool hasMotion() const { return !channels.empty() || hasStrips(); }
    [[nodiscard]] bool hasStrips() const;
    /// The addresses that its strips play, which ascend.
    [[nodiscard]] std::span<const Address> stripAddresses() const;
    [[nodiscard]] bool stripsPlay(const Address& address) const;
    /// The layer that takes the address's keys while `active` is the active one. Where strips take the base's place,
    /// its keys go to the lowest layer.
    [[nodiscard]] int keyedLayer(int active, const Address& address) const
    {
        return active == baseLayer && !layers.empty() && stripsPlay(address) ? layers.front().id : active;
    }
    [[nodiscard]] bool hasStrip(const StripId& id) const;
    [[nodiscard]] const Strip& strip(const StripId& id) const { return tracks.at(id.track).strips.at(id.strip); }
    [[nodiscard]] Strip& strip(const StripId& id) { return tracks.at(id.track).strips.at(id.strip); }
    /// Whether it has a time warp that retimes the address.
    [[nodiscard]] bool isWarped(const Address& address) const;
    /// The unkeyed changes at exactly this frame, or null.
    [[nodiscard]] const AddressValues* unkeyedAt(double frame) const;
    /// Null except for the position of a retimed node.
    [[nodiscard]] std::shared_ptr<const Warp> warpOf(const Address& address) const;
    /// That or, failing it, the clip's time warp where it applies. Null if the keys play on their own frames.
    [[nodiscard]] std::shared_ptr<const Warp> shownWarpOf(const Address& address) const;
    /// Convert between a key's frame on a played curve and the frame at which it is shown, through shownWarpOf().
    [[nodiscard]] double shownFrame(const Address& address, double keyFrame) const;
    [[nodiscard]] double keyFrame(const Address& address, double shownFrame) const;
    /// Zero unless the clip is cyclic.
    [[nodiscard]] double period() const { return cycle ? end - start : 0; }
    /// The number of whole cycles by which to shift a range to bring it nearest `frame`; 0 if the clip is not cyclic.
    [[nodiscard]] double roundsTo(const FrameRange& range, double frame) const
    {
        return period() > 0 ? std::round((frame - (range.start + range.end) / 2) / period()) : 0;
    }
    /// The root motion that each cycle adds to this address; zero unless it is a position of the root or a follower.
    [[nodiscard]] double rootMotionOf(const Address& address) const;

    bool operator==(const Clip&) const = default;
};

/// The channels of these nodes or, with none, all of the clip's.
[[nodiscard]] std::vector<ChannelId> channelsOf(const Clip& clip, std::span<const NodeId> nodes);

} // namespace keyarc
