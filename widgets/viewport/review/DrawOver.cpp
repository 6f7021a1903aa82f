#include "widgets/viewport/review/DrawOver.h"

#include "core/base/Limits.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/NumberField.h"
#include "widgets/controls/OperationDrag.h"

#include <QActionGroup>
#include <QApplication>
#include <QLabel>
#include <QPainter>
#include <QPainterPath>
#include <QToolBar>

namespace keyarc {
namespace {

constexpr double eraserRadius = 10; // Pixels.

QFont fontOfNote(const Stroke& note, const DrawingView& view)
{
    QFont font;
    font.setPixelSize(static_cast<int>(std::clamp((16 + 2 * note.width) * view.scale(), 9.0, 400.0)));
    font.setBold(true);
    return font;
}

/// The outlines of a note's letters. It is wrapped, and moved as far as it must be to stay in the picture.
QPainterPath lettersOf(const Stroke& note, const DrawingView& view, const Vec2& pixel)
{
    const QFont font = fontOfNote(note, view);
    const QFontMetricsF metrics(font);
    QPainterPath letters;
    QString line;
    double down = 0;
    for (const QString& word : note.text.left(500).simplified().split(' ')) {
        if (!line.isEmpty() && metrics.horizontalAdvance(line + word) > 16.0 * font.pixelSize()) {
            letters.addText(0, down, font, std::exchange(line, {}));
            down += metrics.lineSpacing();
        }
        line += word + ' ';
    }
    letters.addText(0, down, font, line);

    const Box2 room = view.picture.value_or(Box2(Vec2::Zero(), view.camera.size));
    // The margin clears a playblast's burn-in.
    const QRectF bounds = letters.boundingRect().marginsAdded(QMarginsF() + 0.06 * room.sizes().minCoeff());
    const Vec2 kept =
        pixel.cwiseMin(room.max() - toVec(bounds.bottomRight())).cwiseMax(room.min() - toVec(bounds.topLeft()));
    return letters.translated(toPoint(room.contains(pixel) ? kept : pixel));
}

/// A stroke's pixels as a line, which is broken where it passes behind the camera; or the outline of a note's text.
QPainterPath pathOf(const Stroke& stroke, const DrawingView& view)
{
    QPainterPath path;
    std::optional<Vec2> last;
    for (std::size_t point = 0; point < stroke.points.size(); ++point) {
        const auto pixel = view.pixelOf(stroke, point);
        if (pixel && !stroke.text.isEmpty()) {
            return lettersOf(stroke, view, *pixel);
        }
        // Curves through the middles of the steps hide a mouse's whole pixels.
        if (pixel && last) {
            path.quadTo(toPoint(*last),
                        toPoint(point + 1 == stroke.points.size() ? *pixel : Vec2((*last + *pixel) / 2)));
        } else if (pixel) {
            path.moveTo(toPoint(*pixel));
            path.lineTo(toPoint(*pixel + Vec2(0.01, 0))); // A dot, if no more follows.
        }
        last = pixel;
    }
    return path;
}

void paintStroke(QPainter& painter, const DrawingView& view, const Stroke& stroke, const QColor& color)
{
    const auto penFor = [&](double pressure) {
        const double width = std::max(stroke.width * view.scale(), 1.5) * (0.25 + 0.75 * pressure);
        return QPen(color, std::min(width, 1000.0), Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
    };
    if (!stroke.text.isEmpty()) {
        const QPainterPath letters = pathOf(stroke, view);
        const QColor rim = color.lightnessF() > 0.25F ? colors::rim : colors::text;
        painter.strokePath(letters,
                           QPen(colors::faded(rim, color.alphaF()), 2.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.fillPath(letters, color);
    } else if (stroke.pressures.size() < 2 || color.alpha() < 255) {
        painter.strokePath(pathOf(stroke, view), penFor(1));
    } else {
        for (std::size_t point = 1; point < stroke.points.size(); ++point) {
            const auto from = view.pixelOf(stroke, point - 1);
            if (const auto to = view.pixelOf(stroke, point); from && to) {
                painter.setPen(penFor(stroke.pressures[point]));
                painter.drawLine(toPoint(*from), toPoint(*to));
            }
        }
    }
}

/// Where the pointer is on the drawing. In the world, strokes lie at the depth of the selection.
Vec3 drawnPoint(const ToolView& view, const Vec2& pixel)
{
    const Node* active = view.editor.document().find(view.editor.selection().active());
    const bool placed = active && !active->skin && !infoOf(active->type).equipment;
    const Vec3 point = DrawingView{view.camera, view.throughCamera ? view.picture : std::nullopt}.pointAt(
        pixel, placed ? view.editor.pose().of(active->id).origin() : view.target);
    return point.cast<float>().cast<double>(); // Halves what is saved.
}

Stroke beginStroke(const ToolView& view)
{
    const InkOptions& ink = view.options.ink;
    return {.points = {drawnPoint(view, view.pointer.position)},
            .pressures = view.pointer.pressure ? std::vector{*view.pointer.pressure} : std::vector<double>(),
            .inPicture = view.throughCamera,
            .color = ink.color,
            .width = ink.width,
            .span = ink.span};
}

void commitStroke(SceneEditor& editor, const Stroke& stroke, double frame)
{
    QList<double> points;
    std::ranges::for_each(stroke.points, [&](const Vec3& point) { points << point.x() << point.y() << point.z(); });
    Arguments arguments{{"points", QVariant::fromValue(points)},
                        {"in_picture", stroke.inPicture},
                        {"color", numberList(stroke.color)},
                        {"width", stroke.width},
                        {"span", strokeSpanNames[static_cast<int>(stroke.span)]},
                        {"frame", frame}};
    stroke.pressures.empty() ? void() : void(arguments["pressures"] = numberList(stroke.pressures));
    stroke.text.isEmpty() ? void() : void(arguments["text"] = stroke.text);
    editor.perform("drawing.stroke", arguments);
}

class StrokeDrag : public Drag {
public:
    explicit StrokeDrag(const ToolView& view)
        : m_view(view)
        , m_stroke(beginStroke(view))
        , m_frame(view.editor.frame())
        , m_last(view.pointer.position)
    {
        immediate = view.pointer.pressure.has_value(); // A pen can dot an i.
    }

    void move(const Pointer& pointer) override
    {
        if ((pointer.position - m_last).norm() >= 1.5 && std::ssize(m_stroke.points) < limits::strokePoints) {
            m_stroke.points.push_back(drawnPoint(m_view, m_last = pointer.position));
            m_stroke.pressures.empty() ? void() : m_stroke.pressures.push_back(pointer.pressure.value_or(0));
        }
    }

    void finish() override { commitStroke(m_view.editor, m_stroke, m_frame); }

    void paint(QPainter& painter) const override
    {
        paintStroke(painter, {m_view.camera, m_view.picture}, m_stroke, colors::fromSrgb(m_stroke.color));
    }

    [[nodiscard]] QString hint() const override { return "Release: keep the stroke   ·   Esc: cancel"; }

private:
    ToolView m_view;
    Stroke m_stroke;
    double m_frame;
    Vec2 m_last;
};

/// Removes each stroke that the pointer touches.
class EraseDrag : public OperationDrag {
public:
    explicit EraseDrag(const ToolView& view)
        : OperationDrag(view.editor)
        , m_last(view.pointer.position)
    {
        immediate = true;
        const DrawingView drawn{view.camera, view.picture};
        QPainterPathStroker widened;
        widened.setWidth(2 * eraserRadius);
        widened.setCapStyle(Qt::RoundCap);
        for (const ShownStroke& shown : strokesAt(view.editor.clip().drawings, view.editor.frame())) {
            m_targets.push_back({widened.createStroke(pathOf(*shown.stroke, drawn)), shown.frame, shown.index});
        }
    }

    void move(const Pointer& pointer) override
    {
        const Vec2 from = std::exchange(m_last, pointer.position);
        const int steps = 1 + static_cast<int>(std::min((m_last - from).norm() / eraserRadius, 500.0));
        for (int step = 1; step <= steps; ++step) {
            std::erase_if(m_targets, [&](const Target& target) {
                const bool touched = target.area.contains(toPoint(from + (m_last - from) * step / steps));
                touched ? void((m_frames << target.frame, m_strokes << target.index)) : void();
                return touched;
            });
        }
        if (!m_frames.isEmpty()) {
            show("drawing.erase",
                 {{"frames", QVariant::fromValue(m_frames)}, {"strokes", QVariant::fromValue(m_strokes)}});
        }
    }

private:
    struct Target {
        QPainterPath area;
        double frame;
        int index;
    };

    Vec2 m_last;
    std::vector<Target> m_targets;
    QList<double> m_frames;
    QList<double> m_strokes;
};

bool erases(const ToolView& view)
{
    return view.options.ink.erases || view.pointer.eraser || view.pointer.control();
}

bool typeNote(const ToolPress& press)
{
    if (erases(press) || press.pointer.pressure) {
        return false;
    }
    const Drawings drawings = press.editor.clip().drawings;
    for (const ShownStroke& shown : strokesAt(drawings, press.editor.frame())) {
        if (!shown.stroke->text.isEmpty()
            && pathOf(*shown.stroke, {press.camera, press.picture})
                   .boundingRect()
                   .contains(toPoint(press.pointer.position))) {
            const QString text = askName(press.widget, "Note", shown.stroke->text, "Text");
            text.isEmpty() ? void()
                           : void(press.editor.perform(
                                 "drawing.note", {{"frame", shown.frame}, {"stroke", shown.index}, {"text", text}}));
            return true;
        }
    }
    Stroke note = beginStroke(press);
    const double frame = press.editor.frame();
    note.text = askName(press.widget, "Note", {}, "Text");
    note.text.isEmpty() ? void() : commitStroke(press.editor, note, frame);
    return true;
}

void addInks(QToolBar& bar, InkOptions& ink)
{
    const std::pair<QString, Vec3> inks[] = {{"Red", Stroke().color},    {"Yellow", {1, 0.85, 0.2}},
                                             {"Green", {0.3, 0.9, 0.4}}, {"Blue", {0.3, 0.65, 1}},
                                             {"White", Vec3::Ones()},    {"Black", Vec3::Zero()}};
    auto* group = new QActionGroup(&bar);
    for (const auto& [name, color] : inks) {
        QPixmap swatch(40, 40);
        swatch.fill(Qt::transparent);
        QPainter painter(&swatch);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(colors::dimText, 2));
        painter.setBrush(colors::fromSrgb(color));
        painter.drawEllipse(6, 6, 28, 28);
        QAction* action =
            group->addAction(addSwitchButton(bar, "tool.drawOver", name + " ink", "Draw in " + name.toLower()));
        action->setIcon(swatch);
        action->setChecked(ink.color == color);
        QObject::connect(action, &QAction::triggered, &bar, [&ink, own = color] {
            ink.color = own;
            ink.erases = false;
        });
    }
    QAction* eraser =
        addSwitchButton(bar, "eraser", "Eraser", "Erase whole strokes. Ctrl+drag and the pen’s other end do too");
    QObject::connect(group->addAction(eraser), &QAction::triggered, &bar, [&ink] { ink.erases = true; });
}

} // namespace

void paintDrawings(QPainter& painter, const DrawingView& view, const Drawings& drawings, double frame, int skins)
{
    for (const ShownStroke& shown : strokesAt(drawings, frame, skins)) {
        const QColor skin = colors::faded(colors::fromSrgb(shown.skin < 0 ? pastTint : futureTint),
                                          0.55 / std::max(std::abs(shown.skin), 1));
        paintStroke(painter, view, *shown.stroke, shown.skin == 0 ? colors::fromSrgb(shown.stroke->color) : skin);
    }
}

QWidget* makeDrawOverBar(const Commands& commands, InkOptions& ink, const std::function<void()>& changed)
{
    QToolBar* bar = makeBar("Draw over");
    addInks(*bar, ink);
    addLabelledField(*bar, "Width", ink.width, {.step = 0.1, .decimals = 1, .minimum = 0.5, .maximum = 30});

    auto* span = new Choice("Stroke shows");
    span->setItems({"On this frame", "Until the next", "On every frame"}, static_cast<int>(ink.span));
    span->setToolTip("How long new strokes show: a frame for notes, until the next for poses, and always for arcs");
    QObject::connect(span, &QComboBox::activated, bar,
                     [&ink](int index) { ink.span = static_cast<StrokeSpan>(index); });
    span->setMinimumWidth(130);
    bar->addSeparator();
    bar->addWidget(span);
    addLabelledField(*bar, "Onion skins", ink.skins, {.step = 0.05, .decimals = 0, .minimum = 0, .maximum = 10});
    QObject::connect(bar->findChild<NumberField*>("Onion skins"), &NumberField::edited, bar, changed);
    std::ranges::for_each(bar->findChildren<NumberField*>(), [](NumberField* field) { field->setFixedWidth(46); });
    addStretch(*bar);
    addMenuButton(*bar, makeMenu(commands, "View/Draw Over"), "Hide or delete drawings", "more");
    return bar;
}

constexpr ViewportTool drawOverTool{
    .id = "tool.drawOver",
    .label = "Draw Over",
    .key = "N",
    .menu = "View/Draw Over",
    .group = 2,
    .help = "Sketch arcs and leave notes on the frames, with a mouse or a pen. They go into playblasts",
    .press = [](const ToolPress& press) -> std::unique_ptr<Drag> {
        if (erases(press)) {
            return std::make_unique<EraseDrag>(press);
        }
        return std::make_unique<StrokeDrag>(press);
    },
    .doubleClick = typeNote,
    .hint = [](const SceneEditor&) -> QString {
        return "Drag: draw   ·   Ctrl+drag: erase   ·   Double-click: type or edit a note";
    },
    .paintCursor =
        [](QPainter& painter, const ToolView& view, bool) {
            if (view.options.ink.erases || QApplication::keyboardModifiers().testFlag(Qt::ControlModifier)) {
                painter.setPen(QPen(colors::text, 1));
                painter.setBrush(Qt::NoBrush);
                painter.drawEllipse(toPoint(view.pointer.position), eraserRadius, eraserRadius);
            }
        },
    .picksPoints = false,
    .picksTrails = false,
    .picksGhosts = false,
    .onBar = false};

} // namespace keyarc
