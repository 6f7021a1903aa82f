#pragma once

#include "widgets/timeline/Plot.h"

namespace keyarc {

/// Moves the selected keys in time and value, first selecting the grabbed key if need be.
class KeyDrag : public EditDrag {
public:
    KeyDrag(Editor& editor, std::vector<Plot> plots, KeyRef grabbed, const Pointer& press);

    void start() override;
    void move(const Pointer& pointer) override;
    void key(const QKeyEvent& event) override;
    [[nodiscard]] QString hint() const override;

private:
    std::vector<Plot> m_plots;
    KeyRef m_grabbed;
    Pointer m_press;
    std::optional<int> m_onlyAxis;
    QString m_readout;
};

class HandleDrag : public EditDrag {
public:
    HandleDrag(Editor& editor, Plot plot, HandleRef handle, const Pointer& press);

    void move(const Pointer& pointer) override;
    [[nodiscard]] QString hint() const override;

private:
    Plot m_plot;
    HandleRef m_handle;
    Vec2 m_press;
};

} // namespace keyarc
