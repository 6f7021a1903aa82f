#include "widgets/panels/MaterialRows.h"

#include "core/base/Names.h"
#include "core/edit/nodes/MapEdits.h"
#include "core/edit/nodes/MaterialEdits.h"
#include "core/ops/Addresses.h"
#include "widgets/controls/Controls.h"
#include "widgets/panels/PictureCard.h"

#include <QKeyEvent>
#include <QPushButton>
#include <set>

namespace keyarc {
namespace {

/// Enter commits the text and Escape discards it. Both return the keyboard focus to the window.
class MaterialNameField : public QLineEdit {
protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        if (event->key() == Qt::Key_Escape) {
            clear();
        }
        const bool ends = QList<int>{Qt::Key_Escape, Qt::Key_Return, Qt::Key_Enter}.contains(event->key());
        ends ? clearFocus() : QLineEdit::keyPressEvent(event);
    }
};

QPushButton* makeRowButton(const QString& text, const QString& name, const QString& help)
{
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAccessibleName(name);
    button->setToolTip(help);
    button->setFocusPolicy(Qt::TabFocus);
    button->setProperty("field", true);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return button;
}

/// The numbers of the mesh's UV sets.
std::set<int> uvSetsOf(const Mesh& mesh)
{
    std::set<int> sets = mesh.uvs.size() > 0 ? std::set{0} : std::set<int>();
    for (const VertexAttribute& attribute : mesh.attributes) {
        if (attribute.name.startsWith("TEXCOORD_")) {
            sets.insert(attribute.name.section('_', 1).toInt());
        }
    }
    return sets;
}

/// False for a property or parameter that only affects a texture map which the material lacks.
bool hasItsMap(const Material& material, const Address& address)
{
    const auto slot = address.property == Property::Parameters
        ? std::ranges::find(mapSlots(), material.parameters[address.index].section('/', 0, 0), &MapInfo::name)
        : mapSlots().end();
    return (slot == mapSlots().end() || material.map(slot->slot).image)
        && (address.property != Property::NormalScale || material.map(MapSlot::Normal).image)
        && (address.property != Property::OcclusionStrength || material.map(MapSlot::Occlusion).image);
}

} // namespace

ShownSurface shownSurface(const SceneEditor& editor, std::pair<NodeId, int> chosen)
{
    const Document& document = editor.document();
    const Node* node = editor.isResting() ? nullptr : document.find(editor.selection().active());
    if (!node || (materialPartCount(*node) == 0 && !node->image)) {
        return {};
    }
    ShownSurface surface{node->id, !document.isEditable(node->id), materialPartCount(*node)};
    surface.part = chosen.first == node->id && chosen.second < surface.parts ? chosen.second : 0;
    surface.image = node->image;
    if (const Material* material =
            surface.parts > 0 ? document.findMaterial(node->materialOf(surface.part)) : nullptr) {
        surface.material = material->id;
        surface.shading =
            editor.pose().valuesOf({material->id, Property::Shading}).choice<ShadingModel>(Property::Shading);
        std::ranges::transform(material->maps, surface.maps.begin(), &TextureMap::image);
    }
    return surface;
}

std::vector<RowSubject> materialSubjects(const SceneEditor& editor, const ShownSurface& surface)
{
    if (surface.material == noMaterial) {
        return {};
    }
    const Document& document = editor.document();
    std::set<MaterialId> others;
    for (const NodeId id : editor.selection().nodes) {
        others.insert(document.isEditable(id) ? document.node(id).materialOf(surface.part) : noMaterial);
    }
    others.erase(noMaterial);
    others.erase(surface.material);
    std::vector<RowSubject> subjects;
    for (const PropertyInfo& info : properties()) {
        const auto applies = [&](MaterialId id) {
            return hasItsMap(document.material(id), {id, info.id})
                && (!info.applies || editor.clip().animates({id, info.id})
                    || info.applies(NodeType::Mesh, editor.pose().valuesOf({id, info.id})));
        };
        if (info.owner == Owner::Material && !info.isList() && applies(surface.material)) {
            std::vector<int> owners;
            std::ranges::copy_if(others, std::back_inserter(owners), applies);
            owners.push_back(surface.material);
            subjects.push_back({info.id, -1, owners, info.label, surface.locked});
        }
    }
    const Material& material = document.material(surface.material);
    for (int index = 0; index < material.parameters.size(); ++index) {
        if (hasItsMap(material, {material.id, Property::Parameters, index})) {
            subjects.push_back(
                {Property::Parameters, index, {material.id}, material.parameterLabel(index), surface.locked});
        }
    }
    return subjects;
}

MaterialRows::MaterialRows(SceneEditor& editor, const PictureTools& pictures, ShownSurface surface, QGridLayout& grid)
    : QObject(grid.parentWidget())
    , m_editor(editor)
    , m_pictures(pictures)
    , m_surface(std::move(surface))
    , m_grid(grid)
{
}

void MaterialRows::refresh()
{
    std::ranges::for_each(m_refreshers, [](const auto& refresher) { refresher(); });
}

int MaterialRows::addLabel(const QString& text, int columns)
{
    auto* label = new QLabel(text);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    const int row = m_grid.rowCount();
    m_grid.addWidget(label, row, 0, 1, columns);
    return row;
}

void MaterialRows::addChoices()
{
    if (m_surface.parts > 1) {
        addPartChoice();
    }
    addMaterialChoice();
    if (m_surface.material != noMaterial) {
        addName();
        addUsers();
    }
}

void MaterialRows::addPartChoice()
{
    auto* choice = new Choice("Part");
    choice->setToolTip("Each part of the mesh takes one material. Choose the one to show");
    connect(choice, &QComboBox::activated, this, &MaterialRows::partChosen);
    m_grid.addWidget(choice, addLabel("Part"), 1, 1, 3);
    m_refreshers.emplace_back([this, choice] {
        QStringList items;
        for (int part = 0; part < m_surface.parts; ++part) {
            const Material* own =
                m_editor.document().findMaterial(m_editor.document().node(m_surface.node).materialOf(part));
            items << QString("%1 of %2 · ").arg(part + 1).arg(m_surface.parts) + (own ? own->title() : "No material");
        }
        choice->setItems(items, m_surface.part);
    });
}

void MaterialRows::addMaterialChoice()
{
    auto* choice = new Choice("Material");
    choice->setToolTip("Give the selection another of the scene’s materials, or none");
    connect(choice, &QComboBox::activated, &m_editor, [&editor = m_editor, part = m_surface.part](int index) {
        const Document& document = editor.document();
        const QVariant name = index == 0 ? QVariant() : materialName(document, document.materials.at(index - 1)->id);
        editor.perform("material.assign", {{"material", name}, {"part", part}});
    });
    QPushButton* add = makeRowButton("New", "New material", "Give the selection a new material");
    connect(add, &QPushButton::clicked, &m_editor,
            [&editor = m_editor, part = m_surface.part] { editor.perform("material.new", {{"part", part}}); });
    choice->setEnabled(!m_surface.locked);
    add->setEnabled(!m_surface.locked);
    const int row = addLabel("Material");
    m_grid.addWidget(choice, row, 1, 1, 2);
    m_grid.addWidget(add, row, 3);
    choice->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_refreshers.emplace_back([this, choice] {
        QStringList titles;
        std::ranges::transform(m_editor.document().materials, std::back_inserter(titles),
                               [](const Shared<Material>& each) { return each->title(); });
        choice->setItems(QStringList("None") + uniqueNames(titles),
                         m_editor.document().indexOfMaterial(m_surface.material) + 1);
    });
}

void MaterialRows::addName()
{
    auto* field = new MaterialNameField;
    field->setObjectName("Material name");
    field->setAccessibleName(field->objectName());
    field->setToolTip("The material’s name, here and in exports");
    field->setTextMargins(4, 0, 0, 0);
    field->setEnabled(!m_surface.locked);
    connect(field, &QLineEdit::editingFinished, &m_editor, [&editor = m_editor, field, id = m_surface.material] {
        field->setModified(false);
        editor.edit("Rename material",
                    [&](EditorState& state, const EditContext&) { renameMaterial(state.document, id, field->text()); });
    });
    m_grid.addWidget(field, addLabel("Name"), 1, 1, 3);
    m_refreshers.emplace_back([this, field] {
        if (!field->isModified() && field->text() != material().title()) {
            field->setText(material().title());
            field->setCursorPosition(0);
        }
    });
}

void MaterialRows::addUsers()
{
    auto* users = new QLabel;
    users->setObjectName("Material users");
    users->setProperty("role", "help");
    users->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QPushButton* copy =
        makeRowButton("Copy for This Node", "Copy material",
                      "Give this node a copy of its own, with the keys, so that edits leave the others alone");
    connect(copy, &QPushButton::clicked, &m_editor,
            m_editor.editing("Copy material",
                             [node = m_surface.node, id = m_surface.material](EditorState& state, const EditContext&) {
                                 copyMaterialFor(state.document, node, id);
                             }));
    const int row = addLabel("Used by");
    m_grid.addWidget(users, row, 1);
    m_grid.addWidget(copy, row, 2, 1, 2);
    m_refreshers.emplace_back([this, users, copy] {
        QStringList names;
        std::ranges::transform(usersOf(m_editor.document(), m_surface.material), std::back_inserter(names),
                               [this](NodeId id) { return m_editor.document().node(id).name; });
        users->setText(counted(names.size(), "node"));
        users->setToolTip("<p>" + listed(names).toHtmlEscaped() + "</p>");
        copy->setEnabled(names.size() > 1 && !m_surface.locked);
    });
}

PictureCard* MaterialRows::addCard(const SharedImage& picture, const QString& title, const QString& subject,
                                   const std::function<void()>& replace)
{
    auto* card = new PictureCard(*m_pictures.checks, picture, title, subject);
    const QString file = picture->link.isEmpty() ? picture->source : picture->link;
    QToolButton* replaces = card->addButton("Replace", "Choose another picture for this place alone");
    QToolButton* reloads = card->addButton("Reload",
                                           (file.isEmpty() ? "Choose a file for it" : "Read " + file + " again")
                                               + ". All that shows this picture follows");
    connect(replaces, &QToolButton::clicked, &m_editor, replace);
    connect(reloads, &QToolButton::clicked, &m_editor, [reload = m_pictures.reload, picture] { reload(picture); });
    replaces->setEnabled(!m_surface.locked);
    reloads->setEnabled(!m_surface.locked);
    m_grid.addWidget(card, m_grid.rowCount(), 0, 1, 5);
    return card;
}

void MaterialRows::addImage()
{
    addCard(m_surface.image, "Picture", "Picture",
            [&editor = m_editor, choose = m_pictures.choose, node = m_surface.node] {
                if (const ChosenPicture chosen = choose(); chosen.image) {
                    editor.edit("Replace picture", [&](EditorState& state, const EditContext&) {
                        setNodePicture(state.document, node, chosen.image,
                                       double(chosen.size.width()) / chosen.size.height());
                    });
                }
            });
}

void MaterialRows::addMaps()
{
    for (const MapInfo& info : mapSlots()) {
        const bool lights = info.slot != MapSlot::BaseColor && info.slot != MapSlot::Opacity;
        const bool glossy = info.slot == MapSlot::MetalRough && m_surface.shading == ShadingModel::SpecularGloss;
        if (material().map(info.slot).image || !lights || m_surface.shading != ShadingModel::Unlit) {
            addMap(info.slot, glossy ? "Specular and gloss" : info.label);
        }
    }
}

void MaterialRows::addMap(MapSlot slot, const QString& title)
{
    const QString subject = title + " map";
    const SharedImage& picture = material().map(slot).image;
    const auto put = [&editor = m_editor, id = m_surface.material, slot](const QString& label,
                                                                         const SharedImage& image) {
        editor.edit(label,
                    [&](EditorState& state, const EditContext&) { setMapPicture(state.document, id, slot, image); });
    };
    const auto choose = [put, ask = m_pictures.choose, label = picture ? "Replace map" : "Add map"] {
        if (const ChosenPicture chosen = ask(); chosen.image) {
            put(label, chosen.image);
        }
    };
    if (!picture) {
        QPushButton* add = makeRowButton("Add…", "Add " + subject.toLower(), "Choose a picture for this map");
        add->setEnabled(!m_surface.locked);
        connect(add, &QPushButton::clicked, &m_editor, choose);
        m_grid.addWidget(add, addLabel(title, 2), 2, 1, 2);
        return;
    }
    PictureCard* card = addCard(picture, title, subject, choose);
    QToolButton* remove = card->addButton("Remove", "Take this map out of the material");
    remove->setEnabled(!m_surface.locked);
    connect(remove, &QToolButton::clicked, &m_editor, [put] { put("Remove map", nullptr); });
    addSampler(*card, slot, subject);
}

void MaterialRows::addSampler(PictureCard& card, MapSlot slot, const QString& subject)
{
    // Each item of a list holds the number that it stands for.
    const auto make = [&]<class Field>(Field TextureMap::* field, const QString& name, const QString& help,
                                       const QStringList& items) {
        auto* choice = new Choice(subject + ' ' + name);
        choice->setToolTip(help);
        choice->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        choice->setEnabled(!m_surface.locked);
        for (const QString& item : items) {
            choice->addItem(item, choice->count());
        }
        connect(choice, &QComboBox::activated, &m_editor,
                [&editor = m_editor, id = m_surface.material, slot, field, choice, name] {
                    editor.edit("Set " + name, [&](EditorState& state, const EditContext&) {
                        state.document.editMaterial(id).map(slot).*field =
                            static_cast<Field>(choice->currentData().toInt());
                    });
                });
        m_refreshers.emplace_back([this, slot, field, choice] {
            choice->setCurrentIndex(choice->findData(static_cast<int>(material().map(slot).*field)));
        });
        return choice;
    };
    const QStringList wraps{"Repeat", "Clamp", "Mirror"};
    const QStringList filters{"Auto",
                              "Nearest",
                              "Linear",
                              "Nearest, one mipmap",
                              "Linear, one mipmap",
                              "Nearest, two mipmaps",
                              "Linear, two mipmaps"};
    Choice* uvSet = make(&TextureMap::uvSet, "UV set", "Which of the mesh’s UV sets places the picture", {});
    for (const int set : uvSetsOf(*m_editor.document().node(m_surface.node).geometry())) {
        uvSet->addItem(QString("UV %1").arg(set), set);
    }
    m_refreshers.emplace_back([this, slot, uvSet] {
        if (const int set = material().map(slot).uvSet; uvSet->findData(set) < 0) {
            uvSet->addItem(QString("No UV %1").arg(set), set);
            uvSet->setCurrentIndex(uvSet->count() - 1);
        }
    });
    card.addRow(rowOf(
        {uvSet,
         make(&TextureMap::wrapU, "wrap U", "Wrapping: what lies beyond the picture’s left and right edges", wraps),
         make(&TextureMap::wrapV, "wrap V", "Wrapping: what lies beyond the picture’s top and bottom edges", wraps)}));
    auto* row = new QHBoxLayout;
    row->addWidget(make(&TextureMap::magnify, "magnification",
                        "Filtering, where the picture is enlarged. Nearest keeps its pixels square", filters.first(3)),
                   1);
    row->addWidget(make(&TextureMap::minify, "minification",
                        "Filtering, where the picture is reduced. Auto is linear, with two mipmaps", filters),
                   2);
    card.addRow(row);
}

} // namespace keyarc
