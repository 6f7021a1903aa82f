// Makes every picture under docs/, the page of shortcuts and the examples' thumbnails, from the real window.
#include "core/io/Files.h"
#include "core/ops/Addresses.h"
#include "tests/support/ReferencePages.h"
#include "tests/support/Walker.h"
#include "tests/support/WindowDriver.h"
#include "widgets/output/RenderJob.h"
#include "widgets/render/Images.h"
#include "widgets/window/files/RecentFiles.h"

#include <QDir>
#include <QPainter>
#include <QProcess>
#include <QSlider>

using namespace keyarc;
using namespace keyarc::test;

namespace {

QString docPath(const QString& name)
{
    return sourcePath("docs/") + name;
}

class Photographer : public WindowDriver {
public:
    void photographAll()
    {
        QDir::setCurrent(pathOf({}));
        openWindow();
        writeBytes(docPath("shortcuts.md"), shortcutPage(window().commands()).toUtf8());
        writeBytes(docPath("operations.md"), operationPage().toUtf8());
        drawThumbnails();
        compareBlurs();
        film();
        startScreen();
        ball();
        walk();
        retargeting();
        sequence();
        flight();
        somersault();
        compareFlights();
        hose();
        console();
        review();
        flatArt();
    }

    /// The README's picture, of KayKit's mage.
    void photographCharacter(const QString& model)
    {
        openWindow();
        window().resize(1366, 860);
        editor().open(loadFile(model).document);
        const auto set = [this](const QString& property, const QVariant& value) {
            editor().perform("property.set", {{"property", property}, {"value", value}});
        };
        editor().setClip(clipCalled(document(), "Cheer"));
        editor().perform("add.light", {{"name", "Sun"}});
        set("Sun:rotation", numberList(Vec3(-28, -38, 0)));
        editor().perform("add.ground");
        set("Ground:color", numberList(Vec3(0.62, 0.66, 0.5)));
        for (const QString name : {"Spellbook", "Spellbook_open", "1H_Wand"}) {
            set(name + ":hidden", true);
        }
        select({});
        set("ambient", 0.55);
        set("background", numberList(Vec3(0.53, 0.68, 0.82)));
        set("Ground:size", numberList(Vec3(900, 0.1, 900)));
        editor().setFrame(14);
        run({"window.reset", "view.grid", "view.markers", "view.trails", "tool.select"});
        window().resizeDocks({&find<QDockWidget>("Curve Editor")}, {240}, Qt::Vertical);
        select({"hand.r"});
        view().navigate([&](Navigator& navigator) {
            navigator.lookAlong(-8, -7);
            navigator.setOrthographic(false);
            navigator.frame({Vec3(-0.5, 0, -0.9), Vec3(1.3, 2.5, 0.9)}, view().extent());
        });
        shoot("character", window());
    }

private:
    void run(const QStringList& ids) const
    {
        for (const QString& id : ids) {
            window().commands().run(id);
            settle();
        }
    }

    void begin(const QString& example, double frame, const QString& workspace = "curves")
    {
        openWindow();
        window().resize(1366, 860);
        QTest::qWait(200);
        run({"file.example." + example, "workspace." + workspace, "window.reset"});
        if (workspace == "curves") {
            window().resizeDocks({&find<QDockWidget>("Curve Editor")}, {320}, Qt::Vertical);
        }
        editor().setFrame(frame);
    }

    void shoot(const QString& name, QWidget& widget) const
    {
        window().statusBar()->clearMessage();
        (void)refinedView();
        QTest::qWait(200);
        savePng(widget.grab().toImage().convertToFormat(QImage::Format_RGB32), docPath(name + ".png"));
    }

    void console()
    {
        begin("bouncing-ball", 8);
        run({"script.console", "add.cube", "key.set", "key.auto"});
        editor().setFrame(20);
        typeInto("Position X", "2.5");
        run({"ease.backout", "script.console"});
        type("scene.keys('Cube:position.x')");
        press(Qt::Key_Return);
        shoot("console", *window().findChild<QDockWidget*>("Python"));
    }

    /// The reference is a render of the same example.
    void review()
    {
        begin("bouncing-ball", 14, "pose");
        (void)render("bouncing-ball",
                     {.path = pathOf("take 3.mp4"),
                      .frames = framesToRender({1, 60}),
                      .size = {640, 360},
                      .blur = {BlurMethod::Exact}});
        editor().perform("add.reference", {{"file", pathOf("take 3.mp4")}});
        for (const auto& [name, source] : {std::pair("wind.wav", "anoisesrc=d=3:c=brown:a=0.9:seed=1"),
                                           std::pair("thud.wav", "aevalsrc=sin(600*t)*exp(-9*t):d=0.5")}) {
            QProcess::execute("ffmpeg", {"-v", "error", "-f", "lavfi", "-i", source, pathOf(name)});
            window().openFile(pathOf(name));
        }
        editor().perform("sound.edit", {{"sound", 1}, {"start", 3}, {"fade_in", 0.6}, {"fade_out", 0.9}});
        editor().perform("sound.duplicate", {{"sound", 2}, {"start", 34}});
        run({"guides.thirds", "tool.drawOver"});
        QList<double> arc;
        for (int point = 0; point <= 30; ++point) {
            arc << -0.5 + point * 0.02 << -0.25 + 0.0022 * point * (30 - point) << 0;
        }
        editor().perform("drawing.stroke",
                         {{"points", QVariant::fromValue(arc)}, {"in_picture", true}, {"width", 5}, {"span", "clip"}});
        editor().perform("drawing.stroke",
                         {{"points", numberList(Vec3(-0.1, 0.33, 0))},
                          {"in_picture", true},
                          {"width", 12},
                          {"text", "Hang here longer"}});
        QTest::qWait(1000);
        shoot("review", window());
    }

    void flatArt()
    {
        begin("cut-out-fox", 26, "flat");
        run({"view.trails"});
        select({"Mouth"});
        shoot("flat-art", window());
    }

    void drawThumbnails() const
    {
        for (const Example& example : examples()) {
            const Evaluator evaluator(loadFile(example.scenePath()).document, 0);
            savePng(recent::drawThumbnail(window().viewports().renderer(), evaluator, example.frame),
                    sourcePath("resources") + example.thumbnailPath().mid(1));
        }
    }

    [[nodiscard]] QImage render(const QString& example, const RenderSettings& settings) const
    {
        RenderJob job(window().viewports().renderer(), loadFile(":/examples/" + example + ".keyarc").document, 0,
                      settings);
        while (job.step()) {}
        return job.latest();
    }

    void compareBlurs() const
    {
        constexpr QSize cell(200, 168);
        QImage sheet(4 * (cell.width() + 4), 2 * (cell.height() + 4) + 20, QImage::Format_RGB32);
        sheet.fill(colors::window);
        QPainter painter(&sheet);
        painter.setPen(colors::text);
        for (int column = 0; column < 4; ++column) {
            QPoint corner(2 + column * (cell.width() + 4), 2);
            for (const char* example : {"spinning-planet", "propeller-and-strut"}) {
                painter.drawImage(corner,
                                  render(example,
                                         {.path = pathOf("cell.png"),
                                          .frames = {0},
                                          .size = {cell.width(), cell.height()},
                                          .blur = {static_cast<BlurMethod>(column + 1)}}));
                corner.ry() += cell.height() + 4;
            }
            painter.drawText(QRect(corner, QSize(cell.width(), 16)), Qt::AlignCenter, blurMethodLabels[column + 1]);
        }
        savePng(sheet, docPath("blur.png"));
    }

    void film() const
    {
        RenderSettings settings{.path = docPath("bouncing-ball.gif"),
                                .frames = std::vector<double>(96),
                                .size = {640, 360},
                                .blur = {BlurMethod::Exact}};
        std::iota(settings.frames.begin(), settings.frames.end(), 1);
        (void)render("bouncing-ball", settings);
    }

    void startScreen() const
    {
        window().offerStart();
        shoot("start", find("Welcome"));
    }

    void ball()
    {
        begin("bouncing-ball", 23);

        shoot("editor", window());
        const ChannelId height{{idOf(document(), "Ball"), Property::Position, 1}};
        editor().selectKeys({{height, {23, 33}}});
        shoot("curves", *find("Curve tools").parentWidget());
        editor().selectKeys({});
        editor().setFrame(17);
        run({"view.ghosts"});
        shoot("ghosts", window().viewports());
    }

    void walk()
    {
        begin("walk-cycle", 4);
        run({"window.switch"});
        select({"Foot R target"});
        shoot("rigs", window());
        onDialog([this](QWidget& dialog) {
            find<QLineEdit>("Output file").setText("walk.glb");
            clickButton("Start export");
            shoot("export", dialog);
            dialog.close();
        });
        run({"file.export"});
    }

    void retargeting()
    {
        begin("walk-cycle", 4, "pose");
        run({"view.camera", "view.trails", "humanoid.rig"});
        saveFile(walker(96, 0, {.fingers = true}), pathOf("stroll.keyarc"));
        onDialog([this](QWidget& chooser) {
            onDialog([this](QWidget& dialog) {
                QTest::qWait(1000);
                dialog.findChild<QSlider*>()->setValue(13);
                (void)refinedView();
                QImage picture = window().grab().toImage().convertToFormat(QImage::Format_RGB32);
                QPainter(&picture).drawPixmap(picture.width() - dialog.width() - 4, 96, dialog.grab());
                savePng(picture.copy(0, 0, picture.width(), window().viewports().geometry().bottom()),
                        docPath("humanoids.png"));
                dialog.close();
            });
            auto* name = chooser.findChild<QLineEdit*>("fileNameEdit");
            name->setText(pathOf("stroll.keyarc"));
            QTest::keyClick(name, Qt::Key_Return);
        });
        run({"motion.retarget"});
    }

    void sequence()
    {
        begin("joined-shot", 172, "clips");
        editor().selectStrip({0, 3});
        QTest::qWait(1500); // For the thumbnails.
        shoot("sequences", window());
    }

    void flight()
    {
        begin("fly-through", 84);
        run({"view.second"});
        window().viewports().view(1).navigate([&](Navigator& top) {
            top.frame({Vec3(-20, 0, -20), Vec3(20, 0, 20)}, window().viewports().view(1).extent());
        });
        shoot("routes", window());
    }

    void somersault()
    {
        begin("somersault", 22);
        run({"window.dopesheet", "weight.show", "view.trails", "view.markers", "tool.select"});
        shoot("physics", window());
    }

    /// The example as it is keyed, above the same frames with its flight and its springs.
    void compareFlights() const
    {
        constexpr QSize cell(150, 250);
        constexpr std::array frames{16, 20, 23, 26, 29, 32, 36, 41};
        QImage sheet(static_cast<int>(frames.size()) * (cell.width() + 2), 2 * (cell.height() + 24),
                     QImage::Format_RGB32);
        sheet.fill(colors::window);
        QPainter painter(&sheet);
        painter.setPen(colors::text);
        for (const int row : {0, 1}) {
            Document document = loadFile(":/examples/somersault.keyarc").document;
            document.clips[0].edit().flights.resize(row);
            document.clips[0].edit().sprung = row > 0;
            const Evaluator evaluator(document, 0);
            QPoint corner(1, row * (cell.height() + 24) + 22);
            painter.drawText(corner + QPoint(4, -6), row == 0 ? "As keyed" : "With a flight and springs");
            for (const int frame : frames) {
                const Pose pose = evaluator.evaluate(frame);
                Camera camera{.orthographic = true, .height = 3.1, .size = Vec2(cell.width(), cell.height())};
                camera.toWorld = Eigen::Translation3d(6, 1.65, pose.of(idOf(document, "Hips")).origin().z())
                    * turnAbout(Vec3::UnitY(), 102) * turnAbout(Vec3::UnitX(), -2);
                camera.toWorld.translation().z() -= 6 * std::tan(toRadians(12));
                painter.drawImage(corner, window().viewports().renderer().draw({.pose = &pose, .camera = camera}));
                corner.rx() += cell.width() + 2;
            }
        }
        savePng(sheet, docPath("somersault.png"));
    }

    void hose()
    {
        begin("swept-lattice", 40);
        shoot("deform", window().viewports());
    }
};

} // namespace

int main(int argc, char** argv)
{
    Renderer::prepareProcess();
    QApplication application(argc, argv);
    prepareApplication(application);
    argc > 1 ? Photographer().photographCharacter(argv[1]) : Photographer().photographAll();
}
