#include "widgets/viewport/tools/BrushBar.h"

#include "widgets/controls/Controls.h"
#include "widgets/controls/NumberField.h"

#include <QLabel>
#include <QToolBar>

namespace keyarc {

QWidget* makeBrushBar(BrushOptions& brush)
{
    QToolBar* bar = makeBar("Brush");
    auto* mode = new Choice("Brush mode");
    mode->setItems({"Add", "Subtract", "Smooth"}, static_cast<int>(brush.mode));
    mode->setFixedWidth(100);
    QObject::connect(mode, &QComboBox::activated, bar,
                     [&brush](int index) { brush.mode = static_cast<BrushMode>(index); });
    bar->addWidget(new QLabel("  Weight brush  "));
    bar->addWidget(mode);
    addLabelledField(*bar, "Radius", brush.radius,
                     {.step = 1, .decimals = 0, .unit = " px", .minimum = 2, .maximum = 300, .slider = true});
    addLabelledField(*bar, "Strength", brush.strength,
                     {.step = 0.005, .decimals = 2, .minimum = 0.01, .maximum = 1, .slider = true});
    addStretch(*bar);
    bar->addWidget(new QLabel("Blue is 0, green 0.5 and red 1  "));
    return bar;
}

} // namespace keyarc
