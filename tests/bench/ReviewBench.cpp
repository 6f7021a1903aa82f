#include "tests/bench/Timing.h"
#include "tests/bench/WindowTiming.h"
#include "widgets/panels/ReferenceView.h"

#include <QApplication>
#include <QProcess>
#include <iostream>
#include <numeric>

using namespace keyarc;
using namespace keyarc::bench;
using namespace keyarc::test;

namespace {

constexpr int footageLength = 600;

/// From a step of the playhead to the right picture on the screen.
void timeSteps(WindowDriver& driver, QWidget& shownIn, const std::string& name, int from, int by)
{
    constexpr int steps = 400;
    ReferenceStore& store = driver.window().viewports().references();
    const auto showFrame = [&](int frame, double& longestHeld) {
        const auto handle = [&](const std::function<void()>& events) {
            longestHeld = std::max(longestHeld, secondsFor(events));
        };
        handle([&] {
            driver.editor().setFrame(frame);
            WindowDriver::settle();
        });
        while (store.pictureOf(driver.editor().pose().nodes.back(), shownIn.size()).late) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            handle(WindowDriver::settle);
        }
        handle(WindowDriver::settle);
    };
    double held = 0;
    const double first = secondsFor([&] { showFrame(from, held); });
    std::vector<double> times;
    for (int step = 1; step <= steps; ++step) {
        times.push_back(1000 * secondsFor([&] { showFrame(from + step * by, held); }));
    }
    std::ranges::sort(times);
    std::cout << name << ": mean " << rounded(std::reduce(times.begin(), times.end()) / steps) << " ms, median "
              << rounded(times[steps / 2]) << ", worst " << rounded(times.back()) << "; the first frame "
              << rounded(1000 * first) << "; input held for at most " << rounded(1000 * held) << '\n';
}

const QByteArray benchScene =
    R"("fps": "30000/1001", "nodes": [{"id": "box", "type": "cube"}], "clips": [{"start": 1, "end": 600}])";

void timeBareView()
{
    WindowDriver driver;
    driver.openWindow();
    sizeView(driver);
    driver.openScene(benchScene);
    std::cout << "without a reference: median "
              << rounded(medianTime([&](int round) { driver.editor().setFrame(2 + round); })) << " ms\n";
}

void timeReference(const QString& video)
{
    for (const bool inPanel : {true, false}) {
        for (const int by : {1, -1}) {
            WindowDriver driver;
            driver.openWindow();
            sizeView(driver);
            driver.openScene(benchScene);
            const int from = by > 0 ? 1 : footageLength;
            driver.editor().setFrame(from);
            driver.editor().perform("add.reference", {{"file", video}, {"place", inPanel ? "panel" : "behind"}});
            QWidget& shownIn = inPanel ? static_cast<QWidget&>(driver.find<ReferenceView>()) : driver.view();
            const std::string name =
                std::string(inPanel ? "in the panel, " : "behind the view, ") + (by > 0 ? "forward" : "back");
            timeSteps(driver, shownIn, name + ", nothing decoded", from, by);
            runFor(5000);
            timeSteps(driver, shownIn, name + ", again", from, by);
        }
    }
}

void timePlayblast(const QString& model)
{
    WindowDriver driver;
    driver.openWindow();
    driver.window().openFile(model);
    runFor(300);
    for (int clip = 0; clip < std::ssize(driver.document().clips); ++clip) {
        driver.editor().setClip(clip);
        const double length = (driver.editor().clip().end - driver.editor().clip().start + 1) / driver.document().fps;
        const double seconds = secondsFor([&] { driver.window().commands().run("file.playblast"); });
        require(desktop().opened.size() == clip + 1, "The playblast was not written");
        std::cout << "playblast of " << driver.editor().clip().name.toStdString() << ", " << rounded(length)
                  << " s long: " << rounded(seconds) << " s, or " << rounded(seconds / length) << " times that\n";
    }
}

} // namespace

/// Takes a model, and perhaps a video of at least 600 frames at 30000/1001 in place of the one that it makes.
int main(int argc, char** argv)
try {
    Renderer::prepareProcess();
    QApplication application(argc, argv);
    prepareApplication(application);
    const QTemporaryDir folder;
    const QString video = QApplication::arguments().value(2, folder.filePath("grain.mp4"));
    if (!QFile::exists(video)) {
        // As a download is encoded: 10 Mbit/s, with B-frames, and 250 frames from one key frame to the next.
        QProcess::execute("ffmpeg",
                          {"-v", "error", "-f", "lavfi", "-i", "testsrc2=s=1920x1080:r=30000/1001,noise=alls=6:allf=t",
                           "-frames:v", QString::number(footageLength), "-preset", "veryfast", "-b:v", "10M",
                           "-pix_fmt", "yuv420p", "-colorspace", "bt709", video});
    }
    timePlayblast(QApplication::arguments().value(1));
    timeBareView();
    timeReference(video);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
