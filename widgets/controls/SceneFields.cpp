#include "widgets/controls/SceneFields.h"

#include "widgets/controls/Controls.h"
#include "widgets/controls/NumberField.h"

#include <QCheckBox>

namespace keyarc {

QString choiceLabel(const QString& name)
{
    static const QMap<QString, QString> spelt{
        {"bezier", "Bézier"}, {"bspline", "B-spline"}, {"nurbs", "NURBS"}, {"pinned", "Custom"}};
    const bool initials = name.size() <= 3 && name != "sun" && name != "hue" && name != "add";
    return spelt.value(name, initials ? name.toUpper() : name[0].toUpper() + name.mid(1));
}

QString nameOfValue(const Document& document, const PropertyInfo& info, int value)
{
    if (info.namesNode()) {
        const Node* node = document.find(value);
        return node ? node->name : (info.id == Property::Camera ? "The first camera" : "None");
    }
    if (info.type == ValueType::Flag) {
        return value != 0 ? "On" : "Off";
    }
    return value >= 0 && value < std::ssize(info.choices) ? choiceLabel(info.choices[value]) : QString();
}

QWidget* makeSceneField(SceneEditor& editor, Property property)
{
    const PropertyInfo& info = infoOf(property);
    const QString label = "Set " + info.label.toLower();
    const auto set = [&editor, property, label](int value) {
        editor.edit(label, [&](EditorState& state, const EditContext& context) {
            setValue(state.document, context, {0, property}, scalarValue(value));
        });
    };
    QWidget* widget = nullptr;
    std::function<void(double)> show;
    if (info.type == ValueType::Flag) {
        auto* box = new QCheckBox(info.label);
        box->setFocusPolicy(Qt::TabFocus);
        QObject::connect(box, &QCheckBox::clicked, &editor, set);
        show = [box](double value) { box->setChecked(value != 0); };
        widget = box;
    } else if (info.type == ValueType::Choice) {
        auto* choice = new Choice(info.label);
        std::ranges::for_each(info.choices, [&](const QString& name) { choice->addItem(choiceLabel(name)); });
        QObject::connect(choice, &QComboBox::activated, &editor, set);
        show = [choice](double value) { choice->setCurrentIndex(static_cast<int>(value)); };
        widget = choice;
    } else {
        auto* field =
            new NumberField(info.label, {info.step, info.isDiscrete() ? 0 : 2, info.unit, info.minimum, info.maximum});
        const auto start = std::make_shared<double>();
        field->bind(
            editor, label,
            [property, start](EditorState& state, const EditContext& context, const NumberChange& change) {
                setValue(state.document, context, {0, property}, scalarValue(change.appliedTo(*start)));
            },
            [&editor, property, start] { *start = editor.pose().scene.number(property); });
        show = [field](double value) { field->setValue(value); };
        widget = field;
    }
    widget->setObjectName(info.label);
    widget->setToolTip(info.help);
    const auto refresh = [&editor, &info, widget, show] {
        show(editor.pose().scene.number(info.id));
        widget->setEnabled(!info.applies || info.applies(NodeType::Empty, editor.pose().scene));
    };
    QObject::connect(&editor, &SceneEditor::poseChanged, widget, refresh);
    refresh();
    return widget;
}

} // namespace keyarc
