#include "widgets/keys/KeyEditors.h"

#include "core/base/Names.h"
#include "core/ops/Addresses.h"
#include "core/ops/Operation.h"
#include "widgets/controls/Controls.h"
#include "widgets/keys/KeyCommands.h"
#include "widgets/keys/KeyFields.h"
#include "widgets/keys/TweenSlider.h"
#include "widgets/keys/ValueSlider.h"
#include "widgets/keys/curves/ChannelTree.h"

#include <QLayout>
#include <QPushButton>
#include <QSplitter>

namespace keyarc {
namespace {

/// A bar over a filtered list and a view. The filter is as tall as the view's ruler, so that rows can line up.
QWidget* makePanel(Commands& commands, QToolBar* bar, QLineEdit* filter, QTreeWidget* tree, KeyView* view,
                   QWidget* footer = nullptr)
{
    filter->setFixedHeight(TimeView::rulerHeight);
    QObject::connect(filter, &QLineEdit::returnPressed, view, qOverload<>(&QWidget::setFocus));
    QObject::connect(&view->editor(), &SceneEditor::opened, filter, &QLineEdit::clear);

    auto* splitter = new QSplitter;
    QWidget* list = stacked(filter, tree);
    footer ? list->layout()->addWidget(footer) : void();
    splitter->addWidget(list);
    splitter->addWidget(view);
    splitter->setChildrenCollapsible(false);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({270, 900});
    QWidget* panel = stacked(bar, splitter);
    Commands::setScope(*panel, "keys");

    const auto popup = [&commands, panel](const QString& path) {
        QMenu* menu = makeMenu(commands, path);
        menu->setParent(panel, menu->windowFlags());
        return menu;
    };
    QObject::connect(view, &DragSurface::menuRequested, panel,
                     [menu = popup("Key")](const QPoint& at) { menu->popup(at); });
    tree->setContextMenuPolicy(Qt::CustomContextMenu);
    QObject::connect(
        tree, &QWidget::customContextMenuRequested, panel,
        [tree, menu = popup("Curve")](const QPoint& at) { menu->popup(tree->viewport()->mapToGlobal(at)); });
    return panel;
}

constexpr auto filterHelp = "List only the channels whose names, with their nodes', hold these words";

} // namespace

KeyEditors::KeyEditors(SceneEditor& editor, Commands& commands, const SoundTrack& sound)
    : m_editor(editor)
    , m_commands(commands)
    , m_channels(editor)
    , m_dopeTree(new DopeTree(editor))
    , m_curves(new CurveView(editor, sound, m_options, m_channels))
    , m_dope(new DopeView(editor, sound, m_options, *m_dopeTree))
    , m_active(m_curves)
{
    addKeyCommands(*this);
    narrowOperations();
    addViewCommands();
    m_curvePanel = makeCurvePanel();
    m_dopePanel = makeDopePanel();
    // Keeps the two panels' splitters equal, so that their rulers line up.
    for (const auto& [moved, other] : {std::pair(m_curvePanel, m_dopePanel), std::pair(m_dopePanel, m_curvePanel)}) {
        auto* leader = moved->findChild<QSplitter*>();
        auto* follower = other->findChild<QSplitter*>();
        connect(leader, &QSplitter::splitterMoved, follower, [=] { follower->setSizes(leader->sizes()); });
    }
    connect(m_dope, &DopeView::flightOpened, this, [this] { m_commands.run("flight.edit"); }, Qt::QueuedConnection);
    connect(&m_channels, &Channels::shownChanged, &commands, &Commands::refreshSoon);
    connect(&editor, &SceneEditor::selectionChanged, this, &KeyEditors::keepToShownCurves);
    for (KeyView* view : std::array<KeyView*, 2>{m_curves, m_dope}) {
        connect(view, &KeyView::activated, this, [this, view] {
            m_active = view;
            keepToShownCurves();
            m_commands.refreshSoon();
        });
    }
}

KeyView& KeyEditors::view() const
{
    KeyView* other = m_active == m_curves ? static_cast<KeyView*>(m_dope) : m_curves;
    return m_active->visibleRegion().isEmpty() && !other->visibleRegion().isEmpty() ? *other : *m_active;
}

void KeyEditors::keepToShownCurves()
{
    const auto isSelected = [this](const LineId& id) { return m_editor.selection().keys.contains(id.channel); };
    if (!m_editor.inGesture() && isCurveView() && !m_curves->visibleRegion().isEmpty()
        && std::ranges::any_of(m_channels.shown(), isSelected)) {
        m_channels.dropUnseenKeys();
    }
}

void KeyEditors::narrowOperations()
{
    const auto unlessUsual = [this](std::vector<ChannelId> channels) {
        if (!std::ranges::is_sorted(channels)) {
            std::ranges::sort(channels);
        }
        return channels == m_editor.selectedChannels() ? Arguments() : channelArguments(m_editor.state(), channels);
    };
    const auto shown = [this, unlessUsual] {
        if (!m_editor.selection().keys.isEmpty()) {
            return Arguments();
        }
        const bool wholeClip = m_editor.selection().nodes.empty() && (m_channels.shown().empty() || !isCurveView());
        return unlessUsual(wholeClip ? m_dopeTree->channels() : m_channels.meantChannels());
    };
    for (const Operation& operation : operations()) {
        if (!operation.menu.isEmpty() && (operation.target == Target::Channels || operation.target == Target::Keys)) {
            m_commands.command(operation.id).arguments = shown;
        }
    }
    m_commands.command("keys.insert").arguments = [this, unlessUsual] {
        return unlessUsual(m_editor.selection().nodes.empty() ? view().shownChannels() : m_channels.meantChannels());
    };
    m_commands.command("keys.paste").arguments = [this] {
        const bool narrowed = !m_channels.chosen().empty()
            || std::ranges::any_of(m_channels.shown(), [this](const LineId& id) { return m_channels.isSolo(id); });
        return narrowed && isCurveView() ? channelArguments(m_editor.state(), m_channels.shownChannels()) : Arguments();
    };
}

void KeyEditors::addViewCommands()
{
    m_commands.add({.id = "curves.frameSelected",
                    .label = "Frame Selected Keys",
                    .menu = "View/Keys",
                    .group = 3,
                    .keys = {"F"},
                    .run = [this] { view().frameKeys(false); },
                    .scope = "keys"});
    m_commands.add({.id = "curves.frameAll",
                    .label = "Frame All Keys",
                    .menu = "View/Keys",
                    .group = 3,
                    .keys = {"A"},
                    .blender = {{"Home"}},
                    .run = [this] { view().frameKeys(true); },
                    .scope = "keys"});
    const auto addSwitch = [this](const QString& id, const QString& label, const QString& key, const QString& help,
                                  bool& option) {
        m_commands.add({.id = id,
                        .label = label,
                        .menu = "View/Keys",
                        .group = 4,
                        .keys = key.split(' ', Qt::SkipEmptyParts),
                        .help = help,
                        .run =
                            [this, &option] {
                                option = !option;
                                &option == &m_options.normalised ? m_curves->frameValues() : m_curves->invalidate();
                                m_dope->invalidate();
                            },
                        .checked = [&option] { return option; },
                        .scope = "keys"});
    };
    addSwitch("curves.normalised", "Normalised", "N", "Stretch each curve to run from −1 to 1", m_options.normalised);
    addSwitch("curves.velocity", "Velocity", "", "Overlay each curve's velocity, and mark where it jumps",
              m_options.velocity);
    addSwitch("curves.acceleration", "Acceleration", "", "Overlay each curve's acceleration, and mark where it jumps",
              m_options.acceleration);
    addSwitch("keys.scaleBox", "Scale Box", "B", "Draw a box round the selected keys, whose handles scale them",
              m_options.scaleBox);
    addSwitch("curves.handlesTogether", "Drag Handles Together", "",
              "Dragging a handle moves that side of every selected key", m_options.handlesTogether);
    const QStringList pivots{"Opposite Edge", "Centre", "Playhead"};
    for (int index = 0; index < pivots.size(); ++index) {
        const auto pivot = static_cast<ScalePivot>(index);
        m_commands.add({.id = "pivot." + pivots[index].toLower().remove(' '),
                        .label = pivots[index],
                        .menu = "View/Keys/Scale Box Pivot",
                        .group = 4,
                        .run = [this, pivot] { m_options.pivot = pivot; },
                        .checked = [this, pivot] { return m_options.pivot == pivot; }});
    }
    m_commands.add({.id = "curves.still",
                    .label = "Still Curves",
                    .menu = "View/Keys",
                    .group = 4,
                    .help = "Also list the curves that never move",
                    .run = [this] { m_channels.setShowsStill(!m_channels.showsStill()); },
                    .checked = [this] { return m_channels.showsStill(); },
                    .synonyms = "static flat constant channels"});
    m_commands.add({.id = "dope.selectedOnly",
                    .label = "Selected Nodes Only",
                    .menu = "View/Keys",
                    .group = 4,
                    .help = "List only the selection in the dope sheet",
                    .run = [this] { m_dopeTree->setSelectedOnly(!m_dopeTree->isSelectedOnly()); },
                    .checked = [this] { return m_dopeTree->isSelectedOnly(); }});
}

QWidget* KeyEditors::makeCurvePanel()
{
    QToolBar* bar = makeBar("Curve tools");
    addButtons(
        *bar, m_commands,
        {"keys.insert", "keys.delete", "", "interpolation.spline", "interpolation.linear", "interpolation.step"});
    addMenuButton(*bar, makeMenu(m_commands, "Key/Easing"), "Ease");
    addButtons(*bar, m_commands,
               {"", "tangent.auto", "tangent.catmullRom", "tangent.tcb", "tangent.flat", "tangent.linear",
                "tangent.contact", "tangent.free", "tangent.broken", "tangent.weighted"});
    addTcbSliders(*bar, m_editor);
    bar->addSeparator();
    addFrameField(*bar, m_editor);
    addValueField(*bar, m_editor, m_channels, *m_curves);
    bar->addWidget(new TweenSlider(m_editor));
    bar->addWidget(new ValueSlider(m_editor));
    addStretch(*bar);
    addButtons(*bar, m_commands,
               {"curves.normalised", "curves.velocity", "curves.acceleration", "keys.scaleBox", "curves.frameSelected",
                "curves.frameAll"});
    QLineEdit* filter = makeFilter("Filter curves", filterHelp);
    connect(filter, &QLineEdit::textChanged, &m_channels, &Channels::setFilter);
    auto* still = new QPushButton;
    still->setObjectName("Still curves");
    still->setAccessibleName("Still curves");
    still->setToolTip("Curves that never move are left out, to make room for those that do");
    still->setFlat(true);
    still->setFocusPolicy(Qt::TabFocus);
    const auto showCount = [this, still] {
        still->setText((m_channels.showsStill() ? "Hide " : "Show ") + counted(m_channels.stillCount(), "still curve"));
        still->setVisible(m_channels.stillCount() > 0);
    };
    connect(still, &QPushButton::clicked, this, [this] { m_commands.run("curves.still"); });
    connect(&m_channels, &Channels::marksChanged, still, showCount);
    connect(&m_channels, &Channels::listChanged, still, showCount);
    QWidget* panel = makePanel(m_commands, bar, filter, new ChannelTree(m_editor, m_channels), m_curves, still);
    showCount();
    return panel;
}

QWidget* KeyEditors::makeDopePanel()
{
    QToolBar* bar = makeBar("Dope sheet tools");
    addButtons(
        *bar, m_commands,
        {"keys.insert", "keys.delete", "", "interpolation.spline", "interpolation.linear", "interpolation.step"});
    addMenuButton(*bar, makeMenu(m_commands, "Key/Easing"), "Ease");
    bar->addSeparator();
    addMenuButton(*bar, makeMenu(m_commands, "Key/Select"), "Select");
    addMenuButton(*bar, makeMenu(m_commands, "Key/Retime"), "Retime");
    bar->addSeparator();
    addFrameField(*bar, m_editor);
    bar->addSeparator();
    bar->addWidget(new TweenSlider(m_editor));
    bar->addWidget(new ValueSlider(m_editor));
    addStretch(*bar);
    addButtons(*bar, m_commands, {"dope.selectedOnly", "keys.scaleBox", "", "curves.frameSelected", "curves.frameAll"});
    QLineEdit* filter = makeFilter("Filter rows", filterHelp);
    connect(filter, &QLineEdit::textChanged, m_dopeTree, &DopeTree::setFilter);
    return makePanel(m_commands, bar, filter, m_dopeTree, m_dope);
}

} // namespace keyarc
