#include "widgets/panels/ReferencePanel.h"

#include "core/base/Limits.h"
#include "core/ops/Addresses.h"
#include "widgets/controls/OperationDrag.h"
#include "widgets/panels/ReferenceView.h"

#include <QLabel>
#include <QMenu>
#include <QToolBar>
#include <QVBoxLayout>

namespace keyarc {
namespace {

/// Previews an operation while a field is scrubbed.
struct FieldScrub : OperationDrag {
    using OperationDrag::OperationDrag;
    using OperationDrag::show;
    void move(const Pointer&) override {}
};

} // namespace

ReferencePanel::ReferencePanel(SceneEditor& editor, Commands& commands, ReferenceStore& store)
    : m_editor(editor)
    , m_store(store)
    , m_lower(makeBar("Reference timing"))
    , m_view(new ReferenceView(editor, commands, store))
{
    QToolBar* bar = makeBar("Reference tools");
    addChooser(*bar);
    addButtons(*bar, commands, {"add.reference", "add.storyboard"});
    QMenu* menu = makeMenu(commands, "View/Reference");

    connect(menu, &QMenu::aboutToShow, this, &ReferencePanel::selectShown);
    addMenuButton(*bar, menu, "Retime the reference, find its file, or add its sound", "more");
    addFrameField(*m_lower);
    addStretch(*m_lower);
    addSettings(*m_lower);

    setMinimumWidth(350);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(bar);
    layout->addWidget(m_view, 1);
    layout->addWidget(m_lower);

    connect(&editor, &SceneEditor::opened, this, [this] { m_chosen = noNode; });
    connect(&editor, &SceneEditor::selectionChanged, this, [this] {
        const Node* active = m_editor.document().find(m_editor.selection().active());
        m_chosen = active && active->type == NodeType::Reference ? active->id : m_chosen;
        refresh();
    });
    connect(&editor, &SceneEditor::poseChanged, this, &ReferencePanel::refresh);
    connect(&store, &ReferenceStore::improved, this, &ReferencePanel::refresh);
}

const NodePose* ReferencePanel::shown() const
{
    const Node* chosen = m_editor.document().find(m_chosen);
    return chosen && chosen->type == NodeType::Reference && m_editor.pose().of(m_chosen).visible
        ? &m_editor.pose().of(m_chosen)
        : currentReference(m_editor.pose(), {});
}

void ReferencePanel::selectShown()
{
    if (const NodePose* own = shown(); own && own != currentReference(m_editor.pose(), m_editor.selection().nodes)) {
        m_editor.select({&own->node->id, 1});
    }
}

void ReferencePanel::set(Property property, const QVariant& value)
{
    if (const NodePose* own = shown()) {
        m_editor.perform("property.set",
                         {{"property", addressName(m_editor.state(), {own->node->id, property})}, {"value", value}});
    }
    refresh();
}

void ReferencePanel::addChooser(QToolBar& bar)
{
    m_list->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    m_list->setPlaceholderText("No reference");
    m_list->setToolTip("Which of the clip’s references this panel shows");
    bar.addWidget(m_list);
    connect(m_list, &QComboBox::activated, this, [this](int index) {
        m_chosen = referencesOf(m_editor.document(), m_editor.clip()).at(index);
        refresh();
    });
}

void ReferencePanel::addSettings(QToolBar& bar)
{
    m_place->addItems({"Panel", "Behind", "Over"});
    m_place->setMinimumWidth(90);
    m_place->setToolTip(
        "Only in this panel, or also behind or over the view. The inspector has its opacity, size and camera");
    bar.addWidget(m_place);
    connect(m_place, &QComboBox::activated, this,
            [this](int index) { set(Property::ReferencePlace, infoOf(Property::ReferencePlace).choices[index]); });
    m_mirror = addSwitchButton(bar, "reference.mirror", "Mirror reference", infoOf(Property::ReferenceMirrored).help);
    connect(m_mirror, &QAction::triggered, this, [this](bool on) { set(Property::ReferenceMirrored, on); });
}

void ReferencePanel::addFrameField(QToolBar& bar)
{
    m_frame = new NumberField("Reference frame",
                              {.step = 0.2, .decimals = 0, .minimum = 1, .maximum = limits::footageFrames});
    m_frame->setFixedWidth(56);
    m_frame->setToolTip(
        "Its own frame at the playhead. Changing it moves the reference or, once that is retimed, sets a key");
    bar.addWidget(new QLabel("Frame"));
    bar.addWidget(m_frame);
    bar.addWidget(m_count = new QLabel);

    const auto scrub = std::make_shared<std::optional<FieldScrub>>();
    m_retime = addSwitchButton(bar, "reference.curve", "Retime reference", operationCalled("reference.retime").summary);
    connect(m_retime, &QAction::triggered, this, [this](bool on) {
        selectShown();
        m_editor.perform("reference.retime", {{"on", on}});
        refresh();
    });
    connect(m_frame, &NumberField::scrubStarted, this, [=, this] {
        selectShown();
        scrub->emplace(m_editor).start();
    });
    connect(m_frame, &NumberField::edited, this, [=, this](double frame) {
        const Arguments arguments{{"frame", static_cast<int>(std::lround(frame))}};
        if (auto& running = *scrub) {
            running->show("reference.show", arguments);
        } else {
            selectShown();
            m_editor.perform("reference.show", arguments);
        }
    });
    connect(m_frame, &NumberField::scrubEnded, this, [scrub](bool kept) {
        if (auto& running = *scrub) {
            kept ? running->finish() : running->cancel();
            running.reset();
        }
    });
}

void ReferencePanel::refresh()
{
    if (!isVisible()) {
        return;
    }
    const NodePose* own = shown();
    const std::vector<NodeId> ids = referencesOf(m_editor.document(), m_editor.clip());
    QStringList names;
    std::ranges::for_each(ids, [&](NodeId id) { names << m_editor.document().node(id).name; });
    const auto at = std::ranges::find(ids, own ? own->node->id : noNode);
    m_list->setItems(names, at == ids.end() ? -1 : int(at - ids.begin()));
    m_view->showReference(own ? own->node->id : noNode);

    const auto footage = own ? m_store.footageOf(*own->node) : nullptr;

    m_lower->setEnabled(footage != nullptr);
    m_place->setCurrentIndex(own ? own->values.choice<int>(Property::ReferencePlace) : 0);
    m_retime->setChecked(own && isRetimedReference(*own, m_editor.clip()));
    m_mirror->setChecked(own && own->values.flag(Property::ReferenceMirrored));
    m_frame->setValue(footage ? 1 + footageFrame(m_editor.pose(), *own, m_editor.clip(), footage->times) : 1);
    m_frame->setStep(std::max(footage ? footage->times.count() / 2000.0 : 0, 0.2));
    m_count->setText(footage ? QString("of %1").arg(footage->times.count()) : QString());
}

} // namespace keyarc
