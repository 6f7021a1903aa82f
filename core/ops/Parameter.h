#pragma once

#include "core/base/Error.h"
#include "core/scene/Document.h"

#include <QVariantMap>

namespace keyarc {

/// How a number is bounded, shown and scrubbed.
struct NumberFormat {
    double step = 0.01; ///< For each pixel dragged.
    int decimals = 3;
    QString unit;
    double minimum = -HUGE_VAL;
    double maximum = HUGE_VAL;
    bool slider = false;         ///< Shows the value as a bar across the range.
    bool typedFractions = false; ///< With no decimals, scrubs by whole numbers but can be typed exactly.
    QString lowestText;          ///< Shown in place of the minimum.
};

/// An operation's values, by the names of its parameters.
using Arguments = QVariantMap;

/// An unknown operation or parameter, or a value that its parameter cannot take.
struct BadArguments : Error {
    using Error::Error;
};

/// The value of a File parameter that the caller has read already, so that a preview need not read it again.
struct InputFile {
    QString path;
    std::shared_ptr<const Document> scene;
    std::shared_ptr<const Image> picture;
    Vec2 pictureSize = Vec2::Ones(); ///< Pixels.
    std::shared_ptr<const Sound> sound;
};

enum class ParameterType {
    Number,
    Integer,
    Flag,
    Choice, ///< One of the parameter's names.
    Text,
    Vector,        ///< A QList<double> of three, or of two where Z does not matter.
    Numbers,       ///< A QList<double> of any length.
    Node,          ///< Its name.
    Names,         ///< A QStringList.
    File,          ///< A path or an InputFile.
    PropertyValue, ///< Numbers, or the name of a choice or a node.
};

struct Parameter {
    QString name;
    QString label;
    ParameterType type = ParameterType::Number;
    QVariant value; ///< The default. Null where it depends on the scene, or where there is none.
    NumberFormat format;
    QStringList choices;
    QStringList choiceLabels; ///< Empty where the names serve. On an integer, they name its values from the lowest.
    bool shown = true;        ///< In the operation's dialog.
    int axes = 3;             ///< How many of a vector's numbers the dialog shows.

    /// A copy that only scripts and the window's own code set.
    [[nodiscard]] Parameter hidden() const;
    [[nodiscard]] QString typeName() const;
    /// `given` in the form that operations read. Throws BadArguments, naming the parameter.
    [[nodiscard]] QVariant checked(const QVariant& given) const;
    /// Likewise from the command line, where a list is separated by commas.
    [[nodiscard]] QVariant parsed(const QString& text) const;
};

[[nodiscard]] QVariant numberList(std::span<const double> numbers);
[[nodiscard]] QVariant numberList(const Vec3& vector);

/// Short ways to declare each type.
namespace parameter {

[[nodiscard]] Parameter number(const QString& name, const QString& label, const QVariant& value = {},
                               const NumberFormat& format = {});
[[nodiscard]] Parameter integer(const QString& name, const QString& label, const QVariant& value, double minimum,
                                double maximum);
/// A time in frames, which depends on the scene unless it is given.
[[nodiscard]] Parameter frame(const QString& name, const QString& label);
/// A length of time in frames.
[[nodiscard]] Parameter frames(const QString& name, const QString& label, const QVariant& value, double minimum,
                               double maximum);
[[nodiscard]] Parameter flag(const QString& name, const QString& label, const QVariant& value = false);
[[nodiscard]] Parameter choice(const QString& name, const QString& label, const QVariant& value,
                               const QStringList& choices, const QStringList& labels = {});
[[nodiscard]] Parameter vector(const QString& name, const QString& label, const QVariant& value = {},
                               const NumberFormat& format = {});
[[nodiscard]] Parameter text(const QString& name, const QString& label);
/// One of the types that no dialog shows, without a default.
[[nodiscard]] Parameter other(ParameterType type, const QString& name, const QString& label);

} // namespace parameter

} // namespace keyarc
