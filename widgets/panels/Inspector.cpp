#include "widgets/panels/Inspector.h"

#include "core/edit/nodes/Nodes.h"
#include "core/edit/rig/RestPose.h"
#include "widgets/controls/NumberField.h"
#include "widgets/panels/ArtRows.h"
#include "widgets/panels/FlatRows.h"
#include "widgets/panels/LatticeRows.h"
#include "widgets/panels/RowSubjects.h"

#include <QApplication>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTimer>
#include <QToolButton>
#include <ranges>
#include <utility>

namespace keyarc {
namespace {

constexpr int titleHeight = 26;
constexpr int mostOpenParameters = 6;
const QString materialHeading = "Material";
const QString mapsHeading = "Maps";
const QString imageHeading = "Image";
const QString parametersHeading = "Material parameters";

struct Note {
    QString label;
    QString help;
};

/// A note on what overrides the node's own values: a foot plant or IK. This changes from frame to frame, so it goes in
/// the title, where it does not shift the rows.
Note overrideOn(const Pose& pose, NodeId id)
{
    const NodePose& node = pose.of(id);
    if (const auto& rigging = (node.reach() ? *pose.linked(node, Property::IkTarget) : node).rigging;
        rigging && rigging->plant >= 0) {
        return {" · planted", "These place the footprint, for the whole plant. The target's keys under it go along"};
    }
    if (node.rigging && node.rigging->solved >= 1) {
        return {" · turned by IK", "These are its FK values. Move the limb's target, or choose Rig ▸ Switch FK and IK"};
    }
    return {};
}

/// A note on why the node's transform values may look wrong: a rest transform, or a rotated parent. Joints normally
/// have a rest transform, so they get no note for it.
Note noteOnAxes(const Document& document, const NodePose& node)
{
    if (node.pathState) {
        return {};
    }
    if (node.node->type != NodeType::Joint && !node.values.rest().matrix().isIdentity(1e-9)) {
        return {isAskew(node) ? "Its axes are turned; see Node ▸ Align to Parent"
                              : "These count from its rest pose, not its parent",
                "It kept its place and its keys when its parent changed"};
    }
    for (const Address& address : document.addressesOf(node.node->id, Property::Position)) {
        if (const QString upright = uprightNote(document, address); !upright.isEmpty()) {
            return {QString("Its Position %1 is %2, as its parent is turned").arg(componentLabel(address), upright),
                    "The gizmo shows the world's axes, and these numbers follow the parent's"};
        }
    }
    return {};
}

} // namespace

Inspector::Inspector(SceneEditor& editor, Commands& commands, const Channels& channels, PictureTools pictures)
    : m_editor(editor)
    , m_commands(commands)
    , m_channels(channels)
    , m_pictures(std::move(pictures))
{
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumWidth(290);
    // The name stays in sight while the rows scroll.
    m_title->setObjectName("Inspector title");
    m_title->setTextFormat(Qt::PlainText);
    m_title->setProperty("role", "title");
    setViewportMargins(0, titleHeight, 0, 0);
    connect(&editor, &SceneEditor::documentChanged, this, [this] { m_edited = true; });
    connect(&editor, &SceneEditor::opened, this, [this] { m_chosenPart = {}; });
    connect(&editor, &SceneEditor::poseChanged, this, &Inspector::refresh);
    connect(&editor, &SceneEditor::selectionChanged, this, &Inspector::refresh);
    connect(&editor, &SceneEditor::gestureEnded, this, &Inspector::refresh);
    addKeyCommands(commands);
    commands.follow("add.text", [this] {
        if (auto* words = widget() ? widget()->findChild<QPlainTextEdit*>("Words") : nullptr) {
            words->setFocus();
            words->selectAll();
        }
    });
    commands.add({.id = "inspector.depth",
                  .label = "Depth in the Inspector",
                  .menu = "View",
                  .group = 9,
                  .help = "In a 2D scene, show Z and the other two angles even where nothing uses them",
                  .run =
                      [this] {
                          m_showsDepth = !m_showsDepth;
                          refresh();
                      },
                  .enabled = [this] { return m_editor.isFlat(); },
                  .checked = [this] { return m_showsDepth; },
                  .synonyms = "3d layer multiplane z"});
}

void Inspector::showPictures(NodeId node, int part)
{
    m_editor.setResting(false);
    m_editor.select({&node, 1});
    m_chosenPart = {node, part};
    m_folds[mapsHeading] = m_folds[imageHeading] = false;
    m_subjects.clear();
    refresh();
    // The rows have their places only once the page has been laid out.
    QTimer::singleShot(0, this, [this] {
        for (const QString& heading : {imageHeading, mapsHeading}) {
            if (const auto* fold = widget()->findChild<QToolButton*>(heading + " rows")) {
                verticalScrollBar()->setValue(fold->y());
            }
        }
    });
}

bool Inspector::isFolded(const QString& group) const
{
    return m_folds.value(group,
                         group == parametersHeading
                             && std::ranges::count(m_subjects, Property::Parameters, &RowSubject::property)
                                 > mostOpenParameters);
}

void Inspector::addKeyCommands(Commands& commands)
{
    Commands::setPointedScope(*this, "inspector");
    for (const bool sets : {true, false}) {
        const auto run = [this, &commands, sets] {
            const auto row =
                std::ranges::find_if(m_rows, [](const PropertyRow* at) { return at->isKeyableAt(QCursor::pos()); });
            if (isAncestorOf(QApplication::widgetAt(QCursor::pos())) && row != m_rows.end()) {
                (*row)->setKeyed(sets);
            } else {
                commands.run(sets ? "key.set" : "key.remove");
            }
        };
        commands.add({.id = sets ? "inspector.setKey" : "inspector.removeKey",
                      .label = sets ? "Key the Row under the Mouse" : "Unkey the Row under the Mouse",
                      .blender = {{sets ? "I" : "Alt+I"}},
                      .run = run,
                      .scope = "inspector"});
    }
}

void Inspector::resizeEvent(QResizeEvent* event)
{
    QScrollArea::resizeEvent(event);
    m_title->setGeometry(10, 4, viewport()->width() - 16, titleHeight - 4);
}

void Inspector::addHeading(QGridLayout& grid, const QString& group)
{
    auto* fold = new QToolButton;
    fold->setText((isFolded(group) ? "▸  " : "▾  ") + group);
    fold->setObjectName(group + " rows");
    fold->setAccessibleName(fold->objectName());
    fold->setToolTip("Show or hide these rows");
    fold->setProperty("role", "heading");
    fold->setFocusPolicy(Qt::TabFocus);
    connect(fold, &QToolButton::clicked, this, [this, group] {
        m_folds[group] = !isFolded(group);
        layOut(verticalScrollBar()->value());
    });
    grid.addWidget(fold, grid.rowCount(), 0, 1, 5, Qt::AlignLeft);
}

std::vector<RowSubject> Inspector::subjects() const
{
    std::vector<RowSubject> all = propertySubjects(m_editor);
    arrangeArtRows(m_editor, all, m_stops);
    flattenRows(m_editor, all, m_showsDepth);
    std::ranges::move(materialSubjects(m_editor, shownSurface(m_editor, m_chosenPart)), std::back_inserter(all));
    return all;
}

QStringList Inspector::latticeNames() const
{
    QStringList names;
    if (const Node* active = m_editor.document().find(m_editor.selection().active())) {
        std::ranges::transform(active->lattices, std::back_inserter(names),
                               [&](NodeId id) { return m_editor.document().node(id).name; });
    }
    return names;
}

void Inspector::layOut(int scrolled)
{
    // A text field does not get the focus back, or it would swallow shortcuts that are meant for the next node.
    const QWidget* focus = QApplication::focusWidget();
    const QString focused =
        isAncestorOf(focus) && !qobject_cast<const QLineEdit*>(focus) ? focus->objectName() : QString();
    m_surface = shownSurface(m_editor, m_chosenPart);
    m_subjects = subjects();
    m_lattices = latticeNames();
    rebuild();
    m_edited = true;
    refresh();
    verticalScrollBar()->setValue(scrolled);
    if (auto* again = focused.isEmpty() ? nullptr : widget()->findChild<QWidget*>(focused)) {
        again->setFocus(Qt::TabFocusReason);
    }
}

void Inspector::refresh()
{
    // A scrub may change which rows apply. Rebuilding them would destroy the scrubbed field, so that waits.
    const auto* field = qobject_cast<NumberField*>(focusWidget());
    const auto isThere = [&](const RowSubject& row) {
        return std::ranges::all_of(row.owners,
                                   [&](int id) { return m_editor.document().hasOwnerOf({id, row.property}); });
    };
    const bool dragged =
        (field && field->isScrubbing()) || (qobject_cast<GradientBar*>(focusWidget()) && m_editor.inGesture());
    const bool scrubbed = dragged && std::ranges::all_of(m_subjects, isThere);
    const std::vector<RowSubject> wanted = subjects();
    if (!scrubbed
        && (wanted != m_subjects || latticeNames() != m_lattices
            || shownSurface(m_editor, m_chosenPart) != m_surface)) {
        const bool sameOwners = !wanted.empty() && !m_subjects.empty() && wanted[0].owners == m_subjects[0].owners;
        layOut(sameOwners ? verticalScrollBar()->value() : 0);
        return;
    }
    if (!scrubbed && std::exchange(m_edited, false)) {
        m_materialRows->refresh();
    }
    const auto& nodes = m_editor.selection().nodes;
    const QString others = nodes.size() > 1 ? QString(" and %1 more").arg(nodes.size() - 1) : QString();
    const Note posed = nodes.empty() ? Note() : overrideOn(m_editor.pose(), nodes.back());
    m_title->setText(nodes.empty() ? "Scene" : m_editor.document().node(nodes.back()).name + others + posed.label);
    m_title->setToolTip(posed.help);
    const Note axes = nodes.size() == 1 ? noteOnAxes(m_editor.document(), m_editor.pose().of(nodes.back())) : Note();
    m_restNote->setVisible(!axes.label.isEmpty() && !isFolded("Transform"));
    m_restNote->setText(axes.label);
    m_restNote->setToolTip(axes.help);
    for (PropertyRow* row : m_rows) {
        // A row that is only still here because of the scrub may refer to a point that no longer exists.
        if (!scrubbed || std::ranges::find(wanted, row->subject()) != wanted.end()) {
            row->refresh();
        }
    }
}

void Inspector::addSurfaceRows(QGridLayout& grid)
{
    m_materialRows = new MaterialRows(m_editor, m_pictures, m_surface, grid);
    connect(m_materialRows, &MaterialRows::partChosen, this, [this](int part) {
        m_chosenPart = {m_surface.node, part};
        refresh();
    });
    const auto opens = [&](bool needed, const QString& heading) {
        needed ? addHeading(grid, heading) : void();
        return needed && !isFolded(heading);
    };
    const auto addMaterialRows = [&](bool parameters) {
        for (const RowSubject& subject : m_subjects) {
            if (infoOf(subject.property).owner == Owner::Material && (subject.element >= 0) == parameters) {
                m_rows.push_back(new PropertyRow(m_editor, subject, grid));
            }
        }
    };
    if (opens(m_surface.image != nullptr, imageHeading)) {
        m_materialRows->addImage();
    }
    if (opens(m_surface.parts > 0, materialHeading)) {
        m_materialRows->addChoices();
        addMaterialRows(false);
    }
    if (opens(m_surface.material != noMaterial, mapsHeading)) {
        m_materialRows->addMaps();
    }
    if (opens(!m_subjects.empty() && m_subjects.back().property == Property::Parameters, parametersHeading)) {
        addMaterialRows(true);
    }
}

void Inspector::addArtRows(QGridLayout& grid, const RowSubject& next)
{
    if (next.property == Property::TextSize) {
        addTextRows(m_editor, grid);
    } else if (next.property == Property::SlotDrawing) {
        addDrawingsRow(m_editor, next.owners.back(), grid);
    }
    for (int which = 0; which < 2; ++which) {
        if (next.property == shapeBrushes[which].stops[0]) {
            auto* bar = new GradientBar(m_editor, which, m_stops[which]);
            connect(bar, &GradientBar::stopChosen, this, &Inspector::refresh);
            addGradientRow(bar, m_commands, grid);
        }
    }
}

void Inspector::rebuild()
{
    // The old rows are not deleted at once, since one may be the caller. They are disconnected, so that half-typed text
    // cannot be applied to a deleted node.
    if (QWidget* old = widget()) {
        for (QWidget* child : old->findChildren<QWidget*>()) {
            child->disconnect(&m_editor);
        }
        takeWidget()->deleteLater();
    }
    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->setContentsMargins(10, 0, 6, 8);
    grid->setHorizontalSpacing(3);
    grid->setVerticalSpacing(4);
    grid->setColumnMinimumWidth(0, 76);
    grid->setColumnMinimumWidth(4, 22);
    for (const int column : {1, 2, 3}) {
        grid->setColumnStretch(column, 1);
    }
    m_restNote = new QLabel;
    m_restNote->setObjectName("Rest note");
    m_restNote->setProperty("role", "help");
    m_restNote->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_restNote->setParent(page);
    m_rows.clear();
    QString group;
    bool surfaceIsDue = true;
    bool latticesAreDue = !m_lattices.isEmpty();
    for (const RowSubject& subject : m_subjects) {
        if (infoOf(subject.property).owner == Owner::Material) {
            break;
        }
        if (infoOf(subject.property).topic == Topic::Trail && std::exchange(surfaceIsDue, false)) {
            addSurfaceRows(*grid);
        }
        if (!infoOf(topicOfRow(m_editor, subject)).leads && std::exchange(latticesAreDue, false)) {
            const QString heading = "Lattices, in order";
            addHeading(*grid, heading);
            isFolded(heading) ? void() : addLatticeRows(m_editor, m_editor.selection().active(), *grid);
            group.clear();
        }
        if (const QString heading = infoOf(topicOfRow(m_editor, subject)).heading;
            std::exchange(group, heading) != heading) {
            addHeading(*grid, group);
        }
        if (!isFolded(group)) {
            addArtRows(*grid, subject);
            m_rows.push_back(new PropertyRow(m_editor, subject, *grid, &m_channels));
        }
        if (subject.property == Property::Scale) {
            grid->addWidget(m_restNote, grid->rowCount(), 0, 1, 5);
        }
    }
    surfaceIsDue ? addSurfaceRows(*grid) : void();
    grid->setRowStretch(grid->rowCount(), 1);
    setWidget(page);
}

} // namespace keyarc
