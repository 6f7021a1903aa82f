#include "widgets/timeline/Timeline.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/edit/clips/Clips.h"
#include "core/scene/FrameRate.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/NumberField.h"
#include "widgets/timeline/CutLane.h"
#include "widgets/timeline/PlaybackCommands.h"
#include "widgets/timeline/Scrubber.h"
#include "widgets/timeline/ShutterGauge.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QToolBar>

namespace keyarc {

Timeline::Timeline(SceneEditor& editor, Commands& commands, SoundTrack& sound, ReferenceStore& references)
    : m_editor(editor)
    , m_commands(commands)
    , m_playback(editor)
    , m_clipBar(makeBar("Clips"))
{
    auto* scrubber = new Scrubber(editor, sound, references);
    addPlaybackCommands(commands, editor, m_playback);
    commands.add({.id = "sound.mute",
                  .label = "Mute Speaker",
                  .menu = "Time/Sound",
                  .group = 4,
                  .help = "Play in silence. Videos still get the sound",
                  .run = [&sound] { sound.setMuted(!sound.isMuted()); },
                  .enabled = [&editor] { return !editor.clip().sounds.empty(); },
                  .checked = [&sound] { return sound.isMuted(); }});
    // The commands on markers are enabled only on a marker's frame.
    connect(&editor, &SceneEditor::frameChanged, &commands, [&editor, &commands] {
        if (!editor.isPlaying() && !editor.clip().markers.empty()) {
            commands.refreshSoon();
        }
    });
    commands.add({.id = "timeline.removeKeys",
                  .label = "Remove Keys at the Playhead",
                  .keys = {"Del", "Backspace"},
                  .blender = {{"X", "Del", "Backspace"}},
                  .help = "Or the sound under the mouse",
                  .run =
                      [&editor, &commands, scrubber] {
                          const auto pointed = scrubber->pointedSound();
                          pointed ? void(editor.perform("sound.remove", {{"sound", *pointed + 1}}))
                                  : commands.run("key.remove");
                      },
                  .scope = "timeline"});
    commands.add({.id = "timeline.frame",
                  .label = "Show Whole Clip",
                  .menu = "Time",
                  .group = 5,
                  .keys = {"A", "F"},
                  .blender = {{"Home"}},
                  .run = [scrubber] { scrubber->frameClip(); },
                  .scope = "timeline"});
    Commands::setScope(*this, "timeline");
    QMenu* menu = makeMenu(commands, "View/Reference");
    menu->setParent(this, menu->windowFlags());
    connect(scrubber, &Scrubber::referenceMenuRequested, menu, [menu](const QPoint& at) { menu->popup(at); });

    addClipChooser(*m_clipBar);
    QToolBar* bar = makeBar("Transport");
    bar->addWidget(new ShutterGauge(editor));
    addCycleLength(*bar);
    addStretch(*bar);
    addButtons(*bar, commands,
               {"time.start", "time.previousKey", "time.previous", "time.play", "time.next", "time.nextKey", "time.end",
                "time.loop", "", "tool.drawOver", "file.playblast", "", "key.set", "key.character", "key.stepped",
                "key.auto"});
    addStretch(*bar);
    addTimeFields(*bar);
    addRateChooser(*bar);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_clipBar, 0, 0, Qt::AlignBottom);
    layout->addWidget(scrubber, 0, 1);
    layout->addWidget(bar, 1, 0, 1, 2); // Last, so that it stays put when the scrubber gains a lane.
    layout->setColumnStretch(1, 1);
    setIndent(274); // Until a key editor shows, and says where its ruler starts.
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void Timeline::setIndent(int pixels)
{
    m_clipBar->setFixedWidth(std::clamp(pixels, 180, 480));
}

void Timeline::addClipChooser(QToolBar& bar)
{
    auto* clips = new Choice("Clip");
    clips->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    bar.addWidget(new QLabel("Clip"));
    bar.addWidget(clips);
    addMenuButton(bar, makeMenu(m_commands, "Time/Clip"), "Add, duplicate, rename or delete a clip, or make it a cycle",
                  "more");
    connect(clips, &QComboBox::activated, &m_editor, &SceneEditor::setClip);
    connect(&m_editor, &SceneEditor::documentChanged, clips, [this, clips] {
        QStringList names;
        std::ranges::transform(m_editor.document().clips, std::back_inserter(names),
                               [](const auto& clip) { return clip->name; });
        clips->setItems(names, m_editor.clipIndex());
    });
}

void Timeline::addCycleLength(QToolBar& bar)
{
    auto* cyclic = new QLabel;
    cyclic->setObjectName("Cycle length");
    cyclic->setToolTip(
        "The range repeats after this many frames: its last frame is its first again, and their keys are linked");
    cyclic->setFixedWidth(cyclic->fontMetrics().horizontalAdvance("Cycle of 000") + 16); // The buttons stay put.
    bar.addWidget(cyclic);
    connect(&m_editor, &SceneEditor::documentChanged, cyclic, [this, cyclic] {
        cyclic->setText(m_editor.clip().cycle ? "Cycle of " + formatNumber(m_editor.clip().period(), 1) : "");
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
    connect(frame, &NumberField::edited, &m_editor, &SceneEditor::setFrame);
    connect(&m_editor, &SceneEditor::frameChanged, frame, [this, frame] { frame->setValue(m_editor.frame()); });
    m_commands.add({.id = "time.goTo",
                    .label = "Go to Frame",
                    .menu = "Time/Go To",
                    .group = 1,
                    .keys = {"Ctrl+T"},
                    .run = [frame] { frame->setFocus(Qt::TabFocusReason); }});
    bar.addSeparator();

    for (const auto& [label, end, set] :
         {std::tuple("Start", &Clip::start, &setClipStart), std::tuple("End", &Clip::end, &setClipEnd)}) {
        NumberField* field = addField(label);
        field->bind(m_editor, "Set range",
                    [member = end, setter = set](EditorState& state, const EditContext&, const NumberChange& change) {
                        setter(state.document, state.clip,
                               change.appliedTo((*state.document.clips[state.clip]).*member));
                    });
        connect(&m_editor, &SceneEditor::documentChanged, field,
                [this, field, member = end] { field->setValue(m_editor.clip().*member); });
    }
    bar.addSeparator();
}

void Timeline::changeRate(double fps)
{
    bool keepSeconds = false;
    bool wholeFrames = false;
    if (std::ranges::any_of(m_editor.document().clips, [](const Shared<Clip>& clip) { return clip->hasMotion(); })) {
        QMessageBox box(QMessageBox::NoIcon, "Frame Rate",
                        QString("Change from %1 to %2 frames a second?")
                            .arg(formatNumber(m_editor.document().fps), formatNumber(fps)),
                        QMessageBox::Cancel, window());
        box.setInformativeText(
            "Keep Frames leaves every key on its frame, so the motion plays at another speed.\n\n"
            "Keep Seconds moves the keys so that it plays at the same speed. They may land between frames.");
        const QPushButton* frames = box.addButton("Keep Frames", QMessageBox::AcceptRole);
        const QPushButton* seconds = box.addButton("Keep Seconds", QMessageBox::AcceptRole);
        box.setCheckBox(new QCheckBox("Round moved keys and markers to whole frames"));
        box.exec();
        wholeFrames = box.checkBox()->isChecked();
        keepSeconds = box.clickedButton() == seconds;
        if (!keepSeconds && box.clickedButton() != frames) {
            return;
        }
    }
    m_editor.perform("time.rate", {{"fps", fps}, {"keep_seconds", keepSeconds}, {"snap", wholeFrames}});
}

void Timeline::addRateChooser(QToolBar& bar)
{
    auto* rates = new Choice("Frame rate");
    rates->setEditable(true);
    rates->setFocusPolicy(Qt::StrongFocus);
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
            emit m_editor.warned(QString("“%1” is not a frame rate").arg(rates->currentText()));
        }
        show();
        rates->clearFocus();
        if (fps && changed) {
            changeRate(*fps);
        }
    };
    connect(rates, &QComboBox::activated, this, apply);
    connect(rates->lineEdit(), &QLineEdit::editingFinished, this, apply);
    connect(&m_editor, &SceneEditor::documentChanged, rates, show);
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
