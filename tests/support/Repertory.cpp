#include "tests/support/Repertory.h"

#include "tests/support/Samples.h"

namespace keyarc::test {

Document repertory()
{
    Document document = walker();
    document.clips[0].edit().name = "Walk";
    Clip away = *document.clips[0];
    away.name = "Away";
    away.start = 10;
    const Node& hips = document.node(partOf(document, "hips"));
    const Affine moved = Eigen::Translation3d(5, 0, -3) * turnAbout(Vec3::UnitY(), 130) * hips.values.rest();
    for (int index = 0; index < 16; ++index) {
        away.fixed[{hips.id, Property::Rest, index}] = scalarValue(moved.data()[index]);
    }
    Clip idle{.name = "Idle", .start = 0, .end = 60};
    idle.channels[{{partOf(document, "chest"), Property::Rotation, 0}}] = {curveOf({{0, 0}, {30, 4}, {60, 0}})};
    Clip wave{.name = "Wave", .start = 0, .end = 30};
    wave.channels[{{partOf(document, "leftUpperArm"), Property::Rotation, 2}}] = {
        curveOf({{0, 0}, {10, 70}, {20, 70}, {30, 0}})};
    for (const Clip& clip : {away, idle, wave}) {
        document.clips.emplace_back(clip);
    }
    return document;
}

double creepOf(const Evaluator& evaluator, const QString& fileId)
{
    std::vector<Vec3> places;
    for (int quarter = 0; quarter <= 4 * (evaluator.clip().end - evaluator.clip().start); ++quarter) {
        places.push_back(placeOf(evaluator, fileId, evaluator.clip().start + quarter / 4.0));
    }
    // A swing begins by leaving the floor, so a point that is still at the same height a frame either side is standing.
    const double floor = std::ranges::min(places, {}, [](const Vec3& place) { return place.y(); }).y();
    double farthest = 0;
    Vec3 crept = Vec3::Zero();
    for (std::size_t index = 4; index + 4 < places.size(); ++index) {
        const bool stands =
            std::max({places[index - 4].y(), places[index].y(), places[index + 4].y()}) < floor + 1.5e-3;
        crept = stands ? Vec3(crept + places[index] - places[index - 1]) : Vec3::Zero();
        farthest = std::max(farthest, std::hypot(crept.x(), crept.z()));
    }
    return farthest;
}

double sharpestTurnOf(const Evaluator& evaluator, const QString& fileId)
{
    double sharpest = 0;
    for (int half = 1; half < 2 * (evaluator.clip().end - evaluator.clip().start - 1); ++half) {
        const auto at = [&](int step) {
            return placeOf(evaluator, fileId, evaluator.clip().start + (half + step) / 2.0);
        };
        sharpest = std::max(sharpest, 2 * (at(-1) - 2 * at(0) + at(1)).norm());
    }
    return sharpest;
}

} // namespace keyarc::test
