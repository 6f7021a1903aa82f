#include "widgets/viewport/Screen.h"

#include "core/base/Error.h"
#include "core/edit/physics/FlightEdits.h"
#include "core/view/blur/Focus.h"
#include "widgets/controls/Colors.h"
#include "widgets/viewport/overlays/Overlays.h"

#include <QApplication>
#include <ranges>

namespace keyarc {

Screen::Screen(DragSurface& view, const SceneEditor& editor, const ViewOptions& options, const Navigator& navigator,
               Renderer& renderer, ReferenceStore& references)
    : m_view(view)
    , m_editor(editor)
    , m_options(options)
    , m_navigator(navigator)
    , m_references(references)
    , m_sides{LivePicture(renderer), LivePicture(renderer)}
{
    for (const LivePicture& side : m_sides) {
        connect(&side, &LivePicture::improved, &view, qOverload<>(&QWidget::update));
    }
    connect(&references, &ReferenceStore::improved, this,
            [this] { this->references().empty() ? void() : m_view.update(); });
    connect(&m_report, &BlurReport::changed, &view, qOverload<>(&QWidget::update));
}

void Screen::setShading(ShadingMode mode)
{
    m_shading = mode;
    invalidate();
}

void Screen::invalidate()
{
    m_drawnSize.setZero();
    std::ranges::for_each(m_sides, &LivePicture::stop);
    m_report.clear();
    m_view.update();
}

void Screen::reselect()
{
    const bool keyed = m_editor.document().scene.choice<GhostTimes>(Property::GhostTimes) == GhostTimes::Keys;
    const bool rigged = std::ranges::any_of(m_editor.pose().nodes, &NodePose::reach); // A selected target has ghosts.
    if (m_options.tool->showData || (m_options.keyedGhost && !m_editor.clip().flights.empty())
        || (m_options.ghosts && (keyed || rigged || m_options.ghostScope != GhostScope::Everything))) {
        invalidate();
    } else if (m_options.blur.measured && !m_drawnSize.isZero()) {
        requestReport();
    }
    m_view.update();
}

std::span<const Ghost> Screen::ghosts() const
{
    const bool current = !m_ghosts->empty() && m_ghosts->front().pose.document == m_editor.pose().document;
    return current ? *m_ghosts : std::span<const Ghost>();
}

std::vector<Blur> Screen::blurs() const
{
    return m_editor.isResting() || m_options.tool->showData ? std::vector{Blur()} : m_options.blur.sides();
}

bool Screen::isFinished() const
{
    return std::ranges::all_of(std::span(m_sides).first(blurs().size()), &LivePicture::isFinished);
}

/// The time budget for a draft, in milliseconds. It leaves time for the rest of the window.
double Screen::budget(bool blurred, bool dragged) const
{
    if (blurred) {
        return 65;
    }
    if (m_references.isCatchingUp()) {
        return 10; // The decoder needs the cores more.
    }
    if (m_editor.isPlaying()) {
        return 750 / std::clamp(m_editor.document().fps, 12.0, 30.0);
    }
    return dragged || m_editor.inGesture() ? 30 : 70;
}

void Screen::draft(bool dragged)
{
    const Pose& pose = m_editor.pose();
    const Selection& selection = m_editor.selection();
    const Vec2 extent = m_view.extent();
    const Camera view = m_navigator.camera(pose, extent);
    std::vector<Ghost> ghosts = m_options.ghosts
        ? ghostsAround(m_editor.evaluator(), pose, view, m_options.ghostScope, selection.nodes, *m_ghosts)
        : std::vector<Ghost>();
    if (const int flight = m_options.keyedGhost && !m_editor.isResting()
            ? flightAt(m_editor.document(), m_editor.clip(), selection.nodes, pose.frame)
            : -1;
        flight >= 0) {
        const NodeId top = m_editor.clip().flights[flight].node;
        if (Ghost keyed = keyedGhost(m_editor.evaluator(), pose, m_editor.poseChanges(), view, top);
            !keyed.pose.of(top).world.isApprox(pose.of(top).world)) {
            ghosts.push_back(std::move(keyed));
        }
    }
    m_ghosts = std::make_shared<std::vector<Ghost>>(std::move(ghosts));
    const std::vector<Blur> all = blurs();
    const bool blurred = all.front().method != BlurMethod::Off;
    // A refinement step would stall a drag. A tool's data display, such as skin weights, is not in the evaluator.
    const bool dragging = m_editor.inGesture() && !QApplication::activeModalWidget(); // A dialog's preview is at rest.
    const bool refines = !m_editor.isPlaying() && !m_options.tool->showData && (blurred || !dragging);
    const Lens lens = [navigator = m_navigator, extent, ratio = m_view.devicePixelRatioF()](const Pose& at) {
        return navigator.camera(at, extent).scaled(ratio);
    };
    // Weights show as colours, whatever the scene's own lights are like.
    const ShadingMode shading = m_options.tool->showData ? ShadingMode::Solid : m_shading;
    const bool focuses =
        shading == ShadingMode::Rendered && m_navigator.sceneCamera(pose) && apertureOf(pose).radius > 0;
    for (std::size_t side = 0; side < all.size(); ++side) {
        m_sides[side].draft(
            {{blurred || refines ? m_editor.sharedEvaluator() : nullptr, pose.frame, lens, m_editor.poseChanges()},
             m_options.tool->showData ? m_options.tool->showData(pose, selection.active()) : pose,
             all[side],
             {.transparent = std::ranges::any_of(references(), [](const NodePose* at) { return liesBehind(*at); }),
              .ghosts = m_ghosts,
              .grid = m_options.grid ? std::optional(m_navigator.grid(pose, extent)) : std::nullopt,
              .forEditor = true,
              .buffer = m_options.blur.buffer,
              .shading = shading},
             budget(blurred, dragged) / static_cast<double>(all.size()),
             refines,
             !m_options.tool->showData && selection.shape < 0,
             focuses});
    }
    requestReport();
}

void Screen::requestReport()
{
    if (blurs().front().method == BlurMethod::Off || m_editor.isPlaying()) {
        return;
    }
    // Through the scene's camera, errors are measured in the render's pixels rather than the view's.
    const Lens free = [camera = m_navigator.camera(m_editor.pose(), m_view.extent())](const Pose&) { return camera; };
    Shot shot{m_editor.sharedEvaluator(), m_editor.frame(),
              m_navigator.sceneCamera(m_editor.pose())
                  ? shotLens(m_editor.evaluator(), pictureSize(m_editor.pose().scene))
                  : free,
              m_editor.poseChanges()};
    if (m_options.blur.measured && !m_editor.selection().nodes.empty()) {
        shot.wanted = nodesInScope(m_editor.document(), GhostScope::Branch, m_editor.selection().nodes);
    }
    m_report.request(std::move(shot), blurs());
}

QRectF Screen::areaOf(std::size_t side) const
{
    const double split = blurs().size() > 1 ? std::round(m_wipe * m_view.width()) : m_view.width();
    return side == 0 ? QRectF(0, 0, split, m_view.height()) : QRectF(split, 0, m_view.width() - split, m_view.height());
}

std::vector<const NodePose*> Screen::references() const
{
    const Pose& pose = m_editor.pose();
    auto shown = referencesInView(pose, m_navigator.stage(pose, m_view.extent()) ? pose.camera()->node->id : noNode);
    std::erase_if(shown, [](const NodePose* reference) { return reference->hidden; });
    return shown;
}

void Screen::paintReferences(QPainter& painter, bool behind)
{
    for (const NodePose* reference : references()) {
        if (liesBehind(*reference) != behind) {
            continue;
        }
        const Box2 frame =
            m_navigator.stage(m_editor.pose(), m_view.extent()).value_or(Box2(Vec2::Zero(), m_view.extent()));
        const ReferencePicture picture =
            m_references.pictureOf(*reference, roomFor(*reference, frame.sizes() * m_view.devicePixelRatioF()));
        paintReference(painter, *reference, picture.image, frame);
        if (picture.late || !picture.trouble.isEmpty()) {
            m_referenceNotes << (picture.late ? "Loading " + reference->node->name.left(60) + "…" : picture.trouble);
        }
    }
}

void Screen::paint(QPainter& painter, bool dragged)
{
    if (const Vec2 size = m_view.extent() * m_view.devicePixelRatioF(); std::exchange(m_drawnSize, size) != size) {
        try {
            m_failure.clear();
            draft(dragged);
        } catch (const Error& error) {
            m_failure = error.message();
        }
    }
    if (!m_failure.isEmpty()) {
        painter.fillRect(m_view.rect(), colors::well);
        return;
    }
    m_referenceNotes.clear();
    if (m_sides[0].image().hasAlphaChannel()) {
        painter.fillRect(m_view.rect(), backgroundOf(m_editor.pose()));
    }
    paintReferences(painter, true);
    painter.save();
    for (std::size_t side = 0; side < blurs().size(); ++side) {
        painter.setClipRect(areaOf(side));
        painter.drawImage(m_view.rect(), m_sides[side].image());
    }
    painter.restore();
    paintReferences(painter, false);
}

bool Screen::isOnWipe(const Vec2& pixel) const
{
    return blurs().size() > 1 && std::abs(pixel.x() - areaOf(1).left()) <= 6;
}

std::unique_ptr<Drag> Screen::wipeDrag(const Pointer& press)
{
    return std::make_unique<StepDrag>(press, [this, x = areaOf(1).left()](const Vec2& step) mutable {
        x += step.x();
        m_wipe = std::clamp(x / m_view.width(), 0.01, 0.99);
        m_view.update();
    });
}

void Screen::paintWipe(QPainter& painter) const
{
    const QPointF knob(areaOf(1).left(), 1.5 * painter.fontMetrics().height() + 24);
    painter.fillRect(QRectF(knob.x() - 1, 0, 2, m_view.height()), colors::faded(colors::text, 0.8));
    painter.setPen(QPen(colors::text, 1.5));
    painter.setBrush(colors::raised);
    painter.drawEllipse(knob, 10, 10);
    for (const double side : {-1, 1}) {
        painter.drawPolyline(QPolygonF{{2.5 * side, -3.5}, {6 * side, 0}, {2.5 * side, 3.5}}.translated(knob));
    }
}

void Screen::paintReport(QPainter& painter) const
{
    const Pose& pose = m_editor.pose();
    const Box2 frame = m_navigator.sceneCamera(pose) ? m_navigator.pictureFrame(pose, m_view.extent())
                                                     : Box2(Vec2::Zero(), m_view.extent());
    for (std::size_t side = 0; side < blurs().size(); ++side) {
        painter.save();
        painter.setClipRect(areaOf(side));
        m_report.paintStreaks(painter, side, frame);
        painter.restore();
    }
    for (const Strobe& strobe : m_report.strobes()) {
        const bool shows = m_options.blur.warns && pose.scene.number(Property::ShutterAngle) < strobe.hidingShutter();
        if (const auto hub = m_navigator.camera(pose, m_view.extent()).project(pose.of(strobe.node).origin());
            hub && shows) {
            overlays::paintCaption(painter, QRectF(toPoint(*hub + Vec2(18, -30)), QSizeF(200, 20)),
                                   Qt::AlignLeft | Qt::AlignTop, "Strobing", colors::changed);
        }
    }

    // In a narrow view the text would cover the picture. Of two narrow views, the left one shows the figures.
    const bool roomy = m_view.width() > 500;
    if (!roomy && m_view.x() > 0 && !m_navigator.sceneCamera(pose)) {
        return;
    }
    QRectF area = QRectF(m_view.rect()).adjusted(90, 0, -16, -12);
    const auto addLine = [&](const QString& text, const QColor& color) {
        area.setBottom(overlays::paintCaption(painter, area, Qt::AlignRight | Qt::AlignBottom, text, color).top() - 8);
    };
    std::ranges::for_each(m_report.figures() | std::views::reverse, [&](QString line) {
        const bool fits = painter.fontMetrics().horizontalAdvance(line) <= area.width();
        addLine(fits ? line : line.replace(": ", ":\n"), colors::text);
    });
    if (!m_report.figures().isEmpty() && roomy) {
        addLine("– – The method’s path", BlurReport::methodColor);
        addLine("—— The true path", BlurReport::truthColor);
    } else if (m_options.blur.measured && m_editor.selection().nodes.empty()) {
        addLine("Select something to measure its blur", colors::text);
    }
    std::ranges::for_each(m_options.blur.warns && !m_options.blur.measured && roomy ? m_report.warnings()
                                                                                    : QStringList(),
                          [&](const QString& line) { addLine(line, colors::changed); });
}

void Screen::paintNotes(QPainter& painter) const
{
    const std::vector<Blur> all = blurs();
    if (all.front().method == BlurMethod::Off) {
        return;
    }
    static const QStringList bufferLabels{"Velocity", "Depth", "Gradient"};
    paintReport(painter);
    if (all.size() > 1) {
        paintWipe(painter);
    }
    for (std::size_t side = 0; side < all.size(); ++side) {
        const auto buffer = all[side].method == BlurMethod::Velocity ? m_options.blur.buffer : std::nullopt;
        const QString& label = blurMethodLabels[static_cast<int>(all[side].method)];
        overlays::paintCaption(
            painter, areaOf(side).adjusted(22, painter.fontMetrics().height() + 24, all.size() > 1 ? -22 : -16, 0),
            Qt::AlignTop | (side == 0 ? Qt::AlignRight : Qt::AlignLeft),
            buffer ? bufferLabels[static_cast<int>(*buffer)] + " buffer" : label + "   ·   " + m_sides[side].state(),
            colors::text);
    }
}

} // namespace keyarc
