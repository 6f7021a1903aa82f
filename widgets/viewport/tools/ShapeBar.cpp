#include "widgets/viewport/tools/ShapeBar.h"

#include "core/eval/surface/Surface.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/NumberField.h"

#include <QLabel>
#include <QPushButton>
#include <utility>

namespace keyarc {

QWidget* makeShapeBar(SceneEditor& editor, ViewOptions& options, const std::function<void()>& changed)
{
    QToolBar* bar = makeBar("Shape key");
    auto* name = new QLineEdit;
    name->setObjectName("Shape name");
    name->setAccessibleName(name->objectName());
    name->setFixedWidth(150);
    name->setToolTip("Rename this shape key");
    QObject::connect(name, &QLineEdit::editingFinished, bar, [&editor, name] {
        if (editor.selection().shape >= 0 && name->isModified()) {
            editor.perform("shape.rename", {{"name", name->text()}});
        }
    });
    auto* radius = new NumberField("Soft radius", {.minimum = 0, .maximum = 1e9});
    radius->setFixedWidth(90);
    radius->setToolTip("How far over the surface the selected vertices take others along. 0 moves them alone");
    QObject::connect(radius, &NumberField::edited, bar, [&options, changed](double value) {
        options.softRadius = value;
        changed();
    });
    auto* done = new QPushButton("Done");
    done->setObjectName("Done");
    done->setToolTip("Finish editing the shape (Enter)");
    done->setFocusPolicy(Qt::TabFocus);
    QObject::connect(done, &QPushButton::clicked, bar, [&editor] { editor.editShape(-1); });
    bar->addWidget(new QLabel("  Shape key  "));
    bar->addWidget(name);
    bar->addWidget(new QLabel("   Soft radius  "));
    bar->addWidget(radius);
    addStretch(*bar);
    bar->addWidget(new QLabel("Shown at full weight   "));
    bar->addWidget(done);
    bar->hide();

    const auto measured = std::make_shared<NodeId>(noNode);
    const auto refresh = [=, &editor, &options] {
        const Selection& selection = editor.selection();
        if (selection.shape >= 0) {
            name->setText(editor.document().labelOf({selection.active(), Property::Weights, selection.shape}));
            if (std::exchange(*measured, selection.active()) != selection.active()) {
                const double size =
                    vertexBounds(editor.pose(), editor.pose().of(selection.active())).sizes().maxCoeff();
                radius->setValue(options.softRadius = QString::number(size / 3, 'g', 2).toDouble());
                radius->setStep(size / 300);
            }
        }
        bar->setVisible(selection.shape >= 0);
    };
    QObject::connect(&editor, &SceneEditor::opened, bar, [measured] { *measured = noNode; });
    QObject::connect(&editor, &SceneEditor::selectionChanged, bar, refresh);
    QObject::connect(&editor, &SceneEditor::documentChanged, bar, refresh);
    return bar;
}

} // namespace keyarc
