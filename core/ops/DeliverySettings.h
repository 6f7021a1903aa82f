#pragma once

#include "core/ops/Parameter.h"

/// An export's settings as arguments, which the dialog, the command line and scripts all give.
namespace keyarc {

/// The settings that suit one program.
struct Preset {
    QString name;
    QString label;
    QString extension;
    QString help;
    Delivery delivery;
};

[[nodiscard]] std::span<const Preset> presets();

/// "in_place" for "inPlace".
[[nodiscard]] QString argumentNameOf(const DeliverySwitch& option);

/// "preset", and one for each setting but the file. None has a default.
[[nodiscard]] const std::vector<Parameter>& deliveryParameters();

/// The settings for an export to `file`. They start from the preset if the arguments name one, or else from the scene's
/// own if those are for the same format, and the other arguments override them. Throws BadArguments, or Error if a clip
/// or a node is not there.
[[nodiscard]] Delivery deliveryOf(const Document& document, const QString& file, const Arguments& arguments);

/// Whether deliveryOf() starts from the scene's own settings.
[[nodiscard]] bool repeatsDelivery(const Document& document, const QString& file, const Arguments& arguments);

} // namespace keyarc
