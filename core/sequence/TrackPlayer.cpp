#include "core/sequence/TrackPlayer.h"

#include "core/eval/Looping.h"

namespace keyarc {

TrackPlayer::TrackPlayer(const StripTrack& track, const Repertoire& repertoire, bool lowest)
    : m_track(track)
    , m_cast(repertoire.cast())
    , m_lowest(lowest)
    , m_timing(repertoire, track, lowest)
{
    const Document& document = repertoire.document();
    std::ranges::transform(track.strips, std::back_inserter(m_sources),
                           [&](const Strip& strip) { return &repertoire.sourceOf(strip); });
    if (m_cast.hub < 0) {
        return;
    }
    if (!lowest) {
        const bool flat = document.scene.choice<Space>(Property::Space) == Space::TwoD;
        for (int strip = 0; strip < std::ssize(track.strips) && !flat; ++strip) {
            const double start = track.strips[strip].start;
            const bool goesOn = strip > 0 && continues(m_timing.strips()[strip - 1], m_timing.strips()[strip]);
            m_openings.push_back(goesOn ? m_openings.back() : read({strip}, start, start).world(m_cast.hub).turn);
        }
        return;
    }
    const Course& course = m_course.emplace(m_timing, repertoire);
    if (track.path != noNode) {
        m_bend = PathBend(course, document, track.path);
    }
    if (course.gaitOf(0).physique()) {
        m_locks.emplace(course, m_bend, m_cast, document.fps);
    }
}

LocalPose TrackPlayer::read(const Share& share, double time, double frame) const
{
    const SourceTimes times = m_timing.timesOf(share, time, frame);
    LocalPose pose = m_sources[share.strip]->read(times.first, times.exposed);
    if (times.mix != 0) {
        pose.blend(m_sources[share.strip]->read(times.second, times.exposed), times.mix);
    }
    return pose;
}

LocalPose TrackPlayer::carried(double time, double frame) const
{
    const auto shares = m_timing.sharesAt(time, frame);
    const Rigid bend = m_course ? m_bend.at(time) * m_course->smoothingAt(time) : Rigid();
    const bool blendsFeet = shares.size() > 1 && m_track.strips[shares.back().strip].join.feet;
    const FootLocks* locks = m_locks && (blendsFeet || m_locks->corrects(time)) ? &*m_locks : nullptr;
    const auto placed = [&](const Share& share) {
        LocalPose pose = read(share, time, frame);
        pose.move(m_course ? bend * m_course->placementOf(share) : Rigid());
        return pose;
    };
    LocalPose pose = placed(shares.front());
    FootLocks::Feet feet = locks ? locks->feetOf(pose) : FootLocks::Feet();
    for (double total = shares.front().weight; const Share& share : shares | std::views::drop(1)) {
        const LocalPose other = placed(share);
        total += share.weight;
        if (locks) {
            std::ranges::transform(feet, locks->feetOf(other), feet.begin(), [&](const Rigid& from, const Rigid& to) {
                return blendedRigid(from, to, share.weight / total);
            });
        }
        pose.blend(other, share.weight / total);
    }
    if (locks) {
        locks->apply(pose, feet, time);
    }
    return pose;
}

void TrackPlayer::playOver(LocalPose& pose, double time, double frame) const
{
    const double weight = m_track.weight * m_timing.presenceAt(time);
    if (weight <= 0) {
        return;
    }
    std::optional<LocalPose> sum;
    for (double total = 0; const Share& share : m_timing.sharesAt(time, frame)) {
        LocalPose own = read(share, time, frame);
        if (m_sources[share.strip]->clip().additive) {
            const LocalPose difference = std::exchange(own, pose);
            own.add(difference, 1, std::nullopt);
        } else if (m_cast.hub >= 0) {
            // It plays where the tracks below have the character, and facing as they do.
            const Rigid below = pose.world(m_cast.hub);
            const Vec3 place = own.world(m_cast.hub).place;
            own.move(Rigid{.place = onFloor(below.place - place)}
                     * yawAbout(place, m_openings.empty() ? 0 : yawBetween(m_openings[share.strip], below.turn)));
        }
        total += share.weight;
        sum ? sum->blend(own, share.weight / total) : void(sum = std::move(own));
    }
    if (sum) {
        pose.blend(*sum, weight, m_track.mask);
    }
}

void TrackPlayer::play(std::optional<LocalPose>& pose, double time, double frame) const
{
    if (m_lowest && m_track.weight == 1 && !m_track.mask) {
        pose = carried(time, frame);
        return;
    }
    LocalPose& below = pose ? *pose : pose.emplace(m_cast);
    m_lowest ? below.blend(carried(time, frame), m_track.weight, m_track.mask) : playOver(below, time, frame);
}

std::vector<double> TrackPlayer::breaks() const
{
    std::vector<double> frames = m_timing.breaks();
    std::map<const StripSource*, std::vector<double>> known;
    for (int index = 0; const Strip& strip : m_timing.strips()) {
        const Clip& clip = m_sources[index]->clip();
        const auto [own, fresh] = known.try_emplace(m_sources[index]);
        if (fresh) {
            own->second = cornersOf(clip);
        }
        const double period = m_sources[index]->period();
        for (int lap = 0; lap < m_timing.lapsOf(index); ++lap) {
            for (const double corner : own->second) {
                const double first = corner + (period > 0 ? period * std::ceil((strip.from - corner) / period) : 0);
                for (int round = 0;
                     first >= strip.from && first + round * period <= strip.to && (round == 0 || period > 0); ++round) {
                    const double at = first + round * period;
                    frames.push_back(m_timing.rangeOf(index, lap).start
                                     + (strip.reversed ? strip.to - at : at - strip.from) / strip.speed);
                }
            }
        }
        ++index;
    }
    return frames;
}

} // namespace keyarc
