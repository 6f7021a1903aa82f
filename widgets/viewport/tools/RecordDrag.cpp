#include "widgets/viewport/tools/RecordDrag.h"

#include "core/base/Numbers.h"
#include "core/edit/nodes/Transforming.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/NumberField.h"
#include "widgets/controls/OperationDrag.h"
#include "widgets/viewport/tools/TransformStart.h"

#include <QElapsedTimer>
#include <QLabel>
#include <QTimer>

namespace keyarc {
namespace {

/// Plays the clip from the playhead for as long as the button is down, and keys the node where the mouse takes it.
class RecordDrag : public OperationDrag {
public:
    explicit RecordDrag(const TransformStart& start)
        : OperationDrag(start.editor)
        , m_start(start)
    {
        QObject::connect(&m_timer, &QTimer::timeout, &m_timer, [this] { advance(); });
    }

    void start() override
    {
        if (m_start.grabbed != noNode) {
            editor().select({&m_start.grabbed, 1});
        }
        m_gizmo = gizmoFor(editor(), editor().pose(), m_start.options, m_start.camera).value_or(Gizmo());
        m_place = m_gizmo.origin;
        m_first = editor().frame();
        OperationDrag::start();
        m_clock.start();
        m_timer.start(10);
        sample(m_first);
    }

    void move(const Pointer& pointer) override
    {
        const auto offset = m_gizmo.offset(m_start.constraint, m_start.press, pointer.position);
        m_place = offset ? m_gizmo.origin + *offset : m_place;
        sample(now());
    }

    void finish() override
    {
        advance();
        m_timer.stop();
        OperationDrag::finish();
    }

    void cancel() override
    {
        m_timer.stop();
        OperationDrag::cancel();
        editor().setFrame(m_first);
    }

    [[nodiscard]] QString hint() const override
    {
        return (refusal().isEmpty() ? "Recording" : refusal()) + "   ·   Release: keep it   ·   Esc: cancel";
    }

private:
    [[nodiscard]] double now() const
    {
        const double frames =
            double(m_clock.nsecsElapsed()) * 1e-9 * editor().document().fps * m_start.options.record.speed / 100;
        return std::min(m_first + frames, std::max(editor().clip().playedRange().end, m_first));
    }

    void sample(double frame)
    {
        if (m_frames.isEmpty() || frame > m_frames.back()) {
            m_frames << frame;
            m_places << m_place.x() << m_place.y() << m_place.z();
        }
    }

    void advance()
    {
        sample(now());
        if (const double frame = std::floor(m_frames.back()); frame > std::ceil(m_first) && frame != editor().frame()) {
            show("motion.record",
                 {{"frames", QVariant::fromValue(m_frames)},
                  {"places", QVariant::fromValue(m_places)},
                  {"smoothing", m_start.options.record.smoothing}});
            editor().setFrame(frame);
        }
    }

    TransformStart m_start;
    Gizmo m_gizmo;
    Vec3 m_place = Vec3::Zero();
    double m_first = 0;
    QList<double> m_frames;
    QList<double> m_places;
    QElapsedTimer m_clock;
    QTimer m_timer;
};

} // namespace

QWidget* makeRecordBar(RecordOptions& options)
{
    QToolBar* bar = makeBar("Record");
    addLabelledField(*bar, "Speed", options.speed,
                     {.step = 0.5, .decimals = 0, .unit = "%", .minimum = 5, .maximum = 400});
    addLabelledField(*bar, "Smoothing", options.smoothing,
                     {.step = 0.05, .decimals = 1, .unit = "%", .minimum = 0.1, .maximum = 20});
    addStretch(*bar);
    bar->addWidget(new QLabel("The clip plays from the playhead while you drag  "));
    return bar;
}

constexpr ViewportTool recordTool{.id = "tool.record",
                                  .label = "Record",
                                  .key = "O",
                                  .help = "Drag a node while the clip plays, and get a few smooth keys",
                                  .gizmo = GizmoKind::Move,
                                  .transform = [](const TransformStart& start) -> std::unique_ptr<Drag> {
                                      return std::make_unique<RecordDrag>(start);
                                  },
                                  .verb = "play the clip and record its motion",
                                  .picksPoints = false,
                                  .picksTrails = false,
                                  .picksGhosts = false};

} // namespace keyarc
