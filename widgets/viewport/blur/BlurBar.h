#pragma once

#include "widgets/controls/Controls.h"
#include "widgets/controls/NumberField.h"
#include "widgets/viewport/ViewOptions.h"

#include <QCheckBox>

namespace keyarc {

/// The fields for a Blur, which the viewport's bar and the render dialog lay out.
struct BlurFields {
    /// `changed` is called once a field has written to `blur`. The list of methods starts at `first`.
    BlurFields(Blur& blur, BlurMethod first, const std::function<void()>& changed);
    /// Disables the fields that none of these blurs uses.
    void show(const std::vector<Blur>& blurs) const;

    Choice* method;
    NumberField* segments;
    QCheckBox* camera;
    NumberField* samples;
};

/// The controls that are shown while the view is blurred: the method, the shutter and what to compare. They go in the
/// spare room of `bar`, so showing them moves nothing. This class also adds the blur commands.
class BlurBar : public QObject {
public:
    BlurBar(QToolBar& bar, SceneEditor& editor, Commands& commands, BlurOptions& options,
            std::function<void()> changed);

    /// Shows the options as they now are.
    void apply();

private:
    void addCommands(Commands& commands);
    void addFields(QToolBar& bar, SceneEditor& editor, Commands& commands);
    /// Wraps `change` in a function that also switches blur on.
    [[nodiscard]] std::function<void()> setting(const std::function<void()>& change);
    void showBuffer(std::optional<BufferPart> part);

    BlurOptions& m_options;
    std::function<void()> m_changed;
    BlurFields m_fields;
    BlurMethod m_methodBeforeBuffer = BlurMethod::Exact;
    Choice* m_wipe = new Choice("Wipe");
    QList<QAction*> m_entries;
};

} // namespace keyarc
