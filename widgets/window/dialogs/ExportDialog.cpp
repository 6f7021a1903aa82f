#include "widgets/window/dialogs/ExportDialog.h"

#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/io/Files.h"
#include "core/ops/Delivering.h"
#include "widgets/controls/Colors.h"
#include "widgets/editor/Jobs.h"
#include "widgets/render/Images.h"

#include <QFileInfo>
#include <QHeaderView>
#include <QVBoxLayout>

namespace keyarc {
namespace {

/// A scene from someone else may name any path, so this machine remembers which files its exports have written.
constexpr auto writtenKey = "exported files";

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
    , m_files(files)
    , m_form(new ExportForm(editor, files))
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
    m_figures->setAccessibleName(m_figures->objectName());
    m_lost->setAccessibleName(m_lost->objectName());

    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(close);
    buttons->addWidget(m_start);
    auto* layout = new QHBoxLayout(this);
    layout->setSpacing(14);
    layout->addWidget(m_form, 0, Qt::AlignTop);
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
    connect(&m_form->output().field(), &QLineEdit::returnPressed, this, &ExportDialog::start);
    const auto forget = [this] {
        showOutcome("Keyarc reads each export back, and says here how well it plays.", false);
    };
    connect(m_form, &ExportForm::edited, this, &ExportDialog::outdate);
    connect(&editor, &SceneEditor::documentChanged, this, &ExportDialog::outdate);
    connect(m_figures, &QTreeWidget::itemDoubleClicked, this,
            [this](QTreeWidgetItem* item) { goTo(Worst(m_lines.at(m_figures->indexOfTopLevelItem(item)).worst)); });
    connect(&editor, &SceneEditor::opened, this, forget);
    forget();
}

void ExportDialog::run()
{
    m_form->refresh();
    m_start->setFocus();
    exec();
}

QStringList ExportDialog::strangersAmong(const QStringList& files) const
{
    const QStringList written = m_files.recalled(writtenKey).toStringList();
    QStringList strangers = files;
    strangers.removeIf([&](const QString& file) { return written.contains(file) || !QFileInfo::exists(file); });
    return strangers;
}

void ExportDialog::start()
{
    commitTyping();
    OutputFile& output = m_form->output();
    try {
        if (isNativePath(output.field().text().trimmed())) {
            throw Error("Keyarc exports " + exportExtensions() + '.');
        }
        Arguments arguments = m_form->arguments();
        const Delivery delivery = deliveryOf(m_editor.document(), output.path(), arguments);
        if (!output.mayReplaceAll(strangersAmong(filesOf(m_editor.document(), delivery)))) {
            return;
        }
        if (const auto report = write(delivery); report && m_editor.document().delivery != delivery) {
            const QString outcome = m_outcome->text();
            arguments["file"] = delivery.file;
            Progress unwatched;
            m_editor.apply("scene.delivery", arguments, unwatched);
            showOutcome(outcome, false, *report);
        }
    } catch (const Error& error) {
        showOutcome(error.message(), true);
    }
}

std::optional<ExportReport> ExportDialog::write(const Delivery& delivery)
{
    const QStringList files = filesOf(m_editor.document(), delivery);
    const QString name = QFileInfo(files.size() == 1 ? files.front() : delivery.file).fileName();
    auto report = computeInJob(isVisible() ? this : parentWidget(), "Exporting " + name + "…",
                               [document = m_editor.document(), delivery](Progress& progress) {
                                   return deliver(document, delivery, {.redraw = redrawn}, progress);
                               });
    if (!report) {
        showOutcome("Cancelled. Nothing was written.", false);
        return {};
    }
    QStringList written = files + m_files.recalled(writtenKey).toStringList();
    written.removeDuplicates();
    m_files.remember(writtenKey, written.mid(0, std::max<qsizetype>(files.size(), 200)));
    showOutcome(QString("Wrote %1%2.").arg(files.size() == 1 ? name + ": " : QString(), report->contents), false,
                *report);
    return report;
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
    const std::optional<Delivery> delivery = m_editor.document().delivery;
    std::optional<ExportReport> report;
    QStringList files;
    try {
        files = delivery ? filesOf(m_editor.document(), *delivery) : files;
        const QStringList written = m_files.recalled(writtenKey).toStringList();
        if (delivery && std::ranges::any_of(files, [&](const QString& file) { return written.contains(file); })
            && strangersAmong(files).isEmpty()) {
            report = write(*delivery);
        }
    } catch (const Error& error) {
        showOutcome(error.message(), true);
    }
    if (!report || !report->passes()) {
        run();
        return;
    }
    QStringList parts{"Exported "
                      + (files.size() == 1 ? QFileInfo(report->path).fileName() : counted(files.size(), "file"))};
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
                  .help = "To glTF, FBX, VRM, BVH or OBJ, with a report of how well the file plays",
                  .run = [dialog] { dialog()->run(); }});
    commands.add({.id = "file.exportAgain",
                  .label = "Export A&gain",
                  .menu = "File",
                  .group = 3,
                  .keys = {"F5"},
                  .help = "Repeat the export that the scene remembers",
                  .run = [dialog] { dialog()->repeat(); }});
}

} // namespace keyarc
