#pragma once

#include "core/edit/keys/KeyEdits.h"

namespace keyarc {

/// Each moves the values of the selected keys toward a target. The neighbours of a run of selected keys are the
/// unselected ones on either side of it.
enum class KeySlider {
    Push,    ///< Away from the line between the neighbours or, below zero, toward it.
    Ease,    ///< Toward the next neighbour or, below zero, the previous. The keys nearest it go first.
    Default, ///< Toward the rest value.
    Frozen,  ///< Toward the curve's frozen copy.
    Offset,  ///< To what the curve had `amount` frames earlier.
};

/// An `amount` of 1 goes all the way. The keys keep their frames, and free handles turn with the target. Discrete
/// properties are left alone.
void slideKeys(Document& document, int clip, KeySelection& selection, KeySlider slider, double amount);

} // namespace keyarc
