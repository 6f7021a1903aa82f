#pragma once

#include "core/ops/Operation.h"

namespace keyarc {

/// One call of an operation.
struct Step {
    QString id;
    Arguments arguments;
};

/// The operations that repeat an action, from the state and the modes in which it was made.
///
/// A drag or a typed value is no operation, so its steps are worked out from what it changed. Each readable guess (a
/// new name, a property's value, moved keys) is tried on a copy, and is used only if it gives exactly the same
/// document. Failing those, it is a patch of the scene's file, which can say anything. No widget needs to describe
/// itself.
[[nodiscard]] std::vector<Step> stepsOf(const Action& action);

} // namespace keyarc
