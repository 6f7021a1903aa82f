// A row's key button and its menu.
#include "core/edit/deform/ShapeKeys.h"
#include "core/edit/keys/Setting.h"
#include "widgets/controls/Controls.h"
#include "widgets/panels/PropertyRow.h"

#include <QMenu>
#include <QToolButton>

namespace keyarc {

bool PropertyRow::isKeyableAt(const QPoint& screenPosition) const
{
    const QWidget& first = *m_editors.front();
    const int y = first.mapFromGlobal(screenPosition).y();
    return m_info.keyable && !m_subject.locked && y >= -2 && y < first.height() + 2;
}

void PropertyRow::setKeyed(bool keyed)
{
    m_editor.edit(keyed ? "Set key" : "Remove key", [&](EditorState& edited, const EditContext& context) {
        (keyed ? setKeys : removeKeys)(edited.document, context, addresses());
    });
}

Value PropertyRow::defaultOf(const Document& document, const Address& address) const
{
    if (m_info.id == Property::Parameters) {
        return scalarValue(parameterDefault(document.material(address.owner).parameters[address.index]));
    }
    if (m_subject.element >= 0 || m_info.owner == Owner::Layer) {
        return scalarValue(m_info.defaults[0]);
    }
    const auto defaults =
        m_info.owner == Owner::Node ? PropertyValues(document.node(address.owner).type) : PropertyValues(m_info.owner);
    return defaults.get(m_info.id, address.index);
}

QWidget* PropertyRow::makeKeyButton()
{
    auto* button = new QToolButton;
    button->setObjectName("Key " + m_subject.label);
    button->setAccessibleName(button->objectName());
    button->setAutoRaise(true);
    button->setIconSize({14, 14});
    const auto state = [this] { return keyState(m_editor.document(), m_editor.context(), addresses()); };
    connect(button, &QToolButton::clicked, this, [this, state] { setKeyed(state() != KeyState::Keyed); });
    m_refreshers.emplace_back([button, state] {
        static const QStringList names{"fixed", "animated", "keyed", "changed"};
        static const QStringList meanings{
            "Not animated. Click to set a key", "Animated, with no key on this frame. Click to set one",
            "Keyed on this frame. Click to remove the key", "Changed but not keyed. Click to key it"};
        if (const int index = static_cast<int>(state()); button->property("keyState") != names[index]) {
            button->setProperty("keyState", names[index]);
            button->setIcon(icon("state." + names[index]));
            button->setToolTip(meanings[index] + "; right-click for more");
        }
    });
    return button;
}

void PropertyRow::showMenu(const QPoint& screenPosition)
{
    const std::vector<Address> all = addresses();
    const KeyState state = keyState(m_editor.document(), m_editor.context(), all);
    QMenu menu;
    const auto add = [&](const QString& label, bool enabled,
                         const std::function<void(Document&, const EditContext&)>& change) {
        QAction* action = menu.addAction(label, this, [this, label, change] {
            m_editor.edit(label,
                          [&](EditorState& edited, const EditContext& context) { change(edited.document, context); });
        });
        action->setEnabled(enabled);
        return action;
    };
    add("Set Key", true, [&](Document& document, const EditContext& context) { setKeys(document, context, all); });
    add("Remove Key", state == KeyState::Keyed,
        [&](Document& document, const EditContext& context) { removeKeys(document, context, all); });
    add("Remove Animation", state != KeyState::Fixed,
        [&](Document& document, const EditContext& context) { removeAnimation(document, context, all); });
    menu.addSeparator();
    add("Reset to Default", true, [&](Document& document, const EditContext& context) {
        for (const Address& address : all) {
            setValue(document, context, address, defaultOf(document, address));
        }
    });
    const bool own = m_editor.clip().fixed.contains(all.back());
    QAction* hold =
        add("Own Value in This Clip", m_info.owner != Owner::Layer,
            [&](Document& document, const EditContext& context) { setOwnValues(document, context.clip, all, !own); });
    hold->setCheckable(true);
    hold->setChecked(own);
    if (m_info.id == Property::Weights) {
        menu.addSeparator();
        add("Delete Shape Key", m_editor.selection().shape < 0, [&](Document& document, const EditContext&) {
            removeShapeKey(document, all.back().owner, all.back().index);
        });
    }
    menu.exec(screenPosition);
}

} // namespace keyarc
