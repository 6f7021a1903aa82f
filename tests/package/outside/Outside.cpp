// Knows only the installed header. It is given the bouncing ball, and fails if any result is wrong.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <keyarc/keyarc.h>
#include <stdexcept>

namespace {

int failures = 0;

void expect(bool holds, const char* promise)
{
    failures += holds ? 0 : 1;
    std::cout << (holds ? "ok      " : "FAILED  ") << promise << '\n';
}

template <class Exception, class Action>
bool throws(const Action& action)
{
    try {
        (void)action();
    } catch (const Exception&) {
        return true;
    }
    return false;
}

bool near(double a, double b)
{
    return std::abs(a - b) < 1e-9;
}

void checkScene(const std::string& path)
{
    const keyarc::Scene scene(path);
    const std::vector<std::string> names = scene.nodeNames();
    const auto ball = std::find(names.begin(), names.end(), "Ball") - names.begin();
    expect(scene.framesPerSecond() == 24 && scene.clips().at(0).name == "Bounce" && scene.warnings().empty(),
           "the scene opens");
    // It falls 4.4 units in twelve frames.
    expect(near(scene.pose(7).at(ball)[13], 4.4 * 0.75) && near(scene.pose(13).at(ball)[13], 0),
           "the ball falls on a parabola");
    expect(throws<std::out_of_range>([&] { return scene.pose(0, 1); }), "a missing clip is refused");
    expect(throws<std::out_of_range>([&] { return scene.pose(NAN); }), "a frame that is no number is refused");
    expect(throws<std::runtime_error>([] { return keyarc::Scene("missing.keyarc"); }), "a missing file is refused");
}

void checkCurves()
{
    using Shape = keyarc::Keyframe::Shape;
    const auto between = [](Shape shape, double tension = 0) {
        return keyarc::interpolate({{0, 0, shape}, {1, 1, shape, tension}, {2, 4, shape, tension}, {3, 9, shape}},
                                   1.25);
    };
    expect(near(between(Shape::CatmullRom), 1.5625), "Catmull-Rom follows a parabola");
    expect(near(between(Shape::Flat), 1.46875) && near(between(Shape::Tcb, 1), 1.46875), "full tension is flat");
    expect(near(between(Shape::Linear), 1.75) && near(between(Shape::Step), 1), "lines and steps");
    expect(near(keyarc::interpolate({{0, 0}, {1, 5}, {2, 5}, {3, 0}}, 1.5), 5), "a smooth hold does not overshoot");
    expect(throws<std::invalid_argument>([] { return keyarc::interpolate({{2, 0}, {1, 0}}, 0); }),
           "keys out of order are refused");
    expect(throws<std::invalid_argument>([] { return keyarc::interpolate({}, 0); }), "no keys are refused");
}

} // namespace

int main(int argc, char** argv)
{
    try {
        checkScene(argc > 1 ? argv[1] : "");
        checkCurves();
    } catch (const std::exception& error) {
        expect(false, error.what());
    }
    return failures;
}
