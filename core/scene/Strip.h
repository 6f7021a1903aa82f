#pragma once

#include "core/geometry/Types.h"
#include "core/scene/BodyMask.h"

#include <memory>
#include <set>
#include <span>

namespace keyarc {

/// How a strip takes over from the one before it on its track.
struct Join {
    bool inStep = true;   ///< Edits put the strip where the two are in step.
    bool place = true;    ///< It carries on from where the one before left the character.
    bool heading = true;  ///< Likewise for the way that the character faces.
    bool velocity = true; ///< Otherwise an overlap is a linear cross-fade, and strips that touch are a cut.
    bool feet = true;     ///< Standing feet stay planted.

    bool operator==(const Join&) const = default;
};

/// Plays part of another clip.
struct Strip {
    QString clip;     ///< Its name.
    double start = 0; ///< A frame of the clip that holds the strip.
    double from = 0;  ///< Frames of the clip that it plays. In a cycle they may lie outside the range.
    double to = 1;
    double repeats = 1;
    double speed = 1;
    bool reversed = false;
    bool mirrored = false;
    /// Frames over which it takes over from the tracks below, and gives back, where it meets no other strip.
    double fadeIn = 6;
    double fadeOut = 6;
    Join join;
    Vec3 offset = Vec3::Zero(); ///< In world space, from where its join puts it.
    double turn = 0;            ///< Degrees about Y, likewise.

    /// The frames that one repeat lasts.
    [[nodiscard]] double lap() const { return (to - from) / speed; }
    [[nodiscard]] double end() const { return start + repeats * lap(); }
    bool operator==(const Strip&) const = default;
};

/// Strips that play in turn. The lowest track of a character carries it about, and those above play over that one.
struct StripTrack {
    NodeId character = noNode; ///< The top of the branch that it moves; noNode for all that its clips animate.
    std::vector<Strip> strips; ///< Their starts and their ends ascend, and no three overlap.
    std::optional<BodyMask> mask;
    NodeId path = noNode; ///< The character's travel is laid along it.
    double weight = 1;
    bool muted = false;

    bool operator==(const StripTrack&) const = default;
};

/// Indices into a clip's tracks, and that track's strips. Either may be -1, for none.
struct StripId {
    int track = -1;
    int strip = -1;

    auto operator<=>(const StripId&) const = default;
};

/// What a clip's strips play. It takes the place of the base layer on its addresses, and is safe on any thread.
class StripMotion : public std::enable_shared_from_this<StripMotion> {
public:
    virtual ~StripMotion() = default;

    /// They ascend. In an excerpt, some of their owners are missing.
    [[nodiscard]] virtual const std::vector<Address>& addresses() const = 0;
    /// A value for each address, as Track::at() would give it.
    [[nodiscard]] virtual std::shared_ptr<const std::vector<Value>> sample(double time, double frame) const = 0;
    /// The frames on which the motion may have a corner or a jump, in any order.
    [[nodiscard]] virtual std::vector<double> breaks() const = 0;
    /// The same motion without the characters that none of these owners belongs to. It is the same object each time.
    [[nodiscard]] virtual std::shared_ptr<const StripMotion> partFor(const std::set<int>& owners) const = 0;
};

/// Derived from the document by linkStrips(). It is not saved or compared.
struct LinkedStrips {
    std::shared_ptr<const StripMotion> motion;

    bool operator==(const LinkedStrips&) const { return true; }
};

} // namespace keyarc
