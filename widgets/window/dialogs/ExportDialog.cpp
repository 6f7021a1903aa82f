#include "widgets/window/dialogs/ExportDialog.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/eval/Links.h"
#include "core/io/Files.h"
#include "core/io/gltf/Gltf.h"
#include "widgets/controls/Colors.h"
#include "widgets/editor/Jobs.h"
#include "widgets/render/Images.h"

#include <QFileInfo>
#include <QHeaderView>
#include <QVBoxLayout>

namespace keyarc {
namespace {

QLabel* makeHeading(const QString& text)
{
    auto* heading = new QLabel(text);
    heading->setProperty("role", "heading");
    return heading;
}

} // namespace

ExportDialog::ExportDialog(QWidget& window, SceneEditor& editor, SceneFiles& files)
    : FormDialog(&window)
    , m_editor(editor)
    , m_frame(new NumberField(
          "Exported frame",
          {.step = 0.1, .decimals = 0, .minimum = -limits::frame, .maximum = limits::frame, .typedFractions = true}))
    , m_distance(new NumberField("Distance tolerance",
                                 {.step = 1e-4, .decimals = 6, .unit = " units", .minimum = 1e-6, .maximum = 1000}))
    , m_angle(new NumberField("Angle tolerance", {.step = 0.005, .unit = "°", .minimum = 1e-3, .maximum = 45}))
{
    setWindowTitle("Export");
    m_outcome->setObjectName("Export outcome");
    m_outcome->setTextFormat(Qt::PlainText);
    m_outcome->setWordWrap(true);
    m_outcome->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_figures->setObjectName("Export figures");
    m_figures->setColumnCount(3);
    m_figures->setHeaderHidden(true);
    m_figures->setRootIsDecorated(false);
    m_figures->setSelectionMode(QAbstractItemView::NoSelection);
    m_figures->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_figures->setToolTip("Double-click a figure to go to its node and frame");
    m_figures->setMinimumWidth(620);
    m_lost->setObjectName("Not carried");
    m_lost->setReadOnly(true);
    m_start->setObjectName("Start export");
    m_start->setDefault(true);
    auto* close = new QPushButton("Close");
    close->setToolTip("Close (Esc)");
    m_start->setToolTip("Write the file, and compare it with the scene");
    for (QWidget* widget : std::initializer_list<QWidget*>{m_figures, m_lost, m_clips}) {
        widget->setAccessibleName(widget == m_clips ? "Exported clips" : widget->objectName());
    }

    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(close);
    buttons->addWidget(m_start);
    auto* layout = new QHBoxLayout(this);
    layout->setSpacing(14);
    layout->addWidget(makeForm(files), 0, Qt::AlignTop);
    auto* report = new QVBoxLayout;
    report->setSpacing(6);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{m_outcome, makeHeading("Read back and compared with the scene"), m_figures,
                                         makeHeading("Not carried"), m_lost}) {
        report->addWidget(widget);
    }
    report->addStretch();
    report->addLayout(buttons);
    layout->addLayout(report, 1);

    connect(m_start, &QPushButton::clicked, this, &ExportDialog::start);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(&m_output->field(), &QLineEdit::returnPressed, this, &ExportDialog::start);
    const auto forget = [this] {
        m_output->field().clear();
        m_clips->clear();
        m_last.reset();
        showOutcome("Keyarc reads each export back, and says here how well it plays.", false);
    };
    connect(&editor, &SceneEditor::documentChanged, this, &ExportDialog::outdate);
    connect(m_figures, &QTreeWidget::itemDoubleClicked, this,
            [this](QTreeWidgetItem* item) { goTo(Worst(m_lines.at(m_figures->indexOfTopLevelItem(item)).worst)); });
    connect(&editor, &SceneEditor::opened, this, forget);
    forget();
}

QWidget* ExportDialog::makeForm(SceneFiles& files)
{
    auto* panel = new QWidget;
    panel->setFixedWidth(400);
    m_form = new QFormLayout(panel);
    m_form->setContentsMargins({});
    QStringList extensions;
    QStringList labels;
    for (const ExportFormat& format : exportFormats()) {
        extensions << format.extension;
        labels << QString("%1 (.%2)").arg(format.label, format.extension);
    }
    m_output = new OutputFile(files, *m_form, extensions, labels);
    connect(m_output, &OutputFile::formatChanged, this, &ExportDialog::showFormat);
    m_clips->setObjectName("Exported clips");
    m_clips->setSpacing(2);
    m_clips->setFixedHeight(7 * fontMetrics().height());
    m_form->addRow("Clips", m_clips);
    const auto makeTicker = [this](const QString& label, const QString& help, bool all) {
        auto* button = new QPushButton(label);
        button->setObjectName(label);
        button->setToolTip(help);
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, this, [this, all] {
            for (int row = 0; row < m_clips->count(); ++row) {
                m_clips->item(row)->setCheckState(all || row == m_editor.clipIndex() ? Qt::Checked : Qt::Unchecked);
            }
        });
        return button;
    };
    m_tickers = rowOf({makeTicker("Only This Clip", "Tick only the clip that is on the timeline", false),
                       makeTicker("All Clips", "Tick every clip", true)});
    m_form->addRow(QString(), m_tickers);
    m_form->addRow("Clip", m_clip);
    m_form->addRow("Frame", m_frame);
    m_rootMotion->addItems({"With root motion", "In place"});
    m_rootMotion->setToolTip("In place takes a cycle’s root motion out, for a game that moves the character itself");
    m_form->addRow("Cycles", m_rootMotion);
    m_distance->setValue(Tolerance().distance);
    m_angle->setValue(Tolerance().degrees);
    m_distance->setToolTip("How far a joint or a vertex may stray where its motion has to be fitted");
    m_angle->setToolTip("How far a joint may turn from its true motion");
    m_form->addRow("Tolerance", rowOf({m_distance, m_angle}));
    m_splines->setObjectName(m_splines->text());
    m_splines->setToolTip("Fewer keys than linear ones, but Blender and some engines ignore their tangents");
    m_form->addRow(QString(), m_splines);
    m_controls->setObjectName(m_controls->text());
    m_controls->setToolTip("As empty nodes. The joints play the same without them");
    m_form->addRow(QString(), m_controls);
    connect(m_rootMotion, &QComboBox::activated, this, &ExportDialog::outdate);
    connect(m_controls, &QCheckBox::clicked, this, &ExportDialog::outdate);
    connect(m_splines, &QCheckBox::clicked, this, &ExportDialog::outdate);
    connect(m_distance, &NumberField::edited, this, &ExportDialog::outdate);
    connect(m_angle, &NumberField::edited, this, &ExportDialog::outdate);
    return panel;
}

Holds ExportDialog::holds() const
{
    return std::ranges::find(exportFormats(), m_output->extension(), &ExportFormat::extension)->holds;
}

void ExportDialog::listClips()
{
    QSet<QString> unticked;
    for (int row = 0; row < m_clips->count(); ++row) {
        if (m_clips->item(row)->checkState() == Qt::Unchecked) {
            unticked << m_clips->item(row)->text();
        }
    }
    m_clips->clear();
    QStringList names;
    for (const Shared<Clip>& clip : m_editor.document().clips) {
        (new QListWidgetItem(clip->name, m_clips))
            ->setCheckState(unticked.contains(clip->name) ? Qt::Unchecked : Qt::Checked);
        names << clip->name;
    }
    m_clip->setItems(names, m_editor.clipIndex());
    m_clips->setCurrentRow(m_editor.clipIndex());
}

void ExportDialog::showFormat()
{
    m_form->setRowVisible(m_clips, holds() == Holds::Clips);
    const Document& document = m_editor.document();
    m_form->setRowVisible(m_tickers, holds() == Holds::Clips && document.clips.size() > 1);
    const auto hasIk = [&](const Shared<Clip>& clip) { return !limbsOf(document, *clip).empty(); };
    m_form->setRowVisible(m_controls, holds() == Holds::Clips && std::ranges::any_of(document.clips, hasIk));
    m_form->setRowVisible(m_splines, holds() == Holds::Clips);
    m_form->setRowVisible(m_clip, holds() != Holds::Clips);
    m_form->setRowVisible(m_frame, holds() == Holds::OneFrame);
    m_form->setRowVisible(m_rootMotion, holds() != Holds::OneFrame);
    m_rootMotion->setEnabled(std::ranges::any_of(m_editor.document().clips, [](const Shared<Clip>& clip) {
        return clip->cycle && !clip->cycle->rootMotion.isZero();
    }));
}

void ExportDialog::run()
{
    m_output->recall();
    // A scene that came from a VRM defaults to VRM. No other scene can be exported as one.
    if (const bool avatar = cameFromVrm(m_editor.document());
        m_output->field().text().isEmpty() && avatar != (m_output->extension() == "vrm")) {
        m_output->setExtension(avatar ? "vrm" : "glb");
    }
    m_output->setExtension(m_output->extension());
    m_frame->setValue(m_editor.frame());
    listClips();
    showFormat();
    m_start->setFocus();
    exec();
}

void ExportDialog::start()
{
    commitTyping();
    if (const QString typed = m_output->field().text().trimmed();
        typed.endsWith(".fbx", Qt::CaseInsensitive) || isNativePath(typed)) {
        showOutcome("Keyarc exports " + exportExtensions() + ". ", true);
        return;
    }
    Last what{m_output->path(),
              {.frame = m_frame->value(),
               .inPlace = m_rootMotion->currentIndex() == 1,
               .tolerance = {m_distance->value(), m_angle->value()},
               .controls = m_controls->isChecked(),
               .splines = m_splines->isChecked()}};
    for (int row = 0; row < m_clips->count(); ++row) {
        if (holds() == Holds::Clips ? m_clips->item(row)->checkState() == Qt::Checked : row == m_clip->currentIndex()) {
            what.clips << m_clips->item(row)->text();
        }
    }
    if (what.clips.isEmpty()) {
        showOutcome("Tick at least one clip.", true);
    } else if (m_output->mayReplace(what.path)) {
        what.clips = holds() == Holds::Clips && what.clips.size() == m_clips->count() ? QStringList() : what.clips;
        m_last = write(what) ? what : m_last;
    }
}

std::optional<ExportReport> ExportDialog::write(const Last& what)
{
    ExportOptions options = what.options;
    options.redraw = redrawn;
    const auto& clips = m_editor.document().clips;
    try {
        for (const QString& name : what.clips) {
            const auto clip = std::ranges::find(clips, name, [](const Shared<Clip>& at) { return at->name; });
            if (clip == clips.end()) {
                throw Error(QString("There is no longer a clip named “%1”.").arg(name));
            }
            options.clips.push_back(static_cast<int>(clip - clips.begin()));
        }
        const QString name = QFileInfo(what.path).fileName();
        auto report = computeInJob(isVisible() ? this : parentWidget(), "Exporting " + name + "…",
                                   [document = m_editor.document(), path = what.path, options](Progress& progress) {
                                       return exportFile(document, path, options, progress);
                                   });
        report ? showOutcome(QString("Wrote %1: %2.").arg(name, report->contents), false, *report)
               : showOutcome("Cancelled. Nothing was written.", false);
        return report;
    } catch (const Error& error) {
        showOutcome(error.message(), true);
        return {};
    }
}

void ExportDialog::showOutcome(const QString& outcome, bool failed, const ExportReport& report)
{
    m_outcome->setStyleSheet(failed ? "color: " + colors::changed.name() : QString());
    m_outcome->setText(outcome);
    m_figures->clear();
    m_lines = report.lines;
    for (const ExportReport::Line& line : report.lines) {
        auto* item = new QTreeWidgetItem(
            m_figures,
            {line.label + "   ", line.figure + (line.passes ? "   " : ", over the tolerance   "), line.place});
        item->setForeground(1, line.passes && !line.warns ? colors::animated : colors::changed);
        item->setForeground(2, colors::dimText);
        item->setToolTip(2, "<p>" + line.place.toHtmlEscaped() + "</p>"); // A list of names may be cut off.
    }
    // An entry may wrap, so each starts with a bullet.
    m_lost->setPlainText(!report.lost.isEmpty()     ? "• " + report.lost.join("\n• ")
                             : report.lines.empty() ? QString()
                                                    : "Nothing was left out.");
    const int rowHeight = std::max(m_figures->sizeHintForRow(0), fontMetrics().height() + 8);
    m_figures->setFixedHeight(std::clamp(m_figures->topLevelItemCount(), 8, 14) * rowHeight + 4);
    m_lost->setFixedHeight(std::clamp(2 * static_cast<int>(report.lost.size()) + 1, 3, 11) * fontMetrics().height());
    if (isVisible()) {
        // A window's minimum size does not allow for text that wraps.
        resize(width(), std::max(height(), layout()->totalHeightForWidth(width())));
    }
}

void ExportDialog::outdate()
{
    if (!m_lines.empty()) {
        showOutcome("Something has changed since the last export. Export again for a report.", false);
    }
}

void ExportDialog::goTo(const Worst& worst)
{
    const auto& clips = m_editor.document().clips;
    const auto clip = std::ranges::find(clips, worst.clip, [](const Shared<Clip>& at) { return at->name; });
    if (const Node* node = m_editor.document().findByName(worst.node); node && clip != clips.end()) {
        const NodeId id = node->id;
        m_editor.setClip(static_cast<int>(clip - clips.begin()));
        m_editor.select({&id, 1});
        m_editor.setFrame(m_editor.snapFrame(worst.frame));
        reject();
    }
}

void ExportDialog::repeat()
{
    const auto report = m_last ? write(*m_last) : std::nullopt;
    if (!report || !report->passes()) {
        run();
        return;
    }
    QStringList parts{"Exported " + QFileInfo(report->path).fileName()};
    const auto warning = std::ranges::find(report->lines, true, &ExportReport::Line::warns);
    if (warning != report->lines.end()) {
        const auto more = std::ranges::count(report->lines, true, &ExportReport::Line::warns) - 1;
        parts << warning->label + ": " + warning->place + (more > 0 ? QString(", and %1 more").arg(more) : QString());
    }
    for (const ExportReport::Line& line : report->lines) {
        if (line.figure.endsWith("units")) {
            parts << line.label + ' ' + line.figure;
        }
    }
    if (!report->lost.isEmpty()) {
        parts << "Not carried: " + report->lost.front() + (report->lost.size() > 1 ? ". File ▸ Export lists more" : "");
    }
    const QString message = parts.join("   ·   ");
    warning == report->lines.end() ? emit m_editor.announced(message) : emit m_editor.warned(message);
}

void addExportCommands(Commands& commands, SceneEditor& editor, SceneFiles& files)
{
    const auto dialog = [&] {
        editor.isPlaying() ? commands.run("time.play") : void();
        auto* known = commands.window().findChild<ExportDialog*>();
        return known ? known : new ExportDialog(commands.window(), editor, files);
    };
    commands.add({.id = "file.export",
                  .label = "&Export…",
                  .menu = "File",
                  .group = 3,
                  .keys = {"Ctrl+Shift+E"},
                  .help = "To glTF, GLB, VRM, BVH or OBJ, with a report of how well the file plays",
                  .run = [dialog] { dialog()->run(); }});
    commands.add({.id = "file.exportAgain",
                  .label = "Export A&gain",
                  .menu = "File",
                  .group = 3,
                  .keys = {"F5"},
                  .help = "Repeat the last export, to the same file",
                  .run = [dialog] { dialog()->repeat(); }});
}

} // namespace keyarc
