#include "widgets/viewport/blur/BlurBar.h"

#include "core/base/Limits.h"
#include "widgets/controls/SceneFields.h"

#include <QFormLayout>
#include <QLabel>
#include <QWidgetAction>

namespace keyarc {
namespace {

const QStringList methodHelp{
    "No blur", "The whole scene at each time in the shutter, as a real camera sees it",
    "Matrices blended between snapshots: what touches stays together, but what turns shrinks",
    "Translation, rotation and stretch blended apart: size is kept, but children sink into a spinning parent",
    "One picture smeared along each pixel’s motion, as a game engine does it"};

} // namespace

BlurFields::BlurFields(Blur& blur, BlurMethod first, const std::function<void()>& changed)
    : method(new Choice("Blur method"))
    , segments(
          new NumberField("Segments", {.step = 0.05, .decimals = 0, .minimum = 1, .maximum = limits::blurSegments}))
    , camera(new QCheckBox("Decompose the camera"))
    , samples(new NumberField(
          "Samples", {.step = 0.25, .decimals = 0, .minimum = 0, .maximum = limits::blurSamples, .lowestText = "Auto"}))
{
    for (int index = static_cast<int>(first); index < blurMethodLabels.size(); ++index) {
        method->addItem(blurMethodLabels[index], index);
        method->setItemData(method->count() - 1, methodHelp[index], Qt::ToolTipRole);
    }
    segments->setToolTip("The straight pieces into which Matrix and Decomposed cut the shutter");
    camera->setObjectName(camera->text());
    camera->setToolTip(
        "With Matrix, blend the camera’s translation and rotation, so that a pan does not bend the picture");
    samples->setToolTip("Times in the shutter. At 0, enough are taken for the motion on screen");
    QObject::connect(method, &QComboBox::activated, method, [&blur, changed, first](int index) {
        blur.method = static_cast<BlurMethod>(index + static_cast<int>(first));
        changed();
    });
    for (const auto& [field, count] : {std::pair(segments, &blur.segments), std::pair(samples, &blur.samples)}) {
        QObject::connect(field, &NumberField::edited, field, [count = count, changed](double value) {
            *count = static_cast<int>(std::lround(value));
            changed();
        });
    }
    QObject::connect(camera, &QCheckBox::clicked, camera, [&blur, changed](bool on) {
        blur.decomposedCamera = on;
        changed();
    });
}

void BlurFields::show(const std::vector<Blur>& blurs) const
{
    const auto uses = [&](BlurMethod wanted) { return std::ranges::count(blurs, wanted, &Blur::method) > 0; };
    method->setCurrentIndex(method->findData(static_cast<int>(blurs.front().method)));
    segments->setValue(blurs.front().segments);
    segments->setEnabled(std::ranges::any_of(blurs, &Blur::usesSnapshots));
    camera->setChecked(blurs.front().decomposedCamera);
    camera->setEnabled(uses(BlurMethod::Matrix));
    samples->setValue(blurs.front().samples);
    samples->setEnabled(uses(BlurMethod::Exact) || std::ranges::any_of(blurs, &Blur::usesSnapshots));
}

BlurBar::BlurBar(QToolBar& bar, SceneEditor& editor, Commands& commands, BlurOptions& options,
                 std::function<void()> changed)
    : QObject(&bar)
    , m_options(options)
    , m_changed(std::move(changed))
    , m_fields(options.blur, BlurMethod::Exact, [this] { apply(); })
{
    addCommands(commands);
    const auto others = bar.actions().size();
    addFields(bar, editor, commands);
    m_entries = bar.actions().mid(others);
    std::ranges::for_each(m_entries, [](QAction* entry) { entry->setVisible(false); });
    connect(&editor, &SceneEditor::opened, this, &BlurBar::apply);
}

void BlurBar::apply()
{
    const std::vector<Blur> sides = m_options.sides();
    if (std::ranges::count(sides, BlurMethod::Velocity, &Blur::method) == 0) {
        m_options.buffer.reset();
    }
    m_fields.show(sides);
    m_wipe->setCurrentIndex(m_options.wipe ? static_cast<int>(*m_options.wipe) + 1 : 0);
    std::ranges::for_each(m_entries, [this](QAction* entry) { entry->setVisible(m_options.shown); });
    m_changed();
}

std::function<void()> BlurBar::setting(const std::function<void()>& change)
{
    return [this, change] {
        m_options.shown = true;
        change();
        apply();
    };
}

void BlurBar::showBuffer(std::optional<BufferPart> part)
{
    m_methodBeforeBuffer = m_options.buffer ? m_methodBeforeBuffer : m_options.blur.method;
    m_options.buffer = part;
    m_options.blur.method =
        part && m_options.wipe != BlurMethod::Velocity ? BlurMethod::Velocity : m_methodBeforeBuffer;
}

void BlurBar::addCommands(Commands& commands)
{
    const QString menu = "View/Motion Blur";
    commands.add({.id = "view.blur",
                  .label = "Show Motion Blur",
                  .menu = menu,
                  .group = 2,
                  .keys = {"Alt+B"},
                  .help = "A draft while things move, which refines at rest to what is rendered",
                  .run =
                      [this] {
                          m_options.shown = !m_options.shown;
                          apply();
                      },
                  .checked = [this] { return m_options.shown; }});
    for (int index = 1; index < blurMethodNames.size(); ++index) {
        const auto method = static_cast<BlurMethod>(index);
        commands.add({.id = "blur." + blurMethodNames[index],
                      .label = blurMethodLabels[index] + " Blur",
                      .menu = menu,
                      .group = 3,
                      .help = methodHelp[index],
                      .run = setting([this, method] { m_options.blur.method = method; }),
                      .checked = [this, method] { return m_options.blur.method == method; }});
    }
    commands.add({.id = "blur.wipe",
                  .label = "Compare Methods with a Wipe",
                  .menu = menu,
                  .group = 4,
                  .help = "Drag the line between them",
                  .run = setting([this] {
                      const BlurMethod other =
                          m_options.blur.method == BlurMethod::Exact ? BlurMethod::Matrix : BlurMethod::Exact;
                      m_options.wipe = m_options.wipe ? std::nullopt : std::optional(other);
                  }),
                  .checked = [this] { return m_options.wipe.has_value(); }});
    commands.add(
        {.id = "blur.measure",
         .label = "Measure Error",
         .menu = menu,
         .group = 4,
         .help = "Draw the selection’s true paths against the method’s, and count the segments that a renderer needs",
         .run = setting([this] { m_options.measured = !m_options.measured; }),
         .checked = [this] { return m_options.measured; }});
    commands.add({.id = "blur.warn",
                  .label = "Warn of Strobing",
                  .menu = menu,
                  .group = 4,
                  .help = "Point out spins that are too fast for the frames to follow",
                  .run = setting([this] { m_options.warns = !m_options.warns; }),
                  .checked = [this] { return m_options.warns; }});
    const std::tuple<BufferPart, QString, QString> parts[] = {
        {BufferPart::Velocity, "Velocity", "Hue is direction, red to the right, and stronger is faster"},
        {BufferPart::Depth, "Depth", "Lighter is nearer"},
        {BufferPart::Gradient, "Gradient", "The slope of the depth: red across the picture and green up it"}};
    for (const auto& [part, name, help] : parts) {
        commands.add({.id = "blur.buffer" + name,
                      .label = "Show " + name + " Buffer",
                      .menu = menu + "/Buffer",
                      .group = 5,
                      .help = help,
                      .run = setting([this, part = part] {
                          showBuffer(m_options.buffer == part ? std::nullopt : std::optional(part));
                      }),
                      .checked = [this, part = part] { return m_options.buffer == part; }});
    }
}

void BlurBar::addFields(QToolBar& bar, SceneEditor& editor, Commands& commands)
{
    const auto add = [&bar](const QString& label, QWidget* field, int width) {
        bar.addWidget(new QLabel(label));
        bar.addWidget(field);
        field->setFixedWidth(width);
    };
    m_fields.method->setFixedWidth(106);
    bar.addWidget(m_fields.method);
    add("Shutter", makeSceneField(editor, Property::ShutterAngle), 50);
    m_wipe->addItems(QStringList{"None"} + blurMethodLabels);
    m_wipe->setToolTip("Another method, on the right of a line that can be dragged");
    connect(m_wipe, &QComboBox::activated, this, [this](int index) {
        m_options.wipe = index == 0 ? std::nullopt : std::optional(static_cast<BlurMethod>(index - 1));
        apply();
    });
    add("Wipe", m_wipe, 106);
    // A button of its own, since hiding the command would take it out of its menu too.
    auto* measure = new QToolButton;
    measure->setDefaultAction(commands.action("blur.measure"));
    measure->setObjectName("blur.measure");
    measure->setAccessibleName(measure->text());
    measure->setIconSize(bar.iconSize());
    bar.addWidget(measure);

    auto* form = new QWidget;
    auto* layout = new QFormLayout(form);
    layout->addRow("Segments", m_fields.segments);
    layout->addRow("Samples", m_fields.samples);
    layout->addRow(m_fields.camera);
    layout->addRow(makeSceneField(editor, Property::ShutterCentred));
    layout->addRow("Shutter phase", makeSceneField(editor, Property::ShutterPhase));
    auto* more = new QMenu;
    auto* holder = new QWidgetAction(more);
    holder->setDefaultWidget(form);
    more->addAction(holder);
    more->addSeparator();
    more->addAction(commands.action("blur.warn"));
    commands.fill(*more, "View/Motion Blur/Buffer");
    addMenuButton(bar, more, "More", "more");
}

} // namespace keyarc
