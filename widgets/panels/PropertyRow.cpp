#include "widgets/panels/PropertyRow.h"

#include "core/base/Numbers.h"
#include "core/edit/deform/GridEdits.h"
#include "core/edit/nodes/CustomProperties.h"
#include "core/edit/nodes/Transforming.h"
#include "core/edit/rig/ConstraintEdits.h"
#include "core/edit/rig/Planting.h"
#include "core/edit/routes/Routes.h"
#include "core/eval/Track.h"
#include "widgets/controls/ColorField.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/NumberField.h"
#include "widgets/controls/OperationDialog.h"
#include "widgets/controls/SceneFields.h"
#include "widgets/render/Picture.h"

#include <QCheckBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>
#include <ranges>

namespace keyarc {
namespace {

constexpr int labelWidth = 90;
constexpr int wideLabelWidth = 150;

/// The choices for a link property of `owner`: noNode, then each node that it may refer to.
std::vector<NodeId> candidatesFor(const Document& document, Property property, int owner)
{
    std::vector<NodeId> ids{noNode};
    for (const Shared<Node>& node : document.nodes) {
        const bool masks = infoOf(node->type).flat || infoOf(node->type).groups;
        if (node->id != owner && node->type == infoOf(property).linkedType.value_or(node->type)
            && (property != Property::SlotDrawing || node->parent == owner)
            && (property != Property::MatteSource || masks)) {
            ids.push_back(node->id);
        }
    }
    return ids;
}

/// What a stored number is multiplied by to be shown.
double gainOf(const Pose& pose, int owner, Property property)
{
    return property == Property::Progress ? shownRouteLength(pose.of(owner)) : 1;
}

/// Where a node's scale is locked, a change to X or Y changes the other in proportion.
void keepProportions(const Pose& pose, AddressValues& values)
{
    for (const auto& [address, value] : AddressValues(values)) {
        if (address.property == Property::Scale && pose.of(address.owner).values.flag(Property::ScaleLocked)) {
            const Vec3 old = pose.of(address.owner).values.vector(Property::Scale);
            const int other = 1 - address.index;
            const double ratio = old[address.index] == 0 ? 1 : old[other] / old[address.index];
            values[{address.owner, Property::Scale, other}] = scalarValue(ratio * value.x());
        }
    }
}

/// A custom property is edited as a built-in one of its type would be.
PropertyInfo infoFor(const RowSubject& subject)
{
    PropertyInfo info = infoOf(subject.property);
    if (const auto& custom = subject.custom) {
        using enum ValueType;
        info.type = std::array{Number, Integer, Flag, Choice, Vector, Vector, Number}[static_cast<int>(custom->type)];
        info.step = custom->isWhole() ? 0.1 : info.step;
        info.choices = custom->text.split('~');
        info.keyable = custom->width() > 0;
    }
    info.unit = subject.inPixels ? " px" : info.unit;
    return info;
}

} // namespace

PropertyRow::PropertyRow(SceneEditor& editor, RowSubject subject, QGridLayout& grid, const Channels* channels)
    : QObject(grid.parentWidget())
    , m_editor(editor)
    , m_channels(channels)
    , m_subject(std::move(subject))
    , m_info(infoFor(m_subject))
    , m_first(m_subject.custom ? m_subject.element : 0)
{
    switch (m_info.type) {
    case ValueType::Flag: m_editors = {makeFlag()}; break;
    case ValueType::Choice:
    case ValueType::Node:
    case ValueType::Camera: m_editors = {makeChoice()}; break;
    case ValueType::Color: m_editors = {makeColor()}; break;
    case ValueType::Vector:
    case ValueType::Quaternion:
    case ValueType::Vectors:
        for (const int axis : m_info.colors ? QList<int>() : m_subject.axes) {
            m_editors.push_back(makeNumber(m_info.isList() ? 3 * m_subject.element + axis : axis));
        }
        m_info.colors ? m_editors.push_back(makeColor()) : void();
        break;
    default:
        m_editors = {m_subject.custom && !m_info.keyable ? makeText()
                                                         : makeNumber(std::max(m_subject.element, 0) - m_first)};
    }
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    // A long label takes the first of the three columns too, where its editor can spare that.
    const bool wide = m_editors.size() == 1 && m_subject.axes.size() == 3 && m_info.id != Property::Weights
        && (m_info.id == Property::Parameters || label->fontMetrics().horizontalAdvance(m_subject.label) > labelWidth);
    label->setText(
        label->fontMetrics().elidedText(m_subject.label, Qt::ElideMiddle, wide ? wideLabelWidth : labelWidth));
    label->setSizePolicy(wide ? QSizePolicy::Ignored : QSizePolicy::Preferred, QSizePolicy::Preferred);
    label->setToolTip("<nobr><b>" + m_subject.label.toHtmlEscaped() + "</b></nobr><br>" + m_info.help.toHtmlEscaped());

    const int row = grid.rowCount();
    grid.addWidget(label, row, 0, 1, 1 + int(wide));
    if (m_editors.size() == 2) {
        auto* pair = new QHBoxLayout;
        std::ranges::for_each(m_editors, [&](QWidget* field) { pair->addWidget(field, 1); });
        m_info.id == Property::Scale ? pair->insertWidget(1, makeScaleLock()) : void();
        grid.addLayout(pair, row, 1, 1, 3);
    }
    for (int column = 0; column < std::ssize(m_editors) && m_editors.size() != 2; ++column) {
        grid.addWidget(m_editors[column], row, 1 + column + int(wide), 1,
                       m_editors.size() > 1 ? 1 : 3 - int(wide || m_info.id == Property::Weights));
    }
    if (m_info.id == Property::Weights) {
        grid.addWidget(makeShapeButton(), row, 3);
    }
    std::vector<QWidget*> withMenu{label};
    if (m_info.keyable) {
        grid.addWidget(withMenu.emplace_back(makeKeyButton()), row, 4);
    }
    for (QWidget* widget : withMenu) {
        widget->setEnabled(!m_subject.locked);
        widget->setContextMenuPolicy(m_info.keyable ? Qt::CustomContextMenu : Qt::NoContextMenu);
        connect(widget, &QWidget::customContextMenuRequested, this,
                [this, widget](const QPoint& at) { showMenu(widget->mapToGlobal(at)); });
    }
    m_refreshers.emplace_back([this, label] {
        // Italics mark a value that this clip overrides.
        const bool own =
            m_info.owner != Owner::Layer && !addresses().empty() && m_editor.clip().fixed.contains(addresses().back());
        if (QFont font = label->font(); font.italic() != own) {
            font.setItalic(own);
            label->setFont(font);
        }
    });
}

void PropertyRow::refresh()
{
    const std::vector<Address> all = addresses();
    for (int index = 0; QWidget* widget : m_editors) {
        widget->setEnabled(all.empty() || std::ranges::any_of(all, [&](const Address& address) {
                               // A foot plant overrides its target's rotation, and only edits to Euler angles reach the
                               // footprint.
                               const auto* rigging = m_info.id == Property::Orientation || m_info.id == Property::Axis
                                       || m_info.id == Property::Angle
                                   ? m_editor.pose().of(address.owner).rigging.get()
                                   : nullptr;
                               return (m_info.type != ValueType::Vector
                                       || address.index == m_first + m_subject.axes[index])
                                   && !(rigging && rigging->plant >= 0) && !m_subject.locked
                                   && acceptsEdits(m_editor.document(), m_editor.context(), address)
                                   && !(m_info.id == Property::Weights && address.index == m_editor.selection().shape);
                           }));
        ++index;
    }
    std::ranges::for_each(m_refreshers, [](const auto& refresher) { refresher(); });
}

std::vector<Address> PropertyRow::addresses() const
{
    // One row edits all the selected points of a control grid.
    const bool shared = m_info.topic == Topic::Points;
    std::vector<Address> all;
    for (const int owner : m_subject.owners) {
        std::ranges::copy_if(m_editor.document().addressesOf(owner, m_info.id), std::back_inserter(all),
                             [&](const Address& address) {
                                 const int element = address.index / m_info.elementWidth();
                                 if (m_subject.custom) {
                                     return element >= m_first && element < m_first + m_subject.custom->width();
                                 }
                                 return m_subject.element < 0 || element == m_subject.element
                                     || (shared && std::ranges::binary_search(m_editor.selection().points, element));
                             });
    }
    return all;
}

double PropertyRow::numberOf(const Pose& pose, int owner, int index) const
{
    const Clip& clip = *pose.document->clips[m_editor.clipIndex()];
    if (m_info.owner == Owner::Layer) {
        return shownValue(*pose.document, clip, {owner, m_info.id}, pose.frame).x();
    }
    if (const auto planted = m_info.transform ? footprintNumbers(pose.of(owner), m_info.id) : std::nullopt) {
        return (*planted)[index];
    }
    return m_info.type == ValueType::Quaternion
        ? shownAngles(clip, pose.frame, pose.of(owner), curveAnglesOf(owner))[index]
        : pose.valuesOf({owner, m_info.id}).numbers(m_info.id)[m_first + index] * gainOf(pose, owner, m_info.id);
}

Vec3 PropertyRow::curveAnglesOf(int owner) const
{
    return m_channels && m_info.type == ValueType::Quaternion ? m_channels->anglesAt(owner, m_editor.frame())
                                                              : Vec3::Zero();
}

void PropertyRow::beginChange()
{
    m_poseAtStart = m_editor.pose();
    for (const int owner : m_subject.owners) {
        m_curveAnglesAtStart[owner] = curveAnglesOf(owner);
    }
}

void PropertyRow::setAll(const QString& label, const std::function<Value(const Address&)>& valueFor)
{
    m_editor.edit(label, [&](EditorState& state, const EditContext& context) {
        std::ranges::for_each(addresses(), [&](const Address& address) {
            if (address.property == Property::ParentSource) {
                changeParent(state.document, context, address.owner, static_cast<NodeId>(valueFor(address).x()));
                return;
            }
            setValue(state.document, context, address, valueFor(address));
            keepAxesApart(state.document, context, address);
        });
    });
}

QWidget* PropertyRow::makeNumber(int index)
{
    const bool triple =
        m_info.type == ValueType::Vector || m_info.type == ValueType::Vectors || m_info.type == ValueType::Quaternion;
    const QString axis =
        triple ? QString(m_info.id == Property::PointTcb ? "TCB" : "XYZ").mid(index % 3, 1) : QString();
    auto* field = new NumberField((m_subject.label + ' ' + axis).trimmed(),
                                  {m_info.step, m_info.isDiscrete() || m_info.whole ? 0 : (m_subject.inPixels ? 1 : 3),
                                   m_info.unit, m_info.minimum, m_info.maximum,
                                   m_info.minimum == 0 && m_info.maximum == 1, false, m_info.lowestText});
    if (triple && m_subject.axes.size() > 1) {
        field->setTag(axis, m_info.id == Property::PointTcb ? colors::dimText : colors::fromSrgb(axisTints[index % 3]));
    }
    const auto apply = [this, index, triple](EditorState& state, const EditContext& context,
                                             const NumberChange& change) {
        // Under auto-key, retyping the current value sets a key, to make a hold.
        const auto hold = [&](const Address& address) {
            if (context.autoKey && m_info.keyable && !change.relative && !context.restChanges
                && keyState(state.document, context, {&address, 1}) != KeyState::Keyed) {
                setKeys(state.document, context, {&address, 1});
            }
        };
        if (m_info.type != ValueType::Quaternion) {
            AddressValues values;
            for (const Address& address : addresses()) {
                if (!triple || (address.index - m_first) % 3 == index % 3) {
                    values[address] =
                        scalarValue(change.appliedTo(numberOf(m_poseAtStart, address.owner, address.index - m_first))
                                    / gainOf(m_poseAtStart, address.owner, m_info.id));
                }
            }
            m_subject.axes.size() == 2 ? keepProportions(m_poseAtStart, values) : void();
            setNumbers(state.document, context, m_poseAtStart, values);
            std::ranges::for_each(values | std::views::keys, hold);
            if (m_info.whole) {
                state.selection.points.clear();
            }
            return;
        }
        for (const int owner : m_subject.owners) {
            const Vec3& near = m_curveAnglesAtStart.at(owner);
            Vec3 angles = shownAngles(*m_poseAtStart.document->clips[state.clip], m_poseAtStart.frame,
                                      m_poseAtStart.of(owner), near);
            angles[index] = change.appliedTo(angles[index]);
            setShownAngles(state.document, context, m_poseAtStart.of(owner), angles, near);
            hold({owner, m_info.id});
        }
    };
    field->bind(m_editor, "Set " + m_info.label.toLower(), apply, [this] { beginChange(); });
    m_refreshers.emplace_back([this, field, index] {
        const double shown = numberOf(m_editor.pose(), m_subject.owners.back(), index);
        field->setStep(m_info.step * gainOf(m_editor.pose(), m_subject.owners.back(), m_info.id)
                       / (m_info.length ? m_editor.document().unit() : 1));
        field->setValue(shown, std::ranges::any_of(addresses(), [&](const Address& address) {
                            const int own = m_info.isList()
                                ? address.index - address.index % m_info.elementWidth() + index % m_info.elementWidth()
                                : index;
                            return std::abs(numberOf(m_editor.pose(), address.owner, own) - shown) > 1e-5;
                        }));
    });
    return field;
}

QWidget* PropertyRow::makeFlag()
{
    auto* box = new QCheckBox;
    box->setObjectName(m_subject.label);
    box->setAccessibleName(m_subject.label);
    box->setToolTip(m_info.help);
    box->setFocusPolicy(Qt::TabFocus);
    connect(box, &QCheckBox::clicked, this, [this](bool on) {
        setAll("Set " + m_info.label.toLower(), [on](const Address&) { return scalarValue(on ? 1 : 0); });
    });
    m_refreshers.emplace_back(
        [this, box] { box->setChecked(numberOf(m_editor.pose(), m_subject.owners.back(), 0) != 0); });
    return box;
}

QWidget* PropertyRow::makeText()
{
    auto* field = new QLineEdit(m_subject.custom.value_or(CustomProperty()).text);
    field->setObjectName(m_subject.label);
    field->setAccessibleName(m_subject.label);
    field->setToolTip(m_info.help);
    connect(field, &QLineEdit::editingFinished, &m_editor, [this, field] {
        if (field->isModified()) {
            field->setModified(false);
            m_editor.edit("Set custom property", [&](EditorState& state, const EditContext&) {
                setCustomProperty(state.document, m_subject.owners.back(),
                                  {m_subject.label, CustomType::Text, field->text()});
            });
        }
    });
    return field;
}

QWidget* PropertyRow::makeChoice()
{
    auto* choice = new Choice(m_subject.label);
    choice->setToolTip(m_info.help);
    const bool namesNode = m_info.type != ValueType::Choice;
    connect(choice, &QComboBox::activated, this, [this, namesNode](int index) {
        const double value =
            namesNode ? candidatesFor(m_editor.document(), m_info.id, m_subject.owners.back()).at(index) : index;
        m_info.id == Property::RotationMode
            ? chooseRotationMode(index)
            : setAll("Set " + m_info.label.toLower(), [value](const Address&) { return scalarValue(value); });
    });
    m_refreshers.emplace_back([this, choice, namesNode] {
        const int value = static_cast<int>(numberOf(m_editor.pose(), m_subject.owners.back(), 0));
        const std::vector<NodeId> nodes =
            namesNode ? candidatesFor(m_editor.document(), m_info.id, m_subject.owners.back()) : std::vector<NodeId>();
        QStringList items;
        std::ranges::transform(m_info.choices, std::back_inserter(items), choiceLabel);
        for (const NodeId id : nodes) {
            items << (id != noNode                                            ? m_editor.document().node(id).name
                          : nodes.size() > 1 && m_info.id == Property::Camera ? "The first camera"
                                                                              : "None");
        }
        choice->setItems(items, namesNode ? static_cast<int>(std::ranges::find(nodes, value) - nodes.begin()) : value);
    });
    return choice;
}

void PropertyRow::chooseRotationMode(int mode)
{
    applyInJob(*m_editors.front()->window(), m_editor, "node.rotationMode", {{"mode", m_info.choices[mode]}});
    if (m_editor.document().node(m_subject.owners.back()).values.choice<int>(Property::RotationMode) != mode) {
        refresh();
    }
}

QWidget* PropertyRow::makeColor()
{
    const int element = std::max(m_subject.element, 0);
    auto* field =
        new ColorField(m_editor, m_subject.label, "Set " + m_info.label.toLower(),
                       [this](EditorState& state, const EditContext& context, const Vec3& color) {
                           for (const Address& address : addresses()) {
                               setValue(state.document, context, address, scalarValue(color[address.index % 3]));
                           }
                       });
    m_refreshers.emplace_back([this, field, element] {
        field->setColor(m_editor.pose().valuesOf({m_subject.owners.back(), m_info.id}).vector(m_info.id, element));
    });
    return field;
}

QWidget* PropertyRow::makeScaleLock()
{
    auto* button = new QToolButton;
    button->setObjectName(infoOf(Property::ScaleLocked).label);
    button->setAccessibleName(button->objectName());
    button->setToolTip("Keep proportions: a change to X or Y changes the other too");
    button->setIcon(icon("scale.lock"));
    button->setIconSize({14, 14});
    button->setAutoRaise(true);
    button->setCheckable(true);
    connect(button, &QToolButton::clicked, this, [this](bool on) {
        m_editor.edit("Keep proportions", [&](EditorState& state, const EditContext&) {
            for (const int owner : m_subject.owners) {
                state.document.editNode(owner).values.setNumber(Property::ScaleLocked, on ? 1 : 0);
            }
        });
    });
    m_refreshers.emplace_back([this, button] {
        button->setChecked(m_editor.pose().of(m_subject.owners.back()).values.flag(Property::ScaleLocked));
    });
    return button;
}

QWidget* PropertyRow::makeShapeButton()
{
    auto* button = new QPushButton(icon("shape.edit"), "Edit");
    button->setObjectName("Edit " + m_subject.label);
    button->setToolTip("Drag the vertices of this shape, or rename it");
    button->setFocusPolicy(Qt::TabFocus);
    button->setProperty("field", true);
    button->setCheckable(true);
    connect(button, &QPushButton::clicked, this, [this](bool on) { m_editor.editShape(on ? m_subject.element : -1); });
    m_refreshers.emplace_back([this, button] { button->setChecked(m_editor.selection().shape == m_subject.element); });
    return button;
}

} // namespace keyarc
