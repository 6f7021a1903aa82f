#include "widgets/panels/UnkeyedNotice.h"

#include "core/base/Numbers.h"
#include "core/ops/Selected.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>
#include <ranges>

namespace keyarc {

UnkeyedNotice::UnkeyedNotice(SceneEditor& editor, Commands& commands)
    : m_editor(editor)
{
    auto* label = new QLabel;
    label->setProperty("role", "changed");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->addWidget(label);

    commands.add({.id = "unkeyed.visit",
                  .label = "Go to Their Frame",
                  .menu = "Key/Unkeyed Changes",
                  .run = [&editor] { editor.setFrame(nearestUnkeyedFrame(editor)); },
                  .enabled = [&editor] { return !editor.clip().unkeyed.empty(); }});
    const auto add = [&](const QString& id, const QString& text) {
        auto* button = new QToolButton;
        button->setObjectName(id);
        button->setText(text);
        button->setToolTip(commands.action(id)->toolTip());
        button->setProperty("field", true);
        connect(button, &QToolButton::clicked, this, [&commands, id] { commands.run(id); });
        layout->addWidget(button);
        return button;
    };
    QToolButton* key = add("unkeyed.key", {});
    add("unkeyed.visit", "Go there");
    add("unkeyed.discard", "Discard");

    connect(&editor, &SceneEditor::poseChanged, this, [this, label, key] {
        const std::size_t frames = m_editor.clip().unkeyed.size();
        setVisible(frames > 0);
        if (frames > 0) {
            label->setText(frames == 1 ? "Unkeyed pose" : QString("Unkeyed poses on %1 frames").arg(frames));
            key->setText("Key it at frame " + formatNumber(nearestUnkeyedFrame(m_editor)));
        }
    });
}

} // namespace keyarc
