#include "widgets/timeline/Timeline.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/edit/Clips.h"
#include "core/scene/FrameRate.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/NumberField.h"
#include "widgets/timeline/Scrubber.h"

#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QToolBar>
#include <QVBoxLayout>

namespace keyarc {

Timeline::Timeline(Editor& editor, Commands& commands)
    : m_editor(editor)
    , m_commands(commands)
    , m_playback(editor)
{
    auto* scrubber = new Scrubber(editor);
    addPlaybackCommands();
    addClipCommands();
    commands.add({.id = "timeline.frame",
                  .label = "Show Whole Clip",
                  .menu = "Time",
                  .group = 4,
                  .keys = {"A", "F"},
                  .run = [scrubber] { scrubber->frameClip(); },
                  .scope = "timeline"});
    Commands::setScope(*scrubber, "timeline");

    QToolBar* bar = makeBar("Transport");
    addClipChooser(*bar);
    addStretch(*bar);
    addButtons(*bar, commands,
               {"time.start", "time.previousKey", "time.previous", "time.play", "time.next", "time.nextKey", "time.end",
                "time.loop", "", "key.set", "key.auto"});
    addStretch(*bar);
    addTimeFields(*bar);
    addRateChooser(*bar);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(bar);
    layout->addWidget(scrubber);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void Timeline::goToKey(bool next)
{
    const std::vector<double> frames =
        keyFrames(m_editor.clip(), channelsOf(m_editor.clip(), m_editor.selection().nodes));
    const auto after = std::ranges::upper_bound(frames, m_editor.frame() + (next ? frameTolerance : -frameTolerance));
    if (after != (next ? frames.end() : frames.begin())) {
        m_editor.setFrame(next ? *after : after[-1]);
    }
}

void Timeline::addPlaybackCommands()
{
    const auto step = [this](int frames) {
        return [this, frames] {
            m_editor.setFrame((frames > 0 ? std::floor(m_editor.frame()) : std::ceil(m_editor.frame())) + frames);
        };
    };
    m_commands.add({.id = "time.play",
                    .label = "Play",
                    .menu = "Time",
                    .keys = {"Space"},
                    .help = "Play or pause. Editing goes on while it plays",
                    .run = [this] { m_editor.isPlaying() ? m_playback.stop() : m_playback.play(); },
                    .checked = [this] { return m_editor.isPlaying(); }});
    connect(&m_editor, &Editor::modesChanged, this,
            [this] { m_commands.action("time.play")->setIcon(icon(m_editor.isPlaying() ? "pause" : "time.play")); });
    m_commands.add({.id = "time.loop",
                    .label = "Loop",
                    .menu = "Time",
                    .help = "Go back to the start on reaching the end",
                    .run = [this] { m_playback.setLoops(!m_playback.loops()); },
                    .checked = [this] { return m_playback.loops(); }});
    m_commands.add({.id = "time.previous",
                    .label = "Previous Frame",
                    .menu = "Time",
                    .group = 1,
                    .keys = {"Left", "Alt+,"},
                    .run = step(-1)});
    m_commands.add({.id = "time.next",
                    .label = "Next Frame",
                    .menu = "Time",
                    .group = 1,
                    .keys = {"Right", "Alt+."},
                    .run = step(1)});
    m_commands.add({.id = "time.previousKey",
                    .label = "Previous Key",
                    .menu = "Time",
                    .group = 1,
                    .keys = {",", "Down"},
                    .run = [this] { goToKey(false); }});
    m_commands.add(
        {.id = "time.nextKey", .label = "Next Key", .menu = "Time", .group = 1, .keys = {".", "Up"}, .run = [this] {
             goToKey(true);
         }});
    m_commands.add(
        {.id = "time.start", .label = "Go to Start", .menu = "Time", .group = 1, .keys = {"Shift+Left"}, .run = [this] {
             m_editor.setFrame(m_editor.clip().start);
         }});
    m_commands.add(
        {.id = "time.end", .label = "Go to End", .menu = "Time", .group = 1, .keys = {"Shift+Right"}, .run = [this] {
             m_editor.setFrame(m_editor.clip().end);
         }});
    m_commands.add({.id = "time.subFrames",
                    .label = "Sub-frames",
                    .menu = "Time",
                    .group = 4,
                    .help = "Let the playhead and keys be dragged between whole frames",
                    .run = [this] { m_editor.setSubFrames(!m_editor.subFrames()); },
                    .checked = [this] { return m_editor.subFrames(); }});
}

void Timeline::addClipCommands()
{
    const auto making = [this](const QString& label, int (*make)(Document&, int)) {
        return [=, this] {
            m_editor.edit(
                label, [&](EditorState& state, const EditContext&) { state.clip = make(state.document, state.clip); });
        };
    };
    m_commands.add({.id = "clip.add",
                    .label = "New Clip",
                    .menu = "Time/Clip",
                    .group = 3,
                    .help = "Another animation of the same nodes",
                    .run = making("New clip", addClip)});
    m_commands.add({.id = "clip.duplicate",
                    .label = "Duplicate Clip",
                    .menu = "Time/Clip",
                    .group = 3,
                    .run = making("Duplicate clip", duplicateClip)});
    m_commands.add({.id = "clip.rename", .label = "Rename Clip…", .menu = "Time/Clip", .group = 3, .run = [this] {
                        const QString name =
                            QInputDialog::getText(this, "Rename Clip", "Name", QLineEdit::Normal, m_editor.clip().name);
                        m_editor.edit("Rename clip", [&](EditorState& state, const EditContext&) {
                            renameClip(state.document, state.clip, name);
                        });
                    }});
    m_commands.add({.id = "clip.delete",
                    .label = "Delete Clip",
                    .menu = "Time/Clip",
                    .group = 3,
                    .run =
                        [this] {
                            m_editor.edit("Delete clip", [](EditorState& state, const EditContext&) {
                                removeClip(state.document, state.clip);
                            });
                        },
                    .enabled = [this] { return m_editor.document().clips.size() > 1; }});
}

void Timeline::addClipChooser(QToolBar& bar)
{
    auto* clips = new Choice("Clip");
    clips->setMinimumContentsLength(12);
    bar.addWidget(new QLabel("Clip"));
    bar.addWidget(clips);
    addMenuButton(bar, makeMenu(m_commands, "Time/Clip"), "Add, duplicate, rename or delete a clip", "more");
    connect(clips, &QComboBox::activated, &m_editor, &Editor::setClip);
    connect(&m_editor, &Editor::documentChanged, clips, [this, clips] {
        QStringList names;
        std::ranges::transform(m_editor.document().clips, std::back_inserter(names),
                               [](const auto& clip) { return clip->name; });
        clips->setItems(names, m_editor.clipIndex());
    });
}

void Timeline::addTimeFields(QToolBar& bar)
{
    const auto addField = [&](const QString& label) {
        auto* field = new NumberField(
            label,
            {.step = 0.2, .decimals = 0, .minimum = -limits::frame, .maximum = limits::frame, .typedFractions = true});
        field->setFixedWidth(60);
        bar.addWidget(new QLabel(label));
        bar.addWidget(field);
        return field;
    };
    NumberField* frame = addField("Frame");
    connect(frame, &NumberField::edited, &m_editor, &Editor::setFrame);
    connect(&m_editor, &Editor::frameChanged, frame, [this, frame] { frame->setValue(m_editor.frame()); });
    m_commands.add(
        {.id = "time.goTo", .label = "Go to Frame", .menu = "Time", .group = 1, .keys = {"Ctrl+G"}, .run = [frame] {
             frame->setFocus(Qt::TabFocusReason);
         }});
    bar.addSeparator();

    for (const auto& [label, end, set] :
         {std::tuple("Start", &Clip::start, &setClipStart), std::tuple("End", &Clip::end, &setClipEnd)}) {
        NumberField* field = addField(label);
        field->bind(m_editor, "Set range",
                    [member = end, setter = set](EditorState& state, const EditContext&, const NumberChange& change) {
                        setter(state.document, state.clip,
                               change.appliedTo((*state.document.clips[state.clip]).*member));
                    });
        connect(&m_editor, &Editor::documentChanged, field,
                [this, field, member = end] { field->setValue(m_editor.clip().*member); });
    }
    bar.addSeparator();
}

void Timeline::addRateChooser(QToolBar& bar)
{
    auto* rates = new Choice("Frame rate");
    rates->setEditable(true);
    rates->setInsertPolicy(QComboBox::NoInsert);
    rates->setCompleter(nullptr);
    rates->setToolTip("Frames a second. Type any number, or a fraction such as 30000/1001");
    std::vector<double> offered(standardRates().begin(), standardRates().end());
    offered.push_back(12);
    std::ranges::sort(offered);
    std::ranges::for_each(offered, [&](double fps) { rates->addItem(formatNumber(fps)); });
    const auto show = [this, rates] {
        const QString text = formatNumber(m_editor.document().fps);
        rates->setCurrentIndex(rates->findText(text));
        rates->setEditText(text);
    };
    const auto apply = [this, rates, show] {
        const auto fps = parseRate(rates->currentText());
        const bool changed = rates->currentText() != formatNumber(m_editor.document().fps);
        if (!fps) {
            emit m_editor.announced(QString("“%1” is not a frame rate").arg(rates->currentText()));
        }
        show();
        rates->clearFocus();
        if (fps && changed) {
            m_editor.edit("Set frame rate", [&](EditorState& state, const EditContext&) { state.document.fps = *fps; });
        }
    };
    connect(rates, &QComboBox::activated, this, apply);
    connect(rates->lineEdit(), &QLineEdit::editingFinished, this, apply);
    connect(&m_editor, &Editor::documentChanged, rates, show);
    bar.addWidget(rates);

    auto* real = new QLabel("fps");
    real->setObjectName("Real rate");
    real->setToolTip("While playing, the frames really shown each second");
    real->setFixedWidth(real->fontMetrics().horizontalAdvance("fps (888.8 real)") + 14);
    bar.addWidget(real);
    connect(&m_playback, &Playback::rateMeasured, real,
            [real](double fps) { real->setText(fps > 0 ? QString("fps (%1 real)").arg(fps, 0, 'f', 1) : "fps"); });
}

} // namespace keyarc
