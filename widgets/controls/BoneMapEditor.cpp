#include "widgets/controls/BoneMapEditor.h"

#include "core/base/Error.h"
#include "core/ops/BoneMaps.h"

#include <QCryptographicHash>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QSettings>

namespace keyarc {

namespace {

QString skeletonSettingsKey(const Document& scene)
{
    QCryptographicHash names(QCryptographicHash::Sha1);
    for (const Shared<Node>& node : scene.nodes) {
        names.addData(node->type == NodeType::Joint ? node->name.toUtf8() + '\n' : QByteArray());
    }
    return "boneMaps/" + names.result().toHex();
}

} // namespace

QStringList rememberedBoneMap(const Document& scene)
{
    QStringList entries = QSettings().value(skeletonSettingsKey(scene)).toStringList();
    entries.removeIf(
        [&](const QString& entry) { return !entry.endsWith('=') && !scene.findByName(entry.section('=', 1)); });
    return entries;
}

BoneMapEditor::BoneMapEditor(QWidget* parent)
    : QWidget(parent)
{
    QStringList bones;
    for (int bone = 1; bone < humanBoneCount; ++bone) {
        bones << labelOf(static_cast<HumanBone>(bone));
    }
    m_bone->setItems(bones, 0);
    m_bone->setToolTip("Chains, such as a tail or a wing, are at the end of the list");
    m_joint->setToolTip("The joint that plays this bone");
    m_joint->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_bone->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* fields = new QFormLayout;
    fields->addRow("Bone", m_bone);
    fields->addRow("Joint", m_joint);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_diagram, 1);
    layout->addLayout(fields);
    connect(m_diagram, &BodyDiagram::clicked, this,
            [this](HumanBone clicked) { m_bone->setCurrentIndex(static_cast<int>(clicked) - 1); });
    connect(m_bone, &QComboBox::currentIndexChanged, this, &BoneMapEditor::showJoint);
    connect(m_joint, &QComboBox::activated, this,
            [this](int index) { emit corrected(nameOf(bone()) + '=' + m_joints.value(index - 1)); });
}

HumanBone BoneMapEditor::bone() const
{
    return static_cast<HumanBone>(m_bone->currentIndex() + 1);
}

void BoneMapEditor::setMap(const Document& document, const Humanoid& map)
{
    constexpr int mostListed = 2000;
    m_mapped.clear();
    std::ranges::for_each(map.mapped(), [&](NodeId id) { m_mapped[map.boneOf(id)] = document.node(id).name; });
    const auto isJoint = [](const Shared<Node>& node) { return node->type == NodeType::Joint; };
    const bool jointed = std::ranges::any_of(document.nodes, isJoint);
    m_joints.clear();
    for (const Shared<Node>& node : document.nodes) {
        if (((isJoint(node) || !jointed) && m_joints.size() < mostListed) || map.boneOf(node->id) != HumanBone::None) {
            m_joints << node->name;
        }
    }
    m_diagram->setMap(document, map);
    showJoint();
}

void BoneMapEditor::showJoint()
{
    m_diagram->setCurrent(bone());
    m_joint->setItems(QStringList("None") + m_joints, static_cast<int>(m_joints.indexOf(m_mapped.value(bone()))) + 1);
}

std::optional<QStringList> askBoneMap(QWidget& parent, const Document& scene, QStringList entries)
{
    const std::vector<Humanoid> found = humanoidsOf(scene);
    const Humanoid recognised = found.empty() ? Humanoid() : found.front();
    QDialog dialog(&parent);
    dialog.setWindowTitle("Source’s Bones");
    auto* editor = new BoneMapEditor;
    const auto correct = [&](const QStringList& more) {
        editor->setMap(scene, withEntries(scene, recognised, entries + more));
        entries << more;
    };
    correct({});
    QObject::connect(editor, &BoneMapEditor::corrected, &dialog, [&](const QString& entry) { correct({entry}); });
    auto* presets = new QMenu;
    for (const QString& name : boneMapPresets()) {
        presets->addAction(QString(name).replace('&', "&&"), &dialog, [&, name] {
            try {
                correct(readBoneMapPreset(name));
            } catch (const Error& error) {
                showMessage(&dialog, "The preset does not fit this skeleton.", error.message());
            }
        });
    }
    presets->addSeparator();
    presets->addAction("Save as Preset…", &dialog, [&] {
        try {
            if (const QString name = askName(dialog, "Save Bone Map", "My capture"); !name.isEmpty()) {
                saveBoneMapPreset(name, entriesOf(scene, withEntries(scene, recognised, entries)));
            }
        } catch (const Error& error) {
            showMessage(&dialog, "The preset could not be saved.", error.message());
        }
    });
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(editor, 1);
    layout->addLayout(rowOf({makeMenuButton(presets, "Presets"), buttons}));
    dialog.resize(380, 520);
    if (dialog.exec() != QDialog::Accepted) {
        return {};
    }
    QSettings().setValue(skeletonSettingsKey(scene), entries);
    return entries;
}

} // namespace keyarc
