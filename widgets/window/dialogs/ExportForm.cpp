#include "widgets/window/dialogs/ExportForm.h"

#include "core/bake/BakedMeshes.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/eval/Links.h"
#include "core/io/gltf/Gltf.h"

#include <QPushButton>

namespace keyarc {
namespace {

enum NodeChoice { EveryNode, SelectedNodes, LastNodes };

} // namespace

ExportForm::ExportForm(SceneEditor& editor, SceneFiles& files)
    : m_editor(editor)
    , m_frame(new NumberField(
          "Exported frame",
          {.step = 0.1, .decimals = 0, .minimum = -limits::frame, .maximum = limits::frame, .typedFractions = true}))
    , m_distance(new NumberField("Distance tolerance",
                                 {.step = 1e-4, .decimals = 6, .unit = " units", .minimum = 1e-6, .maximum = 1000}))
    , m_angle(new NumberField("Angle tolerance", {.step = 0.005, .unit = "°", .minimum = 1e-3, .maximum = 45}))
{
    setFixedWidth(400);
    m_form->setContentsMargins({});
    m_preset->addItem("Custom");
    for (const Preset& preset : presets()) {
        m_preset->addItem(preset.label);
        m_preset->setItemData(m_preset->count() - 1, preset.help, Qt::ToolTipRole);
    }
    m_preset->setToolTip("Sets the format and the rows below for the program that takes the file");
    connect(m_preset, &QComboBox::activated, this, &ExportForm::choosePreset);
    m_form->addRow("For", m_preset);
    QStringList extensions;
    QStringList labels;
    for (const ExportFormat& format : exportFormats()) {
        extensions << format.extension;
        labels << QString("%1 (.%2)").arg(format.label, format.extension);
    }
    m_output = new OutputFile(files, *m_form, extensions, labels);
    connect(m_output, &OutputFile::formatChanged, this, &ExportForm::showRows);

    m_nodes->setToolTip("A node goes with all below it, and with the joints, parents and targets that it needs");
    m_form->addRow("Nodes", m_nodes);
    m_meshes->addItems({"With the motion", "Left out", "In a file of their own"});
    m_meshes->setToolTip("Without meshes, a clip is for a character that the engine already has");
    m_form->addRow("Meshes", m_meshes);
    addClipRows();
    addSwitchRows();
    for (Choice* choice : {m_nodes, m_meshes, m_split, m_rootMotion}) {
        connect(choice, &QComboBox::activated, this, &ExportForm::edited);
    }
    connect(m_pattern, &QLineEdit::textEdited, this, &ExportForm::edited);
    connect(m_distance, &NumberField::edited, this, &ExportForm::edited);
    connect(m_angle, &NumberField::edited, this, &ExportForm::edited);
    connect(this, &ExportForm::edited, this, &ExportForm::showRows);
    connect(&editor, &SceneEditor::opened, this, [this] {
        m_output->field().clear();
        m_clips->clear();
        m_loaded.reset();
        load({});
    });
    load({});
}

void ExportForm::addClipRows()
{
    m_clips->setObjectName("Exported clips");
    m_clips->setAccessibleName(m_clips->objectName());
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
    m_split->addItems({"One file", "A file for each clip"});
    m_split->setToolTip("The files go in the folder of the one that is named above");
    m_form->addRow("Files", m_split);
    m_pattern->setObjectName("Name pattern");
    m_pattern->setAccessibleName(m_pattern->objectName());
    m_pattern->setToolTip("{name} is the name of the file above, and {clip} that of each clip");
    m_form->addRow("Named", m_pattern);
    m_form->addRow("Frame", m_frame);
}

void ExportForm::addSwitchRows()
{
    m_rootMotion->addItems({"With root motion", "In place"});
    m_rootMotion->setToolTip("In place takes a cycle’s root motion out, for a game that moves the character itself");
    m_form->addRow("Cycles", m_rootMotion);
    m_distance->setToolTip("How far a joint or a vertex may stray where its motion has to be fitted");
    m_angle->setToolTip("How far a joint may turn from its true motion");
    m_form->addRow("Tolerance", rowOf({m_distance, m_angle}));
    for (const DeliverySwitch& option : deliverySwitches) {
        if (option.member != &ExportSwitches::inPlace) {
            auto* box = m_switches.emplace_back(&option, new QCheckBox(option.label)).second;
            box->setObjectName(option.label);
            box->setToolTip(option.help);
            connect(box, &QCheckBox::clicked, this, &ExportForm::edited);
            m_form->addRow(QString(), box);
        }
    }
}

Holds ExportForm::holds() const
{
    return std::ranges::find(exportFormats(), m_output->extension(), &ExportFormat::extension)->holds;
}

bool ExportForm::splitsClips() const
{
    return holds() != Holds::OneFrame
        && (m_split->currentIndex() == 1
            || (holds() == Holds::Clips && ExportedMeshes(m_meshes->currentIndex()) == ExportedMeshes::Separate));
}

ExportSwitches ExportForm::switches() const
{
    ExportSwitches all{.inPlace = m_rootMotion->currentIndex() == 1};
    std::ranges::for_each(m_switches, [&](const auto& row) { all.*row.first->member = row.second->isChecked(); });
    return all;
}

void ExportForm::load(const Delivery& delivery)
{
    m_meshes->setCurrentIndex(static_cast<int>(delivery.meshes));
    m_split->setCurrentIndex(delivery.pattern.isEmpty() ? 0 : 1);
    m_pattern->setText(delivery.pattern.isEmpty() ? "{name}@{clip}" : delivery.pattern);
    m_rootMotion->setCurrentIndex(delivery.switches.inPlace ? 1 : 0);
    m_unit = m_editor.document().unit();
    m_distance->setValue(delivery.tolerance.value_or(Tolerance().distance / m_unit));
    m_angle->setValue(delivery.angleTolerance);
    std::ranges::for_each(m_switches,
                          [&](const auto& row) { row.second->setChecked(delivery.switches.*row.first->member); });
}

void ExportForm::choosePreset(int index)
{
    if (index > 0) {
        Delivery delivery = presets()[index - 1].delivery;
        delivery.switches.inPlace = switches().inPlace;
        load(delivery);
        m_output->setExtension(presets()[index - 1].extension);
        emit edited();
    }
}

int ExportForm::matchingPreset() const
{
    ExportSwitches own = switches();
    own.inPlace = false;
    const auto found = std::ranges::find_if(presets(), [&](const Preset& preset) {
        return preset.extension == m_output->extension() && preset.delivery.switches == own
            && static_cast<int>(preset.delivery.meshes) == m_meshes->currentIndex()
            && preset.delivery.pattern.isEmpty() != splitsClips();
    });
    return found == presets().end() ? 0 : int(found - presets().begin()) + 1;
}

void ExportForm::listClips()
{
    QSet<QString> unticked;
    for (int row = 0; row < m_clips->count(); ++row) {
        m_clips->item(row)->checkState() == Qt::Unchecked ? void(unticked << m_clips->item(row)->text()) : void();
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

void ExportForm::refresh()
{
    const Document& document = m_editor.document();
    listClips();
    if (document.delivery && document.delivery != m_loaded) {
        load(*document.delivery);
        m_output->field().setText(document.delivery->file);
        for (int row = 0; row < m_clips->count() && holds() == Holds::Clips; ++row) {
            const QStringList& names = document.delivery->clips;
            m_clips->item(row)->setCheckState(
                names.isEmpty() || names.contains(m_clips->item(row)->text()) ? Qt::Checked : Qt::Unchecked);
        }
    }
    m_loaded = document.delivery;
    m_distance->setValue(m_distance->value() * std::exchange(m_unit, document.unit()) / document.unit());
    m_output->recall();
    // A scene that came from a VRM defaults to VRM. No other scene can be exported as one.
    if (const bool avatar = cameFromVrm(document);
        m_output->field().text().isEmpty() && avatar != (m_output->extension() == "vrm")) {
        m_output->setExtension(avatar ? "vrm" : "glb");
    }
    if (const auto isSolid = [](const Shared<Node>& node) { return node->geometry() && !infoOf(node->type).flat; };
        m_output->field().text().isEmpty() && document.isFlat() && std::ranges::none_of(document.nodes, isSolid)) {
        m_output->setExtension("json");
    } else if (m_output->field().text().isEmpty() && m_output->extension() == "json") {
        m_output->setExtension("glb");
    }
    // Only an FBX keeps a unit of the scene's own.
    const bool keepsUnit = m_output->field().text().isEmpty() && m_output->extension() == "glb" && document.unit() != 1;
    m_output->setExtension(keepsUnit ? "fbx" : m_output->extension());
    m_frame->setValue(m_editor.frame());

    m_lastNodes.clear();
    for (const NodeId id : document.delivery ? document.delivery->nodes : std::vector<NodeId>()) {
        document.find(id) ? void(m_lastNodes << document.node(id).name) : void();
    }
    QStringList choices{"All", "Only the selection"};
    m_lastNodes.isEmpty() ? void() : void(choices << "As before: " + listed(m_lastNodes));
    m_nodes->setItems(choices, m_lastNodes.isEmpty() ? EveryNode : LastNodes);
    showRows();
}

bool ExportForm::hasUseFor(const DeliverySwitch& option) const
{
    const Document& document = m_editor.document();
    const bool fbx = m_output->extension() == "fbx";
    if (option.member == &ExportSwitches::controls) {
        return std::ranges::any_of(document.clips,
                                   [&](const Shared<Clip>& clip) { return !limbsOf(document, *clip).empty(); });
    }
    if (option.member == &ExportSwitches::inBetweens) {
        return fbx && std::ranges::any_of(document.nodes, [](const Shared<Node>& node) {
                   return node->mesh && hasInBetweens(*node->mesh);
               });
    }
    if (option.member == &ExportSwitches::loopSuffix) {
        return std::ranges::any_of(document.clips, [](const Shared<Clip>& clip) { return clip->cycle.has_value(); });
    }
    if (option.member == &ExportSwitches::photometric) {
        return !fbx && std::ranges::any_of(document.nodes, [](const Shared<Node>& node) {
            return node->type == NodeType::Light;
        });
    }
    return option.member != &ExportSwitches::centimetres || fbx;
}

void ExportForm::showRows()
{
    const Document& document = m_editor.document();
    const bool lists = holds() == Holds::Clips || splitsClips();
    const bool separate =
        holds() == Holds::Clips && ExportedMeshes(m_meshes->currentIndex()) == ExportedMeshes::Separate;
    m_preset->setCurrentIndex(matchingPreset());
    const bool flat = std::ranges::find(exportFormats(), m_output->extension(), &ExportFormat::extension)->flat;
    m_angle->setVisible(!flat);
    m_form->setRowVisible(m_meshes, holds() == Holds::Clips);
    m_form->setRowVisible(m_clips, lists);
    m_form->setRowVisible(m_tickers, lists && document.clips.size() > 1);
    m_form->setRowVisible(m_clip, !lists);
    m_form->setRowVisible(m_split, holds() != Holds::OneFrame && !separate);
    m_form->setRowVisible(m_pattern, splitsClips());
    m_form->setRowVisible(m_frame, holds() == Holds::OneFrame);

    m_rootMotion->setEnabled(std::ranges::any_of(
        document.clips, [](const Shared<Clip>& clip) { return clip->cycle && !clip->cycle->rootMotion.isZero(); }));
    m_form->setRowVisible(m_rootMotion, holds() != Holds::OneFrame && (!flat || m_rootMotion->isEnabled()));
    std::ranges::for_each(m_switches, [&](const auto& row) {
        m_form->setRowVisible(row.second, holds() == Holds::Clips && hasUseFor(*row.first));
    });
}

Arguments ExportForm::arguments() const
{
    const bool lists = holds() == Holds::Clips || splitsClips();
    QStringList clips;
    for (int row = 0; row < m_clips->count(); ++row) {
        if (lists ? m_clips->item(row)->checkState() == Qt::Checked : row == m_clip->currentIndex()) {
            clips << m_clips->item(row)->text();
        }
    }
    QStringList nodes = m_nodes->currentIndex() == LastNodes ? m_lastNodes : QStringList();
    for (const NodeId id :
         m_nodes->currentIndex() == SelectedNodes ? m_editor.selection().nodes : std::vector<NodeId>()) {
        nodes << m_editor.document().node(id).name;
    }
    if (clips.isEmpty() || (nodes.isEmpty() && m_nodes->currentIndex() != EveryNode)) {
        throw Error(clips.isEmpty() ? "Tick at least one clip." : "Nothing is selected.");
    }
    // Only what differs from the defaults is given, so that the console's line stays short.
    Arguments all{{"preset", "none"}};
    const auto addIf = [&](bool differs, const QString& name, const QVariant& value) {
        differs ? void(all[name] = value) : void();
    };
    addIf(!lists || clips.size() < m_clips->count(), "clips", clips);
    addIf(!nodes.isEmpty(), "only", nodes);
    addIf(holds() == Holds::Clips && m_meshes->currentIndex() > 0, "meshes",
          exportedMeshesNames[m_meshes->currentIndex()]);
    addIf(splitsClips(), "pattern", m_pattern->text());
    addIf(holds() == Holds::OneFrame, "frame", m_frame->value());
    addIf(std::abs(m_distance->value() * m_unit - Tolerance().distance) > 1e-12, "tolerance", m_distance->value());
    addIf(m_angle->value() != Delivery().angleTolerance, "angle_tolerance", m_angle->value());
    for (const DeliverySwitch& option : deliverySwitches) {
        addIf(switches().*option.member != ExportSwitches().*option.member, argumentNameOf(option),
              switches().*option.member);
    }
    return all;
}

} // namespace keyarc
