#include "widgets/window/dialogs/RenderDialog.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/base/Numbers.h"
#include "core/edit/nodes/Nodes.h"
#include "widgets/controls/Colors.h"

#include <QDesktopServices>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QUrl>

namespace keyarc {
namespace {

constexpr QSize previewSize(384, 260);

std::vector<NodeId> camerasOf(const Document& document)
{
    std::vector<NodeId> cameras{noNode};
    for (const Shared<Node>& node : document.nodes) {
        if (node->type == NodeType::Camera) {
            cameras.push_back(node->id);
        }
    }
    return cameras;
}

/// On a chequerboard, which shows through what is transparent.
QPixmap previewOf(const QImage& picture, double pixelRatio)
{
    const QImage small = picture.scaled(previewSize * pixelRatio, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    QPixmap preview(small.size());
    preview.fill(colors::line);
    QPainter painter(&preview);
    constexpr int side = 8;
    for (int y = 0; y < preview.height(); y += side) {
        for (int x = y % (2 * side); x < preview.width(); x += 2 * side) {
            painter.fillRect(x, y, side, side, colors::line.lighter(140));
        }
    }
    painter.drawImage(0, 0, small);
    painter.end();
    preview.setDevicePixelRatio(pixelRatio);
    return preview;
}

} // namespace

RenderDialog::RenderDialog(QWidget& window, SceneEditor& editor, SceneFiles& files, ViewportPanel& viewports)
    : FormDialog(&window)
    , m_editor(editor)
    , m_files(files)
    , m_viewports(viewports)
    , m_blurFields(m_blur, BlurMethod::Off, [this] { m_blurFields.show({m_blur}); })
{
    setWindowTitle("Render");
    auto* form = new QFormLayout(m_form);
    form->setContentsMargins({});
    addOutputRows(*form);
    addPictureRows(*form);
    m_form->setMinimumWidth(380);

    m_preview->setObjectName("Preview");
    m_preview->setFixedSize(previewSize);
    m_preview->setAlignment(Qt::AlignCenter);
    m_status->setObjectName("Render status");
    m_status->setTextFormat(Qt::PlainText);
    m_status->setWordWrap(true);
    m_status->setAlignment(Qt::AlignTop);
    m_status->setFixedWidth(previewSize.width());
    m_status->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_progress->setRange(0, 1000);
    m_progress->setTextVisible(false);
    m_start->setObjectName("Start render");
    m_start->setDefault(true);
    m_close->setObjectName("Close render");
    m_close->setToolTip("Stop any render, or close (Esc)");
    m_start->setToolTip("Render these frames to the file");

    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_reveal);
    buttons->addStretch();
    buttons->addWidget(m_close);
    buttons->addWidget(m_start);
    auto* right = new QVBoxLayout;
    right->addWidget(m_preview);
    right->addWidget(m_progress);
    right->addWidget(m_status, 1);
    right->addLayout(buttons);
    auto* layout = new QHBoxLayout(this);
    layout->setSpacing(14);
    layout->addWidget(m_form, 1);
    layout->addLayout(right);

    connect(m_start, &QPushButton::clicked, this, &RenderDialog::start);
    connect(m_close, &QPushButton::clicked, this, &RenderDialog::reject);
    connect(&m_timer, &QTimer::timeout, this, &RenderDialog::step);
    connect(m_reveal, &QPushButton::clicked, this,
            [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(QFileInfo(m_running.path).absolutePath())); });
    connect(&editor, &SceneEditor::opened, this, [this] {
        m_output->field().clear();
        m_offeredRange = m_offeredSize = {};
    });
}

void RenderDialog::addOutputRows(QFormLayout& form)
{
    QStringList extensions{"png"};
    QStringList labels{"PNG frames, or a sprite sheet"};
    for (const MovieFormat& format : movieFormats()) {
        extensions << format.extension;
        labels << format.label;
    }
    m_output = new OutputFile(m_files, form, extensions, labels);
    m_output->field().setToolTip(
        "In a PNG’s name, a run of # becomes the frame. Without one, a sequence is numbered at the end");
    connect(m_output, &OutputFile::formatChanged, this, [this] { m_format->setExtension(m_output->extension()); });

    for (const int index : {0, 1}) {
        m_range[index] = new NumberField(
            index == 0 ? "First frame" : "Last frame",
            {.step = 0.1, .decimals = 0, .minimum = -limits::frame, .maximum = limits::frame, .typedFractions = true});
        m_size[index] = new NumberField(index == 0 ? "Render width" : "Render height",
                                        {.step = 2, .decimals = 0, .minimum = 1, .maximum = limits::pictureSide});
    }
    form.addRow("Frames", rowOf({m_range[0], new QLabel("to"), m_range[1]}));
    auto* share = new Choice("Share of the scene’s size");
    share->setPlaceholderText("Scale");
    share->addItems({"200%", "100%", "50%", "25%"});
    connect(share, &QComboBox::activated, this, [this, share](int index) {
        std::optional<Vec2> always;
        offer(m_size, (pictureSize(m_editor.pose().scene) * std::exp2(1 - index)).array().ceil(), always);
        share->setCurrentIndex(-1);
    });
    form.addRow("Size", rowOf({m_size[0], new QLabel("×"), m_size[1], share}));
    // The height follows the width in proportion, until the user edits the height.
    const auto follows = connect(m_size[0], &NumberField::edited, this, [this](double width) {
        const Vec2 shape = pictureSize(m_editor.pose().scene);
        m_size[1]->setValue(std::clamp<double>(std::round(width * shape.y() / shape.x()), 1, limits::pictureSide));
    });
    connect(m_size[1], &NumberField::edited, this, [follows] { disconnect(follows); });
}

void RenderDialog::addPictureRows(QFormLayout& form)
{
    form.addRow("Camera", m_camera);
    m_shading->addItems(shadingModeLabels);
    m_shading->setToolTip("Solid, a wireframe or a silhouette is quicker, and shows the motion alone");
    form.addRow("Shading", m_shading);
    m_antialiasing->setItems({"None", "4 samples", "16 samples", "64 samples"}, 2);
    form.addRow("Antialiasing", m_antialiasing);
    form.addRow("Motion blur", m_blurFields.method);
    form.addRow("Samples", m_blurFields.samples);
    form.addRow("Segments", m_blurFields.segments);
    form.addRow(QString(), m_blurFields.camera);
    m_ghosts->addItems({"None", "Of everything", "Of the selected branch", "Of the selection only"});
    m_ghosts->setToolTip("A strobe picture, with the ghosts as the viewport’s menu sets them");
    form.addRow("Ghosts", m_ghosts);
    m_format = new FormatFields(form, m_editor);
}

void RenderDialog::offer(const std::array<NumberField*, 2>& fields, const Vec2& values, std::optional<Vec2>& offered)
{
    if (std::exchange(offered, values) != values) {
        fields[0]->setValue(values[0]);
        fields[1]->setValue(values[1]);
    }
}

void RenderDialog::remember()
{
    const auto listOf = [](const std::array<NumberField*, 2>& fields, const std::optional<Vec2>& offered) {
        const Vec2 scenes = offered.value_or(Vec2::Zero());
        return QVariantList{fields[0]->value(), fields[1]->value(), scenes[0], scenes[1]};
    };
    m_files.remember(windowTitle(),
                     QVariantMap{{"range", listOf(m_range, m_offeredRange)},
                                 {"size", listOf(m_size, m_offeredSize)},
                                 {"antialiasing", m_antialiasing->currentIndex()},
                                 {"shading", m_shading->currentIndex()},
                                 {"format", m_format->state()}});
}

void RenderDialog::recall()
{
    const auto restore = [](const std::array<NumberField*, 2>& fields, std::optional<Vec2>& offered,
                            const QVariantList& list) {
        fields[0]->setValue(list.value(0).toDouble());
        fields[1]->setValue(list.value(1).toDouble());
        offered = Vec2(list.value(2).toDouble(), list.value(3).toDouble());
    };
    m_output->recall();
    if (const QVariantMap last = m_files.recalled(windowTitle()).toMap(); !last.isEmpty()) {
        restore(m_range, m_offeredRange, last["range"].toList());
        restore(m_size, m_offeredSize, last["size"].toList());
        m_antialiasing->setCurrentIndex(last["antialiasing"].toInt());
        m_shading->setCurrentIndex(last["shading"].toInt());
        m_format->restoreState(last["format"].toMap());
    }
}

void RenderDialog::run(Aim aim)
{
    const bool oneFrame = aim == Aim::OneFrame;
    if (!m_offeredSize) {
        recall();
    }
    m_output->forgetAgreement(); // Ask again before overwriting: the last render may have taken an hour.
    const ViewOptions& options = m_viewports.options();
    const Clip& clip = m_editor.clip();
    const FrameRange range =
        oneFrame ? FrameRange{m_editor.frame(), m_editor.frame()} : renderedRange(clip, clip.playedRange());
    const bool fresh = m_output->field().text().isEmpty() || (m_format->isSheet() && aim == Aim::Animation);
    m_output->setExtension(aim != Aim::Animation ? "png" : fresh ? "mp4" : m_output->extension());
    m_format->setSheet(aim == Aim::Sheet); // After the format, which may rule out its transparency.
    offer(m_range, {range.start, range.end}, m_offeredRange);
    offer(m_size, pictureSize(m_editor.pose().scene), m_offeredSize);
    QStringList cameras;
    for (const NodeId id : camerasOf(m_editor.document())) {
        cameras << (id != noNode                   ? m_editor.document().node(id).name
                        : m_editor.pose().camera() ? "The scene’s, with its cuts"
                                                   : "A view of the whole scene");
    }
    cameras << "The viewport, as it is now";
    m_camera->setItems(cameras, m_editor.pose().camera() ? 0 : static_cast<int>(cameras.size()) - 1);
    // Takes the viewport's blur if it has changed since it was last taken. Otherwise the last render's blur stays.
    if (options.blur.shown && std::exchange(m_offeredBlur, options.blur.blur) != options.blur.blur) {
        m_blur = options.blur.blur;
    }
    m_blurFields.show({m_blur});
    m_ghosts->setCurrentIndex(oneFrame && options.ghosts ? static_cast<int>(options.ghostScope) + 1 : 0);
    m_preview->setText("Each frame shows here as it is rendered");
    end(QString(m_blur.method == BlurMethod::Off ? "It will be sharp: for motion blur, choose Exact. " : "")
        + (clip.unkeyed.empty() ? "" : "Changes that are not keyed are left out."));
    m_start->setFocus();
    exec();
}

RenderSettings RenderDialog::settings() const
{
    RenderSettings chosen{.path = m_output->path(),
                          .frames = framesToRender({m_range[0]->value(), m_range[1]->value()}),
                          .size = Vec2(m_size[0]->value(), m_size[1]->value()).array().round(),

                          .blur = m_blur,
                          .antialiasing = 1 << (2 * m_antialiasing->currentIndex()),

                          .shading = static_cast<ShadingMode>(m_shading->currentIndex()),
                          .ghosted = m_editor.selection().nodes,
                          .sceneName = m_files.sceneName()};
    m_format->fill(chosen);
    if (m_ghosts->currentIndex() > 0) {
        chosen.ghosts = static_cast<GhostScope>(m_ghosts->currentIndex() - 1);
    }
    return chosen;
}

QString RenderDialog::outcome(double seconds) const
{
    const QStringList files = m_running.files();
    const std::size_t count = m_job ? m_job->frameCount() : 0;
    const std::size_t drawn = (count + m_running.step - 1) / m_running.step;
    QString text =
        QString("Rendered %1 in %2 s to %3")
            .arg(counted(drawn, "frame"), formatNumber(seconds, 1), QFileInfo(files.front()).absoluteFilePath());
    if (files.size() > 1) {
        text += m_running.sheet ? " and " + QFileInfo(files.back()).fileName() : " and on";
    }
    if (const MovieFormat* movie = movieFormatOf(m_running.path)) {
        text += m_job && m_job->hasSound()
            ? ", with sound"
            : (m_running.path.endsWith(".gif", Qt::CaseInsensitive) ? "" : ", without sound");
        if (count < m_running.frames.size()) {
            text += QString(". A GIF plays at most %1 frames a second, so these stand for all %2.")
                        .arg(movie->fastestRate)
                        .arg(m_running.frames.size());
        }
    }
    return text;
}

void RenderDialog::start()
{
    commitTyping();

    try {
        RenderSettings chosen = settings();
        if (!m_output->mayReplaceAll(chosen.files())) {
            return;
        }
        Document document = m_editor.document();
        const std::vector<NodeId> cameras = camerasOf(document);
        chosen.camera = m_camera->currentIndex() < std::ssize(cameras)
            ? cameras[m_camera->currentIndex()]
            : addCameraFromView(document, m_viewports.viewAsCamera());
        m_job.emplace(m_viewports.renderer(), document, m_editor.clipIndex(), chosen);
        m_running = chosen;
        remember();
    } catch (const Error& error) {
        end(error.message(), true);
        return;
    }
    m_status->setStyleSheet({});
    m_form->setEnabled(false);
    m_start->setEnabled(false);
    m_close->setText("Cancel");
    m_close->setFocus();
    m_clock.start();
    m_timer.start(0);
}

void RenderDialog::step()
{
    if (!m_job) {
        return;
    }
    const std::size_t before = m_job->framesDone();
    const std::size_t count = m_job->frameCount();
    const double seconds = static_cast<double>(m_clock.elapsed()) / 1000;
    try {
        if (!m_job->step()) {
            end(outcome(seconds));
            m_progress->setValue(m_progress->maximum());
            m_reveal->show();
            return;
        }
    } catch (const Error& error) {
        end(error.message(), true);
        return;
    }
    if (m_job->framesDone() > before) {
        m_preview->setPixmap(previewOf(m_job->latest(), devicePixelRatioF()));
    }
    const double done = m_job->progress();
    m_progress->setValue(static_cast<int>(done * m_progress->maximum()));
    const double remaining = seconds > 2 && done > 0 ? std::ceil(seconds * (1 - done) / done) : 0;
    const QString left = remaining > 120 ? QString(", about %1 min left").arg(std::round(remaining / 60))
        : remaining > 0                  ? QString(", about %1 s left").arg(remaining)
                                         : QString();
    m_status->setText(before == count ? "Finishing the file…"
                                      : QString("Frame %1 of %2%3").arg(before + 1).arg(count).arg(left));
}

void RenderDialog::end(const QString& outcome, bool failed)
{
    m_timer.stop();
    m_job.reset();
    m_form->setEnabled(true);
    m_start->setEnabled(true);
    m_close->setText("Close");
    m_progress->setValue(0);
    m_reveal->hide();
    m_status->setStyleSheet(failed ? "color: " + colors::changed.name() : QString());
    m_status->setText(outcome);
}

void RenderDialog::reject()
{
    if (!m_job) {
        QDialog::reject();
    } else if (m_running.isSequence()) {
        end(QString("Cancelled. Frames finished and kept: %1.")
                .arg((m_job->framesDone() + m_running.step - 1) / m_running.step));
    } else {
        end("Cancelled. Nothing was written.");
    }
}

void addRenderCommands(Commands& commands, SceneEditor& editor, SceneFiles& files, ViewportPanel& viewports)
{
    const auto opening = [&](RenderDialog::Aim aim) {
        return [&, aim] {
            editor.isPlaying() ? commands.run("time.play") : void();
            auto* dialog = commands.window().findChild<RenderDialog*>();
            (dialog ? dialog : new RenderDialog(commands.window(), editor, files, viewports))->run(aim);
        };
    };
    commands.add({.id = "file.render",
                  .label = "Render This &Frame…",
                  .menu = "File",
                  .group = 4,
                  .keys = {"F12"},
                  .help = "Save the camera's picture as a PNG",
                  .run = opening(RenderDialog::Aim::OneFrame)});
    commands.add({.id = "file.renderAnimation",
                  .label = "&Render Animation…",
                  .menu = "File",
                  .group = 4,
                  .keys = {"Ctrl+F12"},
                  .help = "To MP4, WebM, ProRes, GIF or PNG, with sound and motion blur",
                  .run = opening(RenderDialog::Aim::Animation),
                  .synonyms = "movie video export alpha"});
    commands.add({.id = "file.renderSheet",
                  .label = "Render Sprite Sheet…",
                  .menu = "File",
                  .group = 4,
                  .help = "Trimmed frames in one PNG, with their JSON",
                  .run = opening(RenderDialog::Aim::Sheet),
                  .synonyms = "atlas texturepacker"});
}

} // namespace keyarc
