#include "widgets/panels/UnkeyedNotice.h"

#include "core/base/Numbers.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>
#include <ranges>

namespace keyarc {

UnkeyedNotice::UnkeyedNotice(Editor& editor, Commands& commands)
    : m_editor(editor)
{
    auto* label = new QLabel;
    label->setProperty("role", "changed");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->addWidget(label);

    const auto add = [&](Command command, const QString& text) {
        command.menu = "Key/Unkeyed Changes";
        command.enabled = [&editor] { return !editor.clip().unkeyed.empty(); };
        commands.add(command);
        auto* button = new QToolButton;
        button->setObjectName(command.id);
        button->setText(text);
        button->setToolTip(commands.action(command.id)->toolTip());
        button->setProperty("field", true);
        connect(button, &QToolButton::clicked, this, [&commands, id = command.id] { commands.run(id); });
        layout->addWidget(button);
        return button;
    };
    QToolButton* key = add({.id = "unkeyed.key",
                            .label = "Key Them",
                            .help = "Key the changes on the frame where they were made",
                            .run =
                                [this] {
                                    m_editor.edit("Key changes", [this](EditorState& state, EditContext context) {
                                        context.frame = nearestFrame();
                                        keyUnkeyed(state.document, context);
                                    });
                                }},
                           {});
    add({.id = "unkeyed.visit", .label = "Go to Their Frame", .run = [this] { m_editor.setFrame(nearestFrame()); }},
        "Go there");
    add({.id = "unkeyed.discard",
         .label = "Discard Them",
         .run =
             [this] {
                 m_editor.edit("Discard changes", [this](EditorState& state, const EditContext&) {
                     state.document.clips[state.clip].edit().unkeyed.erase(nearestFrame());
                 });
             }},
        "Discard");

    connect(&editor, &Editor::poseChanged, this, [this, label, key] {
        const std::size_t frames = m_editor.clip().unkeyed.size();
        setVisible(frames > 0);
        if (frames > 0) {
            label->setText(frames == 1 ? "Unkeyed pose" : QString("Unkeyed poses on %1 frames").arg(frames));
            key->setText("Key it at frame " + formatNumber(nearestFrame()));
        }
    });
}

double UnkeyedNotice::nearestFrame() const
{
    return std::ranges::min(m_editor.clip().unkeyed | std::views::keys, {},
                            [this](double frame) { return std::abs(frame - m_editor.frame()); });
}

} // namespace keyarc
