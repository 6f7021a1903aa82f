#pragma once

#include "widgets/keys/curves/Plot.h"

namespace keyarc {

/// Moves one tangent handle to the mouse. The handles in `others` move by the same offset in pixels.
class HandleDrag : public EditDrag {
public:
    HandleDrag(SceneEditor& editor, std::vector<Plot> plots, HandleRef handle, std::vector<HandleRef> others,
               const Pointer& press);

    void move(const Pointer& pointer) override;
    [[nodiscard]] QString hint() const override;

private:
    [[nodiscard]] Key movedKey(const HandleRef& handle, const Pointer& pointer) const;

    std::vector<Plot> m_plots;
    std::vector<HandleRef> m_handles; ///< The grabbed one first.
    Vec2 m_press;
};

} // namespace keyarc
